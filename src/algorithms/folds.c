#include "folds.h"
#include "order.h"

#include <coop/detail/runtime.h>

const char coop__boards = 0;

int coop__fold_instance(coop_type type, coop_op op)
{
    enum { FLOAT_SUM = 0, INTEGER_SUM = 2, LEAST = 4 };
    return (op != COOP_SUM ? LEAST : is_float(type) ? FLOAT_SUM : INTEGER_SUM) + is_wide(type);
}

coop__job coop__fold_job(void *output, const void *input, coop_index count, coop_type type, coop_op op)
{
    return (coop__job){
        .output = output,
        .input = input,
        .count = count,
        .keys = coop__key_map_of(is_half(type) ? COOP_F32 : type, op == COOP_MAX), /* NOLINT(*.EnumCastOutOfRange) */
        .storage = facts_of(type).storage};
}

/* A launch has a notice for each block, and at most one more for each warp's worth of them. */
coop_status coop__run_with_board(const coop_kernel *kernel, coop_config config, coop__job job)
{
    coop_index notices = config.grid[0] + pieces(config.grid[0], COOP_WARP_SIZE);
    size_t bytes = (size_t)(BOARD_HEADER_WORDS + notices * NOTICE_WORDS) * sizeof *job.board;
    coop__loan *board = NULL;
    coop__room room;
    coop_status status = coop__find_room(&room, kernel);
    if (!status) status = coop__scratch_borrow(&board, &coop__boards, bytes, config.stream);
    if (status) return status;

    job.board = coop__scratch_memory(board);
    job.is_resident = config.grid[0] <= (room.is_gpu ? room.multiprocessors : 1);
    if (!job.input) job.input = job.board; /* even adding 0 to null is undefined */
    if (!job.output) job.output = job.board;
    /* Launched early, a few tiles for each multiprocessor crowd into those that are free first: arrays_in_graph. */
    coop_index each = pieces(config.grid[0], room.multiprocessors);
    config.early = !job.is_tiled || each <= 2 || each > 4;
    status = coop__queue_as_is(kernel, config, &job);
    coop__scratch_return(board, status);
    return status;
}

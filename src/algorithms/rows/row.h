/*
 * One row, spread over the registers of some lanes, a block or a cluster. Its file of instances/ defines STORAGE.
 *
 * Each run of lanes holds consecutive vectors, still packed. The few elements after the last whole vector go to the
 * first threads, one each. A long row is taken in rounds, and read again in each pass.
 */
#ifndef COOP__ALGORITHMS_ROWS_ROW_H
#define COOP__ALGORITHMS_ROWS_ROW_H

#include "job.h"
#include "stage.h"

enum { ELEMENT_BYTES = STORAGE == STORED_WHOLE ? 4 : 2, PER_PIECE = VECTOR_BYTES / ELEMENT_BYTES };

/* These leave a thread 64 registers. */
typedef COOP_SHAPE(block(SHARED_BLOCK_THREADS), grid(COOP_DYNAMIC), min_blocks(8)) short_rows;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(NARROW_THREADS),
                   min_blocks(4)) narrow_rows;
typedef COOP_SHAPE(block(COOP_DYNAMIC), grid(COOP_DYNAMIC), whole_warps, max_threads(WIDE_THREADS),
                   cluster(COOP_DYNAMIC)) wide_rows;

/* A thread's view. In lanes beyond the last row it is empty, since their warp's shuffles need them. */
typedef struct {
    const coop__rows_job *job;
    row_kind kind;    /* a constant in each kernel */
    coop_group group; /* the block or the cluster */
    const char *input;
    char *output, *stage;
    int rank, lane, lanes; /* its rank among the row's threads, and its place in its run */
    coop_index index;      /* of its first turn's row */
    bool exists;

    coop_index start; /* the byte of the row at which its run begins, in this round */
    int vectors;      /* that the run has there */
    coop_vector *held;
    float last;  /* its element of the tail */
    float first; /* the row's first element, if it is centered and not short */
} row;

COOP_FN int turns_of(row_kind kind) { return kind == SHORT ? SHORT_ROWS : 1; }

/* Runs the statement after it for each row that the thread has a part in. */
#define FOR_TURNS(turn, kind)                     \
    COOP_UNROLL                                   \
    for (int turn = 0; turn < SHORT_ROWS; turn++) \
        if (turn < turns_of(kind))

COOP_FN int runs_in_block(const row *r) { return SHARED_BLOCK_THREADS >> r->job->lane_bits; }
/* A short row that is not aligned is copied element by element instead. */
COOP_FN bool is_staged(const row *r) { return r->kind != SHORT && r->job->is_skewed; }

COOP_FN int most_pieces(const row *r)
{
    return r->kind == SHORT ? 1 : r->kind == NARROW ? NARROW_PIECES : r->kind == WIDE ? WIDE_PIECES : LONG_PIECES;
}
COOP_FN int pieces_each(const row *r) { return r->kind == NARROW ? r->job->pieces : most_pieces(r); }
COOP_FN bool shares_block(const row *r) { return r->kind == SHORT || (r->kind == NARROW && r->job->shares_block); }
COOP_FN bool has_piece(const row *r, int piece) { return piece * r->lanes < r->vectors - r->lane; }
COOP_FN bool has_last(const row *r) { return r->kind != SHORT && r->exists && r->rank < r->job->tail; }

/* The bytes from the start of the thread's run to one of its pieces, and from that of the row to its last element. */
COOP_FN int piece_offset(const row *r, int piece) { return (piece * r->lanes + r->lane) * VECTOR_BYTES; }
COOP_FN coop_index last_offset(const row *r) { return r->job->vectors * VECTOR_BYTES + r->rank * ELEMENT_BYTES; }

/* Runs the statement after it for each piece that the thread holds. */
#define FOR_PIECES(piece, r)                             \
    COOP_UNROLL                                          \
    for (int piece = 0; piece < most_pieces(r); piece++) \
        if (has_piece(r, piece))

COOP_FN void unpack(float *xs, coop_vector piece)
{
    if (STORAGE == STORED_F16) coop_unpack_f16(xs, piece);
    if (STORAGE == STORED_BF16) coop_unpack_bf16(xs, piece);
    COOP_UNROLL
    for (int i = 0; i < (STORAGE == STORED_WHOLE ? PER_PIECE : 0); i++) xs[i] = piece.f32[i];
}

COOP_FN coop_vector pack(const float *xs)
{
    if (STORAGE == STORED_F16) return coop_pack_f16(xs);
    if (STORAGE == STORED_BF16) return coop_pack_bf16(xs);
    coop_vector piece;
    COOP_UNROLL
    for (int i = 0; i < VECTOR_BYTES / 4; i++) piece.f32[i] = xs[i];
    return piece;
}

COOP_FN float load_one(const char *from)
{
    if (STORAGE == STORED_WHOLE) return *(const float *)from;
    return float_with_bits(widen_half(STORAGE, *(const unsigned short *)from));
}

COOP_FN void store_last(const row *r, float x)
{
    char *to = r->output + last_offset(r);
    if (STORAGE == STORED_WHOLE)
        *(float *)to = x;
    else
        *(unsigned short *)to = narrow_word(STORAGE, bits_of_float(x));
}

COOP_FN run run_of(const row *r)
{
    run own = {r->lane, r->lanes, r->vectors, ELEMENT_BYTES};
    return own;
}

COOP_FN void begin_round(row *r, int round)
{
    coop_index first = (round * coop_thread_count(r->group) + r->rank - r->lane) * pieces_each(r);
    r->vectors = r->exists ? filled(r->job->vectors - first, r->lanes * pieces_each(r)) : 0;
    r->start = r->vectors ? first * VECTOR_BYTES : 0;
}

/* Starts all the round's loads, and waits for none. */
COOP_FN void begin_loading(row *r)
{
    if (is_staged(r)) {
        begin_filling(coop_this_warp(r->group), run_of(r), r->stage, r->input + r->start);
    } else if (has_piece(r, 0)) {
        /* A piece that is absent repeats the first. With a test for each load, nvcc waits for each in turn. */
        const char *own = r->input + r->start + piece_offset(r, 0);
        COOP_UNROLL
        for (int piece = 0; piece < most_pieces(r); piece++)
            r->held[piece] =
                coop_load_vector_streaming(own + (has_piece(r, piece) ? piece * r->lanes * VECTOR_BYTES : 0));
    }
}

COOP_FN void end_loading(row *r)
{
    if (!is_staged(r)) return;
    int skew = skew_of(r->input + r->start);
    end_filling(coop_this_warp(r->group), run_of(r), r->stage, r->input + r->start);
    FOR_PIECES(piece, r) r->held[piece] = load_skewed(r->stage + piece_offset(r, piece), skew, ELEMENT_BYTES);
    coop_sync(coop_this_warp(r->group)); /* the input is read from the stage before results replace it */
}

COOP_FN void open_rows(row *r, coop_group self, const coop__rows_job *job, row_kind kind)
{
    int lane_bits = kind <= NARROW ? job->lane_bits : 5, thread = (int)coop_thread_id(self);
    r->job = job;
    r->kind = kind;
    r->group = kind <= NARROW ? coop_this_block(self) : coop_this_cluster(self);
    r->lanes = 1 << lane_bits;
    r->lane = thread & (r->lanes - 1);
    r->rank = shares_block(r) ? r->lane : (int)coop_thread_rank(r->group);
    r->stage = (char *)coop_dynamic_shared(self);
    if (is_staged(r)) r->stage += (thread >> lane_bits) * STAGE_BYTES(r->lanes, pieces_each(r));
    r->index = coop_group_rank_in(r->group, COOP_GRID);
    if (shares_block(r)) r->index = r->index * (turns_of(kind) * runs_in_block(r)) + (thread >> lane_bits);
    begin_kernel(self);
}

/* Points the view at the row of this turn. */
COOP_FN void take_turn(row *r, int turn, coop_vector *held)
{
    coop_index index = r->index + turn * runs_in_block(r);
    r->exists = r->kind > NARROW || index < r->job->rows;
    r->input = r->job->input + (r->exists ? index : 0) * r->job->input_stride;
    r->output = r->job->output + (r->exists ? index : 0) * r->job->output_stride;
    r->held = held + turn;
    begin_round(r, 0);
}

/*
 * These two load the thread's pieces of one row, or in a short kernel one for each turn, and leave the view at the
 * first row. A long row's pieces wait for their rounds. Other loads may go between them.
 */
COOP_FN void begin_rows(row *r, coop_vector *held)
{
    if (r->kind == SHORT && r->job->is_skewed) {
        FOR_TURNS(turn, SHORT)
        {
            take_turn(r, turn, held);
            if (has_piece(r, 0))
                memcpy(r->held, __builtin_assume_aligned(r->input + piece_offset(r, 0), ELEMENT_BYTES), VECTOR_BYTES);
        }
    } else {
        FOR_TURNS(turn, r->kind)
        {
            take_turn(r, turn, held);
            if (r->kind != LONG) begin_loading(r);
        }
    }
    take_turn(r, 0, held);
}

/* Single elements are loaded last, since widening one waits for it: few_rows. */
COOP_FN void end_rows(row *r, bool is_centered)
{
    r->first = r->kind != SHORT && r->exists && is_centered ? load_one(r->input) : 0;
    r->last = has_last(r) ? load_one(r->input + last_offset(r)) : 0;
    if (r->kind != LONG) end_loading(r);
}

/* Each piece's results go here, and end_round follows the last. */
COOP_FN void store_piece(const row *r, int piece, coop_vector results)
{
    int distance = piece * r->lanes * VECTOR_BYTES;
    if (is_staged(r))
        coop_store_vector(r->stage + piece_offset(r, 0) + distance, results);
    else if (r->job->is_skewed)
        memcpy(__builtin_assume_aligned(r->output + piece_offset(r, 0), ELEMENT_BYTES), &results, VECTOR_BYTES);
    else
        coop_store_vector_streaming(r->output + r->start + piece_offset(r, 0) + distance, results);
}

COOP_FN void end_round(const row *r)
{
    if (!is_staged(r)) return;
    coop_sync(coop_this_warp(r->group)); /* the results are all there before other lanes store them */
    empty_stage(run_of(r), r->output + r->start, r->stage);
}

/* The sum or the maximum over the row's threads. */
COOP_FN float reduce_row(const row *r, float x, coop_op op)
{
    if (!shares_block(r)) return coop_reduce(r->group, x, op);
    COOP_UNROLL
    for (int distance = 1; distance < COOP_WARP_SIZE; distance *= 2) {
        if (distance >= r->lanes) break;
        float other = coop_shuffle_xor(coop_this_warp(r->group), x, distance);
        x = op == COOP_SUM ? x + other : fmaxf(x, other);
    }
    return x;
}

/* Runs the statement with each round's pieces held. */
#define IN_EACH_ROUND(r, statement)                                                   \
    do {                                                                              \
        if ((r)->kind != LONG) statement;                                             \
        for (int round = 0; (r)->kind == LONG && round < (r)->job->rounds; round++) { \
            begin_round(r, round);                                                    \
            begin_loading(r);                                                         \
            end_loading(r);                                                           \
            statement;                                                                \
        }                                                                             \
    } while (0)

#endif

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

/* Both leave a thread 64 registers. */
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
    bool exists;

    coop_index start; /* the byte of the row at which its run begins, in this round */
    int vectors;      /* that the run has there */
    coop_vector *held;
    float last; /* its element of the tail */
} row;

COOP_FN int most_pieces(const row *r)
{
    return r->kind == NARROW ? NARROW_PIECES : r->kind == WIDE ? WIDE_PIECES : LONG_PIECES;
}
COOP_FN int pieces_each(const row *r) { return r->kind == NARROW ? r->job->pieces : most_pieces(r); }
COOP_FN bool has_piece(const row *r, int piece) { return piece * r->lanes < r->vectors - r->lane; }
COOP_FN bool has_last(const row *r) { return r->exists && r->rank < r->job->tail; }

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

/* All the loads are under way before any is waited for. */
COOP_FN void load_round(row *r, int round)
{
    const coop__rows_job *job = r->job;
    coop_index first = (round * coop_thread_count(r->group) + r->rank - r->lane) * pieces_each(r);
    r->vectors = r->exists ? filled(job->vectors - first, r->lanes * pieces_each(r)) : 0;
    r->start = r->vectors ? first * VECTOR_BYTES : 0;
    if (job->is_staged) {
        int skew = fill_stage(coop_this_warp(r->group), run_of(r), r->stage, r->input + r->start);
        FOR_PIECES(piece, r) r->held[piece] = load_skewed(r->stage + piece_offset(r, piece), skew, ELEMENT_BYTES);
        coop_sync(coop_this_warp(r->group)); /* the input is read from the stage before results replace it */
    } else if (has_piece(r, 0)) {
        /* A piece that is absent repeats the first. With a test for each load, nvcc waits for each in turn. */
        const char *own = r->input + r->start + piece_offset(r, 0);
        COOP_UNROLL
        for (int piece = 0; piece < most_pieces(r); piece++)
            r->held[piece] =
                coop_load_vector_streaming(own + (has_piece(r, piece) ? piece * r->lanes * VECTOR_BYTES : 0));
    }
}

COOP_FN void open_row(row *r, coop_group self, const coop__rows_job *job, row_kind kind, coop_vector *held)
{
    int lane_bits = kind == NARROW ? job->lane_bits : 5, thread = (int)coop_thread_id(self);
    r->job = job;
    r->kind = kind;
    r->held = held;
    r->group = kind == NARROW ? coop_this_block(self) : coop_this_cluster(self);
    r->lanes = 1 << lane_bits;
    r->lane = thread & (r->lanes - 1);
    r->rank = (int)coop_thread_rank(r->group);
    r->stage = (char *)coop_dynamic_shared(self);
    if (job->is_staged) r->stage += (thread >> lane_bits) * STAGE_BYTES(r->lanes, pieces_each(r));

    coop_index index = coop_group_rank_in(r->group, COOP_GRID);
    if (kind == NARROW && job->shares_block) {
        index = coop_thread_grid_id(self) >> lane_bits;
        r->rank = r->lane;
    }
    r->exists = kind != NARROW || index < job->rows;
    r->input = job->input + (r->exists ? index : 0) * job->input_stride;
    r->output = job->output + (r->exists ? index : 0) * job->output_stride;
    begin_kernel(self);
    r->last = has_last(r) ? load_one(r->input + last_offset(r)) : 0;
    if (kind != LONG) load_round(r, 0);
}

/* Each piece's results go here, and end_round follows the last. */
COOP_FN void store_piece(const row *r, int piece, coop_vector results)
{
    int distance = piece * r->lanes * VECTOR_BYTES;
    if (r->job->is_staged)
        coop_store_vector(r->stage + piece_offset(r, 0) + distance, results);
    else
        coop_store_vector_streaming(r->output + r->start + piece_offset(r, 0) + distance, results);
}

COOP_FN void end_round(const row *r)
{
    if (!r->job->is_staged) return;
    coop_sync(coop_this_warp(r->group)); /* the results are all there before other lanes store them */
    empty_stage(run_of(r), r->output + r->start, r->stage);
}

/* The sum or the maximum over the row's threads. */
COOP_FN float reduce_row(const row *r, float x, coop_op op)
{
    if (r->kind != NARROW || !r->job->shares_block) return coop_reduce(r->group, x, op);
    COOP_UNROLL
    for (int distance = 1; distance < COOP_WARP_SIZE; distance *= 2) {
        if (distance >= r->lanes) continue;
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
            load_round(r, round);                                                     \
            statement;                                                                \
        }                                                                             \
    } while (0)

#endif

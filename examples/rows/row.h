/*
 * One row of a matrix, spread over the registers of a group's threads. A kernel's body walks its own share with
 * ROW_FOR, as often as it likes, and never learns whether the group is four lanes or eight blocks.
 */
#ifndef ROWS_ROW_H
#define ROWS_ROW_H

#include <coop/coop.h>

/* Everything here is a constant in each kernel, so that the loops unroll and the pieces stay in registers. */
typedef struct {
    bool bf16;
    bool vectors; /* a piece is 16 aligned bytes; otherwise it is one element */
    int pieces;   /* how many a thread holds */
    int lanes;    /* how many neighboring threads take neighboring pieces: a power of two */
} row_layout;

/* Rows follow each other without gaps. The weight and the bias have one element a column. */
typedef struct {
    char *out;
    const char *in, *weight, *bias;
    coop_index rows;
    int width;
} row_matrix;

typedef struct {
    coop_group group;
    row_layout layout;
    int width;
    char *out;
    const char *in, *weight, *bias;
    coop_vector *held; /* this thread's pieces of the input, still packed */
    float *pending;    /* the piece of the output that row_set is filling */
    int first;         /* the column of this thread's first piece */
    int per_round;     /* the columns that the group holds at once */
} row;

/* A place in a thread's share. Only a row too wide for the group's registers takes more than one round. */
typedef struct {
    int round, piece, element;
} row_place;

/* Runs the statement after it for each of the calling thread's elements. */
/* clang-format off */
#define ROW_FOR(at, r)                                                       \
    for (row_place at = {0, 0, 0}; row_begin_round(r, at.round); at.round++) \
        COOP_UNROLL                                                          \
        for (at.piece = 0; at.piece < (r)->layout.pieces; at.piece++)        \
            if (row_has(r, at))                                              \
                COOP_UNROLL                                                  \
                for (at.element = 0; at.element < row_per_piece(r); at.element++)
/* clang-format on */

COOP_FN int row_element_size(const row *r) { return r->layout.bf16 ? 2 : 4; }
COOP_FN int row_per_piece(const row *r) { return r->layout.vectors ? 16 / row_element_size(r) : 1; }
COOP_FN bool row_fits(const row *r) { return r->layout.vectors || r->width <= r->per_round; }

/* The columns from the thread's first piece to this one. */
COOP_FN int row_distance(const row *r, row_place at)
{
    return at.round * r->per_round + at.piece * r->layout.lanes * row_per_piece(r);
}

COOP_FN bool row_has(const row *r, row_place at) { return row_distance(r, at) < r->width - r->first; }

COOP_FN coop_index row_offset(const row *r, row_place at)
{
    return ((coop_index)r->first + row_distance(r, at)) * row_element_size(r);
}

/* The matrix is touched once, so it streams past the caches and leaves them to the weights. */
COOP_FN coop_vector row_load_piece(const row *r, const char *array, row_place at, bool streams)
{
    const void *from = array + row_offset(r, at);
    if (r->layout.vectors) return streams ? coop_load_vector_streaming(from) : coop_load_vector(from);
    coop_vector piece = {{0}};
    piece.u32[0] = r->layout.bf16 ? *(const unsigned short *)from : *(const unsigned *)from;
    return piece;
}

COOP_FN float row_element(const row *r, coop_vector piece, row_place at)
{
    if (!r->layout.bf16) return piece.f32[at.element];
    float widened[8];
    coop_unpack_bf16(widened, piece);
    return widened[at.element];
}

/* All the loads are under way before any is waited for. */
COOP_FN void row_load_round(const row *r, int round)
{
    COOP_UNROLL
    for (row_place at = {round, 0, 0}; at.piece < r->layout.pieces; at.piece++)
        if (row_has(r, at)) r->held[at.piece] = row_load_piece(r, r->in, at, true);
}

COOP_FN bool row_begin_round(const row *r, int round)
{
    if (row_fits(r)) return round == 0;
    row_load_round(r, round);
    return round * r->per_round < r->width;
}

/* Gives the grid's groups a row each, deals out its columns, and loads it if it fits. */
COOP_FN row row_open(coop_group group, row_layout layout, row_matrix m, coop_vector *held, float *pending)
{
    row r = {group, layout, 0, m.out, m.in, m.weight, m.bias, held, pending, 0, 0};
    bool is_tile = layout.lanes < COOP_WARP_SIZE;
    coop_index index = is_tile ? coop_thread_grid_id(group) / layout.lanes : coop_group_rank_in(group, COOP_GRID);
    /* A group beyond the last row keeps an empty one, since a tile's collectives need its whole warp. */
    if (index < m.rows) {
        r.width = m.width;
        r.out += index * m.width * row_element_size(&r);
        r.in += index * m.width * row_element_size(&r);
    }

    int rank = (int)coop_thread_rank(group), lane = rank & (layout.lanes - 1);
    r.first = ((rank - lane) * layout.pieces + lane) * row_per_piece(&r);
    r.per_round = (int)coop_thread_count(group) * layout.pieces * row_per_piece(&r);
    if (row_fits(&r)) row_load_round(&r, 0);
    return r;
}

/* The row's first element, in every thread. Another thread holds it, so it is read again. An empty row gets row 0's. */
COOP_FN float row_first(const row *r)
{
    return r->layout.bf16 ? coop_bf16_to_float(*(const coop_bf16 *)r->in) : *(const float *)r->in;
}

COOP_FN float row_get(const row *r, row_place at) { return row_element(r, r->held[at.piece], at); }
COOP_FN float row_weight(const row *r, row_place at)
{
    return row_element(r, row_load_piece(r, r->weight, at, false), at);
}
COOP_FN float row_bias(const row *r, row_place at) { return row_element(r, row_load_piece(r, r->bias, at, false), at); }

/* To be called at every place of one ROW_FOR: a piece is stored when its last element is set. */
COOP_FN void row_set(const row *r, row_place at, float value)
{
    r->pending[at.element] = value;
    if (at.element < row_per_piece(r) - 1) return;

    void *to = r->out + row_offset(r, at);
    if (!r->layout.vectors) {
        if (r->layout.bf16)
            *(coop_bf16 *)to = coop_bf16_from_float(value);
        else
            *(float *)to = value;
    } else if (r->layout.bf16) {
        coop_store_vector_streaming(to, coop_pack_bf16(r->pending));
    } else {
        coop_vector piece;
        COOP_UNROLL
        for (int i = 0; i < 4; i++) piece.f32[i] = r->pending[i];
        coop_store_vector_streaming(to, piece);
    }
}

#endif

/*
 * Tensor cores. A matrix is cut into tiles of 8 rows, taken down its columns of tiles. In each, a lane has a few
 * neighboring elements of row lane / 4. That is mma's documented layout, and it serves wmma's opaque fragments too.
 * B is held as its transpose. Products are summed in doubles and rounded once; PTX leaves a GPU's order open.
 */
#include "floats.h"

enum { MAX_SIDE = 32 };

typedef struct {
    uint32_t rows, columns;
    ptx_type type;
    uint32_t run;      /* how many neighbors a lane has */
    uint32_t first;    /* of its registers, in t->v */
    uint32_t elements; /* in a lane; a fragment with more than its share repeats them */
} fragment;

static uint32_t per_register(ptx_type type) { return bits_of(type) < 32 ? 32 / bits_of(type) : 1; }

static fragment describe(ptx_thread *t, int operand, char role, ptx_type type)
{
    const ptx_step *s = t->step;
    fragment f = {.rows = role == 'b' ? s->n : s->m,
                  .columns = role == 'c' ? s->n : s->k,
                  .type = type,
                  .run = role == 'c' ? 2 : per_register(type),
                  .first = s->first[operand],
                  .elements = count_of(s, operand) * per_register(type)};
    if (f.elements * COOP_WARP_SIZE < f.rows * f.columns || f.columns % (4 * f.run)) coop__ptx_unsupported(t);
    return f;
}

typedef struct {
    uint32_t row, column;
} place;

static place place_of(const fragment *f, uint32_t lane, uint32_t element)
{
    element %= f->rows * f->columns / COOP_WARP_SIZE;
    uint32_t tile = element / f->run, down = f->rows / 8;
    return (place){tile % down * 8 + lane / 4, (tile / down * 4 + lane % 4) * f->run + element % f->run};
}

static uint64_t get(const ptx_thread *t, const fragment *f, uint32_t element)
{
    uint32_t count = per_register(f->type);
    return extend(f->type, t->v[f->first + element / count] >> element % count * bits_of(f->type));
}

/* A register's elements must be put in order. */
static void put(ptx_thread *t, const fragment *f, uint32_t element, uint64_t bits)
{
    uint32_t count = per_register(f->type);
    uint64_t *v = &t->v[f->first + element / count];
    *v = (element % count ? *v : 0) | (bits & mask_of(bits_of(f->type))) << element % count * bits_of(f->type);
}

static double value_of(const ptx_thread *t, const fragment *f, uint32_t element)
{
    uint64_t bits = get(t, f, element);
    return is_float(f->type) ? coop__ptx_widen(f->type, bits) : (double)(int64_t)bits;
}

static void require_whole_warp(const ptx_thread *t, uint32_t present)
{
    if (present != COOP__ALL_LANES)
        coop__raise(coop__current, "exited", "%s at %s:%d needs all 32 lanes, but only the lanes 0x%08x are there",
                    t->step->form->call, t->self->site->file, t->self->site->line, present);
}

/* The types are those of D, A, B and C. An instruction that names only two has halves for A and B. */
static void describe_operands(ptx_thread *t, fragment f[4])
{
    const ptx_type *types = t->step->types;
    for (int i = 0; i < 4; i++) {
        ptx_type type = types[2] ? types[i] : i == 0 ? types[0] : i == 3 ? types[1] : TYPE_f16;
        f[i] = describe(t, i, "cabc"[i], type);
    }
}

static uint64_t total_bits(const ptx_step *s, ptx_type type, double total)
{
    if (is_float(type)) return coop__ptx_narrow(type, total, TO_NEAREST);
    return (uint64_t)(int64_t)(HAS(s, satfinite) ? fmin(fmax(total, INT32_MIN), INT32_MAX) : total);
}

static void execute_product(ptx_thread *const *lanes, uint32_t present)
{
    ptx_thread *first = lanes[lowest_bit(present)];
    require_whole_warp(first, present);
    fragment f[4];
    describe_operands(first, f);
    double factors[2][MAX_SIDE][MAX_SIDE] = {0};
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++) {
        for (int i = 0; i < 2; i++) {
            for (uint32_t e = 0; e < f[1 + i].rows * f[1 + i].columns / COOP_WARP_SIZE; e++) {
                place at = place_of(&f[1 + i], lane, e);
                factors[i][at.row][at.column] = value_of(lanes[lane], &f[1 + i], e);
            }
        }
    }
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++) {
        for (uint32_t e = 0; e < f[0].elements; e++) {
            place at = place_of(&f[0], lane, e);
            double total = value_of(lanes[lane], &f[3], e % f[3].elements);
            for (uint32_t k = 0; k < first->step->k; k++)
                total = fma(factors[0][at.row][k], factors[1][at.column][k], total);
            put(lanes[lane], &f[0], e, total_bits(first->step, f[0].type, total));
        }
    }
}

static void multiply(ptx_thread *t)
{
    fragment f[4];
    describe_operands(t, f); /* so that a fault is the caller's own */
    coop__ptx_exchange(t, COOP__ALL_LANES, execute_product);
}

static void order_whole_warp(ptx_thread *const *lanes, uint32_t present)
{
    require_whole_warp(lanes[lowest_bit(present)], present);
    coop__ptx_order_lanes(lanes, present);
}

/* Which lane touches which element is hidden from the program, so the warp as a whole is ordered around the access. */
static void move_fragment(ptx_thread *t)
{
    const ptx_step *s = t->step;
    bool stores = HAS(s, store);
    char role = (char)(HAS(s, a) ? 'a' : HAS(s, b) ? 'b' : 'c');
    fragment f = describe(t, stores, role, s->types[0]);
    bool rows_are_whole = s->by_columns[0] == (role == 'b');
    uint64_t stride = s->operands == 3 ? t->v[s->first[2]] : rows_are_whole ? f.columns : f.rows;
    uint64_t start = t->v[s->first[!stores]];
    coop__ptx_exchange(t, COOP__ALL_LANES, order_whole_warp);
    for (uint32_t e = 0; e < (stores ? f.rows * f.columns / COOP_WARP_SIZE : f.elements); e++) {
        place at = place_of(&f, lane_of(t->self), e);
        uint64_t index = rows_are_whole ? at.row * stride + at.column : at.column * stride + at.row;
        char *pointer = coop__ptx_pointer(t, s->space, start + index * s->bytes, s->bytes);
        uint64_t bits = stores ? get(t, &f, e) : 0;
        if (stores) {
            coop__ptx_store_bytes(t, pointer, &bits, s->bytes);
        } else {
            coop__ptx_load_bytes(t, &bits, pointer, s->bytes);
            put(t, &f, e, bits);
        }
    }
    coop__ptx_exchange(t, COOP__ALL_LANES, order_whole_warp);
}

/* ldmatrix and stmatrix move tiles of 8 by 8 halves. Lane 8 * i + r has the address of row r of tile i. */
static void move_tiles(ptx_thread *t)
{
    enum { ROW_BYTES = 16, HALF_BYTES = 2 };
    const ptx_step *s = t->step;
    bool stores = HAS(s, stmatrix);
    uint32_t tiles = count_of(s, stores), lane = lane_of(t->self);
    if (tiles != (HAS(s, x4) ? 4 : HAS(s, x2) ? 2 : 1)) coop__ptx_unsupported(t);
    coop__ptx_exchange(t, COOP__ALL_LANES, order_whole_warp);
    for (uint32_t half = 0; half < 2 * tiles; half++) {
        uint32_t along = lane % 4 * 2 + half % 2, across = lane / 4;
        const ptx_thread *holder = t->warp->lanes[half / 2 * 8 + (HAS(s, trans) ? along : across)];
        char *row = coop__ptx_pointer(t, s->space, holder->v[holder->step->first[!stores]], ROW_BYTES);
        char *pointer = row + HALF_BYTES * (HAS(s, trans) ? across : along);
        char *own = (char *)&t->v[s->first[stores] + half / 2] + half % 2 * HALF_BYTES;
        if (stores)
            coop__ptx_store_bytes(t, pointer, own, HALF_BYTES);
        else
            coop__ptx_load_bytes(t, own, pointer, HALF_BYTES);
    }
    coop__ptx_exchange(t, COOP__ALL_LANES, order_whole_warp);
}

static void execute_transpose(ptx_thread *const *lanes, uint32_t present)
{
    require_whole_warp(lanes[lowest_bit(present)], present);
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++) {
        lanes[lane]->v[0] = 0;
        for (uint32_t i = 0; i < 2; i++)
            lanes[lane]->v[0] |= element_at(TYPE_u16x2, lanes[(lane % 4 * 2 + i) * 4 + lane / 8]->v[1], lane / 4 % 2)
                                 << 16 * i;
    }
}

static void transpose(ptx_thread *t) { coop__ptx_exchange(t, COOP__ALL_LANES, execute_transpose); }

#define WMMA_SHAPES "m16n16k16|m8n32k16|m32n8k16"
#define FRAGMENT                                                                     \
    " sync aligned? row|col " WMMA_SHAPES "|m16n16k8|m8n8k4 global|" OWN_SHARED "? " \
    "f16|bf16|tf32|s8|u8|f32|s32|f64"
#define WMMA(rest) {"wmma mma sync aligned? row|col row|col " rest, "R+=R+R+R+", .run = multiply, .call = "mma_sync"}
#define MMA(rest) {"mma sync aligned row col " rest, "R+=R+R+R+", .run = multiply, .call = "mma.sync"}
#define TILES " sync aligned m8n8 x1|x2|x4 trans? " OWN_SHARED "? b16"

const ptx_form coop__ptx_matrices[] = {
    {"wmma load a|b|c" FRAGMENT, "R+=mw?", .run = move_fragment, .call = "load_matrix_sync"},
    {"wmma store d" FRAGMENT, "mR+w?", .run = move_fragment, .call = "store_matrix_sync"},
    WMMA(WMMA_SHAPES " f16|f32 f16|f32"),
    WMMA(WMMA_SHAPES " f32 bf16 bf16 f32"),
    WMMA(WMMA_SHAPES " s32 s8|u8 s8|u8 s32 satfinite?"),
    WMMA("m16n16k8 f32 tf32 tf32 f32"),
    WMMA("m8n8k4 rn? f64 f64 f64 f64"),
    MMA("m16n8k8|m16n8k16 f16|f32 f16 f16 f16|f32"),
    MMA("m16n8k8|m16n8k16 f32 bf16 bf16 f32"),
    MMA("m16n8k4|m16n8k8 f32 tf32 tf32 f32"),
    MMA("m16n8k32 f16|f32 e4m3|e5m2 e4m3|e5m2 f16|f32"),
    MMA("m8n8k16|m16n8k16|m16n8k32 satfinite? s32 s8|u8 s8|u8 s32"),
    MMA("m8n8k4|m16n8k4|m16n8k8|m16n8k16 rn? f64 f64 f64 f64"),
    {"ldmatrix" TILES, "R+=m", .run = move_tiles, .call = "ldmatrix"},
    {"stmatrix" TILES, "mR+", .run = move_tiles, .call = "stmatrix"},
    {"movmatrix sync aligned m8n8 trans b16", "w=w", .run = transpose, .call = "movmatrix"},
    {0},
};

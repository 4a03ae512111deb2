/* The kernel's side of a program: how it makes each group and each call. serial.h says what the results must be. */
#ifndef TEST_CALLS_H
#define TEST_CALLS_H

#include "script.h"

/* One thread's view of one step. */
typedef struct {
    const step *s;
    value *x, *y;
    uint64_t *mail;
} call;

/* Types. AS is one of the macros below, and `member` one of a value's. */

#define FOR_TYPE(tag, AS, member) \
    if (c.s->type == (tag)) AS(member)

#define REDUCE_AS(member) c.x->member = coop_reduce(g, c.x->member, c.s->op)
#define INCLUSIVE_SCAN_AS(member) c.x->member = coop_inclusive_scan(g, c.x->member, c.s->op)
#define EXCLUSIVE_SCAN_AS(member) c.x->member = coop_exclusive_scan(g, c.x->member, c.s->op)
#define SCAN_TOTAL_AS(member) c.x->member = coop_exclusive_scan_total(g, c.x->member, c.s->op, &c.y->member)
#define ARG_MAX_AS(member) WITH_INDEX(coop_arg_max(g, &c.x->member, &index))
#define ARG_MIN_AS(member) WITH_INDEX(coop_arg_min(g, &c.x->member, &index))
#define BROADCAST_AS(member) c.x->member = coop_broadcast(g, c.x->member, c.y->i64)
#define BROADCAST_FIRST_AS(member) c.x->member = coop_broadcast_first(g, c.x->member)
#define MATCH_AS(member) c.y->bits = coop_match(g, c.x->member)

#define SHUFFLE_AS(member)                                                                          \
    do {                                                                                            \
        if (c.s->action == SHUFFLE) c.x->member = coop_shuffle(g, c.x->member, c.y->i64);           \
        if (c.s->action == SHUFFLE_UP) c.x->member = coop_shuffle_up(g, c.x->member, c.y->i64);     \
        if (c.s->action == SHUFFLE_DOWN) c.x->member = coop_shuffle_down(g, c.x->member, c.y->i64); \
        if (c.s->action == SHUFFLE_XOR) c.x->member = coop_shuffle_xor(g, c.x->member, c.y->i64);   \
    } while (0)

#define WITH_INDEX(statement)        \
    do {                             \
        coop_index index = c.y->i64; \
        statement;                   \
        c.y->i64 = index;            \
    } while (0)

#define REDUCE_N_AS(element, member, count)                                                          \
    do {                                                                                             \
        element xs[MAX_REDUCE_N];                                                                    \
        for (int i = 0; i < (count); i++) xs[i] = nth_value(*c.x, i, c.s->type, c.s->flavor).member; \
        coop_reduce_n(g, xs, count, c.s->op);                                                        \
        c.x->bits = c.y->bits = 0;                                                                   \
        for (int i = 0; i < (count); i++) {                                                          \
            c.y->member = xs[i];                                                                     \
            c.x->bits = scramble(c.x->bits ^ c.y->bits);                                             \
        }                                                                                            \
    } while (0)

/* A user's struct: maps v -> scale * v + offset. Defines `combine`, and `function` for REDUCE_WITH and SCAN_WITH. */
#define DEFINE_AFFINE(name, combine, function, field, fields)                                        \
    typedef struct {                                                                                 \
        field scale, offset[fields];                                                                 \
    } name;                                                                                          \
    COOP_FN void combine(void *left, const void *right)                                              \
    {                                                                                                \
        name *first = (name *)left;                                                                  \
        const name *then = (const name *)right;                                                      \
        first->scale = (field)(first->scale * then->scale);                                          \
        for (int k = 0; k < (fields); k++)                                                           \
            first->offset[k] = (field)(first->offset[k] * then->scale + then->offset[k]);            \
    }                                                                                                \
    COOP_FN void function(coop_group g, call c)                                                      \
    {                                                                                                \
        name map;                                                                                    \
        map.scale = (field)c.x->bits;                                                                \
        for (int k = 0; k < (fields); k++) map.offset[k] = (field)scramble(c.y->bits + (uint64_t)k); \
        if (c.s->action == REDUCE_WITH) coop_reduce_with(g, &map, combine);                          \
        if (c.s->action == SCAN_WITH) coop_scan_with(g, &map, combine);                              \
        c.x->bits = map.scale;                                                                       \
        c.y->bits = 0;                                                                               \
        for (int k = 0; k < (fields); k++) c.y->bits = scramble(c.y->bits ^ map.offset[k]);          \
    }

DEFINE_AFFINE(affine_16, compose_16, call_with_16_bytes, uint64_t, 1)

/* A count of -1 tells that coop_is_root or a static count disagreed with the rest. */
COOP_FN void call_count(coop_group g, call c)
{
    coop_level unit = c.s->level;
    coop_index count = coop_count(unit, g), rank = coop_rank(unit, g), known = coop_static_count(unit, g);
    bool agrees = coop_is_root(unit, g) == (rank == 0) && (known == COOP_DYNAMIC || known == count);
    if (unit == COOP_THREAD) agrees = agrees && coop_thread_count(g) == count && coop_thread_rank(g) == rank;
    c.x->i64 = agrees ? count : -1;
    c.y->i64 = rank;
}

/* Non-members call this too. */
COOP_FN void call_siblings(coop_group g, call c)
{
    c.x->i64 = coop_group_count(g);
    c.y->i64 = -1;
    if (!coop_is_member(g)) return;

    coop_index known = coop_static_group_count(g);
    if (known != COOP_DYNAMIC && known != c.x->i64) c.x->i64 = -1;
    c.y->i64 = coop_group_rank(g);
}

COOP_FN void call_sync(coop_group g, call c)
{
    c.mail[coop_thread_grid_id(g)] = c.x->bits;
    if (c.s->action == SYNC) coop_sync(g);
    if (c.s->action == SYNC_ALIGNED) coop_sync_aligned(g);
    if (c.s->action == ARRIVE_WAIT) {
        coop_token token = coop_arrive(g);
        linger((unsigned)c.x->bits % (c.s->delay + 1));
        coop_wait(g, token);
    }
    c.x->bits = c.mail[c.y->bits];
}

/* The bytes all follow from x, and start at an odd address. */
COOP_FN void call_broadcast_bytes(coop_group g, call c)
{
    unsigned char padded[1 + BROADCAST_SIZE + 1], *bytes = padded + 1, fence = (unsigned char)coop_thread_id(g);
    bytes[-1] = bytes[BROADCAST_SIZE] = fence;
    for (int i = 0; i < BROADCAST_SIZE; i++) bytes[i] = (unsigned char)((c.x->bits >> i % 8 * 8) + (unsigned)i / 8);
    coop_broadcast_bytes(g, bytes, BROADCAST_SIZE, c.y->i64);

    memcpy(&c.x->bits, bytes, 8);
    bool intact = bytes[-1] == fence && bytes[BROADCAST_SIZE] == fence;
    for (int i = 8; i < BROADCAST_SIZE; i++) intact = intact && bytes[i] == (unsigned char)(bytes[i - 8] + 1);
    if (!intact) c.y->i64 = -1;
}

COOP_FN void call_vote(coop_group g, call c)
{
    bool vote = c.x->bits != 0;
    if (c.s->action == ANY) c.x->bits = coop_any(g, vote);
    if (c.s->action == ALL) c.x->bits = coop_all(g, vote);
    if (c.s->action == COUNT_IF) c.x->i64 = coop_count_if(g, vote);
    if (c.s->action == ELECT) c.x->bits = coop_elect(g);
}

COOP_FN void call_share_per_warp(coop_group g, call c)
{
    uint64_t *slots = c.mail + c.y->bits;
    coop_share_per_warp(g, c.x->bits, slots);
    c.x->bits = 0;
    for (coop_index warp = 0; warp < coop_count(COOP_WARP, g); warp++) c.x->bits = scramble(c.x->bits ^ slots[warp]);
}

/* Groups. */

#define RETURN_STATIC_RUN(length) \
    if (map->n == (length)) return COOP_GROUP_BY(length);
#define RETURN_STATIC_TAKE(count) \
    if (map->n == (count)) return COOP_TAKE(count);

COOP_FN coop_mapping static_mapping(const map_spec *map)
{
    if (map->kind == MAP_BY) {
        STATIC_RUNS(RETURN_STATIC_RUN)
    }
    if (map->kind == MAP_TAKE) {
        STATIC_TAKES(RETURN_STATIC_TAKE)
    }
    if (map->n == 1) return COOP_GROUP_AS(STATIC_SIZES_1);
    if (map->n == 2) return COOP_GROUP_AS(STATIC_SIZES_2);
    if (map->n == 3) return COOP_GROUP_AS(STATIC_SIZES_3);
    return COOP_GROUP_AS(STATIC_SIZES_4);
}

COOP_FN coop_mapping dynamic_mapping(const map_spec *map, int label)
{
    switch (map->kind) {
    case MAP_BY: return coop_group_by(map->n);
    case MAP_AS:
        if (map->n == 3) return coop_group_as(map->sizes[0], map->sizes[1], map->sizes[2]);
        return coop_group_as_array(map->sizes, map->n);
    case MAP_TAKE: return coop_take(map->n);
    case MAP_BINARY: return coop_binary_partition(label != 0);
    case MAP_LABELED: return coop_labeled_partition(label);
    case MAP_AT: return coop_group_at(label == 0);
    default: return coop_identity();
    }
}

COOP_FN coop_mapping mapping_of(call c, int i)
{
    const map_spec *map = &c.s->maps[i];
    coop_mapping mapping = map->is_static ? static_mapping(map) : dynamic_mapping(map, label_of(*c.x, i));
    return map->non_exhaustive ? coop_non_exhaustive(mapping) : mapping;
}

/* A test whose constructors have several mappings defines CHAINS_MAPPINGS. */
#ifdef CHAINS_MAPPINGS
#define MAPPINGS(c) mapping_of(c, 0), mapping_of(c, 1), mapping_of(c, 2)
#else
#define MAPPINGS(c) mapping_of(c, 0)
#endif

COOP__OUTLINE coop_group make_split(coop_group parent, call c) { return coop_split(c.s->level, parent, MAPPINGS(c)); }
COOP__OUTLINE coop_group make_virtual(coop_group parent, call c)
{
    return coop_virtual_group(c.s->level, parent, MAPPINGS(c));
}

COOP_FN coop_group make_group(coop_group parent, call c)
{
    if (c.s->action == THIS) return coop_this_group(c.s->level, parent);
    return c.s->action == SPLIT ? make_split(parent, c) : make_virtual(parent, c);
}

/* Following a program. */

COOP_FN call begin_step(coop_group self, program p, int index)
{
    coop_index first = index * coop_threads_in_grid(self);
    cell *own = &p.cells[first + coop_thread_grid_id(self)];
    call c = {&p.steps[index], &own->x, &own->y, p.mail + first};
    linger((unsigned)scramble((uint64_t)(first + coop_warp_grid_id(self))) % (c.s->delay + 1));
    return c;
}

/* Makes the program's groups, and has `make_call` make its calls. */
COOP_FN void follow(coop_group self, program p, void (*make_call)(coop_group g, call c))
{
    coop_group groups[MAX_GROUPS];
    unsigned made = 0, held = 0; /* bit i of `held`: this thread called the constructor of group i */
    for (int index = 0; index < p.count; index++) {
        call c = begin_step(self, p, index);
        bool holds = held >> c.s->group & 1, is_member = holds && coop_is_member(groups[c.s->group]);
        if (c.s->action <= VIRTUAL) {
            if (c.s->action == THIS || is_member) {
                groups[made] = make_group(is_member ? groups[c.s->group] : self, c);
                held |= 1U << made;
            }
            made++;
        } else if (c.s->action == SIBLINGS) {
            if (holds) call_siblings(groups[c.s->group], c);
        } else if (is_member) {
            make_call(groups[c.s->group], c);
        }
    }
}

/* Defines a program_launcher for a kernel that takes a program. */
#if COOP_HOST
#define DEFINE_LAUNCHER(launcher, kernel) \
    static coop_status launcher(coop_config config, program p) { return coop_launch(kernel, config, p); }
#else
#define DEFINE_LAUNCHER(launcher, kernel)
#endif

#endif

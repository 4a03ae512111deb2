/*
 * A kernel's work as data: steps that make groups, and steps that call something on one. A kernel follows the steps,
 * and so does a serial model on the host.
 */
#ifndef TEST_STEP_H
#define TEST_STEP_H

#include "value.h"

enum { MAX_GROUPS = 8, MAX_MAPS = 3, MAX_SIZES = 6 };

typedef enum { MAP_IDENTITY, MAP_BY, MAP_AS, MAP_TAKE, MAP_BINARY, MAP_LABELED, MAP_AT } map_kind;

typedef struct {
    map_kind kind;
    int n;          /* the run's length, the units taken, or how many sizes or labels there are. Label 0 starts a run */
    bool is_static; /* the upper-case form */
    bool non_exhaustive;
    int sizes[MAX_SIZES];
} map_spec;

/* The constants that upper-case mappings are compiled for. */
#define STATIC_RUNS(X) X(1) X(2) X(3) X(4) X(8) X(16) X(32) X(64) X(128)
#define STATIC_TAKES(X) X(0) X(1) X(2) X(4) X(32)
#define STATIC_SIZES_1 4
#define STATIC_SIZES_2 2, 2
#define STATIC_SIZES_3 2, 3, 1
#define STATIC_SIZES_4 8, 16, 4, 4

/* clang-format off */
#define ACTIONS(X)                                                                          \
    X(THIS) X(SPLIT) X(VIRTUAL)                                                             \
    X(SIBLINGS) X(COUNT)                                                                    \
    X(SYNC) X(SYNC_ALIGNED) X(ARRIVE_WAIT)                                                  \
    X(REDUCE) X(REDUCE_N) X(REDUCE_WITH) X(SCAN_WITH) X(ARG_MAX) X(ARG_MIN)                 \
    X(INCLUSIVE_SCAN) X(EXCLUSIVE_SCAN) X(SCAN_TOTAL)                                       \
    X(BROADCAST) X(BROADCAST_FIRST) X(BROADCAST_BYTES)                                      \
    X(ANY) X(ALL) X(COUNT_IF) X(ELECT) X(SHARE_PER_WARP)                                    \
    X(SHUFFLE) X(SHUFFLE_UP) X(SHUFFLE_DOWN) X(SHUFFLE_XOR) X(BALLOT) X(MATCH)
/* clang-format on */
#define AS_ENUMERATOR(name) name,

/* Constructors come first, then queries. The shuffles need a group within a block, and the last two calls within a
 * warp. */
typedef enum { ACTIONS(AS_ENUMERATOR) ACTION_COUNT } step_action;

typedef struct {
    step_action action;
    int group;        /* the group that is used, or a constructor's parent. Groups are numbered as they are made */
    coop_level level; /* a this-group's level, or the unit of a constructor or a count */
    map_spec maps[MAX_MAPS];
    value_type type;
    coop_op op;
    value_flavor flavor;
    int n;          /* the count of values, the bytes of a struct, a shuffle's delta, or the common extreme value */
    unsigned delay; /* warps linger for up to this long before the step */
} step;

/* One thread's operands for one step, which its results replace. Byte i of a constructor's `x` is mapping i's label. */
typedef struct {
    value x, y;
} cell;

typedef struct {
    const step *steps;
    int count;
    cell *cells;    /* by step, then by thread in the grid */
    uint64_t *mail; /* likewise: memory for threads to pass each other values */
} program;

COOP_FN int label_of(value x, int map) { return (int)(x.bits >> (8 * map) & 0xff); }

/* Value i of a thread's coop_reduce_n, from its operand. */
COOP_FN value nth_value(value x, int i, value_type type, value_flavor flavor)
{
    uint64_t bits = scramble(x.bits + (uint64_t)i);
    int small = (int)((uint32_t)bits % 201) - 100;
    value result = {0};
    if (type == F32)
        result.f32 = flavor == ROUGH ? (float)small / 7 : (float)small;
    else if (type == F64)
        result.f64 = flavor == ROUGH ? (double)small / 7 : (double)small;
    else
        result.bits = bits | 1;
    return result;
}

#if COOP_HOST
#define AS_STRING(name) #name,

static const char *const action_names[] = {ACTIONS(AS_STRING)};
static const char *const level_names[] = {"thread", "warp", "block", "cluster", "grid"};

TEST_FN void print_map(const map_spec *map)
{
    static const char *const names[2][7] = {{"identity", "by", "as", "take", "binary", "labeled", "at"},
                                            {"", "BY", "AS", "TAKE", "", "", ""}};
    printf(" %s%s(", map->non_exhaustive ? "non-exhaustive " : "", names[map->is_static][map->kind]);
    if (map->kind != MAP_AS) printf("%d", map->n);
    for (int i = 0; map->kind == MAP_AS && i < map->n; i++) printf(i ? ", %d" : "%d", map->sizes[i]);
    printf(")");
}

TEST_FN void print_step(const step *s)
{
    static const char *const types[] = {"i8",  "u8",  "i16", "u16", "i32", "u32",
                                        "i64", "u64", "f32", "f64", "f16", "bf16"};
    static const char *const ops[] = {"sum", "product", "min", "max", "and", "or", "xor"};
    static const char *const flavors[] = {"plain", "extreme", "rough"};

    printf("%s", action_names[s->action]);
    if (s->action != THIS) printf(" of g%d", s->group);
    if (s->action <= COUNT && s->action != SIBLINGS) printf(" %s", level_names[s->level]);
    if (s->action >= REDUCE) printf(" %s %s %s n=%d", types[s->type], ops[s->op], flavors[s->flavor], s->n);
    for (int i = 0; i < MAX_MAPS; i++)
        if (s->maps[i].kind != MAP_IDENTITY) print_map(&s->maps[i]);
    printf("\n");
}
#endif

#endif

/* Segmented reduce against a serial loop, for lengths of every kind, and with offsets that break the rules. */
#include "algorithms/device.h"
#include "model.h"

enum { LONGEST_FOR_FEW = 1 << 20 };

/* Segment lengths are drawn from `least` to `most`. One in `rarity` is up to `giant` instead, unless that is 0. */
typedef struct {
    coop_index segments;
    int least, most, rarity, giant;
    int margin; /* elements before the first segment, and after the last */
} layout;

/* The elements that a block walks at a time. */
static coop_index walk_of(coop_type type) { return SEGMENTED_TILE_BYTES / held_bytes_of(type); }

/* With `few_blocks`, each block walks several tiles, as it otherwise does only in tens of millions of elements. */
static coop_status reduce(array results, array input, array offsets, coop_op op, bool few_blocks)
{
    if (few_blocks)
        return coop__reduce_segments(2, results.device, input.device, input.count, offsets.device, offsets.type,
                                     offsets.count - 1, input.type, op, NULL);
    return coop_device_segmented_reduce(results.device, input.device, input.count, offsets.device, offsets.type,
                                        offsets.count - 1, input.type, op, NULL);
}

static array draw_offsets(layout l, coop_type type)
{
    array offsets = new_array(type, l.segments + 1, 1);
    uint64_t state = (uint64_t)l.segments, at = (uint64_t)l.margin;
    for (coop_index s = 0; s <= l.segments; s++) {
        set(offsets, s, (value){at});
        bool is_giant = l.giant && test_between(&state, 1, l.rarity) == 1;
        at += (uint64_t)(is_giant ? test_between(&state, 0, l.giant) : test_between(&state, l.least, l.most));
    }
    send(offsets);
    return offsets;
}

static void test_layout(coop_type type, coop_op op, layout l)
{
    static const coop_type offset_types[] = {COOP_I32, COOP_I64, COOP_U32, COOP_U64};
    static int turn;
    turn++;
    test_context("type %d, op %d, %lld segments of %d to %d, turn %d", type, op, l.segments, l.least, l.most, turn);
    array offsets = draw_offsets(l, offset_types[turn % 4]), results = new_array(type, l.segments + 1, turn % 2);
    array input = random_array(type, op, get(offsets, l.segments).i64 + l.margin, turn % 3);
    for (coop_index s = 0; s < l.segments; s++) {
        fold serial = new_fold(type, op);
        for (coop_index i = get(offsets, s).i64; i < get(offsets, s + 1).i64; i++) fold_in(&serial, get(input, i));
        set(results, s, serial.total);
    }
    for (int few_blocks = 0; few_blocks < (input.count < LONGEST_FOR_FEW ? 2 : 1); few_blocks++) {
        REQUIRE_OK(coop_memset(results.device, POISON, (size_t)results.count * bytes_of(type)));
        CHECK_OK(reduce(results, input, offsets, op, few_blocks));
        check_array(results);
    }
    test_release();
}

static void test_layouts(coop_type type, coop_op op)
{
    int tile = (int)walk_of(type);
    const layout layouts[] = {
        {0, 0, 0, 0, 0, 5},           {3, 0, 0, 0, 0, 0},
        {2 * tile, 0, 0, 0, 0, 1},    {tile, 1, 1, 0, 0, 0},
        {tile, 0, 4, 0, 0, 3},        {300, 20, 90, 0, 0, tile + 2},
        {3, tile, 2 * tile, 0, 0, 0}, {tile, 0, 1, tile / 4, 3 * tile, 0},
        {7, 300, 500, 0, 0, 1},    /* even */
        {9, 300, 300, 4, 4000, 0}, /* few and long, but not even */
    };
    for (int i = 0; i < COUNT_OF(layouts); i++)
        if (test_on_gpu() || !is_half(type) || i % 3 == ((int)op + (int)type) % 3) test_layout(type, op, layouts[i]);
}

/* A block's share is a vector short of a tile, and each segment's end takes one step of it. */
static void test_boundaries(coop_type type)
{
    int tile = (int)walk_of(type), run = tile / SEGMENTED_THREADS;
    for (int length = tile - 6; length <= tile + 1; length++)
        test_layout(type, COOP_SUM, (layout){3, length, length, 0, 0, 0});
    for (int length = run - 1; length <= run + 1; length++)
        test_layout(type, COOP_SUM, (layout){2 * SEGMENTED_THREADS, length, length, 0, 0, 0});
}

/* With more tiles than blocks, each block walks several. */
static void test_long_shares(coop_type type, coop_op op)
{
    coop_index steps = SEGMENTED_BLOCKS * walk_of(type) * 5 / 4;
    test_layout(type, op, (layout){steps / 200, 0, 200, 4000, 800000, 3});
    test_layout(type, op, (layout){steps / 2, 0, 3, 0, 0, 0});
    test_layout(type, op, (layout){2 * steps / walk_of(type), (int)walk_of(type), (int)walk_of(type), 0, 0, 0});
}

/* The checker and the sanitizers watch the ends of all three arrays. Here, nothing may fail or pass the results. */
static void test_bad_offsets(coop_type offset_type, int kind)
{
    enum { COUNT = 30000, SEGMENTS = 9000 };
    test_context("bad offsets of kind %d and type %d", kind, offset_type);
    array input = random_array(COOP_U32, COOP_SUM, COUNT, 0), offsets = new_array(offset_type, SEGMENTS + 1, 0);
    array results = new_array(COOP_U32, SEGMENTS + 1, 0);
    uint64_t state = 5;
    for (int s = 0; s <= SEGMENTS; s++) {
        const int64_t kinds[] = {COUNT - 3 * s,
                                 7 * s,
                                 test_between(&state, -9, COUNT + 9),
                                 (int64_t)test_random(&state),
                                 s % 50 ? 3 * s : INT64_MAX,
                                 -s};
        set(offsets, s, (value){.i64 = kinds[kind]});
    }
    send(offsets);
    CHECK_OK(reduce(results, input, offsets, COOP_SUM, false));
    CHECK_OK(reduce(results, input, offsets, COOP_SUM, true));
    CHECK_EQUAL(get(fetched(results), SEGMENTS).u64, get(results, SEGMENTS).u64);
    test_release();
}

int main(void)
{
    for (int kind = 0; kind < 6; kind++) {
        test_bad_offsets(COOP_I32, kind);
        test_bad_offsets(COOP_I64, kind);
    }
    for (coop_type type = COOP_I32; type <= COOP_BF16; type++)
        for (int i = 0; i < COUNT_OF(all_ops); i++) test_layouts(type, all_ops[i]);
    test_boundaries(COOP_F32);
    test_boundaries(COOP_U64);
    test_layout(COOP_F32, COOP_MAX, (layout){2, 4097, 9000, 0, 0, 0});
    int long_one = (SEGMENTED_THREADS + 2) * (int)walk_of(COOP_U64);
    test_layout(COOP_U64, COOP_SUM, (layout){1, long_one, long_one, 0, 0, 0}); /* more notices than threads */
    if (test_on_gpu()) {
        test_long_shares(COOP_U64, COOP_MAX);
        test_long_shares(COOP_F32, COOP_SUM);
    }
    return test_end();
}

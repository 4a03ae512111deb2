/* The four sorts against qsort, around every length at which they change course. */
#include "algorithms/sort/job.h"
#include "keys.h"

typedef enum { NO_VALUES, POSITIONS_4, POSITIONS_8, VALUES_4, VALUES_8, VALUE_KINDS } value_kind;

typedef struct {
    coop_type type;
    key_flavor flavor;
    value_kind values;
    coop_direction direction;
    bool keys_in_place, values_in_place;
    int skew;
} trial;

/* Goes through the settings in a way that soon has every pair of them. */
static trial next_trial(coop_type type)
{
    static uint64_t state = 1;
    static unsigned turn;
    turn++;
    return (trial){type,
                   turn % 2 ? ANY_BITS : (key_flavor)(turn / 2 % FLAVORS),
                   (value_kind)(turn % VALUE_KINDS),
                   (coop_direction)test_between(&state, 0, 1),
                   test_between(&state, 0, 1),
                   test_between(&state, 0, 1),
                   test_between(&state, 0, 3)};
}

static coop_status call_sort(trial t, array output, array values_out, array input, const void *values,
                             const array *offsets)
{
    size_t bytes = bytes_of(values_out.type);
    if (!offsets && t.values == NO_VALUES)
        return coop_device_sort(output.device, input.device, input.count, t.type, t.direction, NULL);
    if (!offsets) {
        return coop_device_sort_pairs(output.device, values_out.device, input.device, values, input.count, t.type,
                                      bytes, t.direction, NULL);
    }
    if (t.values == NO_VALUES) {
        return coop_device_segmented_sort(output.device, input.device, input.count, offsets->device, offsets->type,
                                          offsets->count - 1, t.type, t.direction, NULL);
    }
    return coop_device_segmented_sort_pairs(output.device, values_out.device, input.device, values, input.count,
                                            offsets->device, offsets->type, offsets->count - 1, t.type, bytes,
                                            t.direction, NULL);
}

/* Without offsets it sorts the whole array. */
static void test_sort(trial t, coop_index count, const array *offsets)
{
    test_context("%lld keys in %lld segments, type %d, flavor %d, values %d, direction %d, in place %d and %d", count,
                 offsets ? offsets->count - 1 : 1, t.type, t.flavor, t.values, t.direction, t.keys_in_place,
                 t.values_in_place);
    bool has_values = t.values >= VALUES_4;
    coop_type of_values = t.values == POSITIONS_8 || t.values == VALUES_8 ? COOP_U64 : COOP_U32;
    array input = draw_keys(t.type, t.flavor, count, t.skew), values = random_array(of_values, COOP_SUM, count, 1);
    array output = t.keys_in_place ? with_host_copy(input) : new_array(t.type, count + 1, t.skew / 2);
    array values_out = has_values && t.values_in_place ? with_host_copy(values) : new_array(of_values, count + 1, 0);

    coop_index *order = TEST_HOST(coop_index, count);
    for (coop_index s = 0; s < (offsets ? offsets->count - 1 : 1); s++) {
        coop_index begin = offsets ? get(*offsets, s).i64 : 0, end = offsets ? get(*offsets, s + 1).i64 : count;
        order_positions(order, input, begin, end, t.direction);
        for (coop_index i = begin; i < end; i++) {
            coop_index from = order[i - begin];
            set(output, i, get(input, from));
            if (t.values != NO_VALUES) set(values_out, i, has_values ? get(values, from) : (value){.i64 = from});
        }
    }
    CHECK_OK(call_sort(t, output, values_out, input, has_values ? values.device : NULL, offsets));
    check_bits(output);
    check_bits(values_out);
    if (!t.keys_in_place) check_bits(input);
    test_release();
}

static int items_of(coop_type type) { return bytes_of(type) == 8 ? WIDE_SORT_ITEMS : SORT_ITEMS; }
static int longest_in_block(coop_type type) { return IN_BLOCK_THREADS * items_of(type); }

static void test_whole(coop_type type)
{
    int block = longest_in_block(type);
    const int short_ones[] = {0, 1, 2, 31, 32, 33, 64, 65, 257};
    const int long_ones[] = {1000, block - 1, block, block + 1, 5 * block, 9 * block + 7, 1 << 20, 3000001};
    for (int i = 0; i < COUNT_OF(short_ones); i++) test_sort(next_trial(type), short_ones[i], NULL);
    for (int i = 0; i < COUNT_OF(long_ones); i++) {
        /* The CPU has each length for some of the types. */
        bool is_cheap = i == 3  ? !is_traced() || type % 4 == 3
                        : i < 3 ? (int)type % 3 == i && !(is_traced() && i)
                                : false;
        int turns = !test_on_gpu() ? is_cheap : i < 6 ? 2 * FLAVORS : type % 3 == 2;
        while (turns--) test_sort(next_trial(type), long_ones[i], NULL);
    }
}

/* Any number of bytes may vary, and the result must still end in the output. */
static void test_skipped_bytes(void)
{
    for (int in_place = 0; in_place < (is_traced() ? 1 : 3); in_place++) {
        for (key_flavor flavor = ONE_BYTE_VARIES; flavor <= ALL_EQUAL; flavor++) {
            trial t = {COOP_U32, flavor, VALUES_4, COOP_ASCENDING, in_place == 0, in_place == 1, 0};
            test_sort(t, longest_in_block(COOP_U32) + 1 + in_place, NULL);
        }
    }
}

/* The lengths are repeated, and some elements lie before and after all segments. */
static void test_segments(coop_type type, const int *lengths, int kinds, int repeats)
{
    static const coop_type offset_types[] = {COOP_I32, COOP_U64, COOP_U32, COOP_I64};
    static int turn;
    array offsets = new_array(offset_types[turn++ % 4], (coop_index)kinds * repeats + 1, 1);
    coop_index at = turn % 3;
    for (coop_index s = 0; s < offsets.count; at += lengths[s++ % kinds]) set(offsets, s, (value){.i64 = at});
    send(offsets);
    test_sort(next_trial(type), get(offsets, offsets.count - 1).i64 + turn % 2, &offsets);
}

static void test_segmented(coop_type type)
{
    int warp = COOP_WARP_SIZE * items_of(type), block = longest_in_block(type);
    const int short_ones[] = {3, 0, 1, 32, 31, 2, 0, 0, 17, 15, 1, 33, 16};
    const int middle_ones[] = {warp, 5, warp + 1, 4 * warp, 0, 4 * warp + 1, 100};
    const int long_ones[] = {block + 1, 7, 2 * block + 9, block, 40};
    test_segments(type, short_ones, COUNT_OF(short_ones), 0);
    for (int turn = 0; turn < (test_on_gpu() ? 2 * FLAVORS : 1); turn++) {
        test_segments(type, short_ones, COUNT_OF(short_ones), test_on_gpu() ? 1 << turn : is_traced() ? 2 : 25);
        if (test_on_gpu() || type % 4 == 1) test_segments(type, middle_ones, COUNT_OF(middle_ones), 1 + 2 * turn);
        if (test_on_gpu() || (type == COOP_BF16 && !is_traced()))
            test_segments(type, long_ones, COUNT_OF(long_ones), 1 + turn % 3);
    }
}

/* The segments overlap, and ask for more room than there is. Nothing may fail, or pass the end of the output. */
static void test_bad_offsets(void)
{
    enum { COUNT = 9000 };
    const coop_index bounds[] = {0, COUNT, 5, COUNT + 7, -3, 0,    8500, 0,    3000,
                                 0, 3000,  0, 3000,      0,  3000, 0,    3000, 1LL << 60};
    test_context("bad offsets");
    array input = draw_keys(COOP_U32, ONE_BYTE_VARIES, COUNT, 0), output = new_array(COOP_U32, COUNT + 1, 0);
    CHECK_OK(coop_device_segmented_sort(output.device, input.device, COUNT, test_upload(bounds, sizeof bounds),
                                        COOP_I64, COUNT_OF(bounds) - 1, COOP_U32, COOP_ASCENDING, NULL));
    CHECK_EQUAL(get(fetched(output), COUNT).bits, get(output, COUNT).bits);
}

int main(void)
{
    for (coop_type type = COOP_I32; type <= COOP_BF16; type++) {
        test_whole(type);
        test_segmented(type);
    }
    test_skipped_bytes();
    if (!is_traced()) test_bad_offsets(); /* the checker rightly calls overlapping segments a race */
    return test_end();
}

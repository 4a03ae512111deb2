/* Both selects against a serial loop. What lies past the kept elements must stay as it was. */
#include "model.h"

static void check_kept(array output, array kept, coop_index count)
{
    set(kept, 0, (value){.i64 = count});
    check_array(kept);
    check_array(output);
}

static void test_flags(coop_type type, coop_index count, int percent, int skew)
{
    test_context("flags, type %d, %lld elements, %d%% kept, skew %d", type, count, percent, skew);
    array input = random_array(type, COOP_MAX, count, skew), output = new_array(type, count + 1, skew / 2);
    array kept = new_array(COOP_I64, 1, 0);
    unsigned char *flags = TEST_HOST(unsigned char, count + skew) + skew;
    uint64_t state = 1;
    coop_index wanted = 0;
    for (coop_index i = 0; i < count; i++) {
        flags[i] = test_between(&state, 0, 99) < percent ? (unsigned char)(1 << i % 8) : 0;
        if (flags[i]) set(output, wanted++, get(input, i));
    }
    flags = TEST_UPLOAD(unsigned char, flags - skew, count + skew) + skew;
    CHECK_OK(coop_device_select(output.device, (coop_index *)kept.device, input.device, flags, count, type, NULL));
    check_kept(output, kept, wanted);
    test_release();
}

static bool holds(number x, coop_comparison comparison, number y)
{
    const bool outcomes[] = {
        [COOP_LESS] = x < y,       [COOP_LESS_EQUAL] = x <= y,    [COOP_EQUAL] = x == y,
        [COOP_NOT_EQUAL] = x != y, [COOP_GREATER_EQUAL] = x >= y, [COOP_GREATER] = x > y,
    };
    return outcomes[comparison];
}

static void check_comparison(array input, coop_comparison comparison, value operand)
{
    coop_type type = input.type;
    test_context("comparison %d with %Lg, type %d, %lld elements", comparison, number_in(type, operand), type,
                 input.count);
    array output = new_array(type, input.count + 1, 0), kept = new_array(COOP_I64, 1, 0);
    coop_index wanted = 0;
    for (coop_index i = 0; i < input.count; i++)
        if (holds(number_in(type, get(input, i)), comparison, number_in(type, operand)))
            set(output, wanted++, get(input, i));
    CHECK_OK(coop_device_select_if(output.device, (coop_index *)kept.device, input.device, input.count, type,
                                   comparison, &operand, NULL));
    check_kept(output, kept, wanted);
}

/* Every pair of the values at the type's ends and around zero. */
static void test_extremes(coop_type type)
{
    uint64_t sign = 1ULL << (8 * bytes_of(type) - 1);
    uint64_t top = is_real(type) ? real_value(type, INFINITY).u64 : sign - 2;
    const uint64_t magnitudes[] = {0, 1, top, top + 1};
    array input = new_array(type, 2 * COUNT_OF(magnitudes), 0);
    for (int i = 0; i < input.count; i++) set(input, i, (value){magnitudes[i / 2] | (i % 2 ? sign : 0)});
    send(input);
    for (coop_comparison comparison = COOP_LESS; comparison <= COOP_GREATER; comparison++)
        for (int i = 0; i < input.count; i++) check_comparison(input, comparison, get(input, i));
    test_release();
}

static void test_length(coop_type type, coop_index count)
{
    static const int percents[] = {50, 100, 0, 3};
    static int turn;
    turn++;
    test_flags(type, count, percents[turn % 4], turn % 5 % 4);
    check_comparison(random_array(type, COOP_MAX, count, turn % 2), (coop_comparison)(turn % 6), (value){0});
    test_release();
}

int main(void)
{
    for (coop_type type = COOP_I32; type <= COOP_BF16; type++) {
        coop_index tile = tile_of(type), run = tile / SCAN_THREADS;
        const coop_index boundaries[] = {1, run, COOP_WARP_SIZE * run, tile, 2 * tile, 32 * tile, 1024 * tile};
        int tried = COUNT_OF(boundaries) - (type != COOP_F32 && type != COOP_U64 ? 2 : test_on_gpu() ? 0 : 1);
        for (int i = 0; i < tried; i++)
            for (int off = -1; off <= 1; off++) test_length(type, boundaries[i] + off);
        test_extremes(type);
    }
    if (!is_traced()) test_flags(COOP_U64, 1025 * tile_of(COOP_U64) + 1, 50, 0);
    return test_end();
}

/* Bit counts, reversal and the product of bytes, against plain loops. */
#include <coop/coop.h>

#include "test.h"

typedef struct {
    int ones, leading, trailing;
    uint64_t reversed;
} answer;

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

COOP_KERNEL(count_bits, one_warp, (answer *, narrow), (answer *, wide), (const uint64_t *, words), (int, count))
{
    COOP_FOR (i, coop_this_block(self), count) {
        uint64_t x = words[i];
        uint32_t low = (uint32_t)x;
        answer of_low = {coop_popcount32(low), coop_leading_zeros32(low), coop_trailing_zeros32(low),
                         coop_reverse_bits32(low)};
        answer of_all = {coop_popcount64(x), coop_leading_zeros64(x), coop_trailing_zeros64(x), coop_reverse_bits64(x)};
        narrow[i] = of_low;
        wide[i] = of_all;
    }
}

COOP_KERNEL(multiply_bytes, one_warp, (int *, sums), (const uint64_t *, words), (int, count))
{
    COOP_FOR (i, coop_this_block(self), count) sums[i] = coop_dot4((int)words[i], (int)(words[i] >> 32), (int)i - 500);
}

#if COOP_HOST
static void check_products(const uint64_t *words, int count)
{
    int *sums = TEST_DEVICE(int, count);
    REQUIRE_OK(coop_launch(multiply_bytes, (coop_config){0}, sums, TEST_UPLOAD(uint64_t, words, count), count));
    sums = TEST_DOWNLOAD(int, sums, count);
    for (int i = 0; i < count; i++) {
        int8_t bytes[8];
        int want = i - 500;
        memcpy(bytes, &words[i], sizeof bytes);
        for (int j = 0; j < 4; j++) want += bytes[j] * bytes[j + 4];
        CHECK_EQUAL(sums[i], want);
    }
}

static void check_answer(answer got, uint64_t x, int width)
{
    answer want = {0, width, width, 0};
    for (int bit = 0; bit < width; bit++) {
        if (!(x >> bit & 1)) continue;
        if (want.ones++ == 0) want.trailing = bit;
        want.leading = width - 1 - bit;
        want.reversed |= 1ULL << (width - 1 - bit);
    }
    test_context("%d bits of 0x%llx", width, (unsigned long long)x);
    CHECK_EQUAL(got.ones, want.ones);
    CHECK_EQUAL(got.leading, want.leading);
    CHECK_EQUAL(got.trailing, want.trailing);
    CHECK_EQUAL(got.reversed, want.reversed);
}

int main(void)
{
    test_begin();
    enum { COUNT = 1000 };
    uint64_t words[COUNT] = {0, UINT64_MAX}, state = 1;
    for (int i = 2; i < COUNT; i++) words[i] = i < 66 ? 1ULL << (i - 2) : test_random(&state) >> i % 64 << i / 16 % 64;

    answer *narrow = TEST_DEVICE(answer, COUNT), *wide = TEST_DEVICE(answer, COUNT);
    REQUIRE_OK(coop_launch(count_bits, (coop_config){0}, narrow, wide, TEST_UPLOAD(uint64_t, words, COUNT), COUNT));
    narrow = TEST_DOWNLOAD(answer, narrow, COUNT);
    wide = TEST_DOWNLOAD(answer, wide, COUNT);
    for (int i = 0; i < COUNT; i++) {
        check_answer(narrow[i], words[i], 32);
        check_answer(wide[i], words[i], 64);
    }
    check_products(words, COUNT);
    return test_end();
}
#endif

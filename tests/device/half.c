/* In a kernel and on the host, every 16-bit number widens exactly, and every rounding boundary narrows correctly. */
#include <coop/coop.h>

#include "test.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;

COOP_KERNEL(widen, one_warp, (float *, out), (bool, brain))
{
    COOP_FOR (i, coop_this_block(self), 0x10000) {
        coop_f16 f16 = {(uint16_t)i};
        coop_bf16 bf16 = {(uint16_t)i};
        out[i] = brain ? coop_bf16_to_float(bf16) : coop_f16_to_float(f16);
    }
}

COOP_KERNEL(narrow, one_warp, (uint16_t *, out), (const float *, in), (int, count), (bool, brain))
{
    COOP_FOR (i, coop_this_block(self), count)
        out[i] = brain ? coop_bf16_from_float(in[i]).bits : coop_f16_from_float(in[i]).bits;
}

#if COOP_HOST
typedef struct {
    bool brain;
    int fraction_bits, bias, infinity;
} format;

/* By the definition. Infinity counts as the power of two after the largest number. */
static double magnitude(format f, int bits)
{
    int one = 1 << f.fraction_bits, exponent = bits / one, fraction = bits % one;
    return ldexp(exponent ? one + fraction : fraction, (exponent ? exponent : 1) - f.bias - f.fraction_bits);
}

static void check_widening(format f)
{
    float *got = TEST_DEVICE(float, 0x10000);
    REQUIRE_OK(coop_launch(widen, (coop_config){0}, got, f.brain));
    got = TEST_DOWNLOAD(float, got, 0x10000);
    for (int bits = 0; bits < 0x10000; bits++) {
        int size = bits & 0x7fff;
        float on_host =
            f.brain ? coop_bf16_to_float((coop_bf16){(uint16_t)bits}) : coop_f16_to_float((coop_f16){(uint16_t)bits});
        double want = copysign(size == f.infinity ? INFINITY : magnitude(f, size), bits == size ? 1 : -1);
        bool right = size > f.infinity ? isnan(got[bits]) && isnan(on_host)
                                       : got[bits] == want && on_host == want && !signbit(got[bits]) == (bits == size);
        CHECK_THAT(right, "0x%04x widens to %a, and on the host to %a", bits, got[bits], on_host);
    }
}

typedef struct {
    float *in;
    int *want, count;
} cases;

static void add_case(cases *c, float x, int want)
{
    for (int negative = 0; negative < 2; negative++) {
        c->in[c->count] = negative ? -x : x;
        c->want[c->count++] = isnan(x) ? 0x7fff : want | negative << 15;
    }
}

static void check_narrowing(format f)
{
    enum { MOST = 8 * 0x8000 };
    cases c = {TEST_HOST(float, MOST), TEST_HOST(int, MOST), 0};
    for (int bits = 0; bits < f.infinity; bits++) {
        float tie = (float)((magnitude(f, bits) + magnitude(f, bits + 1)) / 2);
        add_case(&c, (float)magnitude(f, bits), bits);
        add_case(&c, nextafterf(tie, 0), bits);
        add_case(&c, tie, bits + bits % 2);
        add_case(&c, nextafterf(tie, INFINITY), bits + 1);
    }
    add_case(&c, FLT_TRUE_MIN, 0);
    add_case(&c, FLT_MAX, f.infinity);
    add_case(&c, INFINITY, f.infinity);
    add_case(&c, NAN, 0);

    uint16_t *got = TEST_DEVICE(uint16_t, c.count);
    REQUIRE_OK(coop_launch(narrow, (coop_config){0}, got, TEST_UPLOAD(float, c.in, c.count), c.count, f.brain));
    got = TEST_DOWNLOAD(uint16_t, got, c.count);
    for (int i = 0; i < c.count; i++) {
        int on_host = f.brain ? coop_bf16_from_float(c.in[i]).bits : coop_f16_from_float(c.in[i]).bits;
        CHECK_THAT(got[i] == c.want[i] && on_host == c.want[i],
                   "%a narrows to 0x%04x, and on the host to 0x%04x, not 0x%04x", c.in[i], got[i], on_host, c.want[i]);
    }
}

int main(void)
{
    test_begin();
    const format formats[] = {{false, 10, 15, 0x7c00}, {true, 7, 127, 0x7f80}};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        test_context("%s", formats[i].brain ? "coop_bf16" : "coop_f16");
        check_widening(formats[i]);
        check_narrowing(formats[i]);
    }
    return test_end();
}
#endif

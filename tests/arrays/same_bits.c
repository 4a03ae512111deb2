/* Float sums that do round: near the exact answer, and the same bits in every run, at any alignment, on any device. */
#include "model.h"

enum { COUNT = 300007, SEGMENTS = 700, RUNS = 3 };

typedef enum { REDUCE, SCAN, SEGMENTED, ALGORITHMS } algorithm;

/* Recorded on the CPU. They change only with the order of additions, which users may rely on within a version. */
static const uint64_t digests[2][ALGORITHMS] = {{0x8fb99c859b045de1, 0x4a390335ecdc65b9, 0x9fa2fbc23bad0608},
                                                {0x80550aa5d1b08591, 0x359d0dd3c0e250e6, 0xcd6cd35152090691}};

static array rounding_input(coop_type type, int skew)
{
    uint64_t state = 3;
    array input = new_array(type, COUNT, skew);
    for (coop_index i = 0; i < COUNT; i++) {
        double fraction = test_uniform(&state);
        set(input, i, real_value(type, ldexp(fraction, test_between(&state, -8, 8))));
    }
    send(input);
    return input;
}

/* Result i covers the elements from bounds[i], or from 0 in a scan, up to bounds[i + 1]. */
static coop_index bound(algorithm what, coop_index i)
{
    return what == SCAN ? i : what == REDUCE ? i * COUNT : i * i * i * COUNT / SEGMENTS / SEGMENTS / SEGMENTS;
}

static array sum_up(algorithm what, array input, int skew)
{
    array output = new_array(input.type, what == SCAN ? COUNT : what == REDUCE ? 1 : SEGMENTS, skew);
    void *to = output.device;
    if (what == REDUCE) CHECK_OK(coop_device_reduce(to, input.device, COUNT, input.type, COOP_SUM, NULL));
    if (what == SCAN) CHECK_OK(coop_device_inclusive_scan(to, input.device, COUNT, input.type, COOP_SUM, NULL));
    if (what == SEGMENTED) {
        coop_index offsets[SEGMENTS + 1];
        for (int s = 0; s <= SEGMENTS; s++) offsets[s] = bound(what, s);
        CHECK_OK(coop_device_segmented_reduce(to, input.device, COUNT, test_upload(offsets, sizeof offsets), COOP_I64,
                                              SEGMENTS, input.type, COOP_SUM, NULL));
    }
    return fetched(output);
}

static void check_accuracy(algorithm what, array input, array output)
{
    number exact = 0, worst = 0;
    for (coop_index i = 0; i < output.count; i++) {
        if (what != SCAN) exact = 0;
        for (coop_index j = bound(what, i); j < bound(what, i + 1); j++) exact += number_in(input.type, get(input, j));
        number error = fabsl(number_in(input.type, get(output, i)) - exact);
        if (!(error <= worst * exact)) worst = error / exact;
    }
    CHECK_NEAR((double)worst, 0, input.type == COOP_F32 ? 1e-6 : 2e-15);
}

static uint64_t digest_of(array a)
{
    uint64_t digest = 0;
    for (coop_index i = 0; i < a.count; i++) {
        digest ^= get(a, i).u64;
        digest = test_random(&digest);
    }
    return digest;
}

int main(void)
{
    for (int wide = 0; wide < 2; wide++) {
        for (int run = 0; run < RUNS; run++) {
            array input = rounding_input(wide ? COOP_F64 : COOP_F32, run);
            for (algorithm what = REDUCE; what < ALGORITHMS; what++) {
                test_context("algorithm %d, type %d, run %d", what, input.type, run);
                array output = sum_up(what, input, run);
                check_accuracy(what, input, output);
                CHECK_EQUAL(digest_of(output), digests[wide][what]);
            }
            test_release();
        }
    }
    return test_end();
}

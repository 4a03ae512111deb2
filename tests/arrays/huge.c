/* The algorithms on more than 2^32 elements, against a serial loop. It needs a GPU with 64 GB. */
#include <coop/coop.h>

#include "test.h"

#define COUNT ((1LL << 32) + 100003)

/* Rarely 0, so that a select can keep more than 2^32 elements too. */
#define ELEMENT(i) ((i) % 100000 == 7 ? 0 : ((unsigned)(i) * 2654435761U + (unsigned)((i) >> 29)) | 1)

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) fillers;

COOP_KERNEL(fill, fillers, (unsigned *, to))
{
    COOP_FOR (i, coop_this_grid(self), COUNT) to[i] = ELEMENT(i);
}

#if COOP_HOST
/* Downloading everything would take minutes. These samples lie at the start, around 2^31 and 2^32, and at the end. */
enum { SAMPLE = 50000, SAMPLES = 4 };
static const coop_index starts[SAMPLES] = {0, (1LL << 31) - SAMPLE / 2, (1LL << 32) - SAMPLE / 2, COUNT - SAMPLE};

/* What the serial loop had at the start of each sample, and at the end. */
static unsigned sums[SAMPLES + 1];
static coop_index kept_before[SAMPLES + 1];

static void run_serially(void)
{
    unsigned sum = 0;
    coop_index i = 0, kept = 0;
    for (int s = 0; s <= SAMPLES; s++) {
        for (coop_index end = s < SAMPLES ? starts[s] : COUNT; i < end; i++) {
            sum += ELEMENT(i);
            kept += ELEMENT(i) != 0;
        }
        sums[s] = sum;
        kept_before[s] = kept;
    }
}

static void test_reduces(unsigned *out, const unsigned *in)
{
    CHECK_OK(coop_device_reduce(out, in, COUNT, COOP_U32, COOP_SUM, NULL));
    CHECK_EQUAL(*TEST_DOWNLOAD(unsigned, out, 1), sums[SAMPLES]);

    const coop_index offsets[] = {starts[0], starts[1], starts[2], starts[3], COUNT};
    CHECK_OK(coop_device_segmented_reduce(out, in, COUNT, test_upload(offsets, sizeof offsets), COOP_I64, SAMPLES,
                                          COOP_U32, COOP_SUM, NULL));
    for (int s = 0; s < SAMPLES; s++) CHECK_EQUAL(*TEST_DOWNLOAD(unsigned, out + s, 1), sums[s + 1] - sums[s]);
}

static void test_scan(unsigned *out, const unsigned *in)
{
    CHECK_OK(coop_device_exclusive_scan(out, in, COUNT, COOP_U32, COOP_SUM, NULL));
    for (int s = 0; s < SAMPLES; s++) {
        unsigned *got = TEST_DOWNLOAD(unsigned, out + starts[s], SAMPLE), sum = sums[s];
        int wrong = 0;
        for (coop_index i = starts[s]; i < starts[s] + SAMPLE; sum += ELEMENT(i), i++) wrong += *got++ != sum;
        CHECK_EQUAL(wrong, 0);
    }
}

static void test_select(unsigned *out, const unsigned *in)
{
    coop_index *kept = TEST_DEVICE(coop_index, 1);
    CHECK_OK(coop_device_select_if(out, kept, in, COUNT, COOP_U32, COOP_NOT_EQUAL, &(unsigned){0}, NULL));
    CHECK_EQUAL(*TEST_DOWNLOAD(coop_index, kept, 1), kept_before[SAMPLES]);
    for (int s = 0; s < SAMPLES; s++) {
        unsigned *got = TEST_DOWNLOAD(unsigned, out + kept_before[s], SAMPLE);
        int wrong = 0;
        for (coop_index i = starts[s]; i < starts[s] + SAMPLE; i++)
            if (ELEMENT(i)) wrong += *got++ != ELEMENT(i);
        CHECK_EQUAL(wrong, 0);
    }
}

static void test_top_k(unsigned *out, unsigned *in)
{
    enum { K = 40 };
    const unsigned largest = UINT_MAX - 1; /* the elements are odd or 0, and few are above it */
    coop_index *columns = TEST_DEVICE(coop_index, K), last = COUNT - 5;
    REQUIRE_OK(coop_upload(in + last, &largest, sizeof largest));
    CHECK_OK(coop_device_top_k(out, columns, in, 1, COUNT, COUNT, K, COOP_U32, NULL));
    const unsigned *keys = TEST_DOWNLOAD(unsigned, out, K);
    const coop_index *got = TEST_DOWNLOAD(coop_index, columns, K);
    int i = 0;
    for (; i + 1 < K && keys[i] == UINT_MAX; i++) CHECK_EQUAL(ELEMENT(got[i]), UINT_MAX);
    CHECK_EQUAL(got[i], last);
}

/* The zeros come first. The keys are in order at each sample, and their sum has not changed. */
static void test_sort(unsigned *out, const unsigned *in)
{
    unsigned *sum = TEST_DEVICE(unsigned, 1), earlier = 0;
    CHECK_OK(coop_device_sort(out, in, COUNT, COOP_U32, COOP_ASCENDING, NULL));
    CHECK_OK(coop_device_reduce(sum, out, COUNT, COOP_U32, COOP_SUM, NULL));
    CHECK_EQUAL(*TEST_DOWNLOAD(unsigned, sum, 1), sums[SAMPLES]);
    const unsigned *edge = TEST_DOWNLOAD(unsigned, out + (COUNT - kept_before[SAMPLES] - 1), 2);
    CHECK(edge[0] == 0 && edge[1] > 0);
    for (int s = 0; s < SAMPLES; s++) {
        const unsigned *got = TEST_DOWNLOAD(unsigned, out + starts[s], SAMPLE);
        int wrong = 0;
        for (int i = 0; i < SAMPLE; earlier = got[i++]) wrong += got[i] < earlier;
        CHECK_EQUAL(wrong, 0);
    }
}

int main(void)
{
    test_begin();
    size_t bytes = COUNT * sizeof(unsigned);
    if (!test_on_gpu() || test_properties().memory_bytes < 3 * bytes + bytes / 2)
        test_skip("it needs a GPU with 64 GB");
    unsigned *in = test_device(bytes), *out = test_device(bytes);
    REQUIRE_OK(coop_launch(fill, (coop_config){.grid = {COOP_FIT}}, in));
    run_serially();
    test_reduces(out, in);
    test_scan(out, in);
    test_select(out, in);
    test_sort(out, in);
    test_top_k(out, in);
    return test_end();
}
#endif

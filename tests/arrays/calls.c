/* The calls themselves: what they refuse, and the scratch that they share across threads, streams and launches. */
#include "algorithms/device.h"
#include "model.h"
#include "runtime/scratch.h"

#include <pthread.h>

#define REFUSED(call, text) CHECK_ERROR(call, COOP_INVALID, text)

static void test_refusals(void)
{
    enum { N = 8 };
    array output = new_array(COOP_I32, N, 0), count = new_array(COOP_I64, 1, 0);
    char *out = output.device, *in = new_array(COOP_I32, N, 0).device;
    unsigned char *flags = TEST_DEVICE(unsigned char, N);
    coop_index *kept = (coop_index *)count.device, *offsets = TEST_DEVICE(coop_index, 3);
    int zero = 0, unknown = (int)strtol("99", NULL, 10); /* a constant would draw warnings as an enum */

    REFUSED(coop_device_reduce(NULL, in, N, COOP_I32, COOP_SUM, NULL),
            "coop_device_reduce: the result pointer is null");
    REFUSED(coop_device_reduce(out, NULL, N, COOP_I32, COOP_SUM, NULL), "the input pointer is null");
    REFUSED(coop_device_reduce(out, in, -1, COOP_I32, COOP_SUM, NULL), "the length of the input is -1");
    REFUSED(coop_device_reduce(out, in, INT64_MAX, COOP_I32, COOP_SUM, NULL), "but must be from 0 to");
    REFUSED(coop_device_reduce(out, in, N, (coop_type)unknown, COOP_SUM, NULL), "the type is 99");
    REFUSED(coop_device_reduce(out, in, N, COOP_I32, COOP_XOR, NULL), "must be COOP_SUM, COOP_MIN or COOP_MAX");
    REFUSED(coop_device_reduce(out, in + 2, 1, COOP_I32, COOP_SUM, NULL), "not aligned to its 4-byte elements");
    REFUSED(coop_device_reduce(out + 4, out, N, COOP_I32, COOP_SUM, NULL), "overlap");

    REFUSED(coop_device_inclusive_scan(NULL, in, N, COOP_I32, COOP_SUM, NULL), "inclusive_scan: the output pointer");
    REFUSED(coop_device_exclusive_scan(NULL, NULL, N, COOP_I32, COOP_SUM, NULL), "exclusive_scan: the input pointer");
    REFUSED(coop_device_inclusive_scan(out, out + 4, N - 1, COOP_I32, COOP_SUM, NULL), "overlap");
    REFUSED(coop_device_inclusive_scan(out, in, N, (coop_type)unknown, COOP_MIN, NULL), "the type is 99");

    REFUSED(coop_device_select(out, NULL, in, flags, N, COOP_I32, NULL), "the kept count pointer is null");
    REFUSED(coop_device_select(out, kept, in, NULL, N, COOP_I32, NULL), "the flags pointer is null");
    REFUSED(coop_device_select(out, kept, out, flags, N, COOP_I32, NULL), "overlap");
    REFUSED(coop_device_select(out, kept, in, flags, N, (coop_type)unknown, NULL), "the type is 99");
    REFUSED(coop_device_select_if(NULL, kept, in, N, COOP_I32, COOP_LESS, &zero, NULL), "the output pointer is null");
    REFUSED(coop_device_select_if(out, kept, in, N, COOP_I32, COOP_LESS, NULL, NULL), "the value pointer is null");
    REFUSED(coop_device_select_if(out, kept, in, N, COOP_I32, (coop_comparison)unknown, &zero, NULL),
            "comparison is 99");

#define SEGMENTED(...) coop_device_segmented_reduce(out, in, N, __VA_ARGS__, COOP_I32, COOP_SUM, NULL)
    REFUSED(SEGMENTED(NULL, COOP_I64, 2), "the offsets pointer is null");
    REFUSED(SEGMENTED(offsets, COOP_F64, 2), "the offset type is a float");
    REFUSED(SEGMENTED(offsets, (coop_type)unknown, 2), "the offset type is 99");
    REFUSED(SEGMENTED(offsets, COOP_I64, -2), "the length of the results is -2");
    REFUSED(SEGMENTED(out, COOP_I32, 2), "overlap");

    REFUSED(SEGMENTED(offsets, COOP_BF16, 2), "COOP_BF16, but must be an integer");
    check_array(output);
    check_array(count);
}

static void test_null_for_nothing(void)
{
    array zeros = new_array(COOP_I64, 4, 0);
    coop_index *out = (coop_index *)zeros.device, zero = 0;
    CHECK_OK(coop_device_reduce(out, NULL, 0, COOP_I64, COOP_SUM, NULL));
    CHECK_OK(coop_device_inclusive_scan(NULL, NULL, 0, COOP_I64, COOP_SUM, NULL));
    CHECK_OK(coop_device_select(NULL, out + 1, NULL, NULL, 0, COOP_I64, NULL));
    CHECK_OK(coop_device_select_if(NULL, out + 2, NULL, 0, COOP_I64, COOP_EQUAL, &zero, NULL));
    CHECK_OK(
        coop_device_segmented_reduce(out + 3, NULL, 0, TEST_DEVICE(int, 2), COOP_I32, 1, COOP_I64, COOP_SUM, NULL));
    coop_index *full = TEST_DEVICE(coop_index, 2); /* which has no room left, and needs none */
    CHECK_OK(coop_device_select_if(full + 2, out + 2, full, 2, COOP_I64, COOP_LESS, &zero, NULL));
    CHECK_OK(coop_device_segmented_reduce(NULL, NULL, 0, NULL, COOP_I32, 0, COOP_I64, COOP_SUM, NULL));
    memset(zeros.host, 0, 4 * sizeof *out);
    check_array(zeros);
}

enum { THREADS = 4, ROUNDS = 12, ROUND_ELEMENTS = 3000 };

/* Scans ever more of an array of one number, and sums each scan, with no wait between the calls. */
typedef struct {
    array input, scanned, sums;
    coop_stream stream;
    coop_status status;
} worker;

static void *work(void *argument)
{
    worker *w = argument;
    for (int round = 0; round < ROUNDS && !w->status; round++) {
        coop_index count = (round + 1) * ROUND_ELEMENTS;
        w->status =
            coop_device_inclusive_scan(w->scanned.device, w->input.device, count, COOP_I64, COOP_SUM, w->stream);
        if (w->status) break;
        w->status = coop_device_reduce((coop_index *)w->sums.device + round, w->scanned.device, count, COOP_I64,
                                       COOP_SUM, w->stream);
    }
    if (!w->status) w->status = coop_stream_synchronize(w->stream);
    return NULL;
}

static worker new_worker(coop_index x, coop_stream stream)
{
    coop_index most = ROUNDS * ROUND_ELEMENTS;
    worker w = {new_array(COOP_I64, most, 0), new_array(COOP_I64, most, 0), new_array(COOP_I64, ROUNDS, 0), stream,
                COOP_OK};
    for (coop_index i = 0; i < most; i++) set(w.input, i, (value){.i64 = x});
    for (coop_index round = 0, n = ROUND_ELEMENTS; round < ROUNDS; round++, n += ROUND_ELEMENTS)
        set(w.sums, round, (value){.i64 = x * n * (n + 1) / 2});
    send(w.input);
    return w;
}

/* Two threads share each stream. */
static void test_threads(void)
{
    coop_stream streams[THREADS / 2];
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS / 2; i++) REQUIRE_OK(coop_stream_create(&streams[i]));
    for (int i = 0; i < THREADS; i++) workers[i] = new_worker(i + 1, streams[i / 2]);
    REQUIRE_OK(coop_synchronize());
    for (int i = 0; i < THREADS; i++) test_require(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        CHECK_OK(workers[i].status);
        check_array(workers[i].sums);
    }
    for (int i = 0; i < THREADS / 2; i++) CHECK_OK(coop_stream_destroy(streams[i]));
}

/* Reads the default stream's board, after setting its count of launches. */
static const uint64_t *wind_board(uint32_t launches)
{
    coop__loan *loan = NULL;
    uint64_t tickets = (uint64_t)launches << 32;
    REQUIRE_OK(coop__scratch_borrow(&loan, &coop__boards, 1, NULL));
    REQUIRE_OK(coop_upload(coop__scratch_memory(loan), &tickets, sizeof tickets));
    const uint64_t *words = TEST_DOWNLOAD(uint64_t, coop__scratch_memory(loan), 2 * BOARD_HEADER_WORDS);
    coop__scratch_return(loan, COOP_OK);
    return words + BOARD_HEADER_WORDS;
}

/* A long scan's notices must be gone before billions of short calls bring their stamp round again. */
static void test_stamps_come_round(void)
{
    worker first = new_worker(1, NULL), second = new_worker(2, NULL);
    work(&first);
    CHECK(wind_board(UINT32_MAX)[5 * NOTICE_WORDS] != 0);
    CHECK_OK(coop_device_reduce(second.sums.device, second.input.device, REDUCE_STEP_BYTES / 8 + 1, COOP_I64, COOP_SUM,
                                NULL));
    CHECK_EQUAL(wind_board(0)[5 * NOTICE_WORDS], 0);
    work(&second);
    check_array(second.sums);
}

int main(void)
{
    test_refusals();
    test_null_for_nothing();
    test_stamps_come_round();
    test_threads();
    return test_end();
}

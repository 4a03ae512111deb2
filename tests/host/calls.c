/* The host calls other than launches, with good and bad arguments. Every back end must answer alike. */
#include "test.h"

#include <coop/device.h>

#include <pthread.h>

enum { BYTES = 1024 };

static void test_transfers(void)
{
    unsigned char host[BYTES];
    for (int i = 0; i < BYTES; i++) host[i] = (unsigned char)(i % 251);
    unsigned char *first = TEST_UPLOAD(unsigned char, host, BYTES), *second = TEST_DEVICE(unsigned char, BYTES);

    coop_stream stream = NULL;
    REQUIRE_OK(coop_stream_create(&stream));
    CHECK_OK(coop_memset(first + 10, 0x1ff, 5));
    CHECK_OK(coop_copy(second, first, BYTES, stream));
    CHECK_OK(coop_stream_synchronize(stream));
    CHECK_OK(coop_stream_destroy(stream));
    memset(host + 10, 0xff, 5);
    CHECK(memcmp(TEST_DOWNLOAD(unsigned char, second, BYTES), host, BYTES) == 0);
}

static void test_nothing(void)
{
    void *empty = coop_malloc(0);
    CHECK(empty != NULL);
    CHECK_OK(coop_upload(empty, NULL, 0));
    CHECK_OK(coop_download(NULL, NULL, 0));
    CHECK_OK(coop_memset(empty, 1, 0));
    CHECK_OK(coop_copy(empty, empty, 0, NULL));
    CHECK_OK(coop_free(empty));
    CHECK_OK(coop_free(NULL));
    CHECK_OK(coop_stream_destroy(NULL));
    CHECK_OK(coop_timer_destroy(NULL));
}

/* NVIDIA's driver does not check a stream's handle. */
static void test_bad_stream(void)
{
    int not_a_stream;
    if (strcmp(coop_backend_name(), "cpu") != 0) return;
    CHECK_ERROR(coop_stream_destroy((coop_stream)&not_a_stream), COOP_INVALID, "does not come from");
}

static void test_destroyed_stream(void)
{
    int *device = TEST_DEVICE(int, 64), value = 0;
    coop_index *kept = TEST_DEVICE(coop_index, 1);
    coop_stream stream = NULL, next = NULL;
    coop_timer timer = NULL;
    double seconds = 0;
    REQUIRE_OK(coop_stream_create(&stream));
    REQUIRE_OK(coop_timer_create(&timer));
    CHECK_OK(coop_timer_start(timer, stream));
    CHECK_OK(coop_stream_destroy(stream));
    REQUIRE_OK(coop_stream_create(&next)); /* which must not bring the old handle back to life */

    CHECK_ERROR(coop_stream_synchronize(stream), COOP_INVALID, "coop_stream_synchronize: the stream");
    CHECK_ERROR(coop_stream_destroy(stream), COOP_INVALID, "was already destroyed");
    CHECK_ERROR(coop_timer_stop(timer, &seconds), COOP_INVALID, "was already destroyed");
    CHECK_ERROR(coop_timer_start(timer, stream), COOP_INVALID, "was already destroyed");
    for (int count = 0; count <= 8; count += 8) {
        const coop_status statuses[] = {
            coop_copy(device, device + 8, (size_t)count, stream),
            coop_device_reduce(device, device + 8, count, COOP_I32, COOP_SUM, stream),
            coop_device_inclusive_scan(device, device, count, COOP_I32, COOP_SUM, stream),
            coop_device_exclusive_scan(device, device, count, COOP_I32, COOP_SUM, stream),
            coop_device_select(device, kept, device + 8, (unsigned char *)(device + 16), count, COOP_I32, stream),
            coop_device_select_if(device, kept, device + 8, count, COOP_I32, COOP_LESS, &value, stream),
            coop_device_segmented_reduce(device, device + 8, 8, device + 16, COOP_I32, count, COOP_I32, COOP_SUM,
                                         stream),
        };
        for (int i = 0; i < COUNT_OF(statuses); i++) CHECK_ERROR(statuses[i], COOP_INVALID, "was already destroyed");
    }
    CHECK_OK(coop_stream_synchronize(next));
    CHECK_OK(coop_stream_destroy(next));
    CHECK_OK(coop_timer_destroy(timer));
}

static void test_many_streams(void)
{
    for (int i = 0; i < 200; i++) {
        coop_stream stream = NULL;
        REQUIRE_OK(coop_stream_create(&stream));
        CHECK_OK(coop_stream_synchronize(stream));
        CHECK_OK(coop_stream_destroy(stream));
        CHECK_ERROR(coop_stream_synchronize(stream), COOP_INVALID, "was already destroyed");
    }
}

static void test_bad_memory(void)
{
    static char host[2 * BYTES];
    CHECK(!coop_malloc(SIZE_MAX) && strstr(coop_error(), "negative"));
    CHECK(!coop_malloc((size_t)1 << 60) && strstr(coop_error(), "1152921504606846976 bytes"));

    char *device = coop_malloc(BYTES);
    test_require(CHECK(device != NULL));
    CHECK_ERROR(coop_upload(NULL, host, 1), COOP_INVALID, "destination pointer is null");
    CHECK_ERROR(coop_download(host, NULL, 1), COOP_INVALID, "source pointer is null");
    CHECK_ERROR(coop_memset(device, 0, SIZE_MAX), COOP_INVALID, "negative");
    CHECK_ERROR(coop_upload(host, device, 1), COOP_INVALID, "not device memory");
    CHECK(strstr(coop_error(), "coop_upload: ") != NULL);
    CHECK_ERROR(coop_download(host, device, sizeof host), COOP_INVALID,
                "coop_download: 2048 bytes at offset 0 pass the end of an allocation of 1024 bytes");
    CHECK_ERROR(coop_copy(device, device + 8, 9, NULL), COOP_INVALID, "overlap");
    CHECK_ERROR(coop_free(device + 8), COOP_INVALID, "is not the start of an allocation");
    CHECK_OK(coop_free(device));
    CHECK_ERROR(coop_free(device), COOP_INVALID, "freed");
    CHECK_ERROR(coop_memset(device, 0, 1), COOP_INVALID, "freed");
}

static void test_device_pointer_for_a_host_one(void)
{
    char *device = TEST_DEVICE(char, BYTES), *other = TEST_DEVICE(char, BYTES);
    void *result = other;
    coop_timer timer = NULL;
    REQUIRE_OK(coop_timer_create(&timer));
    CHECK_OK(coop_timer_start(timer, NULL));
#define MISPLACED(call) CHECK_ERROR(call, COOP_INVALID, "is device memory, but must be on the host")
    MISPLACED(coop_upload(device, other + 5, 8));
    MISPLACED(coop_download(other + 5, device, 8));
    MISPLACED(coop_device_select_if(device, result, device + 64, 4, COOP_I32, COOP_LESS, other + 64, NULL));
    MISPLACED(coop_device_count(result));
    MISPLACED(coop_get_device(result));
    MISPLACED(coop_get_properties(result));
    MISPLACED(coop_stream_create(result));
    MISPLACED(coop_timer_create(result));
    MISPLACED(coop_timer_stop(timer, result));
    CHECK_OK(coop_timer_destroy(timer));
}

static void test_host_pointer_for_a_device_one(void)
{
    coop_index host[8] = {0}, *a = TEST_DEVICE(coop_index, 8), *b = TEST_DEVICE(coop_index, 8), *c = b + 4;
    const unsigned char *flags = TEST_DEVICE(unsigned char, 8);
    if (test_on_gpu() && coop_device_reduce(a, host, 1, COOP_I64, COOP_SUM, NULL) == COOP_OK) {
        CHECK_OK(coop_synchronize()); /* this system lets the GPU use all host memory */
        return;
    }
#define NOT_ON_DEVICE(call, role) \
    (CHECK_ERROR(call, COOP_INVALID, "is not device memory"), CHECK(strstr(coop_error(), role)))
    NOT_ON_DEVICE(coop_device_reduce(host, a, 2, COOP_I64, COOP_SUM, NULL), "the result");
    NOT_ON_DEVICE(coop_device_reduce(a, host, 2, COOP_I64, COOP_SUM, NULL), "the input");
    NOT_ON_DEVICE(coop_device_inclusive_scan(host, a, 2, COOP_I64, COOP_SUM, NULL), "the output");
    NOT_ON_DEVICE(coop_device_exclusive_scan(a, host, 2, COOP_I64, COOP_SUM, NULL), "the input");
    NOT_ON_DEVICE(coop_device_select(host, c, a, flags, 2, COOP_I64, NULL), "the output");
    NOT_ON_DEVICE(coop_device_select(b, host, a, flags, 2, COOP_I64, NULL), "the kept count");
    NOT_ON_DEVICE(coop_device_select(b, c, a, (unsigned char *)host, 2, COOP_I64, NULL), "the flags");
    NOT_ON_DEVICE(coop_device_select_if(b, c, host, 2, COOP_I64, COOP_LESS, host, NULL), "the input");
    NOT_ON_DEVICE(coop_device_segmented_reduce(host, a, 2, c, COOP_I64, 1, COOP_I64, COOP_SUM, NULL), "the results");
    NOT_ON_DEVICE(coop_device_segmented_reduce(b, host, 2, c, COOP_I64, 1, COOP_I64, COOP_SUM, NULL), "the input");
    NOT_ON_DEVICE(coop_device_segmented_reduce(b, a, 2, host, COOP_I64, 1, COOP_I64, COOP_SUM, NULL), "the offsets");
    NOT_ON_DEVICE(coop_download(a, host, 8), "the destination comes first");
}

static void test_timers(void)
{
    coop_timer timer = NULL;
    double seconds = -1;
    CHECK_ERROR(coop_timer_create(NULL), COOP_INVALID, "null");
    CHECK_ERROR(coop_timer_start(NULL, NULL), COOP_INVALID, "null");
    REQUIRE_OK(coop_timer_create(&timer));
    CHECK_ERROR(coop_timer_stop(timer, &seconds), COOP_INVALID, "never started");
    CHECK_OK(coop_timer_start(timer, NULL));
    CHECK_OK(coop_timer_stop(timer, &seconds));
    CHECK(seconds >= 0 && seconds < 60);
    CHECK_OK(coop_timer_destroy(timer));

    coop_timer next = NULL;
    REQUIRE_OK(coop_timer_create(&next));
    CHECK_ERROR(coop_timer_start(timer, NULL), COOP_INVALID, "was already destroyed");
    CHECK_ERROR(coop_timer_stop(timer, &seconds), COOP_INVALID, "was already destroyed");
    CHECK_ERROR(coop_timer_destroy(timer), COOP_INVALID, "was already destroyed");
    CHECK_ERROR(coop_timer_destroy((coop_timer)&seconds), COOP_INVALID, "does not come from coop_timer_create");
    CHECK_OK(coop_timer_destroy(next));
}

static void test_devices(void)
{
    int count = 0, device = -1;
    CHECK_OK(coop_device_count(&count));
    CHECK_ERROR(coop_set_device(count), COOP_NO_DEVICE, "there is no device");
    CHECK_ERROR(coop_set_device(-1), COOP_NO_DEVICE, "there is no device -1");
    CHECK_OK(coop_set_device(count - 1));
    CHECK_OK(coop_get_device(&device));
    CHECK_EQUAL(device, count - 1);
    CHECK_OK(coop_set_device(0));

    coop_properties properties = test_properties();
    CHECK(properties.name[0] && properties.multiprocessors > 0 && properties.max_shared_bytes >= 49152);
    CHECK_EQUAL(properties.architecture >= 75, test_on_gpu());
    CHECK_ERROR(coop_get_properties(NULL), COOP_INVALID, "null");
}

static void *fail_in_another_thread(void *unused)
{
    CHECK(strstr(coop_error(), "no call has failed") != NULL);
    CHECK_ERROR(coop_device_count(NULL), COOP_INVALID, "coop_device_count");
    return unused;
}

static void test_errors_belong_to_a_thread(void)
{
    CHECK_ERROR(coop_get_device(NULL), COOP_INVALID, "coop_get_device");
    pthread_t thread;
    test_require(pthread_create(&thread, NULL, fail_in_another_thread, NULL) == 0);
    pthread_join(thread, NULL);
    CHECK_OK(coop_synchronize());
    CHECK(strstr(coop_error(), "coop_get_device") != NULL);
}

int main(void)
{
    test_transfers();
    test_nothing();
    test_bad_stream();
    test_destroyed_stream();
    test_many_streams();
    test_bad_memory();
    test_device_pointer_for_a_host_one();
    test_host_pointer_for_a_device_one();
    test_timers();
    test_devices();
    test_errors_belong_to_a_thread();
    return test_end();
}

/* How the CUDA back end uses the driver: which code it loads, in which context, and how it reports failures. */
#include "fixtures.h"

#include <coop/detail/runtime.h>

#include <pthread.h>

static void check_image(int architecture, bool rejects_cubins, const char *expected)
{
    test_context("sm_%d", architecture);
    mock_cuda.architecture[0] = architecture;
    mock_cuda.rejects_cubins = rejects_cubins;
    if (CHECK_OK(launch_on(new_kernel(), NULL))) CHECK(strcmp(mock_last_launch().image, expected) == 0);
}

static void test_choice_of_code(void)
{
    check_image(75, false, "\177ELF 75");
    check_image(89, false, "\177ELF 80");
    check_image(120, false, "90 .entry kernel");
    check_image(90, true, "90 .entry kernel");
    check_image(90, false, "\177ELF 90");
}

static void test_code_that_cannot_load(void)
{
    static const coop__image too_new = {100, ".entry kernel", NULL}, broken = {90, "", NULL},
                             other = {90, ".entry other", NULL};
    coop__kernel *kernel = new_kernel();
    *kernel->module = (coop__module){&too_new, 1, NULL};
    CHECK_ERROR(launch_on(kernel, NULL), COOP_REFUSED, "built for sm_100 and later, and the GPU is sm_90");
    static const coop__image hopper_only = {90, "\n.target sm_90a\n.entry kernel", NULL};
    kernel->module->images = &hopper_only;
    mock_cuda.architecture[0] = 100;
    CHECK_ERROR(launch_on(kernel, NULL), COOP_REFUSED, "built for sm_90a alone, and the GPU is sm_100");
    mock_cuda.architecture[0] = 90;
    kernel->module->images = &broken;
    CHECK_ERROR(launch_on(kernel, NULL), COOP_FAILED,
                "GPU code of kernel.c: the mock's error (CUDA error 218): line 1");
    kernel->module->images = &other;
    CHECK_ERROR(launch_on(kernel, NULL), COOP_FAILED, "cannot find the kernel kernel");
    kernel->module = NULL;
    CHECK_ERROR(launch_on(kernel, NULL), COOP_REFUSED, "kernel.c was built for the CPU alone");
}

static int calls_for(const coop__kernel *kernel, coop_config config)
{
    CHECK_OK(launch(kernel, config));
    int before = mock_cuda.calls;
    CHECK_OK(launch(kernel, config));
    return mock_cuda.calls - before;
}

/* Which context, and the launch; for a workspace, the context again and two questions about a stream. */
static void test_later_launches_are_cheap(void)
{
    coop__kernel *kernel = new_kernel(), *sibling = new_kernel();
    sibling->module = kernel->module;
    sibling->cooperative = true;
    int loads = mock_cuda.module_loads;
    coop_config config = {.grid = {COOP_FIT}, .block = {256}, .shared_bytes = 60000};
    CHECK_EQUAL(calls_for(kernel, config), 2);
    CHECK_EQUAL(calls_for(sibling, config), 3);
    config.stream = mock_per_thread_stream();
    CHECK_EQUAL(calls_for(sibling, config), 5);
    CHECK_EQUAL(mock_cuda.module_loads, loads + 1);
}

static void *launch_in_new_thread(void *kernel)
{
    if (CHECK_OK(launch_on(kernel, NULL))) CHECK_EQUAL(mock_last_launch().device, 0);
    return NULL;
}

static void test_contexts(void)
{
    coop__kernel *kernel = new_kernel();
    CHECK_OK(launch_on(kernel, NULL));

    CUcontext foreign = NULL; /* as cudaSetDevice(1) does */
    cuDevicePrimaryCtxRetain(&foreign, 1);
    cuCtxSetCurrent(foreign);
    int device = -1;
    CHECK_OK(coop_get_device(&device));
    CHECK_EQUAL(device, 1);
    CHECK(strcmp(test_properties().name, "Mock GPU 1") == 0);
    if (CHECK_OK(launch_on(kernel, NULL))) CHECK_EQUAL(mock_last_launch().device, 1);

    pthread_t thread;
    test_require(pthread_create(&thread, NULL, launch_in_new_thread, kernel) == 0);
    pthread_join(thread, NULL);

    mock_reset_context();
    if (CHECK_OK(launch_on(kernel, NULL))) CHECK_EQUAL(mock_last_launch().device, 1);
    CHECK_OK(coop_set_device(0));
    if (CHECK_OK(launch_on(kernel, NULL))) CHECK_EQUAL(mock_last_launch().device, 0);
}

/* The driver gives a destroyed stream's handle to the next one, which may be another library's. */
static void test_destroyed_streams(void)
{
    const coop__kernel *kernel = new_kernel();
    coop_stream own = NULL, foreign = NULL;
    REQUIRE_OK(coop_stream_create(&own));
    CHECK_OK(coop_stream_destroy(own));
    cuStreamCreate(&foreign, 0);
    CHECK_ERROR(launch_on(kernel, own), COOP_INVALID, "was already destroyed");
    CHECK_OK(launch_on(kernel, foreign));
    CHECK_OK(coop_stream_destroy(foreign));
    cuStreamCreate(&foreign, 0);
    CHECK_OK(launch_on(kernel, foreign));

    cuStreamDestroy_v2(own); /* as a reset of the context would */
    cuStreamCreate(&foreign, 0);
    test_require(CHECK(foreign == own));
    CHECK_OK(launch_on(kernel, foreign));
}

/* A pointer is refused only where it surely cannot work. */
static void test_memory_that_suits_both(void)
{
    int on_host = 0, managed = 0;
    coop_stream stream = mock_per_thread_stream();
    mock_cuda.managed = &managed;
    CHECK_OK(coop__check_on_host("call", "value", &managed));
    CHECK_OK(coop__check_on_device("call", "input", &managed, NULL));
    CHECK_ERROR(coop__check_on_device("call", "input", &on_host, stream), COOP_INVALID, "not device memory");

    mock_begin_capture(stream); /* the address may be one that the graph allocates */
    CHECK_OK(coop__check_on_device("call", "input", &on_host, stream));
    mock_destroy_graph(mock_end_capture(stream));
    mock_cuda.uses_host_memory = true;
    CHECK_OK(coop__check_on_device("call", "input", &on_host, NULL));
}

static void test_timer_units(void)
{
    coop_timer timer = NULL;
    double seconds = 0;
    REQUIRE_OK(coop_timer_create(&timer));
    CHECK_OK(coop_timer_start(timer, NULL));
    CHECK_OK(launch_on(new_kernel(), NULL));
    CHECK_OK(coop_timer_stop(timer, &seconds));
    CHECK_NEAR(seconds, 0.001, 1e-9);
    CHECK_OK(coop_timer_destroy(timer));
}

static void test_kernel_failure(void)
{
    int host = 0, *device = TEST_DEVICE(int, 1);
    mock_cuda.fault = COOP__CUDA_ERROR_LAUNCH_FAILED;
    CHECK_ERROR(coop_synchronize(), COOP_FAULT, "a kernel failed on the GPU: it trapped");
    CHECK_ERROR(coop_download(&host, device, sizeof host), COOP_FAULT, "a kernel failed");
    CHECK_ERROR(coop_upload(device, &host, sizeof host), COOP_FAULT, "a kernel failed");
    CHECK_ERROR(coop_memset(device, 0, sizeof host), COOP_FAULT, "a kernel failed");
    mock_cuda.fault = 0;
}

int main(void)
{
    test_choice_of_code();
    test_code_that_cannot_load();
    test_later_launches_are_cheap();
    test_contexts();
    test_destroyed_streams();
    test_memory_that_suits_both();
    test_timer_units();
    test_kernel_failure();
    return test_end();
}

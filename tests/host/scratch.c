/* Workspaces and other scratch: who may share a buffer, when it is zeroed, and how long it lives. */
#include "runtime/scratch.h"
#include "fixtures.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 500 };

static const char purpose, other_purpose;
static coop__kernel *kernel;
static _Thread_local unsigned char *workspace;

static void note_workspace(const mock_launch *launched)
{
    if (*(int *)launched->parameters[0] != FIXTURE_ARGUMENT) abort();
    workspace = *(unsigned char **)launched->parameters[1];
}

static unsigned char *workspace_on(coop_stream stream)
{
    REQUIRE_OK(launch_on(kernel, stream));
    return workspace;
}

static bool is_zero(const unsigned char *bytes, coop_index count)
{
    while (count && !bytes[count - 1]) count--;
    return !count;
}

static coop_stream new_stream(void)
{
    coop_stream stream = NULL;
    REQUIRE_OK(coop_stream_create(&stream));
    return stream;
}

static void *use_per_thread_stream(void *unused)
{
    (void)unused;
    return workspace_on(mock_per_thread_stream());
}

static void test_one_for_each_stream(void)
{
    coop_stream stream = new_stream();
    unsigned char *first = workspace_on(NULL), *second = workspace_on(stream);
    CHECK(first != second && is_zero(first, COOP_WORKSPACE_BYTES(4)) && is_zero(second, COOP_WORKSPACE_BYTES(4)));
    CHECK(workspace_on(NULL) == first && workspace_on(stream) == second);

    /* The old stream's kernel may still be running. */
    CHECK_EQUAL(cuStreamDestroy_v2(stream), 0); /* coop itself would hold the handle back */
    CHECK(new_stream() == stream && workspace_on(stream) != second);

    pthread_t thread;
    void *theirs = NULL;
    test_require(pthread_create(&thread, NULL, use_per_thread_stream, NULL) == 0);
    pthread_join(thread, &theirs);
    CHECK(workspace_on(mock_per_thread_stream()) != theirs);

    REQUIRE_OK(coop_set_device(1));
    CHECK(workspace_on(NULL) != first);
    REQUIRE_OK(coop_set_device(0));
}

static void test_zeroing_and_growth(void)
{
    workspace_on(NULL)[0] = 1;
    CHECK_EQUAL(workspace_on(NULL)[0], 1);
    mock_cuda.launch_result = COOP__CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    CHECK_ERROR(launch_on(kernel, NULL), COOP_REFUSED, "cannot launch kernel");
    mock_cuda.launch_result = 0;
    CHECK_EQUAL(workspace_on(NULL)[0], 0);

    int waits = mock_cuda.waits;
    REQUIRE_OK(launch(kernel, (coop_config){.grid = {640}, .block = {32}}));
    CHECK(is_zero(workspace, COOP_WORKSPACE_BYTES(640)));
    CHECK_EQUAL(mock_cuda.waits, waits);
}

static void test_loans(void)
{
    coop__loan *first = NULL, *second = NULL;
    REQUIRE_OK(coop__scratch_borrow(&first, &purpose, 100, NULL));
    void *memory = coop__scratch_memory(first);
    coop__scratch_return(first, COOP_OK);
    REQUIRE_OK(coop__scratch_borrow(&second, &other_purpose, 100, NULL));
    CHECK(coop__scratch_memory(second) != memory);
    coop__scratch_return(second, COOP_OK);
    CHECK_ERROR(coop__scratch_borrow(&first, &purpose, SIZE_MAX, NULL), COOP_NO_MEMORY, "out of memory");
}

static void borrow_and_return(size_t bytes)
{
    coop__loan *loan = NULL;
    REQUIRE_OK(coop__scratch_borrow(&loan, &purpose, bytes, NULL));
    coop__scratch_return(loan, COOP_OK);
}

static void test_large_buffers_do_not_pile_up(void)
{
    borrow_and_return(5 << 20);
    int live = mock_cuda.live_allocations;
    for (size_t megabytes = 6; megabytes < 10; megabytes++) borrow_and_return(megabytes << 20);
    CHECK_EQUAL(mock_cuda.live_allocations, live);

    coop__loan *loan = NULL;
    CHECK_ERROR(coop__scratch_borrow(&loan, &other_purpose, SIZE_MAX / 4, NULL), COOP_NO_MEMORY, "out of memory");
    CHECK_EQUAL(mock_cuda.live_allocations, live - 1);
}

/* Returns null if it always had its buffer to itself. */
static void *borrow_in_a_loop(void *failed)
{
    for (int round = 0; round < ROUNDS; round++) {
        coop__loan *scratch = NULL;
        if (coop__scratch_borrow(&scratch, &purpose, 100, NULL)) return failed;
        atomic_int *users = coop__scratch_memory(scratch);
        bool alone = ++*users == 1;
        sched_yield();
        bool launched = launch_on(kernel, NULL) == COOP_OK;
        alone &= --*users == 0;
        coop__scratch_return(scratch, COOP_OK);
        if (!alone || !launched) return failed;
    }
    return NULL;
}

static void use_new_kernel(void)
{
    kernel = new_kernel();
    kernel->cooperative = true;
}

static void test_threads_on_one_stream(void)
{
    use_new_kernel();
    int loads = mock_cuda.module_loads, allocations = mock_cuda.allocations;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) test_require(pthread_create(&threads[i], NULL, borrow_in_a_loop, kernel) == 0);
    for (int i = 0; i < THREADS; i++) {
        void *failed = NULL;
        pthread_join(threads[i], &failed);
        CHECK(!failed);
    }
    CHECK_EQUAL(mock_cuda.module_loads, loads + 1);
    CHECK(mock_cuda.allocations - allocations <= 2 * THREADS);
}

static void test_graphs(void)
{
    coop_stream stream = new_stream();
    unsigned char *streams_own = workspace_on(stream);
    use_new_kernel(); /* it is loaded during the capture */
    mock_begin_capture(stream);
    unsigned char *captured = workspace_on(stream);
    CUgraph graph = mock_end_capture(stream);
    CHECK(captured != streams_own && is_zero(captured, COOP_WORKSPACE_BYTES(4)));
    CHECK(workspace_on(stream) == streams_own);

    mock_begin_capture(stream);
    CHECK(workspace_on(stream) != captured);
    captured[0] = 1;
    mock_destroy_graph(graph);
    CHECK(workspace_on(stream) == captured && captured[0] == 0);
    mock_destroy_graph(mock_end_capture(stream));
    CHECK_EQUAL(mock_cuda.captured_fills, 0);
    CHECK_EQUAL(mock_cuda.broken_rules, 0);
}

static void test_short_lived_streams(void)
{
    for (int i = 0; i < 600; i++) {
        coop_stream stream = new_stream();
        workspace_on(stream);
        CHECK_OK(coop_stream_destroy(stream));
    }
    CHECK(mock_cuda.live_allocations < 150);
}

int main(void)
{
    mock_cuda.on_launch = note_workspace;
    use_new_kernel();
    test_one_for_each_stream();
    test_zeroing_and_growth();
    test_loans();
    test_large_buffers_do_not_pile_up();
    test_threads_on_one_stream();
    test_graphs();
    test_short_lived_streams();
    return test_end();
}

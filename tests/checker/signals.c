/* A kernel's crash is a status. The host's own crashes, handlers and assertions stay the host's. */
#undef NDEBUG
#include "support/cases.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

typedef COOP_SHAPE(block(1), grid(1)) one_thread;
typedef COOP_SHAPE(block(256), grid(64)) many_blocks;

static char report[4096];
static int *forbidden;
static sigjmp_buf after_crash;
static volatile sig_atomic_t host_crashes;

static void on_host_crash(int signal)
{
    (void)signal;
    host_crashes++;
    siglongjmp(after_crash, 1);
}

static void crash_in_host_code(void)
{
    if (!sigsetjmp(after_crash, 1)) *(volatile int *)forbidden = 1;
}

COOP_KERNEL(store_from_last_block, many_blocks, (int *, to))
{
    if (coop_thread_grid_id(self) == coop_threads_in_grid(self) - 1) *to = 1;
}

static void test_kernel_crash_spares_the_handler(void)
{
    capture streams = begin_capture();
    coop_status status = coop_launch(store_from_last_block, (coop_config){0}, forbidden);
    end_capture(streams, report, sizeof report);
    CHECK_ERROR(status, COOP_FAULT, "[out-of-bounds]");
    CHECK(strstr(report, "block 63, thread 255"));
    CHECK_EQUAL(host_crashes, 0);
    crash_in_host_code();
    CHECK_EQUAL(host_crashes, 1);
}

COOP_KERNEL(hold, one_thread, (int *, running), (const int *, release))
{
    coop_atomic_store(running, 1);
    for (int spins = 0; !coop_atomic_load(release); spins++) running[1] = spins;
}

static void *launch_hold(void *words)
{
    return coop_launch(hold, (coop_config){0}, words, (int *)words + 2) ? NULL : words;
}

static void test_host_crash_during_a_launch(void)
{
    int *words = TEST_DEVICE(int, 3), running = 0;
    void *result = NULL;
    pthread_t launcher;
    if (pthread_create(&launcher, NULL, launch_hold, words)) abort();
    while (!running && !coop_download(&running, words, sizeof running)) usleep(100);
    crash_in_host_code();
    CHECK_OK(coop_upload(words + 2, &running, sizeof running));
    pthread_join(launcher, &result);
    CHECK_EQUAL(host_crashes, 2);
    CHECK(result);
}

COOP_KERNEL(print_text, many_blocks, (const char *, text))
{
    if (coop_thread_id(self) == 0) printf("[%s]\n", text);
}

static void *try_stdout(void *success)
{
    if (ftrylockfile(stdout)) return NULL;
    funlockfile(stdout);
    return success;
}

static bool stdout_is_free(void)
{
    void *result = NULL;
    pthread_t other;
    if (pthread_create(&other, NULL, try_stdout, report)) abort();
    pthread_join(other, &result);
    return result;
}

static void crash_in_printf(const char *workers)
{
    setenv("COOP_THREADS", workers, 1);
    capture streams = begin_capture();
    coop_status status = coop_launch(print_text, (coop_config){0}, (const char *)forbidden);
    end_capture(streams, report, sizeof report);
    CHECK_ERROR(status, COOP_FAULT, "[out-of-bounds]");
    unsetenv("COOP_THREADS");
}

static void test_crash_in_printf_frees_stdout(void)
{
    crash_in_printf("1");
    if (CHECK(stdout_is_free())) crash_in_printf("4");

    flockfile(stdout);
    crash_in_printf("1");
    CHECK(!stdout_is_free());
    funlockfile(stdout);
    CHECK(stdout_is_free());
}

/* Without the sanitizer's own check, which would end the process first. */
__attribute__((no_sanitize("undefined"), noinline)) static int quotient(int a, int b) { return a / b; }

COOP_KERNEL(divide, one_thread, (int *, words)) { words[0] = quotient(words[1] + 7, words[2]); }

static void test_division_by_zero(void)
{
#ifdef __x86_64__ /* other processors do not trap */
    int *words = TEST_DEVICE(int, 3);
    capture streams = begin_capture();
    coop_status status = coop_launch(divide, (coop_config){0}, words);
    end_capture(streams, report, sizeof report);
    CHECK_ERROR(status, COOP_FAULT, "division by zero");
#endif
}

static void test_host_assert_aborts(void)
{
    int status = 0;
    capture streams = begin_capture();
    pid_t child = fork();
    assert(child != 0);
    waitpid(child, &status, 0);
    end_capture(streams, report, sizeof report);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    CHECK(strstr(report, "child != 0") && !strstr(report, "[assertion]"));
}

int main(void)
{
    forbidden = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (forbidden == MAP_FAILED || sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_host_crash}, NULL)) abort();
    test_kernel_crash_spares_the_handler();
    test_host_crash_during_a_launch();
    test_crash_in_printf_frees_stdout();
    test_division_by_zero();
    test_host_assert_aborts();
    return test_end();
}

/* While other threads are busy inside coop, each child of a fork can use all of the CPU back end. */
#include "support/cases.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

enum { FORKS = 60, BUSY_THREADS = 3, PATIENCE_SECONDS = 60 };

typedef COOP_SHAPE(block(32), grid(2)) two_warps;

COOP_COOPERATIVE_KERNEL(count, two_warps, (int *, out))
{
    int threads = coop_reduce(coop_this_grid(self), 1, COOP_SUM);
    if (coop_thread_grid_id(self) == 0) *out = threads;
}

static atomic_bool done;

/* The quick calls are repeated, so that a fork often finds one of their locks held. */
static bool use_everything(int repeats)
{
    coop_stream stream = NULL;
    coop_timer timer = NULL;
    int *out = coop_malloc(sizeof *out), threads = 0;
    bool failed = coop_stream_create(&stream) || coop_timer_create(&timer);
    for (int i = 0; i < repeats && !failed; i++) failed = coop_free(coop_malloc(16)) || coop_timer_start(timer, stream);
    return !failed && !coop_launch(count, ((coop_config){.stream = stream}), out)
           && !coop_download(&threads, out, sizeof threads) && threads == 64 && !coop_timer_destroy(timer)
           && !coop_stream_destroy(stream) && !coop_free(out);
}

static void *keep_busy(void *success)
{
    while (!done) {
        if (!use_everything(100)) return NULL;
    }
    return success;
}

static void on_crash(int signal) { _exit(signal); }

/* The parent's launches had coop's handlers in place. The child's own must not get a kernel's crash. */
static bool catches_a_crash(void)
{
    signal(SIGSEGV, on_crash);
    if (!freopen("/dev/null", "w", stderr)) return false;
    return coop_launch(count, (coop_config){0}, NULL) == COOP_FAULT;
}

int main(void)
{
    pthread_t threads[BUSY_THREADS];
    for (int i = 0; i < BUSY_THREADS; i++) test_require(pthread_create(&threads[i], NULL, keep_busy, &done) == 0);
    for (int i = 0; i < FORKS && !test_state.failed; i++) {
        usleep(1000);
        pid_t child = fork();
        if (child == 0) {
            alarm(PATIENCE_SECONDS);
            _exit(!use_everything(1) || (i % 20 == 10 && !catches_a_crash()));
        }
        int status = -1;
        waitpid(child, &status, 0);
        CHECK_EQUAL(status, 0);
    }
    done = true;
    for (int i = 0; i < BUSY_THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        CHECK(result);
    }
    return test_end();
}

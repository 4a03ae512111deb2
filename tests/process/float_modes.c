/* A launch leaves the host's floating-point modes and flags as they were, however it ends, and its kernel ignores them.
 */
#undef NDEBUG
#include "support/cases.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

typedef COOP_SHAPE(block(32), grid(2)) two_warps;
typedef enum { RETURNS, CRASHES, ASSERTS, TRAPS, HANGS, ENDINGS } ending;

/* Rounding upward changes the first result, flushing the second, and an unmasked exception traps at the third. */
COOP_KERNEL(compute, two_warps, (float *, out), (const float *, in), (int *, nowhere), (ending, how))
{
    if (coop_thread_grid_id(self) == 0) {
        out[0] = in[0] + in[1];
        out[1] = in[1] / 4;
        out[2] = in[0] / in[2];
    }
    if (how == CRASHES) *nowhere = 1;
    assert(how != ASSERTS);
    if (how == TRAPS) __builtin_trap();
    if (how != HANGS || coop_thread_id(self) != 0) coop_sync(coop_this_block(self));
}

/* The register that holds flush-to-zero. */
#if defined(__x86_64__)
enum { FLUSH_TO_ZERO = 0x8040 };
static unsigned get_control(void) { return __builtin_ia32_stmxcsr(); }
static void set_control(unsigned bits) { __builtin_ia32_ldmxcsr(bits); }
#elif defined(__aarch64__)
#include <fpu_control.h>
enum { FLUSH_TO_ZERO = 1 << 24 };
static unsigned get_control(void)
{
    fpu_control_t bits;
    _FPU_GETCW(bits);
    return bits;
}
static void set_control(unsigned bits) { _FPU_SETCW(bits); }
#else
enum { FLUSH_TO_ZERO = 0 };
static unsigned get_control(void) { return 0; }
static void set_control(unsigned bits) { (void)bits; }
#endif

static void check_ending(ending how, int *nowhere)
{
    static char report[4096];
    const float inputs[] = {1, 0x1p-126F, 0};
    float *in = TEST_UPLOAD(float, inputs, 3), *out = TEST_DEVICE(float, 3);
    capture streams = begin_capture();

    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_INEXACT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO); /* which most Arm processors refuse */
    set_control(get_control() | FLUSH_TO_ZERO);
    unsigned control = get_control();
    int traps = fegetexcept();
    coop_status status = coop_launch(compute, (coop_config){0}, out, in, nowhere, how);
    bool kept = get_control() == control && fegetround() == FE_UPWARD && fegetexcept() == traps
                && fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT;
    fesetenv(FE_DFL_ENV);

    end_capture(streams, report, sizeof report);
    CHECK(kept);
    CHECK_EQUAL(status, how == RETURNS ? COOP_OK : COOP_FAULT);
    const float *got = TEST_DOWNLOAD(float, out, 3);
    if (how == RETURNS) CHECK(got[0] == 1 && got[1] == 0x1p-128F && isinf(got[2]));
}

int main(void)
{
    int *nowhere = mmap(NULL, sizeof *nowhere, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigset_t all, after; /* as in the threads of many a server */
    sigfillset(&all);
    sigdelset(&all, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (int how = 0; how < 2 * ENDINGS; how++) {
        test_context("ending %d", how);
        setenv("COOP_THREADS", how < ENDINGS ? "1" : "2", 1);
        check_ending((ending)(how % ENDINGS), nowhere);
    }
    pthread_sigmask(SIG_BLOCK, NULL, &after);
    CHECK(sigismember(&after, SIGSEGV));
    return test_end();
}

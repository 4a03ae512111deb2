/*
 * Turns a kernel's crash into a fault. The handlers are in place only while some launch runs, and they pass on every
 * signal that no kernel raised.
 *
 * A handler starts with floating-point modes of its own, and this one never returns. So a scope also keeps the host's
 * modes and flags. Kernels meanwhile get the default ones, as on a GPU.
 */
#include "machine.h"

#include "runtime/locks.h"

#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#ifdef __GLIBC__
#include <execinfo.h>
#endif

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

enum { SIGNALS = sizeof signals / sizeof *signals, HANDLER_STACK_BYTES = 96 * 1024 };

struct signal_scope {
    stack_t previous;
    sigset_t mask;
    fenv_t floating_point;
    int stdout_holds;
    _Alignas(max_align_t) char stack[HANDLER_STACK_BYTES]; /* an overflow leaves none for the handler */
};

static int scopes;
static struct sigaction programs_own[SIGNALS];

static void pass_on(int signal, siginfo_t *info, void *context)
{
    int i = 0;
    while (i < SIGNALS - 1 && signals[i] != signal) i++;
    struct sigaction own = programs_own[i];
    if (own.sa_handler == SIG_IGN && info->si_code <= 0) return;
    if (own.sa_handler == SIG_DFL || own.sa_handler == SIG_IGN) {
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(signal);
        return;
    }
    if (!(own.sa_flags & SA_NODEFER)) sigaddset(&own.sa_mask, signal);
    pthread_sigmask(SIG_BLOCK, &own.sa_mask, NULL);
    if ((unsigned)own.sa_flags & SA_RESETHAND) programs_own[i] = (struct sigaction){.sa_handler = SIG_DFL};
    if (own.sa_flags & SA_SIGINFO)
        own.sa_sigaction(signal, info, context);
    else
        own.sa_handler(signal);
}

typedef struct {
    uintptr_t pc, sp; /* 0 on a processor that is not known here */
} crash_registers;

static crash_registers registers_of(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (crash_registers){(uintptr_t)context->uc_mcontext.gregs[REG_RIP],
                             (uintptr_t)context->uc_mcontext.gregs[REG_RSP]};
#elif defined(__aarch64__)
    return (crash_registers){context->uc_mcontext.pc, context->uc_mcontext.sp};
#else
    (void)context;
    return (crash_registers){0, 0};
#endif
}

static bool is_overflow(const cpu_thread *self, uintptr_t address, uintptr_t sp)
{
    enum { REACH = 64 * 1024 }; /* how far below the stack pointer a frame's first access may lie */
    uintptr_t low = (uintptr_t)self->fiber->low;
    if (sp && sp < low) return true;
    return address < low && low - address <= REACH && (!sp || sp - address <= REACH);
}

/* If the stack is too damaged to walk, the handler runs again, and then does without. */
static void note_callers(call_chain *chain, const void *pc)
{
#ifdef __GLIBC__
    enum { MOST = sizeof chain->frames / sizeof *chain->frames, HANDLER_FRAMES = 8 };
    void *frames[HANDLER_FRAMES + MOST];
    if (chain->count < 0) return;
    chain->count = -1;
    int count = backtrace(frames, HANDLER_FRAMES + MOST), i = 0;
    while (i < count && frames[i] != pc) i++;
    for (chain->count = 0; ++i < count && chain->count < MOST;) chain->frames[chain->count++] = frames[i];
#else
    (void)chain;
    (void)pc;
#endif
}

/* Under --check, clang guards a pointer into a known variable with `ud1`, where __builtin_trap is `ud2`. */
static bool is_bounds_trap(const unsigned char *pc)
{
#ifdef __x86_64__
    return pc[0] == 0x67 && pc[1] == 0x0f && pc[2] == 0xb9;
#else
    (void)pc;
    return false;
#endif
}

/* It leaves by switching fibers, which is why SA_NODEFER keeps the signal unblocked. */
static void handle(int signal, siginfo_t *info, void *context)
{
    cpu_thread *self = coop__current;
    if (!self || info->si_code <= 0) { /* not in a kernel, or sent by someone */
        pass_on(signal, info, context);
        return;
    }
    crash_registers registers = registers_of(context);
    const void *pc = (const void *)registers.pc; /* NOLINT(performance-no-int-to-ptr) */
    note_callers(&self->worker->crash, pc);
    if (signal == SIGFPE)
        coop__raise_at(self, pc, "assertion", "an integer division by zero, or one that overflows, trapped");
    if (signal == SIGILL && self->trace && is_bounds_trap(pc))
        coop__raise_at(
            self, pc, "out-of-bounds",
            "this access is outside the thread's own array, or a constant one; check the index, and the array's size");
    if (signal == SIGILL || signal == SIGTRAP) coop__raise_at(self, pc, "assertion", "the kernel trapped");
    if (is_overflow(self, (uintptr_t)info->si_addr, registers.sp)) coop__raise_overflow(self, pc);
    const char *advice = self->trace ? ", in code that the checker does not see" : "; coopcc --check tells more";
    if (info->si_code == SI_KERNEL) /* the processor gave no address */
        coop__raise_at(self, pc, "out-of-bounds", "the kernel used a wild pointer, or a misaligned one for a vector%s",
                       advice);
    coop__raise_at(self, pc, signal == SIGBUS && info->si_code == BUS_ADRALN ? "misaligned" : "out-of-bounds",
                   "the kernel used the address %#llx, which it may not%s",
                   (unsigned long long)(uintptr_t)info->si_addr, advice);
}

/*
 * Rises with each hold that this host thread has on the lock of stdout. A kernel that crashes within printf leaves one,
 * on which every other thread's output would wait for ever. No call tells a lock's owner, so this reads glibc's record.
 */
static int stdout_holds(void)
{
#ifdef __GLIBC__
    const struct {
        int word, count;
        pthread_t owner;
    } *record = (const void *)stdout->_lock;
    if (record && __atomic_load_n(&record->owner, __ATOMIC_RELAXED) == pthread_self()) return record->count + 1;
#endif
    return 0;
}

signal_scope *coop__catch_signals(void)
{
    signal_scope *scope = malloc(sizeof *scope);
    if (!scope) return NULL;
    scope->stdout_holds = stdout_holds();
    if (sigaltstack(&(stack_t){.ss_sp = scope->stack, .ss_size = sizeof scope->stack}, &scope->previous))
        scope->previous = (stack_t){.ss_flags = SS_DISABLE};
    fegetenv(&scope->floating_point);
    fesetenv(FE_DFL_ENV);

    sigset_t caught; /* a crash with its signal blocked would end the process */
    sigemptyset(&caught);
    for (int i = 0; i < SIGNALS; i++) sigaddset(&caught, signals[i]);
    pthread_sigmask(SIG_UNBLOCK, &caught, &scope->mask);

    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    coop__lock(LOCK_SIGNALS);
    if (scopes++ == 0)
        for (int i = 0; i < SIGNALS; i++) sigaction(signals[i], &action, &programs_own[i]);
    coop__unlock(LOCK_SIGNALS);
    return scope;
}

static void restore(int i)
{
    struct sigaction found;
    sigaction(signals[i], &programs_own[i], &found);
    if (found.sa_sigaction != handle) sigaction(signals[i], &found, NULL); /* the program set it meanwhile */
}

void coop__release_signals(signal_scope *scope)
{
    if (stdout_holds() > scope->stdout_holds) funlockfile(stdout);
    coop__lock(LOCK_SIGNALS);
    if (--scopes == 0)
        for (int i = 0; i < SIGNALS; i++) restore(i);
    coop__unlock(LOCK_SIGNALS);
    sigaltstack(&scope->previous, NULL);
    pthread_sigmask(SIG_SETMASK, &scope->mask, NULL);
    fesetenv(&scope->floating_point);
    free(scope);
}

/* The threads that were running launches are not in the child. */
static void end_scopes_in_child(void)
{
    for (int i = 0; scopes && i < SIGNALS; i++) restore(i);
    scopes = 0;
}

__attribute__((constructor(101))) static void watch_for_fork(void) { pthread_atfork(NULL, NULL, end_scopes_in_child); }

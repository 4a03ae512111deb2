/*
 * The locks over what the whole process shares. `fork` takes them all, so that its child finds none held by a thread
 * that it does not have, and nothing half changed. A thread that holds one may take only those listed below it.
 */
#ifndef COOP__RUNTIME_LOCKS_H
#define COOP__RUNTIME_LOCKS_H

typedef enum {
    LOCK_CUDA_MODULES,
    LOCK_CUDA_STREAMS,
    LOCK_SCRATCH,
    LOCK_CPU_MEMORY,
    LOCK_CHECKER,
    LOCK_HANDLES,
    LOCK_STACKS,
    LOCK_SHARED_ARENAS,
    LOCK_SIGNALS,
    LOCK_SYMBOLS,
    LOCK_COUNT,
} coop__lock_name;

/*
 * Marks a function that gives back idle memory when dlclose unloads a static libcoop. It also runs last at the exit,
 * when other threads may still be inside coop, so it takes the lock and leaves all in working order.
 */
#define COOP__AT_UNLOAD __attribute__((destructor(101)))

void coop__lock(coop__lock_name name);
void coop__unlock(coop__lock_name name);

#endif

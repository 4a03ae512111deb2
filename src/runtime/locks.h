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
    LOCK_COUNT,
} coop__lock_name;

void coop__lock(coop__lock_name name);
void coop__unlock(coop__lock_name name);

#endif

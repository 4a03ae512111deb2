#include "locks.h"

#include <pthread.h>

static pthread_mutex_t locks[LOCK_COUNT];

void coop__lock(coop__lock_name name) { pthread_mutex_lock(&locks[name]); }
void coop__unlock(coop__lock_name name) { pthread_mutex_unlock(&locks[name]); }

static void lock_all(void)
{
    for (int i = 0; i < LOCK_COUNT; i++) pthread_mutex_lock(&locks[i]);
}

static void unlock_all(void)
{
    for (int i = LOCK_COUNT; i--;) pthread_mutex_unlock(&locks[i]);
}

/* Ahead of the program's own constructors, which may call coop. */
__attribute__((constructor(101))) static void start(void)
{
    for (int i = 0; i < LOCK_COUNT; i++) pthread_mutex_init(&locks[i], NULL);
    pthread_atfork(lock_all, unlock_all, unlock_all);
}

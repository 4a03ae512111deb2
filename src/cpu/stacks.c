/* The fibers' stacks, with their guards, and the pool that keeps them. */
#include "fiber.h"
#include "valgrind.h"

#include "runtime/locks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif

enum {
    GUARD_BYTES = 64 * 1024, /* wide, so that few frames can step over it */
    CANARY_BYTES = 1024,
    CACHE_LINE = 64,
    STAGGER_LINES = 64,
};

static stack_slab *pool;

/* valgrind dies of guard regions. qemu accepts any advice, as the invalid one shows, and does not follow it. */
static bool can_use_guard_regions(void *memory)
{
    enum { INVALID_ADVICE = -1 };
    return !ask_valgrind(VALGRIND_IS_RUNNING, 0, 0) && madvise(memory, GUARD_BYTES, INVALID_ADVICE) != 0;
}

/* Guard regions cost nothing. Each mprotect costs two of the process's mappings, which run out near 32,000 stacks. */
static bool install_guard(char *guard, bool as_region)
{
    if (as_region && madvise(guard, GUARD_BYTES, MADV_GUARD_INSTALL) == 0) return true;
    return mprotect(guard, GUARD_BYTES, PROT_NONE) == 0;
}

/* An odd number of pages between stacks, and tops staggered by lines, keep the hot ends apart in the caches. */
static stack_slab *make_slab(size_t stack_bytes)
{
    static unsigned stagger; /* under LOCK_STACKS */
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t stride = ((GUARD_BYTES + stack_bytes + (size_t)STAGGER_LINES * CACHE_LINE + page - 1) / page | 1) * page;
    stack_slab *slab = calloc(1, sizeof *slab);
    if (!slab) return NULL;
    char *memory = mmap(NULL, stride * STACKS_PER_SLAB, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        free(slab);
        return NULL;
    }
#ifdef MADV_NOHUGEPAGE
    madvise(memory, stride * STACKS_PER_SLAB, MADV_NOHUGEPAGE);
#endif
    slab->stack_bytes = stack_bytes;
    slab->mapped_bytes = stride * STACKS_PER_SLAB;
    bool as_regions = can_use_guard_regions(memory);
    for (size_t i = 0; i < STACKS_PER_SLAB; i++) {
        char *guard = memory + i * stride;
        cpu_fiber *fiber = &slab->fibers[i];
        fiber->guarded = install_guard(guard, as_regions);
        fiber->low = guard + GUARD_BYTES;
        fiber->high = guard + stride - (size_t)(stagger++ * 7 % STAGGER_LINES) * CACHE_LINE;
        /* valgrind would otherwise take a switch to a nearby stack for a large frame. */
        fiber->valgrind_id = (unsigned)ask_valgrind(VALGRIND_ADD_STACK, (uintptr_t)fiber->low, (uintptr_t)fiber->high);
    }
    return slab;
}

stack_slab *coop__slab_take(size_t stack_bytes)
{
    coop__lock(LOCK_STACKS);
    stack_slab **link = &pool;
    while (*link && (*link)->stack_bytes != stack_bytes) link = &(*link)->next;
    stack_slab *slab = *link;
    if (slab)
        *link = slab->next;
    else
        slab = make_slab(stack_bytes);
    coop__unlock(LOCK_STACKS);
    return slab;
}

void coop__slab_give(stack_slab *slab)
{
    coop__lock(LOCK_STACKS);
    slab->next = pool;
    pool = slab;
    coop__unlock(LOCK_STACKS);
}

COOP__AT_UNLOAD static void empty_pool(void)
{
    coop__lock(LOCK_STACKS);
    for (stack_slab *slab; (slab = pool);) {
        pool = slab->next;
        for (cpu_fiber *fiber = slab->fibers; fiber < slab->fibers + STACKS_PER_SLAB; fiber++) {
            coop__fiber_forget(fiber);
            ask_valgrind(VALGRIND_REMOVE_STACK, fiber->valgrind_id, 0);
        }
        munmap(slab->fibers[0].low - GUARD_BYTES, slab->mapped_bytes);
        free(slab);
    }
    coop__unlock(LOCK_STACKS);
}

bool coop__fiber_overflowed(const cpu_fiber *fiber)
{
    static const char untouched[CANARY_BYTES];
    if (memcmp(fiber->low - CANARY_BYTES, untouched, CANARY_BYTES) == 0) return false;
    memset(fiber->low - CANARY_BYTES, 0, CANARY_BYTES);
    return true;
}

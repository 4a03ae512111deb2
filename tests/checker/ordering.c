/* Data races that atomics and fences settle, and the lifetime of a cluster's blocks. */
#include "support/cases.h"

typedef COOP_SHAPE(block(64), grid(1)) one_block;
typedef COOP_SHAPE(block(1), grid(2)) two_threads;
typedef COOP_SHAPE(block(1), grid(3)) three_threads;
typedef COOP_SHAPE(block(32), grid(20)) many_blocks;
typedef COOP_SHAPE(block(1), grid(4), cluster(2)) two_clusters;
typedef COOP_SHAPE(block(32), grid(2), cluster(2)) pair;

enum { FLAG = 100, RESULT = 200 };

COOP_FN void await(const int *flag, int value, coop_order order, coop_level level)
{
    while (coop_atomic_load_explicit(flag, order, level) != value) continue;
}

FAULTY_KERNEL(ticket_without_acquire, many_blocks)
{
    if (coop_thread_id(self) != 0) return;
    AT(memory.zeros[coop_block_id(self)] = 1);
    if (coop_atomic_add_explicit(&memory.zeros[FLAG], 1, fixed ? COOP_ACQ_REL : COOP_RELEASE, COOP_GRID) < 19) return;
    for (int b = 0; b < 20; b++) AT(memory.zeros[RESULT] += memory.zeros[b]);
}

/* The block's barrier carries the other threads' writes to the one that takes the ticket. */
FAULTY_KERNEL(ticket_before_barrier, many_blocks)
{
    AT(memory.zeros[1024 + coop_thread_grid_id(self)] = 1);
    if (fixed) coop_sync(coop_this_block(self));
    if (coop_thread_id(self) != 0) return;
    if (coop_atomic_add_explicit(&memory.zeros[FLAG], 1, COOP_ACQ_REL, COOP_GRID) < 19) return;
    for (int t = 0; t < 640; t++) AT(memory.zeros[RESULT] += memory.zeros[1024 + t]);
}

FAULTY_KERNEL(flag_without_release, two_threads)
{
    if (coop_block_id(self) == 1) {
        AT(memory.zeros[0] = 1);
        coop_atomic_store_explicit(&memory.zeros[FLAG], 1, fixed ? COOP_RELEASE : COOP_RELAXED, COOP_GRID);
    } else {
        await(&memory.zeros[FLAG], 1, COOP_ACQUIRE, COOP_GRID);
        AT(memory.zeros[RESULT] = memory.zeros[0]);
    }
}

FAULTY_KERNEL(release_fence_too_narrow, two_threads)
{
    if (coop_block_id(self) == 1) {
        AT(memory.zeros[0] = 1);
        coop_fence(COOP_RELEASE, fixed ? COOP_GRID : COOP_BLOCK);
        coop_atomic_store(&memory.zeros[FLAG], 1);
    } else {
        await(&memory.zeros[FLAG], 1, COOP_RELAXED, COOP_GRID);
        coop_fence(COOP_ACQUIRE, COOP_GRID);
        AT(memory.zeros[RESULT] = memory.zeros[0]);
    }
}

FAULTY_KERNEL(acquire_fence_too_early, two_threads)
{
    if (coop_block_id(self) == 1) {
        AT(memory.zeros[0] = 1);
        coop_atomic_store_explicit(&memory.zeros[FLAG], 1, COOP_RELEASE, COOP_GRID);
    } else {
        coop_fence(COOP_ACQUIRE, COOP_GRID);
        await(&memory.zeros[FLAG], 1, COOP_RELAXED, COOP_GRID);
        if (fixed) coop_fence(COOP_ACQUIRE, COOP_GRID);
        AT(memory.zeros[RESULT] = memory.zeros[0]);
    }
}

/* A cluster's fences serve within it, and not beyond. */
FAULTY_KERNEL(fences_of_another_cluster, two_clusters)
{
    if (coop_block_id(self) == (fixed ? 1 : 2)) {
        AT(memory.zeros[0] = 1);
        coop_fence(COOP_RELEASE, COOP_CLUSTER);
        coop_atomic_store(&memory.zeros[FLAG], 1);
    } else if (coop_block_id(self) == 0) {
        await(&memory.zeros[FLAG], 1, COOP_RELAXED, COOP_GRID);
        coop_fence(COOP_ACQUIRE, COOP_CLUSTER);
        AT(memory.zeros[RESULT] = memory.zeros[0]);
    }
}

/* A third thread's read-modify-write passes a release on. Its store does not. */
FAULTY_KERNEL(store_breaks_the_chain, three_threads)
{
    int *flag = &memory.zeros[FLAG];
    if (coop_block_id(self) == 2) {
        AT(memory.zeros[0] = 1);
        coop_atomic_store_explicit(flag, 1, COOP_RELEASE, COOP_GRID);
    } else if (coop_block_id(self) == 1) {
        await(flag, 1, COOP_RELAXED, COOP_GRID);
        if (fixed)
            coop_atomic_add(flag, 1);
        else
            coop_atomic_store(flag, 2);
    } else {
        await(flag, 2, COOP_RELAXED, COOP_GRID);
        await(flag, 2, COOP_ACQUIRE, COOP_GRID);
        AT(memory.zeros[RESULT] = memory.zeros[0]);
    }
}

FAULTY_KERNEL(lock_without_acquire, one_block)
{
    int *lock = &memory.zeros[FLAG];
    while (coop_atomic_cas_explicit(lock, 0, 1, fixed ? COOP_ACQUIRE : COOP_RELAXED, COOP_BLOCK)) continue;
    AT(memory.zeros[0]++);
    coop_atomic_store_explicit(lock, 0, COOP_RELEASE, COOP_BLOCK);
}

FAULTY_KERNEL(block_scope_across_blocks, many_blocks)
{
    AT(coop_atomic_add_explicit(memory.zeros, 1, COOP_RELAXED, fixed ? COOP_GRID : COOP_BLOCK));
}

FAULTY_KERNEL(plain_read_of_a_counter, one_block)
{
    AT(coop_atomic_add(memory.zeros, 1));
    if (fixed) coop_sync(coop_this_block(self));
    if (coop_thread_id(self) == 5) AT(memory.zeros[RESULT] = memory.zeros[0]);
}

FAULTY_KERNEL(spin_on_volatile, two_threads)
{
    volatile int *flag = memory.zeros;
    if (fixed) return;
    if (coop_block_id(self) == 1) AT(*flag = 1);
    if (coop_block_id(self) == 0)
        while (!AT(*flag)) continue;
}

FAULTY_KERNEL(peer_read_after_last_sync, pair)
{
    COOP_SHARED(int, words, 32);
    coop_group cluster = coop_this_cluster(self);
    words[coop_thread_id(self)] = 1;
    coop_sync(cluster);
    const int *theirs = coop_cluster_map(self, words, 1 - coop_block_id(self));
    AT(memory.zeros[coop_thread_grid_id(self)] = theirs[coop_thread_id(self)]);
    if (fixed) coop_sync(cluster);
}

FAULTY_KERNEL(peer_written_before_first_sync, pair)
{
    (void)memory;
    COOP_SHARED(int, words, 32);
    coop_group cluster = coop_this_cluster(self);
    if (fixed) coop_sync(cluster);
    int *theirs = coop_cluster_map(self, words, 1 - coop_block_id(self));
    AT(theirs[coop_thread_id(self)] = 1);
    coop_sync(cluster);
}

/* An owner that waits to see the atomics outlives them. */
FAULTY_KERNEL(peer_atomic_nobody_awaits, pair)
{
    (void)memory;
    COOP_SHARED(int, count, 1);
    if (coop_thread_id(self) == 0) *count = 0;
    coop_sync(coop_this_cluster(self));
    if (coop_block_id(self) == 1) AT(coop_atomic_add(coop_cluster_map(self, count, 0), 1));
    if (coop_block_id(self) == 0 && fixed) await(count, 32, COOP_RELAXED, COOP_CLUSTER);
}

FAULTY_KERNEL(peer_read_without_sync_between, pair)
{
    COOP_SHARED(int, word, 1);
    coop_group cluster = coop_this_cluster(self);
    if (coop_thread_id(self) == 0) *word = 0;
    coop_sync(cluster);
    if (coop_thread_grid_id(self) == 0) AT(*word = 1);
    if (fixed) coop_sync(cluster);
    const int *theirs = coop_cluster_map(self, word, 0);
    if (coop_thread_grid_id(self) == 32) AT(memory.zeros[0] = *theirs);
    coop_sync(cluster);
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(ticket_without_acquire, "data-race", "acquire"),
        CASE(ticket_before_barrier, "data-race", "seen 620 times"),
        CASE(flag_without_release, "data-race", "release"),
        CASE(release_fence_too_narrow, "data-race", "COOP_GRID"),
        CASE(acquire_fence_too_early, "data-race", "acquire"),
        CASE(fences_of_another_cluster, "data-race", "block 2"),
        CASE(store_breaks_the_chain, "data-race", "block 2"),
        CASE(lock_without_acquire, "data-race", "byte 0"),
        CASE(block_scope_across_blocks, "data-race", "give both atomics the scope COOP_GRID"),
        CASE(plain_read_of_a_counter, "data-race", "make the plain access atomic"),
        CASE(spin_on_volatile, "data-race", "block 1"),
        CASE(peer_read_after_last_sync, "dead-block", "has exited"),
        CASE(peer_written_before_first_sync, "dead-block", "has started"),
        CASE(peer_atomic_nobody_awaits, "dead-block", "its owner, block 0, has exited"),
        CASE(peer_read_without_sync_between, "data-race", "coop_sync of the cluster"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}

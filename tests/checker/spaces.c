/* Which memory a call accepts. On a GPU, each of these is an instruction for one address space. */
#include "support/cases.h"

typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(32), grid(2), cluster(2)) pair;

COOP_FN int *zeroed_shared(coop_group g)
{
    COOP_SHARED(int, words, 256);
    coop_fill(coop_this_block(g), words, 0, 256);
    coop_sync(coop_this_cluster(g));
    return words;
}

FAULTY_KERNEL(async_from_shared, one_warp)
{
    int *words = zeroed_shared(self);
    AT(coop_copy_async(coop_this_block(self), words, fixed ? memory.zeros : words + 128, 3));
    coop_copy_wait(coop_this_block(self));
}

FAULTY_KERNEL(async_to_device, one_warp)
{
    int *words = zeroed_shared(self);
    AT(coop_copy_async(coop_this_block(self), fixed ? words : memory.zeros + 128, memory.zeros, 256));
    coop_copy_wait(coop_this_block(self));
}

FAULTY_KERNEL(async_to_a_peer, pair)
{
    int *words = zeroed_shared(self), *theirs = coop_cluster_map(self, words, 1 - coop_block_id(self));
    AT(coop_copy_async(coop_this_block(self), fixed ? words : theirs, memory.zeros, 256));
    coop_copy_wait(coop_this_block(self));
}

FAULTY_KERNEL(streaming_to_shared, one_warp)
{
    int *words = zeroed_shared(self);
    coop_vector zeros = {{0}};
    AT(coop_store_vector_streaming((fixed ? memory.zeros : words) + 4 * coop_thread_id(self), zeros));
}

FAULTY_KERNEL(streaming_from_own, one_warp)
{
    coop_vector own = {{0}};
    memory.fresh[coop_thread_id(self)] = AT(coop_load_vector_streaming(fixed ? (void *)memory.zeros : &own)).i32[0];
}

FAULTY_KERNEL(map_of_device_memory, one_warp)
{
    int *words = zeroed_shared(self);
    memory.fresh[coop_thread_id(self)] = *AT(coop_cluster_map(self, fixed ? words : memory.zeros, 0));
}

FAULTY_KERNEL(atomic_on_own, one_warp)
{
    int own = 0;
    AT(coop_atomic_add(fixed ? memory.zeros : &own, 1));
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(async_from_shared, "bad-argument", "must be in device memory, and is in this block's shared memory"),
        CASE(async_to_device, "bad-argument", "must be in this block's shared memory, and is in device memory"),
        CASE(async_to_a_peer, "bad-argument", "another block's shared memory"),
        CASE(streaming_to_shared, "bad-argument", "streaming store"),
        CASE(streaming_from_own, "bad-argument", "the thread's own"),
        CASE(map_of_device_memory, "bad-argument", "the pointer to map"),
        CASE(atomic_on_own, "bad-argument", "shared or device memory"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}

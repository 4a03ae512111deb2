/* Addresses that are out of bounds, misaligned or never written. */
#include "support/cases.h"

typedef COOP_SHAPE(block(1), grid(1)) one_thread;
typedef COOP_SHAPE(block(64), grid(1)) one_block;
typedef COOP_SHAPE(block(64), grid(8)) eight_blocks;

FAULTY_KERNEL(one_past_the_end, one_block) { AT(memory.zeros[CASE_INTS - 64 + !fixed + coop_thread_id(self)] = 1); }

FAULTY_KERNEL(one_before_the_start, one_block)
{
    coop_index t = coop_thread_id(self);
    AT(memory.zeros[100 + t] = memory.zeros[t - !fixed]);
}

FAULTY_KERNEL(past_shared_array, one_block)
{
    (void)memory;
    COOP_SHARED(int, small, 63);
    COOP_SHARED(int, next, 64);
    coop_index t = coop_thread_id(self);
    next[t] = 0;
    if (t < 63 || !fixed) AT(small[t] = 1);
}

FAULTY_KERNEL(past_dynamic_shared, one_block)
{
    (void)memory;
    AT(((int *)coop_dynamic_shared(self))[coop_thread_id(self) + !fixed] = 1);
}

FAULTY_KERNEL(atomic_past_the_end, one_thread) { AT(coop_atomic_add(&memory.zeros[CASE_INTS - fixed], 1)); }

FAULTY_KERNEL(memcpy_past_the_end, one_thread)
{
    AT(memcpy(memory.fresh + 1, memory.zeros, (CASE_INTS - (size_t)fixed) * sizeof(int)));
}

FAULTY_KERNEL(use_after_free, one_thread) { AT(memory.zeros[1] = *(fixed ? memory.zeros : memory.freed)); }

FAULTY_KERNEL(host_heap, one_thread) { AT(*(fixed ? memory.zeros : memory.host_heap) = 1); }

FAULTY_KERNEL(host_stack, one_thread) { AT(memory.zeros[1] = *(fixed ? memory.zeros : memory.host_stack)); }

int host_table[4] = {1, 2, 3, 4};
static const int constant_table[4] = {1, 2, 3, 4};
static const char *const names[] = {"one", "two"};

FAULTY_KERNEL(host_variable, one_thread)
{
    int i = memory.zeros[0];
    if (fixed)
        memory.zeros[1] = constant_table[i] + names[i][1];
    else
        AT(memory.zeros[2] = host_table[i]);
}

FAULTY_KERNEL(another_threads_variable, one_block)
{
    COOP_SHARED(int *, pointers, 64);
    coop_index t = coop_thread_id(self);
    int own = 1;
    pointers[t] = &own;
    coop_sync(coop_this_block(self));
    AT(memory.zeros[t] = *pointers[fixed ? t : 0]);
    coop_sync(coop_this_block(self));
    pointers[t] = NULL;
}

FAULTY_KERNEL(int_at_odd_address, one_thread) { AT(*(int *)((char *)memory.zeros + (fixed ? 4 : 3)) = 1); }

FAULTY_KERNEL(double_after_odd_floats, one_thread)
{
    (void)memory;
    float *floats = coop_dynamic_shared(self);
    AT(*(double *)(floats + (fixed ? 4 : 3)) = 1);
}

FAULTY_KERNEL(vector_at_eight_bytes, one_thread)
{
    coop_vector v = AT(coop_load_vector(memory.zeros + (fixed ? 4 : 2)));
    coop_store_vector(memory.fresh, v);
}

FAULTY_KERNEL(wide_atomic_at_four_bytes, one_thread)
{
    AT(coop_atomic_add((long long *)(memory.zeros + 1 + fixed), 1));
}

FAULTY_KERNEL(fresh_device_memory, one_thread)
{
    memory.fresh[fixed ? 8 : 7] = 1;
    AT(memory.zeros[0] = memory.fresh[8 + memory.zeros[1]]);
}

FAULTY_KERNEL(half_filled_tile, one_block)
{
    COOP_SHARED(int, tile, 64);
    coop_index t = coop_thread_id(self);
    if (fixed || t < 32) tile[t] = 1;
    coop_sync(coop_this_block(self));
    AT(memory.zeros[t] = tile[63 - t]);
}

/* Later blocks may get the very memory that block 0 wrote. */
FAULTY_KERNEL(left_by_an_earlier_block, eight_blocks)
{
    COOP_SHARED(int, total, 1);
    if (coop_thread_id(self) == 0 && (fixed || coop_block_id(self) == 0)) *total = 0;
    coop_sync(coop_this_block(self));
    AT(memory.zeros[coop_thread_grid_id(self)] = *total);
}

FAULTY_KERNEL(counter_never_cleared, one_block) { AT(coop_atomic_add(fixed ? memory.zeros : memory.fresh, 1)); }

typedef struct {
    char tag;
    double value;
} padded;

/* Padding is copied along, and a pair of doubles needs no more than a double's alignment. */
FAULTY_KERNEL(struct_never_written, one_block)
{
    COOP_SHARED(padded, items, 65);
    padded *copies = (padded *)(memory.zeros + 2);
    coop_index t = coop_thread_id(self);
    items[t].tag = 1;
    items[t].value = 2;
    coop_sync(coop_this_block(self));
    AT(copies[t] = items[64 - fixed - t]);
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(one_past_the_end, "out-of-bounds", "write of 4 bytes at byte 16384 passes the end of device allocation"),
        CASE(one_before_the_start, "out-of-bounds", "read of 4 bytes at byte -4 is before the start"),
        CASE(past_shared_array, "out-of-bounds", "byte 252 passes the end of `small`"),
        CASE(past_dynamic_shared, "out-of-bounds", "the dynamic shared memory (256 bytes)"),
        CASE(atomic_past_the_end, "out-of-bounds", "byte 16384"),
        CASE(memcpy_past_the_end, "out-of-bounds", "16384 bytes at byte 4"),
        CASE(use_after_free, "out-of-bounds", "after coop_free"),
        CASE(host_heap, "out-of-bounds", "host's heap"),
        CASE(host_stack, "out-of-bounds", "host's heap and stack"),
        CASE(host_variable, "out-of-bounds", "global or static variable"),
        CASE(another_threads_variable, "out-of-bounds", "another thread's variables"),
        CASE(int_at_odd_address, "misaligned", "multiple of 4, but is at byte 3"),
        CASE(double_after_odd_floats, "misaligned", "multiple of 8, but is at byte 12"),
        CASE(vector_at_eight_bytes, "misaligned", "multiple of 16, but is at byte 8"),
        CASE(wide_atomic_at_four_bytes, "misaligned", "multiple of 8"),
        CASE(fresh_device_memory, "uninitialized", "byte 32 of device allocation"),
        CASE(half_filled_tile, "uninitialized", "seen 32 times"),
        CASE(left_by_an_earlier_block, "uninitialized", "`total`"),
        CASE(counter_never_cleared, "uninitialized", "atomic update"),
        CASE(struct_never_written, "uninitialized", "`items`"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}

/* Accesses that a compiler's own instrumentation leaves out: whole structs, the C library, and a thread's own arrays.
 */
#include "support/cases.h"

typedef COOP_SHAPE(block(1), grid(1)) one_thread;
typedef COOP_SHAPE(block(32), grid(1)) one_warp;
typedef COOP_SHAPE(block(1), grid(2)) two_blocks;
typedef COOP_SHAPE(block(1), grid(2), cluster(2)) one_cluster;

typedef struct {
    float x, y, z, vx, vy, vz;
} body;

typedef struct {
    int x, y;
} point;

COOP_FN body at_rest(float x) { return (body){x, x, x, 0, 0, 0}; }
COOP_FN float height(body b) { return b.z + b.vz; }
COOP_FN int distance(point p) { return p.x + p.y; }

/* The thread's own element or, in the faulty case, one that all share. */
COOP_FN coop_index own(coop_group self, bool fixed) { return fixed ? coop_thread_id(self) : 0; }

FAULTY_KERNEL(struct_returned, one_warp)
{
    body *bodies = (body *)memory.zeros;
    AT(bodies[own(self, fixed)] = at_rest((float)coop_thread_id(self)));
}

FAULTY_KERNEL(struct_passed, one_thread)
{
    const body *bodies = (const body *)memory.zeros;
    AT(memory.fresh[0] = (int)height(bodies[CASE_INTS / 6 - fixed]));
}

FAULTY_KERNEL(struct_passed_in_a_register, one_thread)
{
    AT(memory.zeros[0] = distance(((const point *)(fixed ? memory.zeros : memory.fresh))[1]));
}

FAULTY_KERNEL(struct_cleared, one_warp) { AT(((body *)memory.zeros)[own(self, fixed)] = (body){0}); }

FAULTY_KERNEL(builtin_memset, one_warp) { AT(__builtin_memset(memory.zeros + 16 * own(self, fixed), 0, 64)); }

FAULTY_KERNEL(builtin_memcpy, one_warp)
{
    AT(__builtin_memcpy(memory.fresh + 16 * own(self, fixed), memory.zeros, 40));
}

FAULTY_KERNEL(builtin_memmove, one_warp) { AT(__builtin_memmove(memory.fresh + own(self, fixed), memory.zeros, 4)); }

FAULTY_KERNEL(builtin_overflow, one_warp)
{
    AT((void)__builtin_add_overflow(memory.zeros[0], 1, memory.fresh + own(self, fixed)));
}

/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): it is the subject */
FAULTY_KERNEL(string_copied, one_warp) { AT(strcpy((char *)(memory.fresh + own(self, fixed)), "abc")); }

FAULTY_KERNEL(string_without_an_end, one_thread)
{
    AT(memory.zeros[0] = (int)strlen((const char *)(fixed ? memory.zeros : memory.freed)));
}

FAULTY_KERNEL(exponent_stored, one_warp) { AT((void)frexpf(3, memory.fresh + own(self, fixed))); }

FAULTY_KERNEL(whole_part_stored, one_warp) { AT((void)modf(1.5, (double *)memory.fresh + own(self, fixed))); }

FAULTY_KERNEL(builtin_exponent_stored, one_warp)
{
    AT((void)__builtin_frexpf((float)memory.zeros[0], memory.fresh + own(self, fixed)));
}

typedef struct {
    unsigned tag : 3, count : 20;
} packed;

FAULTY_KERNEL(bit_field_set, one_warp) { AT(((packed *)memory.fresh)[own(self, fixed)].count = 5); }

FAULTY_KERNEL(own_array_written, one_thread)
{
    int values[16], count = memory.zeros[0] + (fixed ? 16 : 18);
    for (int i = 0; i < count; i++) AT(values[i] = memory.zeros[i]);
    memory.fresh[0] = values[memory.zeros[1]];
}

FAULTY_KERNEL(own_array_read_before_its_start, one_thread)
{
    int values[4] = {memory.zeros[1], 2, 3, 4};
    AT(memory.fresh[0] = values[memory.zeros[0] - !fixed]);
}

COOP_FN void count_up(int *values, int count);

FAULTY_KERNEL(own_array_through_a_pointer, one_thread)
{
    int values[16];
    count_up(values, memory.zeros[0] + (fixed ? 16 : 200));
    memory.fresh[0] = values[memory.zeros[1]];
}

COOP_FN void count_up(int *values, int count)
{
    for (int i = 0; i < count; i++) AT(values[i] = i);
}

FAULTY_KERNEL(own_array_filled, one_thread)
{
    int values[4];
    AT(memcpy(values, memory.zeros, (size_t)(memory.zeros[0] + (fixed ? 16 : 20))));
    memory.fresh[0] = values[memory.zeros[1]];
}

FAULTY_KERNEL(vector_in_own_array, one_thread)
{
    _Alignas(16) int values[8] = {0};
    AT(memory.fresh[0] = coop_load_vector(values + memory.zeros[0] + (fixed ? 4 : 1)).i32[0]);
}

/* Block 0 tells block 1 the address of its variable, and stays until that has been read. */
COOP_FN int *address_from_block_0(coop_group self, int *mine, int *flags)
{
    long long *posted = (long long *)flags, address = 0;
    *mine = 1;
    if (coop_block_id(self) == 0) {
        coop_atomic_store_explicit(posted, (long long)mine, COOP_RELEASE, COOP_GRID);
        while (!coop_atomic_load_explicit(flags + 2, COOP_ACQUIRE, COOP_GRID)) continue;
    }
    while (!(address = coop_atomic_load_explicit(posted, COOP_ACQUIRE, COOP_GRID))) continue;
    return (int *)address; /* NOLINT(performance-no-int-to-ptr) */
}

FAULTY_KERNEL(shared_memory_of_another_block, two_blocks)
{
    COOP_SHARED(int, mine, 1);
    const int *other = address_from_block_0(self, mine, memory.zeros);
    AT(memory.fresh[coop_block_id(self)] = *(fixed ? mine : other));
    coop_atomic_store_explicit(memory.zeros + 2, 1, COOP_RELEASE, COOP_GRID);
}

FAULTY_KERNEL(shared_memory_that_is_not_mapped, one_cluster)
{
    COOP_SHARED(int, mine, 1);
    coop_group cluster = coop_this_cluster(self);
    const int *other = address_from_block_0(self, mine, memory.zeros);
    AT(memory.fresh[coop_block_id(self)] = *(fixed ? coop_cluster_map(cluster, mine, 0) : other));
    coop_atomic_store_explicit(memory.zeros + 2, 1, COOP_RELEASE, COOP_GRID);
    coop_sync(cluster);
}

/* The twins of the rest move bytes that nothing wrote, which is no fault. */

typedef struct {
    float value;
    coop_index at;
} padded;

FAULTY_KERNEL(padding_in_a_groups_copy, one_warp)
{
    COOP_SHARED(padded, items, 32);
    coop_group warp = coop_this_warp(self);
    if (fixed) items[coop_thread_id(self)].value = 1;
    if (fixed) items[coop_thread_id(self)].at = 2;
    coop_sync(warp);
    AT(coop_copy_bytes(warp, memory.fresh + 2, items, 32 * sizeof *items));
}

typedef struct {
    int length, items[7];
} short_list;

FAULTY_KERNEL(list_with_unused_room, one_warp)
{
    COOP_SHARED(short_list, lists, 33);
    coop_index t = coop_thread_id(self);
    lists[t].length = 1;
    lists[t].items[0] = 2;
    coop_sync(coop_this_warp(self));
    short_list other = AT(lists[fixed ? t ^ 1 : 32]);
    other.length += memory.zeros[0];
    ((short_list *)memory.fresh)[t] = other;
}

typedef struct {
    int has_value, value;
} maybe;

FAULTY_KERNEL(member_that_is_not_used, one_thread)
{
    memory.fresh[fixed ? 0 : 2] = 0;
    maybe item_1 = AT(((const maybe *)memory.fresh)[memory.zeros[0]]);
    coop_sync(coop_this_block(self));
    memory.zeros[1] = item_1.has_value ? item_1.value : 1;
}

FAULTY_KERNEL(broadcast_into_fresh_memory, one_warp)
{
    int *mine = memory.fresh + 32 * coop_thread_id(self);
    if (fixed && coop_thread_id(self) == 3) *mine = 5;
    AT(coop_broadcast_bytes(coop_this_warp(self), mine, 32 * sizeof *mine, 3));
    memory.zeros[coop_thread_id(self)] = *mine;
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(struct_returned, "data-race", "write"),
        CASE(struct_passed, "out-of-bounds", "passes the end"),
        CASE(struct_passed_in_a_register, "uninitialized", "byte 8"),
        CASE(struct_cleared, "data-race", "write"),
        CASE(builtin_memset, "data-race", "write"),
        CASE(builtin_memcpy, "data-race", "write"),
        CASE(builtin_memmove, "data-race", "write"),
        CASE(builtin_overflow, "data-race", "write"),
        CASE(string_copied, "data-race", "write"),
        CASE(string_without_an_end, "out-of-bounds", "after coop_free"),
        CASE(exponent_stored, "data-race", "write"),
        CASE(whole_part_stored, "data-race", "write"),
        CASE(builtin_exponent_stored, "data-race", "write"),
        CASE(bit_field_set, "data-race", "write"),
        CASE(own_array_written, "out-of-bounds", "the array's size"),
        CASE(own_array_read_before_its_start, "out-of-bounds", "the array's size"),
        CASE(own_array_through_a_pointer, "out-of-bounds", "the array's size"),
        CASE(own_array_filled, "out-of-bounds", "thread's own"),
        CASE(vector_in_own_array, "misaligned", "a variable of the thread's own"),
        CASE(shared_memory_of_another_block, "out-of-bounds", "the shared memory of block 0"),
        CASE(shared_memory_that_is_not_mapped, "out-of-bounds", "coop_cluster_map", .needs_clusters = true),
        CASE(padding_in_a_groups_copy, "uninitialized", "`items`"),
        CASE(list_with_unused_room, "uninitialized", "`lists`"),
        CASE(member_that_is_not_used, "uninitialized", "byte 0"),
        CASE(broadcast_into_fresh_memory, "uninitialized", "byte 384"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}

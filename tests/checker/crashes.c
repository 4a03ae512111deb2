/* What would end the process, were it not in a kernel: assertions, traps and stack overflows. */
#undef NDEBUG
#include "support/cases.h"

#include <assert.h> /* after coop.h, which it must not undo */

typedef COOP_SHAPE(block(8, 8), grid(2, 2)) squares;
typedef COOP_SHAPE(block(32), grid(1)) one_warp;

FAULTY_KERNEL(one_thread_asserts, squares)
{
    (void)memory;
    AT(assert(fixed || coop_thread_grid_id(self) != 3 * 64 + 10));
}

COOP_FN int checked_half(int x);

FAULTY_KERNEL(helper_asserts, one_warp) { memory.zeros[coop_lane_id(self)] = checked_half(fixed ? 2 : 3); }

COOP_FN int checked_half(int x)
{
    AT(assert(x % 2 == 0));
    return x / 2;
}

FAULTY_KERNEL(assert_while_others_wait, squares)
{
    (void)memory;
    if (coop_thread_id(self) == 63) AT(assert(fixed));
    coop_sync(coop_this_block(self));
}

FAULTY_KERNEL(trap, one_warp)
{
    (void)memory;
    if (!fixed) AT(__builtin_trap());
}

static int descend(int levels);

FAULTY_KERNEL(deep_recursion, one_warp) { memory.zeros[coop_lane_id(self)] = descend(fixed ? 10 : 1 << 30); }

/* On one line, since any of its instructions may be the one. */
/* clang-format off */
__attribute__((noinline)) static int descend(int levels) { volatile int kept = levels; return AT(levels ? descend(levels - 1) + kept : 0); }
/* clang-format on */

static int use_large_array(int index);

FAULTY_KERNEL(large_array, one_warp)
{
    memory.zeros[coop_lane_id(self)] = fixed ? 0 : use_large_array(memory.zeros[99]);
}

/* clang-format off */
__attribute__((noinline)) static int use_large_array(int index) { volatile int array[1 << 18]; array[index] = 1; return AT(array[index]); }
/* clang-format on */

static int use_run_time_array(int count);

FAULTY_KERNEL(run_time_array, one_warp)
{
    memory.zeros[coop_lane_id(self)] = use_run_time_array(fixed ? 100 : 1 << 20);
}

/* clang-format off */
__attribute__((noinline)) static int use_run_time_array(int count) { volatile int array[count]; array[0] = 1; return AT(array[0]); }
/* clang-format on */

FAULTY_KERNEL(wild_pointer, one_warp)
{
    int *unmapped = (int *)(uintptr_t)(64 + memory.zeros[99]); /* NOLINT(performance-no-int-to-ptr) */
    AT((fixed ? memory.zeros : unmapped)[coop_lane_id(self)] = 1);
}

/* The crash is in the C library, and the report is at the call. */
FAULTY_KERNEL(wild_string, one_warp)
{
    const char *unmapped = (const char *)(uintptr_t)(64 + memory.zeros[99]); /* NOLINT(performance-no-int-to-ptr) */
    AT(memory.zeros[coop_lane_id(self)] = (int)strlen(fixed ? "text" : unmapped));
}

FAULTY_KERNEL(too_much_shared_memory, one_warp)
{
    if (fixed) return;
    /* clang-format off */
    COOP_SHARED(int, huge, 60000); AT(memory.zeros[0] = huge[0]);
    /* clang-format on */
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(one_thread_asserts, "assertion", "block (1, 1, 0), thread (2, 1, 0)"),
        CASE(helper_asserts, "assertion", "`x % 2 == 0` is false"),
        CASE(assert_while_others_wait, "assertion", "thread (7, 7, 0)"),
        CASE(trap, "assertion", "trapped"),
        CASE(deep_recursion, "stack-overflow", "COOP_STACK_KB"),
        CASE(large_array, "stack-overflow", "256 KiB"),
        CASE(run_time_array, "stack-overflow", "256 KiB"),
        CASE(wild_pointer, "out-of-bounds", COOP__IS_CHECKED ? "null pointer" : "--check"),
        CASE(wild_string, "out-of-bounds", "the kernel used"),
        CASE(too_much_shared_memory, "out-of-bounds", "`huge` needs 240000 bytes"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}

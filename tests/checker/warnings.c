/* A kernel's warnings. Each case is an error under COOP_STRICT, and otherwise leaves its launch's status alone. */
#include "support/cases.h"

typedef COOP_SHAPE(block(1), grid(1)) one_thread;
typedef COOP_SHAPE(block(32), grid(3)) three_warps;
typedef COOP_SHAPE(block(256), grid(1)) eight_warps;

FAULTY_KERNEL(past_a_carved_array, three_warps)
{
    (void)memory;
    coop_arena arena = coop_shared_arena(self);
    int *keys = AT(COOP_CARVE(int, &arena, fixed ? 32 : 28));
    int *values = COOP_CARVE(int, &arena, 32);
    AT(keys[coop_thread_id(self)] = 1);
    coop_sync(coop_this_block(self));
    values[coop_thread_id(self)] = 2;
}

FAULTY_KERNEL(before_a_carved_array, one_thread)
{
    coop_arena arena = coop_shared_arena(self);
    int *keys = COOP_CARVE(int, &arena, 4);
    int *values = AT(COOP_CARVE(int, &arena, 4));
    for (int i = 0; i < 4; i++) keys[i] = values[i] = i;
    AT(memory.fresh[0] = values[memory.zeros[0] - !fixed]);
}

FAULTY_KERNEL(vector_past_the_last_element, one_thread)
{
    for (int i = 0; i < (fixed ? 8 : 7); i++) memory.fresh[i] = i;
    coop_store_vector(memory.zeros, AT(coop_load_vector(memory.fresh + 4)));
}

typedef struct {
    float value;
    coop_index at;
} padded;

FAULTY_KERNEL(vector_of_half_a_struct, one_thread)
{
    padded *item = (padded *)memory.fresh;
    item->value = 1;
    if (fixed) item->at = 2;
    coop_store_vector(memory.zeros, AT(coop_load_vector(item)));
}

FAULTY_KERNEL(copy_left_in_flight, three_warps)
{
    COOP_SHARED(int, tile, 128);
    coop_group block = coop_this_block(self);
    AT(coop_copy_async(block, tile, memory.zeros, 128 * sizeof *tile));
    if (fixed) coop_copy_wait(block);
}

FAULTY_KERNEL(sum_of_byte_flags, eight_warps)
{
    coop_group block = coop_this_block(self);
    unsigned char flag = 1;
    int count = fixed ? coop_reduce(block, (int)flag, COOP_SUM) : AT(coop_reduce(block, flag, COOP_SUM));
    memory.fresh[coop_thread_id(self)] = count;
}

FAULTY_KERNEL(loop_without_the_last_warp, eight_warps)
{
    if (!fixed && coop_thread_id(self) >= 224) return;
    COOP_FOR (i, coop_this_block(self), AT(300)) memory.fresh[i] = 1;
}

FAULTY_KERNEL(large_static_shared_memory, one_thread)
{
    (void)memory;
    COOP_SHARED(char, small, 8 * 1024);
    *small = 1;
    if (fixed) return;
    /* clang-format off */
    COOP_SHARED(char, large, 41 * 1024); AT(*large = 1);
    /* clang-format on */
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(past_a_carved_array, "out-of-bounds", "passes the end of the array of 112 bytes"),
        CASE(before_a_carved_array, "out-of-bounds", "at byte -4 goes before the array of 16 bytes"),
        CASE(vector_past_the_last_element, "uninitialized", "its bytes 12 to 15"),
        CASE(vector_of_half_a_struct, "uninitialized", "its bytes 4 to 15"),
        CASE(copy_left_in_flight, "unwaited-copy", "coop_copy_wait"),
        CASE(sum_of_byte_flags, "overflow", "the sum is 256"),
        CASE(loop_without_the_last_warp, "mismatch", "COOP_FOR"),
        CASE(large_static_shared_memory, "shared-limit", "48 KiB"),
    };
    static outcome result;
    unsetenv("COOP_STRICT");
    for (const fault_case *c = cases; c < cases + COUNT_OF(cases); c++) {
        char label[64];
        snprintf(label, sizeof label, ": warning: [%s] ", c->kind);
        launch_case(c, false, &result);
        CHECK_THAT(result.status == COOP_OK && count_text(result.text, label) == 1 && !strstr(result.text, "error"),
                   "%s gives status %d and\n%s", c->kernel->name, (int)result.status, result.text);
    }
    (void)argc;
    setenv("COOP_STRICT", "1", 1);
    return run_cases(cases, COUNT_OF(cases), argv);
}

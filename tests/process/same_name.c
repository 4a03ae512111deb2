/* The program, two libraries that it links and one that it opens all have a kernel of one name. Each runs its own. */
#include "plugin.h"
#include "test.h"

#if COOP_HOST
#include <dlfcn.h>

extern const plugin plugin_1, plugin_2, plugin_4;
COOP_DECLARE_KERNEL(only_in_2, (int *, out));

static void check_plugin(const plugin *p, int number)
{
    test_context("number %d", number);
    CHECK_EQUAL(p->from_same_file(), number);
    CHECK_EQUAL(p->from_other_file(), number);
}

static void test_declared_across_libraries(void)
{
    int *out = coop_malloc(sizeof *out);
    coop_index blocks = 0;
    CHECK_EQUAL(result_of(coop_launch(only_in_2, (coop_config){0}, out), out), 20);
    out = coop_malloc(sizeof *out);
    coop_status status = coop_launch_kernel(coop_kernel_of(only_in_2), (coop_config){0}, (void *[]){(void *)&out});
    CHECK_EQUAL(result_of(status, out), 20);
    CHECK_OK(coop_resident_blocks(only_in_2, &blocks, (coop_config){0}));
    CHECK_EQUAL(blocks, plugin_2.resident_blocks());
}

/* Each holds a static libcoop, and all must use one copy's allocations and errors. */
static void test_one_runtime(void)
{
    const int numbers[] = {1, 2, 3};
    CHECK_EQUAL(plugin_2.sum_on_device(TEST_UPLOAD(int, numbers, 3), 3), 6);
    CHECK_EQUAL(plugin_2.sum_on_device(NULL, 3), -1);
    CHECK(strstr(coop_error(), "the input pointer is null"));
}

int main(int argc, char **argv)
{
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    const plugin *opened = library ? dlsym(library, "plugin_3") : NULL;
    if (!opened) return EXIT_FAILURE;

    const plugin *plugins[] = {&plugin_1, &plugin_2, opened, &plugin_4};
    for (int i = 0; i < COUNT_OF(plugins); i++) {
        check_plugin(plugins[i], i + 1);
        if (i) CHECK(plugins[i]->resident_blocks() < plugins[i - 1]->resident_blocks());
    }
    test_declared_across_libraries();
    test_one_runtime();
    return test_end();
}
#endif

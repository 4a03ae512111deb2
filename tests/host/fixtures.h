/* Kernels for the mock driver, written out as COOP_KERNEL and coopcc would. */
#ifndef FIXTURES_H
#define FIXTURES_H

#include "mock/mock_cuda.h"
#include "test.h"

static const coop__image fixture_images[] = {
    {75, "75 .entry kernel", "\177ELF 75"},
    {80, "80 .entry kernel", "\177ELF 80"},
    {90, "90 .entry kernel", "\177ELF 90"},
};

/* A kernel of one int, with a dynamic grid and block, in a module of its own. Both last until the exit. */
TEST_FN coop__kernel *new_kernel(void)
{
    static struct {
        coop__kernel kernel;
        coop__module module;
    } made[64];
    static int count;
    test_require(count < COUNT_OF(made));

    made[count].module = (coop__module){fixture_images, COUNT_OF(fixture_images), NULL};
    made[count].kernel = (coop__kernel){
        .name = "kernel",
        .file = "kernel.c",
        .block = {COOP_DYNAMIC, COOP_DYNAMIC, COOP_DYNAMIC},
        .grid = {COOP_DYNAMIC, COOP_DYNAMIC, COOP_DYNAMIC},
        .cluster = {1, 1, 1},
        .max_threads = 1024,
        .parameters = 1,
        .module = &made[count].module,
    };
    return &made[count++].kernel;
}

enum { FIXTURE_ARGUMENT = 42 };

TEST_FN coop_status launch(const coop__kernel *kernel, coop_config config)
{
    int argument = FIXTURE_ARGUMENT;
    const void *arguments[] = {&argument};
    return coop__launch(kernel, &config, arguments);
}

TEST_FN coop_status launch_on(const coop__kernel *kernel, coop_stream stream)
{
    return launch(kernel, (coop_config){.grid = {4}, .block = {32}, .stream = stream});
}

#endif

/* What the translator's tests share. */
#ifndef TESTS_PTX_SUPPORT_H
#define TESTS_PTX_SUPPORT_H

#include "ptx/kernel.h"
#include "support/reports.h"

#define PTX_HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"

/* The caller frees it. */
TEST_FN char *read_text(const char *path)
{
    char *text = NULL;
    size_t room = 0;
    FILE *file = fopen(path, "r");
    test_require(CHECK_THAT(file && getdelim(&text, &room, '\0', file) > 0, "cannot read %s", path));
    if (file) fclose(file);
    return text;
}

TEST_FN coop__resolved_launch linear_launch(int blocks, int threads, const void *const *arguments)
{
    return (coop__resolved_launch){.grid = {(coop__u32)blocks, 1, 1},
                                   .block = {(coop__u32)threads, 1, 1},
                                   .cluster = {1, 1, 1},
                                   .arguments = arguments};
}

#endif

#include "architecture.h"
#include "support.h"

#include <string.h>

/* Clusters use st.async, which came with PTX 8.1. */
static const architecture known[MOST_ARCHITECTURES] = {
    {.name = "75", .number = 75, .ptx_version = 80},
    {.name = "80", .number = 80, .ptx_version = 80},
    {.name = "86", .number = 86, .ptx_version = 80},
    {.name = "87", .number = 87, .ptx_version = 80},
    {.name = "89", .number = 89, .ptx_version = 80},
    {.name = "90", .number = 90, .ptx_version = 81},
    {.name = "90a", .number = 90, .ptx_version = 81},
    {.name = "100", .number = 100, .ptx_version = 86, .first_clang = 21},
    {.name = "120", .number = 120, .ptx_version = 87, .first_clang = 21},
};

static const architecture *named(const char *name)
{
    for (size_t i = 0; i < MOST_ARCHITECTURES; i++) {
        if (equal(known[i].name, name)) return &known[i];
    }
    return NULL;
}

architecture_list parse_architectures(const char *text)
{
    bool wanted[MOST_ARCHITECTURES] = {false};
    for (const char *item = text; item;) {
        if (after(item, "sm_")) item += strlen("sm_");
        int length = (int)strcspn(item, ",");
        const architecture *found = named(format("%.*s", length, item));
        if (!found) fail("--gpu-arch=%s: give some of " ARCHITECTURE_NAMES "; other GPUs load older code", text);
        wanted[found - known] = true;
        item = item[length] ? item + length + 1 : NULL;
    }
    architecture_list result = {0};
    for (size_t i = 0; i < MOST_ARCHITECTURES; i++) {
        if (wanted[i]) result.items[result.count++] = &known[i];
    }
    return result;
}

const architecture *architecture_for_clang(const architecture *wanted, long version)
{
    return version >= wanted->first_clang ? wanted : named("90");
}

#include "types.h"

#define FACTS(name, bits, has_sign, element, exponent, fraction) \
    {#name, bits, has_sign, TYPE_##element, exponent, fraction},
const ptx_type_facts coop__ptx_types[TYPE_COUNT] = {PTX_TYPES(FACTS)};

ptx_type coop__ptx_type_named(const char *word, size_t length)
{
    for (ptx_type type = TYPE_pred; type < TYPE_COUNT; type++)
        if (spells(word, length, coop__ptx_types[type].name)) return type;
    return TYPE_none;
}

ptx_space coop__ptx_space_named(const char *word, size_t length)
{
    static const struct {
        const char *name;
        ptx_space space;
    } spaces[] = {{"global", GLOBAL},      {"const", CONSTANT},          {"shared", SHARED},
                  {"shared::cta", SHARED}, {"shared::cluster", CLUSTER}, {"local", LOCAL},
                  {"param", PARAMETER},    {"param::entry", PARAMETER},  {"param::func", PARAMETER}};
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
        if (spells(word, length, spaces[i].name)) return spaces[i].space;
    return GENERIC;
}

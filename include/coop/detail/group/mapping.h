/* What a mapping holds. */
#ifndef COOP__GROUP_MAPPING_H
#define COOP__GROUP_MAPPING_H

#include "../base/language.h"

#define COOP__MAX_SIZES 32

typedef enum {
    COOP__IDENTITY,
    COOP__GROUP_BY,
    COOP__GROUP_AS,
    COOP__TAKE,
    COOP__GROUP_AT,
    COOP__BINARY,
    COOP__LABELED
} coop__mapping_kind;

typedef struct {
    int at[COOP__MAX_SIZES];
} coop__sizes;

/* Opaque: every field is internal. */
typedef struct {
    coop_index n; /* a length, a number of sizes, a predicate or a label */
    coop__mapping_kind kind;
    bool fixed; /* made from integer constant expressions */
    bool exhaustive;
    const int *array; /* the sizes, or null where they are listed here */
    coop__sizes listed;
} coop_mapping;

COOP__INLINE coop_mapping coop__mapping(coop__mapping_kind kind, bool fixed, coop_index n)
{
    coop_mapping mapping = COOP__ZEROS;
    mapping.kind = kind;
    mapping.fixed = fixed;
    mapping.exhaustive = true;
    mapping.n = n;
    return mapping;
}

#endif

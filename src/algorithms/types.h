/* All that the library knows of each coop_type. */
#ifndef COOP__ALGORITHMS_TYPES_H
#define COOP__ALGORITHMS_TYPES_H

#include <coop/device.h>

#include <stdint.h>

typedef enum { SIGNED_INTEGER, UNSIGNED_INTEGER, FLOATING } number_kind;

typedef struct {
    const char *name;
    size_t bytes;
    uint64_t infinity; /* a float's bits */
    number_kind kind;
    bool has_kernels;
} type_facts;

/* A number that is no coop_type gets a row without a name. */
static inline type_facts facts_of(coop_type type)
{
    static const type_facts table[] = {
        [COOP_I32] = {"COOP_I32", 4, .kind = SIGNED_INTEGER, .has_kernels = true},
        [COOP_U32] = {"COOP_U32", 4, .kind = UNSIGNED_INTEGER, .has_kernels = true},
        [COOP_F32] = {"COOP_F32", 4, .infinity = 0x7f800000, .kind = FLOATING, .has_kernels = true},
        [COOP_I64] = {"COOP_I64", 8, .kind = SIGNED_INTEGER, .has_kernels = true},
        [COOP_U64] = {"COOP_U64", 8, .kind = UNSIGNED_INTEGER, .has_kernels = true},
        [COOP_F64] = {"COOP_F64", 8, .infinity = 0x7ff0000000000000, .kind = FLOATING, .has_kernels = true},
        [COOP_F16] = {"COOP_F16", 2, .infinity = 0x7c00, .kind = FLOATING},
        [COOP_BF16] = {"COOP_BF16", 2, .infinity = 0x7f80, .kind = FLOATING},
    };
    return (unsigned)type < sizeof table / sizeof *table ? table[type] : (type_facts){0};
}

static inline size_t size_of(coop_type type) { return facts_of(type).bytes; }
static inline bool is_wide(coop_type type) { return size_of(type) == 8; }
static inline bool is_float(coop_type type) { return facts_of(type).kind == FLOATING; }

#endif

/* All that the library knows of each coop_type. */
#ifndef COOP__ALGORITHMS_TYPES_H
#define COOP__ALGORITHMS_TYPES_H

#include "common.h"

#include <coop/device.h>

#include <stdint.h>

typedef enum { SIGNED_INTEGER, UNSIGNED_INTEGER, FLOATING } number_kind;

typedef struct {
    const char *name;
    size_t bytes;
    uint64_t infinity; /* a float's bits */
    number_kind kind;
    coop__storage storage;
} type_facts;

/* A number that is no coop_type gets a row without a name. */
static inline type_facts facts_of(coop_type type)
{
    static const type_facts table[] = {
        [COOP_I32] = {"COOP_I32", 4, .kind = SIGNED_INTEGER},
        [COOP_U32] = {"COOP_U32", 4, .kind = UNSIGNED_INTEGER},
        [COOP_F32] = {"COOP_F32", 4, .infinity = 0x7f800000, .kind = FLOATING},
        [COOP_I64] = {"COOP_I64", 8, .kind = SIGNED_INTEGER},
        [COOP_U64] = {"COOP_U64", 8, .kind = UNSIGNED_INTEGER},
        [COOP_F64] = {"COOP_F64", 8, .infinity = 0x7ff0000000000000, .kind = FLOATING},
        [COOP_F16] = {"COOP_F16", 2, .infinity = 0x7c00, .kind = FLOATING, .storage = STORED_F16},
        [COOP_BF16] = {"COOP_BF16", 2, .infinity = 0x7f80, .kind = FLOATING, .storage = STORED_BF16},
    };
    return (unsigned)type < sizeof table / sizeof *table ? table[type] : (type_facts){.bytes = 1};
}

static inline size_t size_of(coop_type type) { return facts_of(type).bytes; }
static inline bool is_wide(coop_type type) { return size_of(type) == 8; }
static inline bool is_half(coop_type type) { return size_of(type) == 2; }
/* What an element takes in a kernel. */
static inline coop_index held_bytes(coop_type type) { return is_wide(type) ? 8 : 4; }
/* For a call that only compares and moves. */
static inline coop__storage bits_storage(coop_type type) { return is_half(type) ? STORED_HALF_BITS : STORED_WHOLE; }
static inline bool is_float(coop_type type) { return facts_of(type).kind == FLOATING; }

#endif

/* PTX's types and state spaces. */
#ifndef COOP__PTX_TYPES_H
#define COOP__PTX_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* X(name, bits, is signed, the type of each half of a pair or else its own, exponent bits, fraction bits) */
#define PTX_TYPES(X)                 \
    X(none, 0, false, none, 0, 0)    \
    X(pred, 1, false, pred, 0, 0)    \
    X(b8, 8, false, b8, 0, 0)        \
    X(b16, 16, false, b16, 0, 0)     \
    X(b32, 32, false, b32, 0, 0)     \
    X(b64, 64, false, b64, 0, 0)     \
    X(b128, 128, false, b128, 0, 0)  \
    X(u8, 8, false, u8, 0, 0)        \
    X(u16, 16, false, u16, 0, 0)     \
    X(u32, 32, false, u32, 0, 0)     \
    X(u64, 64, false, u64, 0, 0)     \
    X(s8, 8, true, s8, 0, 0)         \
    X(s16, 16, true, s16, 0, 0)      \
    X(s32, 32, true, s32, 0, 0)      \
    X(s64, 64, true, s64, 0, 0)      \
    X(u16x2, 32, false, u16, 0, 0)   \
    X(s16x2, 32, false, s16, 0, 0)   \
    X(e4m3, 8, false, e4m3, 4, 3)    \
    X(e5m2, 8, false, e5m2, 5, 2)    \
    X(f16, 16, false, f16, 5, 10)    \
    X(bf16, 16, false, bf16, 8, 7)   \
    X(tf32, 32, false, tf32, 8, 10)  \
    X(f32, 32, false, f32, 8, 23)    \
    X(f64, 64, false, f64, 11, 52)   \
    X(e4m3x2, 16, false, e4m3, 4, 3) \
    X(e5m2x2, 16, false, e5m2, 5, 2) \
    X(f16x2, 32, false, f16, 5, 10)  \
    X(bf16x2, 32, false, bf16, 8, 7)

#define PTX_TYPE_NAME(name, ...) TYPE_##name,
typedef enum { PTX_TYPES(PTX_TYPE_NAME) TYPE_COUNT } ptx_type;

typedef struct {
    const char *name;
    unsigned bits;
    bool is_signed;
    ptx_type element;
    int exponent_bits, fraction_bits;
} ptx_type_facts;

extern const ptx_type_facts coop__ptx_types[TYPE_COUNT];

/* SHARED is the block's own, and CLUSTER that of any block in its cluster. */
typedef enum { GENERIC, GLOBAL, CONSTANT, SHARED, CLUSTER, LOCAL, PARAMETER } ptx_space;

/* These take a word without its dot, and give TYPE_none or GENERIC if it is something else. */
ptx_type coop__ptx_type_named(const char *word, size_t length);
ptx_space coop__ptx_space_named(const char *word, size_t length);

static inline unsigned bits_of(ptx_type type) { return coop__ptx_types[type].bits; }
static inline bool is_signed(ptx_type type) { return coop__ptx_types[type].is_signed; }
static inline bool is_float(ptx_type type) { return coop__ptx_types[type].exponent_bits; }
static inline ptx_type element_of(ptx_type type) { return coop__ptx_types[type].element; }
static inline unsigned elements_in(ptx_type type) { return element_of(type) == type ? 1 : 2; }
static inline uint64_t mask_of(unsigned bits) { return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1; }

/* The low bits of x, extended to 64 as the type's sign asks. */
static inline uint64_t extend(ptx_type type, uint64_t x)
{
    uint64_t mask = mask_of(bits_of(type));
    return is_signed(type) && x & (mask ^ mask >> 1) ? x | ~mask : x & mask;
}

/* Element i of a pair, whose first is in the low bits. Element 0 of any other value is that value. */
static inline uint64_t element_at(ptx_type type, uint64_t x, unsigned i)
{
    return extend(element_of(type), i ? x >> bits_of(element_of(type)) : x);
}

/* Whether the `length` characters at `word` spell `text`. */
static inline bool spells(const char *word, size_t length, const char *text)
{
    size_t i = 0;
    while (i < length && text[i] && word[i] == text[i]) i++;
    return i == length && !text[i];
}

#endif

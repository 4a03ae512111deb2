#include "order.h"
#include "types.h"

#include <stdint.h>
#include <string.h>

static uint64_t all_bits(coop_type type) { return UINT64_MAX >> (64 - 8 * size_of(type)); }
static uint64_t sign_bit(coop_type type) { return all_bits(type) / 2 + 1; }

/* A kernel holds a half's bits at the top of a word. */
static uint64_t as_held(coop_type type, uint64_t bits) { return is_half(type) ? bits << 16 : bits; }

static uint64_t flip_of(coop_type type) { return facts_of(type).kind == UNSIGNED_INTEGER ? 0 : sign_bit(type); }
static uint64_t magnitude_of(coop_type type) { return is_float(type) ? sign_bit(type) - 1 : 0; }

coop__key_map coop__key_map_of(coop_type type, bool descending)
{
    uint64_t nans_of_a_sign = magnitude_of(type) - facts_of(type).infinity;
    return (coop__key_map){
        .flip = as_held(type, descending ? flip_of(type) ^ all_bits(type) : flip_of(type)),
        .magnitude = as_held(type, magnitude_of(type)),
        .rotation = as_held(type, nans_of_a_sign),
        .first_nan = as_held(type, is_float(type) ? all_bits(type) - 2 * nans_of_a_sign + 1 : all_bits(type)),
    };
}

static uint64_t read_bits(coop_type type, const void *value)
{
    uint64_t bits = 0; /* both back ends are little-endian */
    memcpy(&bits, value, size_of(type));
    return bits;
}

static uint64_t ascending_key(coop_type type, uint64_t bits)
{
    return bits ^ flip_of(type) ^ (bits & sign_bit(type) ? magnitude_of(type) : 0);
}

/* Both ends are included. */
typedef struct {
    uint64_t least, most;
} key_range;

static const key_range no_keys = {1, 0};

/* The keys of the floats from -magnitude to +magnitude. */
static key_range keys_within(coop_type type, uint64_t magnitude)
{
    return (key_range){ascending_key(type, sign_bit(type) | magnitude), ascending_key(type, magnitude)};
}

/* For COOP_NOT_EQUAL, the keys where it does not hold. The keys of NaNs lie beyond those of the infinities. */
static key_range keys_where(coop_type type, coop_comparison comparison, uint64_t bits)
{
    key_range numbers = {0, all_bits(type)}, equal = {ascending_key(type, bits), ascending_key(type, bits)};
    if (is_float(type)) {
        uint64_t infinity = facts_of(type).infinity, magnitude = bits & ~sign_bit(type);
        if (magnitude > infinity) return no_keys;
        if (magnitude == 0) equal = keys_within(type, 0);
        numbers = keys_within(type, infinity);
    }
    switch (comparison) {
    case COOP_LESS: return equal.least == numbers.least ? no_keys : (key_range){numbers.least, equal.least - 1};
    case COOP_LESS_EQUAL: return (key_range){numbers.least, equal.most};
    case COOP_GREATER_EQUAL: return (key_range){equal.least, numbers.most};
    case COOP_GREATER: return equal.most == numbers.most ? no_keys : (key_range){equal.most + 1, numbers.most};
    default: return equal;
    }
}

void coop__keep_where(coop__job *job, coop_type type, coop_comparison comparison, const void *value)
{
    key_range range = keys_where(type, comparison, read_bits(type, value));
    bool is_empty = range.least > range.most; /* which the kernel knows as the outside of all keys */
    job->keys = coop__key_map_of(type, false);
    job->select.least = as_held(type, range.least);
    job->select.span = as_held(type, is_empty ? all_bits(type) : range.most - range.least);
    job->select.outside = is_empty != (comparison == COOP_NOT_EQUAL);
}

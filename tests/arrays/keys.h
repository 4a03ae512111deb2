/* Keys to sort and to select from, and their order as the manual defines it. */
#ifndef ARRAYS_KEYS_H
#define ARRAYS_KEYS_H

#include "model.h"

typedef enum {
    ANY_BITS, /* NaNs of every payload among them */
    EXTREMES_ONLY,
    FEW_DISTINCT,
    ONE_BYTE_VARIES,
    ALL_EQUAL,
    RISING,
    FLAVORS,
} key_flavor;

TEST_FN value draw_key(uint64_t *state, coop_type type, key_flavor flavor, coop_index i, coop_index count)
{
    value_type kind = value_type_of(type);
    uint64_t bits = test_random(state);
    switch (flavor) {
    case ANY_BITS: return from_bits(kind, bits);
    case EXTREMES_ONLY: {
        value x = extreme_value(kind, (int)(bits % EXTREMES));
        return is_nan(kind, x) ? from_bits(kind, (x.bits | top_bit(kind) / 2 / 8 * 7) ^ (bits >> 32) % 4) : x;
    }
    case FEW_DISTINCT: return from_bits(kind, bits % 5 * 0x3456789abcdef123);
    case ONE_BYTE_VARIES: return from_bits(kind, (bits & 0x3f) << 8 * ((size_t)count % bytes_of(type)));
    case ALL_EQUAL: return extreme_value(kind, (int)(count % 4));
    default: return is_real(type) ? real_value(type, (double)i - 100) : from_bits(kind, (uint64_t)i);
    }
}

TEST_FN array draw_keys(coop_type type, key_flavor flavor, coop_index count, int skew)
{
    uint64_t state = (uint64_t)count * 64 + type * 8 + flavor;
    array keys = new_array(type, count, skew);
    for (coop_index i = 0; i < count; i++) set(keys, i, draw_key(&state, type, flavor, i, count));
    send(keys);
    return keys;
}

static struct {
    array keys;
    coop_op winner;
} ordering;

TEST_FN int compare_positions(const void *left, const void *right)
{
    coop_index a = *(const coop_index *)left, b = *(const coop_index *)right;
    value x = get(ordering.keys, a), y = get(ordering.keys, b);
    value_type kind = value_type_of(ordering.keys.type);
    if (beats(kind, ordering.winner, x, y)) return -1;
    return beats(kind, ordering.winner, y, x) ? 1 : (a > b) - (a < b);
}

/* Writes the positions from `begin` up to `end`, in the stable order of their keys, with NaN last. */
TEST_FN void order_positions(coop_index *positions, array keys, coop_index begin, coop_index end,
                             coop_direction direction)
{
    ordering.keys = keys;
    ordering.winner = direction == COOP_ASCENDING ? COOP_MIN : COOP_MAX;
    for (coop_index i = begin; i < end; i++) positions[i - begin] = i;
    qsort(positions, (size_t)(end - begin), sizeof *positions, compare_positions);
}

/* The device side must have the very bits that the host side has. */
TEST_FN void check_bits(array want)
{
    array got = fetched(want);
    coop_index i = 0;
    while (i < want.count && get(got, i).bits == get(want, i).bits) i++;
    if (i == want.count)
        CHECK_EQUAL(i, want.count);
    else
        CHECK_THAT(false, "element %lld of type %d is 0x%llx, not 0x%llx", i, want.type,
                   (unsigned long long)get(got, i).bits, (unsigned long long)get(want, i).bits);
}

/* Another host side for the same device array. */
TEST_FN array with_host_copy(array a)
{
    size_t bytes = (size_t)a.count * bytes_of(a.type);
    a.host = memcpy(test_host(bytes), a.host, bytes);
    return a;
}

#endif

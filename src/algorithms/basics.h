/* Small functions that kernels of every algorithm use. */
#ifndef COOP__ALGORITHMS_BASICS_H
#define COOP__ALGORITHMS_BASICS_H

#include "common.h"

#include <coop/coop.h>

/*
 * Kernels are launched early, and each thread calls this before it touches device memory. The next kernel may then
 * be set up while this one runs, which saves about a microsecond: arrays_in_graph.
 */
COOP_FN void begin_kernel(coop_group self)
{
    coop_await_previous(self);
    coop_allow_next(self);
}

COOP_FN bool is_vector_aligned(const void *pointer) { return (uintptr_t)pointer % VECTOR_BYTES == 0; }

COOP_FN coop_index lesser(coop_index a, coop_index b) { return a < b ? a : b; }

/* How many of `size` places are filled, if `left` things remain. That may be negative. */
COOP_FN int filled(coop_index left, int size) { return left <= 0 ? 0 : (int)lesser(left, size); }

/* A segment's offset, clamped to the array. Negative offsets read as large ones. */
COOP_FN coop_index clamped_offset(const void *offsets, bool are_wide, coop_index index, coop_index count)
{
    unsigned long long offset =
        are_wide ? ((const unsigned long long *)offsets)[index] : ((const unsigned *)offsets)[index];
    return offset < (unsigned long long)count ? (coop_index)offset : count;
}

typedef union {
    unsigned bits;
    float number;
} float_word;

COOP_FN float float_with_bits(unsigned bits)
{
    float_word word = {bits};
    return word.number;
}

COOP_FN unsigned bits_of_float(float number)
{
    float_word word;
    word.number = number;
    return word.bits;
}

/* The word that the low 16 bits of `half` stand for, and the reverse. */

COOP_FN unsigned widen_half(coop__storage storage, unsigned half)
{
    coop_f16 f16 = {(unsigned short)half};
    return storage == STORED_F16 ? bits_of_float(coop_f16_to_float(f16)) : half << 16;
}

COOP_FN unsigned short narrow_word(coop__storage storage, unsigned word)
{
    if (storage == STORED_F16) return coop_f16_from_float(float_with_bits(word)).bits;
    if (storage == STORED_BF16) return coop_bf16_from_float(float_with_bits(word)).bits;
    return (unsigned short)(word >> 16);
}

#endif

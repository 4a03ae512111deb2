/* Operands for instructions: every pair of a type's edge values, and then random ones that favor hard cases. */
#ifndef TESTS_PTX_OPERANDS_H
#define TESTS_PTX_OPERANDS_H

#include "ptx/types.h"
#include "test.h"

enum { EDGES = 32, EDGE_ROWS = EDGES * EDGES, COLUMNS = 8 };

static uint64_t integer_edge(ptx_type type, int i)
{
    static const uint64_t counts[] = {0, 1, 2, 3, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 127, 128, 255, 256};
    uint64_t top = (uint64_t)1 << (bits_of(type) - 1), middle = (uint64_t)1 << bits_of(type) / 2;
    const uint64_t others[] = {top - 1, top,      top + 1,  -1ULL,    -2ULL,   middle - 1, middle,
                               -middle, 0x7fffff, 0x800000, 0xffffff, -128ULL, -0x8001ULL, 0x5555555555555555};
    return i < COUNT_OF(counts) ? counts[i] : others[i - COUNT_OF(counts)];
}

/* An exponent's field beyond the format's range becomes the nearest within it. */
static uint64_t make_float(ptx_type type, bool is_negative, int field, uint64_t fraction)
{
    const ptx_type_facts *format = &coop__ptx_types[type];
    int highest = (1 << format->exponent_bits) - 1;
    uint64_t bits = (uint64_t)is_negative << format->exponent_bits;
    bits |= (uint64_t)(field < 0 ? 0 : field > highest ? highest : field);
    return bits << format->fraction_bits | (fraction & mask_of((unsigned)format->fraction_bits));
}

static int bias_of(ptx_type type) { return (1 << (coop__ptx_types[type].exponent_bits - 1)) - 1; }

static uint64_t float_edge(ptx_type type, int i)
{
    int bias = bias_of(type), fraction_bits = coop__ptx_types[type].fraction_bits, top = 2 * bias + 1;
    uint64_t half = (uint64_t)1 << (fraction_bits - 1);
    const struct {
        int field;
        uint64_t fraction;
    } edges[EDGES / 2] = {{0, 0},
                          {0, 1},
                          {0, -1ULL},
                          {1, 0},
                          {bias - 1, 0},
                          {bias - 1, -1ULL},
                          {bias, 0},
                          {bias, 1},
                          {bias, half},
                          {bias + 1, half / 2},
                          {bias - fraction_bits - 1, 0},
                          {top - 1, 0},
                          {top - 1, -1ULL},
                          {top, 0},
                          {top, half | 2},
                          {top, 1}};
    return make_float(type, i % 2, edges[i / 2].field, edges[i / 2].fraction);
}

/* Any bits, or those at or beside a tie at some place. */
static uint64_t random_bits(uint64_t *state, int bits)
{
    uint64_t x = test_random(state);
    if (test_between(state, 0, 1)) return x;
    int place = test_between(state, 0, bits - 1);
    return ((x >> place | 1) << place) + (uint64_t)test_between(state, -1, 1);
}

/* The exponents gather where some format or integer type ends. */
static uint64_t random_float(ptx_type type, uint64_t *state)
{
    static const int ends[] = {-1023, -512, -149, -133, -126, -63, -24, -14, -9, 8, 15, 23, 31, 52, 63, 127, 1023};
    int exponent = test_between(state, -3, 3);
    if (test_between(state, 0, 1)) exponent += ends[test_between(state, 0, COUNT_OF(ends) - 1)];
    if (abs(exponent) > bias_of(type) + 1) exponent = test_between(state, -bias_of(type), bias_of(type));
    uint64_t fraction = random_bits(state, coop__ptx_types[type].fraction_bits);
    return make_float(type, test_between(state, 0, 1), exponent + bias_of(type), fraction);
}

static uint64_t random_integer(ptx_type type, uint64_t *state)
{
    int bits = (int)bits_of(type), kind = test_between(state, 0, 3);
    if (kind == 0) return (uint64_t)test_between(state, 0, bits + 2);
    uint64_t x = random_bits(state, bits) & mask_of(bits_of(type));
    if (kind == 1) x >>= test_between(state, 0, bits - 1);
    return test_between(state, 0, 3) ? x : -x;
}

static uint64_t make_operand(ptx_type type, int column, int row)
{
    uint64_t state = ((uint64_t)row * COLUMNS + (uint64_t)column) << 8 | bits_of(type), bits = 0;
    ptx_type element = element_of(type) == TYPE_tf32 ? TYPE_f32 : element_of(type);
    for (unsigned i = 0; i < elements_in(type); i++) {
        int edge = i || column > 1 ? test_between(&state, 0, EDGES - 1) : column ? row / EDGES : row % EDGES;
        uint64_t x = 0;
        if (row < EDGE_ROWS)
            x = is_float(element) ? float_edge(element, edge) : integer_edge(element, edge);
        else
            x = is_float(element) ? random_float(element, &state) : random_integer(element, &state);
        bits |= (x & mask_of(bits_of(element))) << i * bits_of(element);
    }
    return bits;
}

#endif

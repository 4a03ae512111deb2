/* Values of every type that collectives take, and the operators on them as the manual defines them. */
#ifndef TEST_VALUE_H
#define TEST_VALUE_H

#include "device.h"

typedef enum { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, F16, BF16, TYPE_COUNT } value_type;

/* The bytes past a narrow member are zero, so equal values have equal `bits`. */
typedef union {
    uint64_t bits;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
    coop_f16 f16;
    coop_bf16 bf16;
} value;

typedef enum {
    PLAIN,   /* random; floats are small integers, whose sum is the same in any order */
    EXTREME, /* nearly all the same one of the type's extremes: NaN, -0, the lowest integer... */
    ROUGH,   /* floats of mixed size, whose sum depends on the order */
} value_flavor;

enum { EXTREMES = 8, OP_COUNT = COOP_XOR + 1 };

#if COOP_HOST
#include <float.h>
#include <math.h>

TEST_FN bool is_float(value_type type) { return type >= F32; }
TEST_FN bool is_signed(value_type type) { return !is_float(type) && type % 2 == 0; }
TEST_FN int type_bits(value_type type)
{
    return type >= F16 ? 16 : type == F32 ? 32 : type == F64 ? 64 : 8 << (type / 2);
}
/* The bitwise operators take a float as an integer of its size. */
TEST_FN bool is_arithmetic(value_type type, coop_op op) { return is_float(type) && op <= COOP_MAX; }
TEST_FN uint64_t top_bit(value_type type) { return 1ULL << (type_bits(type) - 1); }
TEST_FN value from_bits(value_type type, uint64_t bits) { return (value){bits & (top_bit(type) * 2 - 1)}; }

TEST_FN double to_real(value_type type, value x)
{
    if (type == F64) return x.f64;
    return (double)(type == F16 ? coop_f16_to_float(x.f16) : type == BF16 ? coop_bf16_to_float(x.bf16) : x.f32);
}

TEST_FN bool is_nan(value_type type, value x) { return is_float(type) && isnan(to_real(type, x)); }

TEST_FN value from_real(value_type type, double real)
{
    value x = {0};
    if (type == F16) x.f16 = coop_f16_from_float((float)real);
    if (type == BF16) x.bf16 = coop_bf16_from_float((float)real);
    if (type == F32) x.f32 = (float)real;
    if (type == F64) x.f64 = real;
    return x;
}

/* The order of numbers, with -0 below +0. */
TEST_FN bool is_below(value_type type, value a, value b)
{
    if (!is_float(type)) {
        uint64_t bias = is_signed(type) ? top_bit(type) : 0;
        return (a.bits ^ bias) < (b.bits ^ bias);
    }
    double x = to_real(type, a), y = to_real(type, b);
    return x < y || (x == y && signbit(x) && !signbit(y));
}

/* Whether `a` is strictly better than `b` under COOP_MIN or COOP_MAX. NaN loses to any number. */
TEST_FN bool beats(value_type type, coop_op op, value a, value b)
{
    if (is_nan(type, a) || is_nan(type, b)) return !is_nan(type, a);
    return op == COOP_MIN ? is_below(type, a, b) : is_below(type, b, a);
}

TEST_FN value apply_op(value_type type, coop_op op, value a, value b)
{
    if (op == COOP_MIN || op == COOP_MAX) return beats(type, op, b, a) ? b : a;
    if (is_arithmetic(type, op)) {
        double x = to_real(type, a), y = to_real(type, b);
        return from_real(type, op == COOP_SUM ? x + y : x * y);
    }
    switch (op) {
    case COOP_SUM: return from_bits(type, a.bits + b.bits);
    case COOP_PRODUCT: return from_bits(type, a.bits * b.bits);
    case COOP_AND: return from_bits(type, a.bits & b.bits);
    case COOP_OR: return from_bits(type, a.bits | b.bits);
    default: return from_bits(type, a.bits ^ b.bits);
    }
}

TEST_FN value identity_of(value_type type, coop_op op)
{
    static const double reals[] = {0, 1, INFINITY, -INFINITY};
    if (is_arithmetic(type, op)) return from_real(type, reals[op]);

    uint64_t lowest = is_signed(type) ? top_bit(type) : 0;
    uint64_t integers[OP_COUNT] = {0, 1, ~lowest, lowest, ~0ULL, 0, 0};
    return from_bits(type, integers[op]);
}

TEST_FN value extreme_value(value_type type, int which)
{
    static const double reals[EXTREMES] = {NAN, -0.0, 0.0, -NAN, INFINITY, -INFINITY, 1, -1};
    if (is_float(type)) return from_real(type, reals[which]);

    uint64_t top = top_bit(type);
    uint64_t integers[EXTREMES] = {~0ULL, top, top - 1, 0, 1, top + 1, 0xffffffffULL, ~0xffffffffULL};
    return from_bits(type, integers[which]);
}

/* True for about one of `count` threads, and often for none. */
TEST_FN bool is_rare(uint64_t *random, int count) { return test_between(random, 0, count) == 0; }

/* An input that keeps the result of `op` over `count` threads exact, and dependent on each of them. */
TEST_FN value plain_value(uint64_t *random, value_type type, coop_op op, int count)
{
    uint64_t bits = test_random(random);
    if (is_float(type) && op == COOP_SUM) return from_real(type, test_between(random, -100, 100));
    if (is_float(type) && op == COOP_PRODUCT)
        return from_real(type, (bits & 1 ? -1 : 1) * (is_rare(random, count / 4) ? 2 : 1));
    if (is_arithmetic(type, op)) return from_real(type, test_uniform(random) * 200 - 100);

    uint64_t one_bit = is_rare(random, count / 4) ? top_bit(type) >> bits % (uint64_t)type_bits(type) : 0;
    switch (op) {
    case COOP_PRODUCT: return from_bits(type, bits | 1);
    case COOP_AND: return from_bits(type, ~one_bit);
    case COOP_OR: return from_bits(type, one_bit);
    case COOP_MIN:
    case COOP_MAX: return from_bits(type, bits & 0x80000001ffffffffULL); /* the upper words often tie */
    default: return from_bits(type, bits);
    }
}

/* Built from integers alone, so that every host compiler makes the same ones. */
TEST_FN value rough_value(uint64_t *random, value_type type)
{
    int64_t digits = (int64_t)(test_random(random) >> 11) - (1LL << 51);
    return from_real(type, ldexp((double)digits, test_between(random, -58, -48)));
}
#endif

#endif

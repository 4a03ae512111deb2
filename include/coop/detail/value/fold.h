/* Values as arrays of 32-bit words, and the ways to combine them. Every collective is written once, over these. */
#ifndef COOP__VALUE_FOLD_H
#define COOP__VALUE_FOLD_H

#include "../group/context.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

typedef void coop__combiner(void *left, const void *right);

/*
 * What is folded, and how: one or more numbers of a type, with an operator; or a user's struct, whose function is then
 * passed alongside as `user`. It is one integer, read by macros, because a compiler drops the paths that a constant
 * argument rules out while it inlines, and a field of a struct only after it has inlined them all.
 */
typedef coop__u32 coop__fold;

#define COOP__TYPE_WORDS(type) ((type) >= COOP__I64 ? 2U : 1U)
#define COOP__IS_FLOAT(type) ((type) == COOP__F32 || (type) == COOP__F64)
#define COOP__IS_SIGNED(type) ((type) == COOP__I32 || (type) == COOP__I64)

#define COOP__NUMBERS(type, op, count) \
    (((count) * COOP__TYPE_WORDS(type) & 31) | (coop__u32)(type) << 5 | ((coop__u32)(op) & 7) << 8)
#define COOP__FOLD_OF(scalar, op, count)                                                                             \
    (COOP__TYPE_IN(scalar) == COOP__STRUCT ? (COOP__BYTES_IN(scalar) + 3) / 4 | (coop__u32)COOP__U32 << 5 | 1U << 11 \
                                           : COOP__NUMBERS(COOP__TYPE_IN(scalar), op, count))
#define COOP__WORDS(fold) ((fold) & 31)
#define COOP__TYPE(fold) ((coop__type)((fold) >> 5 & 7))
#define COOP__OP(fold) ((coop_op)((fold) >> 8 & 7))
#define COOP__IS_STRUCT(fold) ((fold) >> 11 != 0)
#define COOP__STEP(fold) COOP__TYPE_WORDS(COOP__TYPE(fold))

/* Shows COOP__ONCE_KNOWN the range of a fold that was in memory. */
#define COOP__LOADED_FOLD(fold) ((fold) & 0xfff)

/* The condition of a do-while over words, which leaves no loop at all where there is a single step. */
#define COOP__NEXT(i, step, words) ((words) > (step) && ((i) += (step)) < (words))

COOP__INLINE void coop__copy_words(coop__u32 *to, const coop__u32 *from, coop__u32 words)
{
    coop__u32 i = 0;
    do to[i] = from[i];
    while (COOP__NEXT(i, 1, words));
}

COOP__INLINE coop__u64 coop__get_number(coop__type type, const coop__u32 *words)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
    return COOP__TYPE_WORDS(type) == 2 ? (coop__u64)words[1] << 32 | words[0] : words[0];
}

COOP__INLINE void coop__set_number(coop__type type, coop__u32 *words, coop__u64 bits)
{
    words[0] = (coop__u32)bits;
    if (COOP__TYPE_WORDS(type) == 2) words[1] = (coop__u32)(bits >> 32);
}

/* On the bits of two numbers. The bitwise operators take a float's bits as they are. */
#define COOP__OPERATE(fold, a, b) COOP__ONCE_KNOWN(fold, coop__operate)(COOP__TYPE(fold), COOP__OP(fold), a, b)

COOP_FN coop__u64 coop__operate(coop__type type, coop_op op, coop__u64 a, coop__u64 b)
{
    bool is_float = COOP__IS_FLOAT(type), is_wide = type >= COOP__I64;
    if (op == COOP_SUM) return is_float ? coop__float_add(is_wide, a, b) : a + b;
    if (op == COOP_PRODUCT) return is_float ? coop__float_multiply(is_wide, a, b) : a * b;
    if (op >= COOP_AND) return op == COOP_AND ? a & b : op == COOP_OR ? a | b : a ^ b;
    if (is_float) return coop__float_pick(is_wide, op == COOP_MAX, a, b);
    bool less = type == COOP__I32 ? (int)a < (int)b : type == COOP__I64 ? (coop_index)a < (coop_index)b : a < b;
    return less == (op == COOP_MIN) ? a : b;
}

/* The same for one-word numbers: two, or four as a balanced tree. */
COOP_FN coop__u32 coop__join(coop__fold fold, coop__u32 a, coop__u32 b) { return (coop__u32)COOP__OPERATE(fold, a, b); }

COOP_FN coop__u32 coop__join_four(coop__fold fold, const coop__u32 *four)
{
    return coop__join(fold, coop__join(fold, four[0], four[1]), coop__join(fold, four[2], four[3]));
}

COOP_FN void coop__combine_structs(coop__combiner *user, coop__u32 *left, const coop__u32 *right, coop__u64 bytes)
{
    /* Bytes may be read as any type; words may not. */
    COOP__ALIGNED(64) unsigned char a[4 * COOP__MAX_WORDS];
    COOP__ALIGNED(64) unsigned char b[4 * COOP__MAX_WORDS];
    COOP__COPY_MEMORY(a, left, bytes);
    COOP__COPY_MEMORY(b, right, bytes);
    user(a, b);
    COOP__COPY_MEMORY(left, a, bytes);
}

/* left = left op right. */
COOP_FN void coop__combine(coop__fold fold, coop__combiner *user, coop__u32 *left, const coop__u32 *right)
{
    coop__type type = COOP__TYPE(fold);
    coop__u32 i = 0, own[COOP__MAX_WORDS];
    if (COOP__IS_STRUCT(fold)) {
        coop__copy_words(own, right, COOP__WORDS(fold)); /* from shared memory too, in whole words */
        coop__combine_structs(user, left, own, 4ULL * COOP__WORDS(fold));
        return;
    }
    do
        coop__set_number(type, left + i,
                         COOP__OPERATE(fold, coop__get_number(type, left + i), coop__get_number(type, right + i)));
    while (COOP__NEXT(i, COOP__STEP(fold), COOP__WORDS(fold)));
}

/* right = left op right. Numbers commute. */
COOP__LAZY void coop__prepend(coop__fold fold, coop__combiner *user, const coop__u32 *left, coop__u32 *right)
{
    if (!COOP__IS_STRUCT(fold)) {
        coop__combine(fold, user, right, left);
        return;
    }
    coop__u32 sum[COOP__MAX_WORDS];
    coop__copy_words(sum, left, COOP__WORDS(fold));
    coop__combine(fold, user, sum, right);
    coop__copy_words(right, sum, COOP__WORDS(fold));
}

/* The operator's identity, for a number of this many bytes. */
COOP_FN coop__u64 coop__identity(coop__type type, coop_op op, coop__u32 bytes)
{
    coop__u64 sign = 1ULL << (8 * bytes - 1), ones = sign | (sign - 1);
    coop__u64 infinity = type == COOP__F64 ? 0x7ffULL << 52 : 0xffULL << 23;
    if (op == COOP_PRODUCT) return type == COOP__F64 ? 0x3ffULL << 52 : type == COOP__F32 ? 0x7fULL << 23 : 1;
    if (op == COOP_MIN) return COOP__IS_FLOAT(type) ? infinity : COOP__IS_SIGNED(type) ? sign - 1 : ones;
    if (op == COOP_MAX) return COOP__IS_FLOAT(type) ? sign | infinity : COOP__IS_SIGNED(type) ? sign : 0;
    return op == COOP_AND ? ones : 0;
}

/* Numbers that change no bit of whatever they meet. For floats that takes -0 in a sum, and NaN in a min or max. */
COOP_FN void coop__set_neutral(coop__fold fold, coop__u32 *x)
{
    coop__type type = COOP__TYPE(fold);
    coop_op op = COOP__OP(fold);
    coop__u32 i = 0;
    coop__u64 sign = 1ULL << (32 * COOP__STEP(fold) - 1), bits = op == COOP_SUM ? sign : sign - 1;
    if (!COOP__IS_FLOAT(type) || op == COOP_PRODUCT || op >= COOP_AND)
        bits = coop__identity(type, op, 4 * COOP__STEP(fold));
    do coop__set_number(type, x + i, bits);
    while (COOP__NEXT(i, COOP__STEP(fold), COOP__WORDS(fold)));
}

/* Values in shared memory, one for each piece of a group. The first may be moved up by `shift` words. */
typedef struct {
    coop__u32 *base;
    coop__u32 stride, shift;
} coop__slots;

#define COOP__SLOT(slots, i) ((slots).base + (coop__u32)((i) == 0 ? (slots).shift : (i) * (slots).stride))

/* Folds `count` slots from left to right. If `scans`, `prefix` gets the fold of any that come before `own`. */
COOP_FN void coop__fold_slots(coop__fold fold, coop__combiner *user, coop__slots slots, coop__u32 count,
                              coop__u32 *total, bool scans, coop__u32 own, coop__u32 *prefix)
{
    coop__copy_words(total, slots.base + slots.shift, COOP__WORDS(fold));
    if (scans) coop__copy_words(prefix, total, COOP__WORDS(fold));
    for (coop__u32 i = 1; i < count; i++) {
        if (scans && i == own) coop__copy_words(prefix, total, COOP__WORDS(fold));
        coop__combine(fold, user, total, slots.base + (coop__u32)(i * slots.stride));
    }
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif

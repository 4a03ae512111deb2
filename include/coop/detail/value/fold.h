/* Values as arrays of 32-bit words, and the ways to combine them. Every collective is written once, over these. */
#ifndef COOP__VALUE_FOLD_H
#define COOP__VALUE_FOLD_H

#include "element.h"

/* With a run-time operator, the analyzer loses the other fields of a coop__fold. */
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#define COOP__MAX_WORDS 16 /* in a value that a collective moves at once */

typedef void coop__combiner(void *left, const void *right);

/*
 * A fold says how two values become one. It is an integer for the reason that an element is.
 *
 *     bits 0 to 14    the element that is computed in, so the macros of element.h read a fold too. For a struct, the
 *                     user's combiner is passed alongside, as `user`
 *     bits 16 to 18   the operator
 *     bits 19 to 23   the value's words. They may hold several numbers, each of which is combined with its like
 *     bit 24          commutes: the order of two values does not matter, and there is a neutral one
 *     bit 25          segmented: the last word is a flag. A value that has it set ignores all that comes before it
 */
typedef coop__u32 coop__fold;

enum { COOP__COMMUTES = 1 << 24, COOP__SEGMENTED = 1 << 25, COOP__ONE_WORD = 1 << 19 };

#define COOP__ELEMENT(fold) ((fold) & COOP__ELEMENT_MASK)
#define COOP__OP(fold) ((coop_op)((fold) >> 16 & 7))
#define COOP__WORDS(fold) ((fold) / COOP__ONE_WORD & 31)
#define COOP__NUMBER_WORDS(element) (COOP__IS_WIDE(element) ? 2U : 1U)

#define COOP__NUMBERS(element, op, count)                                  \
    (COOP__ELEMENT((coop__element)(element)) | ((coop__u32)(op) & 7) << 16 \
     | ((count) * COOP__NUMBER_WORDS(element) & 31) * COOP__ONE_WORD | COOP__COMMUTES)
#define COOP__STRUCTS(bytes) (COOP__STRUCT | ((bytes) + 3) / 4 * COOP__ONE_WORD)
#define COOP__IN_SEGMENTS(fold) ((((fold) & ~(coop__fold)COOP__COMMUTES) | COOP__SEGMENTED) + COOP__ONE_WORD)

#define COOP__IS_ONE_NUMBER(fold) ((fold) & COOP__COMMUTES && COOP__WORDS(fold) == COOP__NUMBER_WORDS(fold))

/* The condition of a do-while over words, which leaves no loop at all where there is a single step. */
#define COOP__NEXT(i, step, words) ((words) > (step) && ((i) += (step)) < (words))

COOP__INLINE void coop__copy_words(coop__u32 *to, const coop__u32 *from, coop__u32 words)
{
    coop__u32 i = 0;
    do to[i] = from[i];
    while (COOP__NEXT(i, 1, words));
}

COOP__INLINE coop__u64 coop__get_number(coop__element element, const coop__u32 *words)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
    return COOP__IS_WIDE(element) ? (coop__u64)words[1] << 32 | words[0] : words[0];
}

COOP__INLINE void coop__set_number(coop__element element, coop__u32 *words, coop__u64 bits)
{
    words[0] = (coop__u32)bits;
    if (COOP__IS_WIDE(element)) words[1] = (coop__u32)(bits >> 32);
}

/* On the bits of two numbers. The bitwise operators take a float's bits as they are. */
#define COOP__OPERATE(fold, a, b) COOP__ONCE_KNOWN(fold, coop__operate)(fold, a, b)

COOP_FN coop__u64 coop__operate(coop__fold fold, coop__u64 a, coop__u64 b)
{
    coop_op op = COOP__OP(fold);
    bool is_float = COOP__IS_FLOAT(fold), is_wide = COOP__IS_WIDE(fold);
    if (op == COOP_SUM) return is_float ? coop__float_add(is_wide, a, b) : a + b;
    if (op == COOP_PRODUCT) return is_float ? coop__float_multiply(is_wide, a, b) : a * b;
    if (op >= COOP_AND) return op == COOP_AND ? a & b : op == COOP_OR ? a | b : a ^ b;
    if (is_float) return coop__float_pick(is_wide, op == COOP_MAX, a, b);
    bool less = !COOP__IS_SIGNED(fold) ? a < b : is_wide ? (coop_index)a < (coop_index)b : (int)a < (int)b;
    return less == (op == COOP_MIN) ? a : b;
}

/* Four numbers, as a balanced tree. */
#define COOP__OPERATE_ON_FOUR(fold, a, b, c, d) \
    COOP__OPERATE(fold, COOP__OPERATE(fold, a, b), COOP__OPERATE(fold, c, d))

COOP_FN void coop__combine_structs(coop__combiner *user, coop__u32 *left, const coop__u32 *right, coop__u32 words)
{
    /* Bytes may be read as any type; words may not. */
    COOP__ALIGNED(64) unsigned char a[4 * COOP__MAX_WORDS];
    COOP__ALIGNED(64) unsigned char b[4 * COOP__MAX_WORDS];
    coop__u32 own[COOP__MAX_WORDS];
    coop__copy_words(own, right, words); /* from shared memory too, in whole words */
    COOP__COPY_MEMORY(a, left, 4ULL * words);
    COOP__COPY_MEMORY(b, own, 4ULL * words);
    user(a, b);
    COOP__COPY_MEMORY(left, a, 4ULL * words);
}

COOP_FN void coop__combine_now(coop__fold fold, coop__combiner *user, coop__u32 *left, const coop__u32 *right)
{
    coop__u32 i = 0, words = COOP__WORDS(fold) - ((fold & COOP__SEGMENTED) != 0);
    if (fold & COOP__SEGMENTED && right[words])
        coop__copy_words(left, right, words + 1);
    else if (COOP__IS_STRUCT(fold))
        coop__combine_structs(user, left, right, words);
    else
        do
            coop__set_number(fold, left + i,
                             COOP__OPERATE(fold, coop__get_number(fold, left + i), coop__get_number(fold, right + i)));
        while (COOP__NEXT(i, COOP__NUMBER_WORDS(fold), words));
}

/* left = left op right. */
#define coop__combine(fold, user, left, right) COOP__ONCE_KNOWN(fold, coop__combine_now)(fold, user, left, right)

/* right = left op right. */
COOP__LAZY void coop__prepend(coop__fold fold, coop__combiner *user, const coop__u32 *left, coop__u32 *right)
{
    if (fold & COOP__COMMUTES) {
        coop__combine(fold, user, right, left);
        return;
    }
    coop__u32 sum[COOP__MAX_WORDS];
    coop__copy_words(sum, left, COOP__WORDS(fold));
    coop__combine(fold, user, sum, right);
    coop__copy_words(right, sum, COOP__WORDS(fold));
}

/* The operator's identity, as the manual gives it. */
COOP_FN coop__u64 coop__identity(coop__element element, coop_op op)
{
    coop__u64 sign = COOP__SIGN_BIT(element), ones = COOP__ALL_BITS(element), infinity = COOP__INFINITY(element);
    bool is_float = COOP__IS_FLOAT(element), is_signed = COOP__IS_SIGNED(element);
    if (op == COOP_PRODUCT) return is_float ? infinity & infinity >> 1 : 1;
    if (op == COOP_MIN) return is_float ? infinity : is_signed ? sign - 1 : ones;
    if (op == COOP_MAX) return is_float ? sign | infinity : is_signed ? sign : 0;
    return op == COOP_AND ? ones : 0;
}

/* A number that changes no bit of whatever it meets. For floats that takes -0 in a sum, and NaN in a min or max. */
#define COOP__NEUTRAL(fold) COOP__ONCE_KNOWN(fold, coop__neutral)(fold)

COOP_FN coop__u64 coop__neutral(coop__fold fold)
{
    coop_op op = COOP__OP(fold);
    if (!COOP__IS_FLOAT(fold) || op == COOP_PRODUCT || op >= COOP_AND) return coop__identity(fold, op);
    return op == COOP_SUM ? COOP__SIGN_BIT(fold) : COOP__SIGN_BIT(fold) - 1;
}

COOP_FN void coop__set_neutral(coop__fold fold, coop__u32 *x)
{
    coop__u32 i = 0;
    do coop__set_number(fold, x + i, COOP__NEUTRAL(fold));
    while (COOP__NEXT(i, COOP__NUMBER_WORDS(fold), COOP__WORDS(fold)));
}

/* Values in shared memory, `stride` words apart. The first may be moved up by `shift` words. */
typedef struct {
    coop__u32 *base;
    coop__u32 stride, shift;
} coop__slots;

#define COOP__SLOT(slots, i) ((slots).base + (coop__u32)((i) == 0 ? (slots).shift : (i) * (slots).stride))

/* Folds `count` slots from left to right. Unless it is null, `prefix` gets the fold of any that come before `own`. */
COOP_FN void coop__fold_slots(coop__fold fold, coop__combiner *user, coop__slots slots, coop__u32 count,
                              coop__u32 *total, coop__u32 own, coop__u32 *prefix)
{
    coop__copy_words(total, slots.base + slots.shift, COOP__WORDS(fold));
    if (prefix) coop__copy_words(prefix, total, COOP__WORDS(fold));
    COOP_UNROLL
    for (coop__u32 i = 1; i < count; i++) {
        if (prefix && i == own) coop__copy_words(prefix, total, COOP__WORDS(fold));
        coop__combine(fold, user, total, slots.base + (coop__u32)(i * slots.stride));
    }
}

/* NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.Assign) */

#endif

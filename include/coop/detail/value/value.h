/* Between the user's values, of any type, and the words that collectives work on. */
#ifndef COOP__VALUE_VALUE_H
#define COOP__VALUE_VALUE_H

#include "fold.h"

/* Calls f(g, &copy of x, its element, ...), which works in place, and gives the copy's new value. */
#define COOP__ON_NUMBER(f, g, x, ...) COOP__ON_NUMBER_AS(COOP__NUMBER_TYPEOF(x), f, g, x, __VA_ARGS__)
#define COOP__ON_NUMBER_AS(T, f, g, x, ...) COOP__READ(T, f(g, COOP__TEMPORARY(T, x), COOP__ELEMENT_OF(T), __VA_ARGS__))

/* Calls f(g, &copy of x, its size, ...) likewise. */
#define COOP__ON_BYTES(f, g, x, ...) COOP__ON_BYTES_AS(COOP__TYPEOF(x), f, g, x, __VA_ARGS__)
#define COOP__ON_BYTES_AS(T, f, g, x, ...) COOP__READ(T, f(g, COOP__TEMPORARY(T, x), sizeof(T), __VA_ARGS__))

#define COOP__STRUCT_AT(pointer)                                                                              \
    (COOP__REQUIRE(COOP__SIZE_AT(pointer) <= 4 * COOP__MAX_WORDS, "a value to combine has at most 64 bytes"), \
     (coop__element)(COOP__STRUCT | COOP__SIZE_AT(pointer)))

/* Arguments that C would let a caller swap. This gives `op`, if it can be one and `before` is none. */
#define COOP__OPERATORS(m, k) \
    m(k, COOP_SUM) m(k, COOP_PRODUCT) m(k, COOP_MIN) m(k, COOP_MAX) m(k, COOP_AND) m(k, COOP_OR) m(k, COOP_XOR)
#define COOP__OP_AFTER(op, before) \
    (COOP__NOT_SPELLED(before, COOP__OPERATORS, "the operator comes after the value and the count"), COOP__WHOLE(op))

COOP__INLINE void coop__copy_number(void *to, const void *from, coop__u32 bytes)
{
    if (bytes == 8)
        COOP__COPY_ALIGNED(to, from, 8, 8);
    else if (bytes == 4)
        COOP__COPY_ALIGNED(to, from, 4, 4);
    else if (bytes == 2)
        COOP__COPY_ALIGNED(to, from, 2, 2);
    else
        COOP__COPY_MEMORY(to, from, 1);
}

/* The bits of a user's number, as they are stored; and back. */
COOP__INLINE coop__u64 coop__read_bits(coop__element element, const void *number)
{
    coop__u64 bits = 0;
    coop__copy_number(&bits, number, COOP__BYTES(element));
    return bits;
}

COOP__INLINE void coop__write_bits(coop__element element, void *number, coop__u64 bits)
{
    coop__copy_number(number, &bits, COOP__BYTES(element));
}

/* A user's bytes as words, the last one padded with zeros. */
COOP__INLINE void coop__read_words(coop__u32 *words, const void *value, coop__u32 bytes)
{
    words[(bytes - 1) / 4] = 0;
    COOP__COPY_MEMORY(words, value, bytes);
}

/* The fold for a user's struct, or for `count` of a user's numbers. */
#define COOP__FOLD_OF(element, op, count) \
    (COOP__IS_STRUCT(element) ? COOP__STRUCTS(COOP__BYTES(element)) : COOP__NUMBERS(COOP__COMPUTED(element), op, count))

/* The bitwise operators take a narrow number's bits as they are, since narrowing would change a NaN's. */
#define COOP__CONVERTS(element, fold) (COOP__BYTES(element) < 4 && COOP__OP(fold) < COOP_AND)

/* A user's struct or numbers as the words of that fold; and back. */
COOP__INLINE void coop__read_value(coop__element element, coop__fold fold, coop__u32 *words, const void *value)
{
    coop__u32 i = 0, each = COOP__NUMBER_WORDS(element);
    if (COOP__IS_STRUCT(element)) {
        coop__read_words(words, value, COOP__BYTES(element));
        return;
    }
    do {
        coop__u64 bits = coop__read_bits(element, (const char *)value + (coop__u32)(i / each * COOP__BYTES(element)));
        if (COOP__CONVERTS(element, fold)) bits = coop__widen(element, (coop__u32)bits);
        coop__set_number(element, words + i, bits);
    } while (COOP__NEXT(i, each, COOP__WORDS(fold)));
}

COOP__INLINE void coop__write_value(coop__site site, coop__element element, coop__fold fold, void *value,
                                    const coop__u32 *words)
{
    coop__u32 i = 0, each = COOP__NUMBER_WORDS(element);
    if (COOP__IS_STRUCT(element)) {
        COOP__COPY_MEMORY(value, words, COOP__BYTES(element));
        return;
    }
    do {
        coop__u64 exact = coop__get_number(element, words + i), bits = exact;
        if (COOP__CONVERTS(element, fold)) bits = coop__narrow(element, (coop__u32)exact);
        if (!COOP__PTX && COOP__BYTES(element) < 4 && !COOP__IS_FLOAT(element) && COOP__OP(fold) == COOP_SUM
            && coop__widen(element, (coop__u32)bits) != (coop__u32)exact)
            coop__warn(
                site, "overflow",
                "the sum is %lld, but it has the type of the %lld-bit values, and wraps to %lld; cast them to int",
                (int)exact, 8 * COOP__BYTES(element), (int)coop__widen(element, (coop__u32)bits));
        coop__write_bits(element, (char *)value + (coop__u32)(i / each * COOP__BYTES(element)), bits);
    } while (COOP__NEXT(i, each, COOP__WORDS(fold)));
}

#endif

/* Between the user's values, of any type, and the words that collectives work on. */
#ifndef COOP__VALUE_VALUE_H
#define COOP__VALUE_VALUE_H

#include "fold.h"

/* Calls f(g, &copy of x, its scalar code, ...), which works in place, and gives the copy's new value. */
#define COOP__ON_NUMBER(f, g, x, ...) COOP__ON_NUMBER_AS(COOP__NUMBER_TYPEOF(x), f, g, x, __VA_ARGS__)
#define COOP__ON_NUMBER_AS(T, f, g, x, ...) COOP__READ(T, f(g, COOP__TEMPORARY(T, x), COOP__SCALAR_OF(T), __VA_ARGS__))
#define COOP__SCALAR_AT(pointer) COOP__SCALAR_OF(COOP__TYPEOF(*(pointer)))
#define COOP__STRUCT_AT(pointer)                                                                              \
    (COOP__REQUIRE(COOP__SIZE_AT(pointer) <= 4 * COOP__MAX_WORDS, "a value to combine has at most 64 bytes"), \
     COOP__SCALAR(COOP__STRUCT, COOP__SIZE_AT(pointer)))

/* Calls f(g, &copy of x, its size, ...), which works in place, and gives the copy's new value. */
#define COOP__ON_BYTES(f, g, x, ...) COOP__ON_BYTES_AS(COOP__TYPEOF(x), f, g, x, __VA_ARGS__)
#define COOP__ON_BYTES_AS(T, f, g, x, ...) COOP__READ(T, f(g, COOP__TEMPORARY(T, x), sizeof(T), __VA_ARGS__))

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

/* A user's number, widened to its coop__type; and back. */
COOP__INLINE coop__u64 coop__read_number(coop__scalar scalar, const void *number)
{
    coop__u64 bits = 0;
    coop__u32 bytes = COOP__BYTES_IN(scalar), spare = 32 - 8 * bytes;
    coop__copy_number(&bits, number, bytes);
    if (bytes < 4 && COOP__IS_SIGNED(COOP__TYPE_IN(scalar))) return (coop__u32)((int)(bits << spare) >> spare);
    return bits;
}

COOP__INLINE void coop__write_number(coop__scalar scalar, void *number, coop__u64 bits)
{
    coop__copy_number(number, &bits, COOP__BYTES_IN(scalar));
}

/* A user's bytes as words, the last one padded with zeros. */
COOP__INLINE void coop__read_words(coop__u32 *words, const void *value, coop__u32 bytes)
{
    words[(bytes - 1) / 4] = 0;
    COOP__COPY_MEMORY(words, value, bytes);
}

/* A user's struct, or `count` numbers, as words; and back. */
COOP__INLINE void coop__read_value(coop__scalar scalar, coop__u32 count, coop__u32 *words, const void *value)
{
    coop__type type = COOP__TYPE_IN(scalar);
    coop__u32 bytes = COOP__BYTES_IN(scalar), each = COOP__TYPE_WORDS(type), i = 0;
    if (type == COOP__STRUCT) {
        coop__read_words(words, value, bytes);
        return;
    }
    do {
        coop__u64 bits = coop__read_number(scalar, (const char *)value + (coop__u32)(i * bytes));
        coop__set_number(type, words + (coop__u32)(i * each), bits);
    } while (COOP__NEXT(i, 1, count));
}

COOP__INLINE void coop__write_value(coop__scalar scalar, coop__u32 count, void *value, const coop__u32 *words)
{
    coop__type type = COOP__TYPE_IN(scalar);
    coop__u32 bytes = COOP__BYTES_IN(scalar), each = COOP__TYPE_WORDS(type), i = 0;
    if (type == COOP__STRUCT) {
        COOP__COPY_MEMORY(value, words, bytes);
        return;
    }
    do {
        coop__u64 bits = coop__get_number(type, words + (coop__u32)(i * each));
        coop__write_number(scalar, (char *)value + (coop__u32)(i * bytes), bits);
    } while (COOP__NEXT(i, 1, count));
}

#endif

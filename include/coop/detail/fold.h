/* Values as arrays of 32-bit words, and the ways to combine them. Every collective is written once, over these. */
#ifndef COOP__DETAIL_FOLD_H
#define COOP__DETAIL_FOLD_H

#include "context.h"

typedef void coop__combiner(void *left, const void *right);

/* Either one or more numbers, each of one or two words, or a user's struct. */
typedef struct {
    coop__u32 words;
    coop__type type;
    coop_op op;
    coop__combiner *user;
} coop__fold;

COOP__INLINE coop__u32 coop__type_words(coop__type type) { return type >= COOP__I64 ? 2 : 1; }
COOP__INLINE bool coop__is_float(coop__type type) { return type == COOP__F32 || type == COOP__F64; }
COOP__INLINE bool coop__is_signed(coop__type type) { return type == COOP__I32 || type == COOP__I64; }

COOP__INLINE coop__fold coop__fold_of_numbers(coop__type type, coop_op op, coop__u32 count)
{
    coop__fold fold = {count * coop__type_words(type), type, op, 0};
    return fold;
}

COOP__INLINE coop__fold coop__fold_of_struct(coop__u32 bytes, coop__combiner *user)
{
    coop__fold fold = {(bytes + 3) / 4, COOP__U32, COOP_SUM, user};
    return fold;
}

/* What the members of a group must agree on. */
COOP__INLINE coop__u64 coop__fold_detail(coop__fold fold) { return fold.words << 8 | (coop__u32)fold.op; }

COOP__INLINE void coop__copy_words(coop__u32 *to, const coop__u32 *from, coop__u32 words)
{
    for (coop__u32 i = 0; i < words; i++) to[i] = from[i];
}

COOP__INLINE coop__u64 coop__get_number(coop__type type, const coop__u32 *words)
{
    return coop__type_words(type) == 2 ? (coop__u64)words[1] << 32 | words[0] : words[0];
}

COOP__INLINE void coop__set_number(coop__type type, coop__u32 *words, coop__u64 bits)
{
    words[0] = (coop__u32)bits;
    if (coop__type_words(type) == 2) words[1] = (coop__u32)(bits >> 32);
}

/* A user's number, widened to its coop__type; and back. */
COOP__INLINE coop__u64 coop__read_number(coop__scalar scalar, const void *number)
{
    coop__u64 bits = 0;
    coop__u32 bytes = coop__bytes_of(scalar), spare = 32 - 8 * bytes;
    coop__copy_aligned(&bits, number, bytes, bytes);
    if (bytes < 4 && coop__is_signed(coop__type_of(scalar))) return (coop__u32)((int)(bits << spare) >> spare);
    return bits;
}

COOP__INLINE void coop__write_number(coop__scalar scalar, void *number, coop__u64 bits)
{
    coop__copy_aligned(number, &bits, coop__bytes_of(scalar), coop__bytes_of(scalar));
}

/* On the bits of two numbers. The bitwise operators take a float's bits as they are. */
COOP_FN coop__u64 coop__operate(coop__type type, coop_op op, coop__u64 a, coop__u64 b)
{
    bool is_float = coop__is_float(type), is_wide = type >= COOP__I64;
    if (op == COOP_SUM) return is_float ? coop__float_add(is_wide, a, b) : a + b;
    if (op == COOP_PRODUCT) return is_float ? coop__float_multiply(is_wide, a, b) : a * b;
    if (op >= COOP_AND) return op == COOP_AND ? a & b : op == COOP_OR ? a | b : a ^ b;
    if (is_float) return coop__float_pick(is_wide, op == COOP_MAX, a, b);
    bool less = type == COOP__I32 ? (int)a < (int)b : type == COOP__I64 ? (coop_index)a < (coop_index)b : a < b;
    return less == (op == COOP_MIN) ? a : b;
}

/* left = left op right. */
COOP_FN void coop__combine(coop__fold fold, coop__u32 *left, const coop__u32 *right)
{
    if (fold.user) {
        /* Bytes may be read as any type; words may not. */
        COOP__ALIGNED(64) unsigned char a[4 * COOP__MAX_WORDS];
        COOP__ALIGNED(64) unsigned char b[4 * COOP__MAX_WORDS];
        COOP__COPY_MEMORY(a, left, 4UL * fold.words);
        COOP__COPY_MEMORY(b, right, 4UL * fold.words);
        fold.user(a, b);
        COOP__COPY_MEMORY(left, a, 4UL * fold.words);
        return;
    }
    for (coop__u32 i = 0; i < fold.words; i += coop__type_words(fold.type)) {
        coop__u64 a = coop__get_number(fold.type, left + i), b = coop__get_number(fold.type, right + i);
        coop__set_number(fold.type, left + i, coop__operate(fold.type, fold.op, a, b));
    }
}

/* right = left op right. */
COOP_FN void coop__prepend(coop__fold fold, const coop__u32 *left, coop__u32 *right)
{
    coop__u32 sum[COOP__MAX_WORDS];
    coop__copy_words(sum, left, fold.words);
    coop__combine(fold, sum, right);
    coop__copy_words(right, sum, fold.words);
}

/* The operator's identity, for a number of this many bytes. */
COOP_FN coop__u64 coop__identity(coop__type type, coop_op op, coop__u32 bytes)
{
    coop__u64 sign = 1ULL << (8 * bytes - 1), ones = sign | (sign - 1);
    coop__u64 infinity = type == COOP__F64 ? 0x7ffULL << 52 : 0xffULL << 23;
    if (op == COOP_PRODUCT) return type == COOP__F64 ? 0x3ffULL << 52 : type == COOP__F32 ? 0x7fULL << 23 : 1;
    if (op == COOP_MIN) return coop__is_float(type) ? infinity : coop__is_signed(type) ? sign - 1 : ones;
    if (op == COOP_MAX) return coop__is_float(type) ? sign | infinity : coop__is_signed(type) ? sign : 0;
    return op == COOP_AND ? ones : 0;
}

/* Numbers that change no bit of whatever they meet. For floats that takes -0 in a sum, and NaN in a min or max. */
COOP_FN void coop__set_neutral(coop__fold fold, coop__u32 *x)
{
    coop__u32 words = coop__type_words(fold.type);
    coop__u64 bits = coop__identity(fold.type, fold.op, 4 * words), sign = 1ULL << (32 * words - 1);
    if (coop__is_float(fold.type) && fold.op == COOP_SUM) bits = sign;
    if (coop__is_float(fold.type) && (fold.op == COOP_MIN || fold.op == COOP_MAX)) bits = sign - 1;
    for (coop__u32 i = 0; i < fold.words; i += words) coop__set_number(fold.type, x + i, bits);
}

/* Values in shared memory, one for each piece of a group. The first may lie apart from the others. */
typedef struct {
    coop__u32 *first, *base;
    coop__u32 stride;
} coop__slots;

COOP__INLINE coop__u32 *coop__slot(coop__slots slots, coop__u32 i)
{
    return i == 0 ? slots.first : slots.base + (coop__u32)(i * slots.stride);
}

/* Folds `count` slots from left to right. `prefix`, if given, gets the fold of those before `own`, unless that is 0. */
COOP_FN void coop__fold_slots(coop__fold fold, coop__slots slots, coop__u32 count, coop__u32 own, coop__u32 *prefix,
                              coop__u32 *total)
{
    coop__copy_words(total, slots.first, fold.words);
    if (prefix) coop__copy_words(prefix, total, fold.words);
    for (coop__u32 i = 1; i < count; i++) {
        if (prefix && i == own) coop__copy_words(prefix, total, fold.words);
        coop__combine(fold, total, coop__slot(slots, i));
    }
}

#endif

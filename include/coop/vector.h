/* Sixteen bytes that move in one instruction. Every address here must be a multiple of 16. */
#ifndef COOP__VECTOR_H
#define COOP__VECTOR_H

#include "half.h"

/* Any view may be read, whichever was written. Constant indices keep the value in registers. */
typedef union COOP__ALIGNED(16) {
    unsigned u32[4];
    int i32[4];
    float f32[4];
    unsigned long long u64[2];
    long long i64[2];
    double f64[2];
    unsigned short u16[8];
    coop_f16 f16[8];
    coop_bf16 bf16[8];
    unsigned char u8[16];
} coop_vector;

COOP__INLINE coop_vector coop_load_vector(const void *from)
{
    coop_vector v;
    COOP__IF_CHECKED(coop__checked_vector(from, true));
    coop__load_words(v.u32, from);
    return v;
}

COOP__INLINE void coop_store_vector(void *to, coop_vector v)
{
    COOP__IF_CHECKED(coop__checked_vector(to, false));
    coop__store_words(to, v.u32);
}

/* For device memory that is touched once: the caches evict it first. */

COOP__INLINE coop_vector coop_load_vector_streaming(const void *from)
{
    coop_vector v;
    COOP__IF_CHECKED(coop__checked_vector(from, true));
    coop__load_words_streaming(v.u32, from);
    return v;
}

COOP__INLINE void coop_store_vector_streaming(void *to, coop_vector v)
{
    COOP__IF_CHECKED(coop__checked_vector(to, false));
    coop__store_words_streaming(to, v.u32);
}

/* A hint that device memory at this address is soon to be read. It never faults, whatever the address. */
COOP__INLINE void coop_prefetch(const void *pointer) { coop__prefetch(pointer); }

/* Between a vector and eight floats, with the results of the conversions in half.h. */

COOP__INLINE void coop_unpack_f16(float *to, coop_vector v)
{
    COOP_UNROLL
    for (int i = 0; i < 8; i++) to[i] = coop__widen_f16((unsigned short)(v.u32[i / 2] >> i % 2 * 16));
}

COOP__INLINE void coop_unpack_bf16(float *to, coop_vector v)
{
    COOP_UNROLL
    for (int i = 0; i < 8; i++) to[i] = coop__widen_bf16_in_pair(v.u32[i / 2], i % 2);
}

COOP__INLINE coop_vector coop_pack_f16(const float *from)
{
    coop_vector v;
    COOP_UNROLL
    for (int i = 0; i < 8; i += 2) v.u32[i / 2] = coop__narrow_f16_pair(from[i], from[i + 1]);
    return v;
}

COOP__INLINE coop_vector coop_pack_bf16(const float *from)
{
    coop_vector v;
    COOP_UNROLL
    for (int i = 0; i < 8; i += 2) v.u32[i / 2] = coop__narrow_bf16_pair(from[i], from[i + 1]);
    return v;
}

#define coop_unpack_f16(...) (COOP__REQUIRE_TO(float, char, COOP__FORMER(__VA_ARGS__)), coop_unpack_f16(__VA_ARGS__))
#define coop_unpack_bf16(...) (COOP__REQUIRE_TO(float, char, COOP__FORMER(__VA_ARGS__)), coop_unpack_bf16(__VA_ARGS__))
#define coop_pack_f16(...) (COOP__REQUIRE_TO(float, char, __VA_ARGS__), coop_pack_f16(__VA_ARGS__))
#define coop_pack_bf16(...) (COOP__REQUIRE_TO(float, char, __VA_ARGS__), coop_pack_bf16(__VA_ARGS__))

#endif

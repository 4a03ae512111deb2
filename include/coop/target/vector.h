/* Loads and stores of four words in one instruction. The streaming ones are for device memory. */
#ifndef COOP__TARGET_VECTOR_H
#define COOP__TARGET_VECTOR_H

#include "../types.h"

/* Hides where each word came from. Else a load is split up, to share a part with a scalar load in another branch. */
#if COOP__PTX
#define COOP__KEEP_WHOLE(words) COOP__ASM("" : "+r"((words)[0]), "+r"((words)[1]), "+r"((words)[2]), "+r"((words)[3]))
#else
#define COOP__KEEP_WHOLE(words) ((void)0)
#endif

#if COOP__CUDA
COOP__INLINE void coop__load_words(coop__u32 *words, const void *from)
{
    uint4 quad = *(const uint4 *)from;
    words[0] = quad.x;
    words[1] = quad.y;
    words[2] = quad.z;
    words[3] = quad.w;
    COOP__KEEP_WHOLE(words);
}

COOP__INLINE void coop__store_words(void *to, const coop__u32 *words)
{
    *(uint4 *)to = make_uint4(words[0], words[1], words[2], words[3]);
}
#else
typedef coop__u32 coop__quad_value __attribute__((vector_size(16), may_alias));

#if COOP__PTX
typedef coop__quad_value coop__quad;
#else
/* Volatile, or the compiler narrows an access to the words in use, and hides a bad address from the checker. */
typedef volatile coop__quad_value coop__quad;
#endif

COOP__INLINE void coop__load_words(coop__u32 *words, const void *from)
{
    coop__quad_value quad = *(const coop__quad *)from;
    words[0] = quad[0];
    words[1] = quad[1];
    words[2] = quad[2];
    words[3] = quad[3];
    COOP__KEEP_WHOLE(words);
}

COOP__INLINE void coop__store_words(void *to, const coop__u32 *words)
{
    *(coop__quad *)to = (coop__quad_value){words[0], words[1], words[2], words[3]};
}
#endif

#if COOP__PTX
COOP__INLINE void coop__load_words_streaming(coop__u32 *words, const void *from)
{
    COOP__ASM volatile(
        "{ .reg .u64 at; cvta.to.global.u64 at, %4; ld.global.cs.v4.u32 {%0, %1, %2, %3}, [at]; }" : "=r"(words[0]),
        "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "l"(from) : "memory");
}

COOP__INLINE void coop__store_words_streaming(void *to, const coop__u32 *words)
{
    COOP__ASM volatile(
        "{ .reg .u64 at; cvta.to.global.u64 at, %0; st.global.cs.v4.u32 [at], {%1, %2, %3, %4}; }" : : "l"(to),
        "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]) : "memory");
}
#else
COOP__INLINE void coop__load_words_streaming(coop__u32 *words, const void *from) { coop__load_words(words, from); }
COOP__INLINE void coop__store_words_streaming(void *to, const coop__u32 *words) { coop__store_words(to, words); }
#endif

#endif

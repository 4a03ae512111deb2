/* Loads and stores of four words in one instruction, and hints to the caches. */
#ifndef COOP__TARGET_PTX_VECTOR_H
#define COOP__TARGET_PTX_VECTOR_H

#include "../../detail/base/types.h"

#if COOP__CUDA
typedef uint4 coop__quad;
#else
typedef coop__u32 coop__quad __attribute__((ext_vector_type(4), may_alias));
#endif

COOP__INLINE void coop__load_words(coop__u32 *words, const void *from)
{
    coop__quad quad = *(const coop__quad *)from;
    words[0] = quad.x;
    words[1] = quad.y;
    words[2] = quad.z;
    words[3] = quad.w;
    /* Hides where each word came from. Else the load is split up, to share a part with one in another branch. */
    COOP__ASM("" : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3]));
}

COOP__INLINE void coop__store_words(void *to, const coop__u32 *words)
{
    coop__quad quad = {words[0], words[1], words[2], words[3]};
    *(coop__quad *)to = quad;
}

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

/* In any other memory than the device's, the instruction may fault. */
COOP__LAZY void coop__prefetch(const void *address)
{
    COOP__ASM volatile("{ .reg .pred p; isspacep.global p, %0; @p prefetch.L2 [%0]; }" : : "l"(address));
}

#endif

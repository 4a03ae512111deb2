/* Loads and stores of four words in one instruction, and hints to the caches. */
#ifndef COOP__TARGET_CPU_VECTOR_H
#define COOP__TARGET_CPU_VECTOR_H

#include "primitives.h"

/* Accesses are volatile, or the compiler narrows one to the words in use, and hides a bad address from the checker. */
typedef coop__u32 coop__quad __attribute__((vector_size(16), may_alias));

COOP__INLINE void coop__load_words(coop__u32 *words, const void *from)
{
    coop__quad quad = *(const volatile coop__quad *)from;
    for (int i = 0; i < 4; i++) words[i] = quad[i];
}

COOP__INLINE void coop__store_words(void *to, const coop__u32 *words)
{
    coop__quad quad = {words[0], words[1], words[2], words[3]};
    *(volatile coop__quad *)to = quad;
}

COOP__INLINE void coop__load_words_streaming(coop__u32 *words, const void *from)
{
    coop__expect_device_memory(from, "the source of a streaming load");
    coop__load_words(words, from);
}

COOP__INLINE void coop__store_words_streaming(void *to, const coop__u32 *words)
{
    coop__expect_device_memory(to, "the destination of a streaming store");
    coop__store_words(to, words);
}

/* Any address will do. */
COOP__INLINE void coop__prefetch(const void *address) { (void)address; }

#endif

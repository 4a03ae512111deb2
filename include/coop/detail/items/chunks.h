/* A thread's items as chunks: the 1, 2, 4, 8 or 16 aligned bytes that one instruction loads or stores. */
#ifndef COOP__ITEMS_CHUNKS_H
#define COOP__ITEMS_CHUNKS_H

#include "../value/value.h"
#include "transpose.h"

/* The analyzer cannot tell that the loops over a thread's chunks all have the same end. */
/* NOLINTBEGIN(clang-analyzer-core.*) */

typedef unsigned short COOP__MAY_ALIAS coop__any_u16;
typedef coop__u32 COOP__MAY_ALIAS coop__any_u32;
typedef coop__u64 COOP__MAY_ALIAS coop__any_u64;

/* Word w of chunk i is words[w][i], so that each row can be transposed by itself. */
typedef struct {
    coop__u32 words[4][COOP__MAX_ITEMS];
} coop__chunks;

/* The widest chunk that divides a thread's run of this many bytes. */
#define COOP__WIDEST_CHUNK(bytes) COOP__MIN((bytes) & (0 - (bytes)), 16U)

COOP__LAZY void coop__load_chunk(coop__chunks *c, coop__u32 i, coop__u32 size, const void *from)
{
    coop__u32 words[4] = {0};
    if (size == 16)
        coop__load_words(words, from);
    else
        coop__set_number(size, words, coop__read_bits(size, from));
    COOP_UNROLL
    for (coop__u32 w = 0; w < 4; w++) c->words[w][i] = words[w];
}

COOP__LAZY void coop__store_chunk(const coop__chunks *c, coop__u32 i, coop__u32 size, void *to)
{
    coop__u32 words[4] = {c->words[0][i], c->words[1][i], c->words[2][i], c->words[3][i]};
    if (size == 16)
        coop__store_words(to, words);
    else
        coop__write_bits(size, to, coop__get_number(size, words));
}

/* The bits of item j, where chunks have `size` bytes and items `bytes`. */
COOP__LAZY coop__u64 coop__unpack_item(const coop__chunks *c, coop__u32 size, coop__u32 bytes, coop__u32 j)
{
    coop__u32 i = j * bytes / size, at = j * bytes % size;
    if (bytes == 8) return (coop__u64)c->words[at / 4 + 1][i] << 32 | c->words[at / 4][i];
    return c->words[at / 4][i] >> at % 4 * 8 & (coop__u32)COOP__ALL_BITS(bytes);
}

/* Items are packed in order, since the first of a chunk clears it. */
COOP__LAZY void coop__pack_item(coop__chunks *c, coop__u32 size, coop__u32 bytes, coop__u32 j, coop__u64 bits)
{
    coop__u32 i = j * bytes / size, at = j * bytes % size;
    if (at == 0) c->words[0][i] = c->words[1][i] = c->words[2][i] = c->words[3][i] = 0;
    c->words[at / 4][i] |= (coop__u32)bits << at % 4 * 8;
    if (bytes == 8) c->words[at / 4 + 1][i] = (coop__u32)(bits >> 32);
}

/* A thread's n items, as the strip's chunks in the striped layout. */
COOP__LAZY void coop__stripe_items(const coop__strip *strip, coop__chunks *c, coop__u32 size, const void *xs,
                                   coop__u32 bytes, coop__u32 n)
{
    COOP_UNROLL
    for (coop__u32 j = 0; j < n; j++)
        coop__pack_item(c, size, bytes, j, coop__read_bits(bytes, (const char *)xs + (coop__u32)(j * bytes)));
    COOP_UNROLL
    for (coop__u32 w = 0; w < 4; w++)
        if (4 * w < size) coop__to_striped(strip, c->words[w], n * bytes / size);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif

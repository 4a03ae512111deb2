/* Copies and fills that a group's threads share out. Every member calls, with the same arguments. */
#ifndef COOP__COPY_H
#define COOP__COPY_H

#include "sync.h"

/* Neither waits: a coop_sync comes before the data is read. The two ranges of a copy do not overlap. */
#define coop_copy_bytes(g, to, from, bytes) \
    coop__copy(COOP__AT(g, "coop_copy_bytes"), to, from, (coop_index)(bytes), false)
#define coop_fill(g, to, x, elements) COOP__FILL_AS(COOP__TYPEOF(*(to)), COOP__AT(g, "coop_fill"), to, x, elements)
#define COOP__FILL_AS(T, g, to, x, elements) \
    coop__fill(g, COOP__POINTER_TO(T, to), COOP__CONVERTED(T, x), sizeof(T), COOP__ALIGNOF(T), (coop_index)(elements))

/* Starts a copy from device to shared memory, for a group within a block. After coop_copy_wait, all may read it. */
#define coop_copy_async(g, to, from, bytes) \
    coop__copy(COOP__AT(g, "coop_copy_async"), to, from, (coop_index)(bytes), true)
#define coop_copy_wait(g) coop__copy_wait(COOP__ORDERING_AT(g, "coop_copy_wait"))

/* Copies bytes [start, end) in aligned chunks of `size`. */
COOP__LAZY_INLINE void coop__copy_chunks(const coop_group *g, char *to, const char *from, coop_index start,
                                         coop_index end, coop__u32 size, bool async)
{
    if (!async || !COOP__HAS_ASYNC_COPY) {
        for (coop_index at = start + g->members.rank * size; at < end; at += g->members.count * size)
            COOP__MOVE(to + at, from + at, size, size);
        return;
    }
    /* No chunk waits for another, so unrolling would only lengthen the way to the first: arrays_in_graph. */
    COOP__ROLLED
    for (int at = (int)(start + g->members.rank * size); at < (int)end; at += (int)(g->members.count * size)) {
        if (size >= 4)
            coop__copy_async(to + at, from + at, size);
        else
            COOP__MOVE(to + at, from + at, size, size);
    }
}

COOP__LAZY void coop__copy(coop_group g, void *to, const void *from, coop_index bytes, bool async)
{
    COOP__RULE(!async || COOP__WITHIN_BLOCK(&g.members), g.site, COOP__BAD_GROUP,
               "an asynchronous copy fills one block's shared memory, and these %lld threads lie in several blocks",
               g.members.count, 0, 0);
    COOP__RULE(bytes <= 0
                   || ((coop__u64)to - (coop__u64)from >= (coop__u64)bytes
                       && (coop__u64)from - (coop__u64)to >= (coop__u64)bytes),
               g.site, COOP__BAD_ARGUMENT,
               "the two ranges of %lld bytes overlap: the destination is %lld bytes from the source", bytes,
               (coop_index)((coop__u64)to - (coop__u64)from), 0);
    COOP__SHARED_WORK(&g, "destinations,sources,sizes", to, from, bytes);
    if (async && bytes > 0) coop__expect_device_memory(from, "the source of an asynchronous copy");
    if (async && bytes > 0) coop__expect_shared_memory(to, "the destination of an asynchronous copy");
    if (g.members.rank == 0 && bytes > 0) COOP__IF_CHECKED(coop__checked_source(from, (coop__u64)bytes));
    /* The widest chunk that is aligned on both sides at once, with single bytes before and after. */
    coop__u32 apart = (coop__u32)((coop__u64)to ^ (coop__u64)from), size = apart % 16 == 0  ? 16
                                                                           : apart % 4 == 0 ? 4
                                                                                            : 1;
    coop_index start = (0 - (coop__u32)(coop__u64)to) & (size - 1);
    start = start < bytes ? start : bytes;
    coop_index end = start + ((bytes - start) & -(coop_index)size);
    if (size == 16)
        coop__copy_chunks(&g, (char *)to, (const char *)from, start, end, 16, async);
    else if (size == 4)
        coop__copy_chunks(&g, (char *)to, (const char *)from, start, end, 4, async);
    else
        start = end;
    coop__copy_chunks(&g, (char *)to, (const char *)from, 0, start, 1, async);
    coop__copy_chunks(&g, (char *)to, (const char *)from, end, bytes, 1, async);
}

COOP__LAZY void coop__copy_wait(coop_group g)
{
    coop__visit(g.site);
    if (COOP__HAS_ASYNC_COPY) coop__copy_async_wait();
    coop__sync(g, false); /* every member's share has landed before any is read */
}

COOP__LAZY void coop__fill(coop_group g, void *to, const void *x, coop__u64 bytes, coop__u64 alignment,
                           coop_index elements)
{
    coop__u64 bits = 0; /* a larger value may have padding, which members need not agree on */
    if (!COOP__PTX && bytes == alignment && bytes <= sizeof bits) coop__copy_aligned(&bits, x, bytes, alignment);
    COOP__SHARED_WORK(&g, "destinations,values,counts", to, bits, elements);
    for (coop_index i = g.members.rank; i < elements; i += g.members.count)
        coop__copy_aligned((char *)to + (coop__u64)i * bytes, x, bytes, alignment);
}

#endif

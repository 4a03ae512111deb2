/* How a group's threads share out a copy into a pipeline's stage. Before sm_80 they load and store. */
#ifndef COOP__EXCHANGE_FETCH_H
#define COOP__EXCHANGE_FETCH_H

#include "../group/group.h"

/* From this size on, one thread hands a copy to the copy engine. A smaller one is a single instruction of a warp. */
#define COOP__BULK_BYTES 512
/* Unless both sides agree modulo this, the engine loses a quarter of DRAM's speed, and a warp is faster: pipeline. */
#define COOP__BULK_ALIGNMENT 128
/* A loop over rows is unrolled this far. Left to itself, nvcc does not unroll it at all: attention. */
#define COOP__CHUNKS_PER_TRIP 8

COOP__LAZY_INLINE void coop__fetch_chunk(char *to, const char *from, coop__u32 size, bool reads)
{
    const coop__u32 zeros[4] = {0};
    if (COOP__HAS_ASYNC_COPY)
        coop__copy_chunk(to, from, size, reads);
    else if (reads)
        COOP__MOVE(to, from, size, size);
    else
        coop__store_words(to, zeros);
}

/* Any bytes. Returns whether some may be on their way as chunks, which the commit must then track. */
COOP__LAZY_INLINE bool coop__fetch_bytes(const coop__team *team, char *to, const char *from, coop__u32 bytes,
                                         coop__u64 *barrier)
{
    coop__u32 rank = (coop__u32)team->rank, threads = (coop__u32)team->count;
    coop__u32 low_to = coop__low_bits_in_shared(to), low_from = (coop__u32)(coop__u64)from;
    coop__u32 skew = threads >= COOP_WARP_SIZE ? (low_to ^ low_from) % COOP__BULK_ALIGNMENT : 0;
    bool is_aligned = ((low_to | low_from | bytes) % 16 | skew) == 0;
    if (COOP__LIKELY(COOP__ARCH >= 90 && is_aligned && bytes >= COOP__BULK_BYTES)) {
        if (rank == 0) coop__copy_bulk(to, from, bytes, barrier);
        return false;
    }
    /* Chunks that are aligned on both sides fill [start, end). Single bytes go before and after. */
    coop__u32 size = (low_to ^ low_from) % 16 == 0 ? 16 : 4;
    coop__u32 start = (low_to ^ low_from) % 4 ? bytes : COOP__MIN((0 - low_to) & (size - 1), bytes);
    coop__u32 end = start + ((bytes - start) & (0 - size));
    COOP__ROLLED
    for (coop__u32 at = start + rank * size; at < end; at += threads * size) {
        if (size == 16)
            coop__fetch_chunk(to + at, from + at, 16, true);
        else
            coop__fetch_chunk(to + at, from + at, 4, true);
    }
    COOP__ROLLED
    for (coop__u32 i = rank; i < bytes - (end - start); i += threads) {
        coop__u32 at = i < start ? i : i + (end - start);
        COOP__MOVE(to + at, from + at, 1, 1);
    }
    return true;
}

/*
 * Rows of `width` chunks of 16 bytes, of which the first `count` are read. Threads take consecutive chunks. Where the
 * width divides the threads, each keeps its column, and constant sizes leave one instruction and one test for a chunk.
 */
COOP__LAZY_INLINE void coop__fetch_rows(const coop__team *team, char *to, int to_pitch, const char *from,
                                        coop_index from_pitch, coop__u32 width, coop__u32 rows, int count)
{
    coop__u32 threads = (coop__u32)team->count, across = threads % width, down = threads / width;
    coop__u32 row = (coop__u32)team->rank / width, column = (coop__u32)team->rank % width;
    coop_index source = row * from_pitch;
    int target = (int)row * to_pitch, unread = count - (int)row;
    coop__u32 steps = (rows * width + threads - 1) / threads;
    bool is_even = rows * width % threads == 0 && (steps < COOP__CHUNKS_PER_TRIP || steps % COOP__CHUNKS_PER_TRIP == 0);
    COOP__ROLLED
    for (coop__u32 step = 0; step < steps; step += COOP__CHUNKS_PER_TRIP) {
        COOP_UNROLL
        for (coop__u32 i = 0; i < COOP__CHUNKS_PER_TRIP; i++) {
            if (i >= steps) break;
            if (is_even || row < rows)
                coop__fetch_chunk(to + target + 16 * column, from + source + 16 * column, 16, unread > 0);
            bool wraps = across && column + across >= width;
            column += wraps ? across - width : across;
            row += down + wraps;
            unread -= (int)(down + wraps);
            source += (down + wraps) * from_pitch;
            target += (int)(down + wraps) * to_pitch;
        }
    }
}

#endif

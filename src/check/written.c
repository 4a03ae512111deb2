/*
 * Which bytes have been written. Device memory also starts full of one pattern, so that a byte which the checker did
 * not see written, as by a kernel that was built without it, still counts once it has changed.
 */
#include "trace.h"

#include <stdlib.h>
#include <string.h>

bool coop__track_allocation(device_allocation *allocation)
{
    memset(allocation->start, GARBAGE_BYTE, allocation->bytes);
    allocation->written = calloc(allocation->bytes / 8 + 1, 1);
    return allocation->written;
}

void coop__untrack_allocation(device_allocation *allocation) { free(allocation->written); }

void coop__mark_written(unsigned char *written, size_t offset, size_t bytes)
{
    while (bytes) {
        size_t count = 8 - offset % 8;
        if (count > bytes) count = bytes;
        written[offset / 8] |= (unsigned char)(((1U << count) - 1) << offset % 8);
        offset += count;
        bytes -= count;
    }
}

void coop__track_copy(device_allocation *to, size_t to_offset, const device_allocation *from, size_t from_offset,
                      size_t bytes)
{
    if (!from) {
        coop__mark_written(to->written, to_offset, bytes);
        return;
    }
    for (size_t i = 0; i < bytes; i++) {
        unsigned bit = 1U << (to_offset + i) % 8;
        unsigned char *bits = &to->written[(to_offset + i) / 8];
        *bits = (unsigned char)(is_written(from->written, from_offset + i) ? *bits | bit : *bits & ~bit);
    }
}

/* Only if every byte is: a struct is copied with its padding. */
bool coop__is_unwritten(const region *memory, size_t offset, size_t bytes)
{
    for (size_t i = offset; i < offset + bytes; i++) {
        if (is_written(memory->written, i)) return false;
        if (memory->space == DEVICE_MEMORY && (unsigned char)memory->start[i] != GARBAGE_BYTE) return false;
    }
    return true;
}

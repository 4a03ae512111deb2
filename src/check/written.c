#include "written.h"

#include "cpu/machine.h"

#include <stdlib.h>
#include <string.h>

written_map *coop__new_written_map(const char *fresh, size_t bytes)
{
    written_map *map = calloc(1, sizeof *map + bytes / 8 + 1);
    if (!map) return NULL;
    map->fresh = fresh;
    map->bytes = bytes;
    return map;
}

void coop__mark_written(written_map *map, size_t offset, size_t bytes)
{
    while (bytes) {
        size_t count = 8 - offset % 8;
        if (count > bytes) count = bytes;
        map->bits[offset / 8] |= (unsigned char)(((1U << count) - 1) << offset % 8);
        offset += count;
        bytes -= count;
    }
}

/*
 * A write that the checker did not see, as by a kernel that was built without it, still shows as a change. One byte of
 * a number may happen to equal the garbage, so the change counts for its whole word.
 */
static bool is_written(const written_map *map, size_t offset)
{
    enum { WORD = 4 };
    if (is_marked(map, offset)) return true;
    for (size_t i = offset / WORD * WORD; map->fresh && i < map->bytes && i / WORD == offset / WORD; i++)
        if (!is_marked(map, i) && (unsigned char)map->fresh[i] != GARBAGE_BYTE) return true;
    return false;
}

/* The end of the run of bytes, from `offset` on, that are all written or all unwritten. */
static size_t end_of_run(const written_map *map, size_t offset, size_t end, bool written)
{
    while (offset < end && is_written(map, offset) == written)
        offset += written && offset % 8 == 0 && map->bits[offset / 8] == UINT8_MAX ? 8 : 1;
    return offset < end ? offset : end;
}

void coop__copy_written(written_map *to, size_t to_offset, const written_map *from, byte_range source)
{
    if (from->widest_store > to->widest_store) to->widest_store = from->widest_store;
    size_t end = source.offset + source.bytes, shift = to_offset - source.offset;
    for (size_t at = source.offset; at < end;) {
        size_t hole = end_of_run(from, at, end, true);
        coop__mark_written(to, at + shift, hole - at);
        at = end_of_run(from, hole, end, false);
        for (size_t i = hole + shift; i != at + shift; i++) to->bits[i / 8] &= (unsigned char)~(1U << i % 8);
    }
}

bool coop__is_unwritten(const written_map *map, byte_range range)
{
    return end_of_run(map, range.offset, range.offset + range.bytes, false) == range.offset + range.bytes;
}

/* Padding ends at a multiple of some alignment, is shorter than that, and follows a member. */
static bool pads_to(byte_range hole, size_t alignment)
{
    for (; alignment > hole.bytes; alignment /= 2)
        if ((hole.offset + hole.bytes) % alignment == 0) return true;
    return false;
}

/* The next run that is not the padding for a number as wide as the widest that was stored. */
static byte_range next_hole(const written_map *map, size_t at, size_t end)
{
    for (;;) {
        size_t start = end_of_run(map, at, end, true);
        at = end_of_run(map, start, end, false);
        byte_range hole = {start, at - start};
        if (!hole.bytes || !pads_to(hole, map->widest_store)) return hole;
    }
}

/* A struct may also be aligned as a vector is. Its padding then comes again in each element of an array. */
static bool pads_every_element(const written_map *map, byte_range first, byte_range range)
{
    enum { VECTOR_ALIGNMENT = 16, LARGEST_ELEMENT = 64 };
    size_t end = range.offset + range.bytes;
    size_t stride = next_hole(map, first.offset + first.bytes, end).offset - first.offset;
    if (!pads_to(first, VECTOR_ALIGNMENT) || stride % VECTOR_ALIGNMENT || stride > LARGEST_ELEMENT
        || first.offset - range.offset >= stride || first.offset + stride >= end)
        return false;
    for (size_t last = first.offset;; last += stride) {
        byte_range hole = next_hole(map, last + first.bytes, end);
        if (!hole.bytes) return last + stride >= end;
        if (hole.offset != last + stride || hole.bytes != first.bytes) return false;
    }
}

byte_range coop__find_hole(const written_map *map, byte_range range)
{
    if (coop__is_unwritten(map, range)) return range;
    byte_range hole = next_hole(map, range.offset, range.offset + range.bytes);
    return hole.bytes && pads_every_element(map, hole, range) ? (byte_range){0} : hole;
}

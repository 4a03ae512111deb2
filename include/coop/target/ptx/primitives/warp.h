/* A warp's instructions. */
#ifndef COOP__TARGET_PTX_WARP_H
#define COOP__TARGET_PTX_WARP_H

#include "../../../detail/base/types.h"

COOP__INLINE coop__u32 coop__shuffle(coop__u32 lanes, coop__u32 x, coop__u32 from_lane)
{
    coop__u32 result;
    COOP__ASM volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;" : "=r"(result) : "r"(x), "r"(from_lane), "r"(lanes));
    return result;
}

COOP__INLINE coop__u32 coop__shuffle_xor(coop__u32 x, coop__u32 lane, coop__u32 distance)
{
    coop__u32 result;
    (void)lane;
    COOP__ASM volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(x), "r"(distance));
    return result;
}

COOP__INLINE coop__u32 coop__shuffle_up(coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 width)
{
    coop__u32 result;
    (void)lane;
    COOP__ASM volatile("shfl.sync.up.b32 %0, %1, %2, %3, -1;" : "=r"(result) : "r"(x), "r"(distance),
                       "r"((32 - width) << 8));
    return result;
}

COOP__LAZY bool coop__shuffle_down(coop__u32 *result, coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 last)
{
    coop__u32 exists;
    (void)lane;
    COOP__ASM volatile(
        "{ .reg .pred p; shfl.sync.down.b32 %0|p, %2, %3, %4, -1; selp.u32 %1, 1, 0, p; }" : "=r"(*result),
        "=r"(exists) : "r"(x), "r"(distance), "r"(last));
    return exists != 0;
}

/* A product with 0 or 1 is one short instruction, where a predicate or a select takes longer: warp_scan_i32. */
COOP__INLINE coop__u32 coop__add_up(coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 width)
{
    coop__u32 lower = coop__shuffle_up(x, lane, distance, width), counts = ((lane & (width - 1)) + 32 - distance) / 32;
    COOP__ASM("mad.lo.u32 %0, %1, %2, %0;" : "+r"(x) : "r"(lower), "r"(counts));
    return x;
}

COOP__INLINE coop__u32 coop__ballot(coop__u32 lanes, bool predicate)
{
    coop__u32 result;
    COOP__ASM volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }" : "=r"(result) : "r"(
                           (coop__u32)predicate),
                       "r"(lanes));
    return result;
}

/* In this form, one instruction makes the predicates of seven bits: tile_rank. */
COOP__LAZY coop__u32 coop__lanes_with_bit(coop__u32 x, coop__u32 bit)
{
    COOP__ASM volatile(
        "{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(x) : "r"(
            x),
        "r"(bit));
    return x;
}

COOP__INLINE coop__u32 coop__match(coop__u32 lanes, coop__u64 x)
{
    coop__u32 result;
    COOP__ASM volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(result) : "l"(x), "r"(lanes));
    return result;
}

COOP__INLINE coop__u32 coop__match_word(coop__u32 lanes, coop__u32 x)
{
    COOP__ASM volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(x) : "r"(x), "r"(lanes));
    return x;
}

COOP__INLINE coop__u32 coop__redux(coop__u32 lanes, coop_op op, bool is_signed, coop__u32 x)
{
#if COOP__HAS_REDUX
#define COOP__REDUX(form) COOP__ASM volatile("redux.sync." form " %0, %1, %2;" : "=r"(x) : "r"(x), "r"(lanes))
    if (op == COOP_SUM)
        COOP__REDUX("add.u32");
    else if (op == COOP_MIN && is_signed)
        COOP__REDUX("min.s32");
    else if (op == COOP_MAX && is_signed)
        COOP__REDUX("max.s32");
    else if (op == COOP_MIN)
        COOP__REDUX("min.u32");
    else if (op == COOP_MAX)
        COOP__REDUX("max.u32");
    else if (op == COOP_AND)
        COOP__REDUX("and.b32");
    else if (op == COOP_OR)
        COOP__REDUX("or.b32");
    else
        COOP__REDUX("xor.b32");
#undef COOP__REDUX
#else
    (void)lanes, (void)op, (void)is_signed;
#endif
    return x;
}

COOP__INLINE void coop__sync_lanes(coop__u32 lanes) { COOP__ASM volatile("bar.warp.sync %0;" ::"r"(lanes) : "memory"); }

/* A GPU tells calls apart by their instruction, so each tag needs a call of its own. */
COOP__INLINE coop__u32 coop__active_lanes(coop__u32 tag)
{
    coop__u32 lanes;
    (void)tag;
    COOP__ASM volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

COOP__INLINE coop__u32 coop__gathered_lanes(void) { return coop__active_lanes(0); }

#endif

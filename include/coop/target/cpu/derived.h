/* The parts of the CPU's target layer that need no help from the library. */
#ifndef COOP__TARGET_CPU_DERIVED_H
#define COOP__TARGET_CPU_DERIVED_H

#include "../../detail/base/language.h"
#include "primitives.h"

#define COOP__ASSUME(condition) ((void)0)

/* All 32 lanes call these. `lane` is the caller's. Upward, a lane with no source among its `width` gets its own x. */
COOP__INLINE coop__u32 coop__shuffle_xor(coop__u32 x, coop__u32 lane, coop__u32 distance)
{
    return coop__shuffle(COOP__ALL_LANES, x, lane ^ distance);
}

COOP__INLINE coop__u32 coop__shuffle_up(coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 width)
{
    return coop__shuffle(COOP__ALL_LANES, x, lane % width >= distance ? lane - distance : lane);
}

/* x plus the x of the lane that coop__shuffle_up would read, where there is one. */
COOP__INLINE coop__u32 coop__add_up(coop__u32 x, coop__u32 lane, coop__u32 distance, coop__u32 width)
{
    coop__u32 lower = coop__shuffle_up(x, lane, distance, width);
    return lane % width >= distance ? x + lower : x;
}

/* Lets about this many clock cycles pass. */
COOP__INLINE void coop__pause(coop__u32 cycles) { (void)cycles; }

/* Ends a kernel that cannot go on. With checks on, a fault has done so already. */
COOP__INLINE void coop__trap(void) { __builtin_trap(); }

/* The library's shared memory is looked up when a collective needs it, and not at every thread's start. */
typedef const coop__shared_site *coop__scratch;
#define COOP__DECLARE_SCRATCH(name, bytes) \
    static const coop__shared_site name = {__FILE__, __LINE__, #name, bytes, true}
#define COOP__SCRATCH(name) (&(name))
COOP__INLINE void *coop__scratch_address(coop__scratch scratch) { return coop__shared(scratch); }

#define COOP__DECLARE_SHARED(storage, name, bytes) \
    static const coop__shared_site storage = {__FILE__, __LINE__, name, bytes, false}
#define COOP__SHARED_ADDRESS(storage) coop__shared(&(storage))

#endif

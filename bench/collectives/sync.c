/* Barriers on runs of warps, matching, and atomics in shared memory. */
#include "../harness/kernel.h"

CASE("split_sync", sync, u32, warps8_4)
CASE("split_sync", sync, u32, warps1_8)
CASE("split_sync", sync, u32, warps3_5)
CASE("split_sync", sync, u32, warps3)
CASE("split_sync", sync, u32, late3_5)
CASE("split_sync", sync, u32, late4)

CASE("match", match, u32, warp)
CASE("match", match4, u32, warp)

CASE("shared_atomics", count1, u32, block256)
CASE("shared_atomics", count8, u32, block256)
CASE("shared_atomics", count256, u32, block256)

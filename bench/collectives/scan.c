/* Prefix sums over a warp, and over a block with its total. */
#include "../harness/kernel.h"

CASE("warp_scan_i32", scan, i32, warp)
CASE("block_scan_i32", scan_total, u32, block256)
CASE("block_scan_i32", scan_total, u32, block1024)

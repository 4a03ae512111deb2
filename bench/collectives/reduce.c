/* Reductions on every kind of group, and on blocks whose size is left to the launch. */
#include "../harness/kernel.h"

CASE("warp_sum_f32 by_hand", sum, f32, warp)
CASE("warp_max_f32", max, f32, warp)
CASE("warp_sum_i64", sum, i64, warp)
CASE("warp_sum8_f32 by_hand", sum8, f32, warp)
CASE("tile8_sum_f32", sum, f32, tile8)
CASE("virtual8_sum_f32", sum, f32, virtual8)
CASE("warps4_sum_f32 by_hand", sum, f32, warps4)
CASE("block_sum_latency block_sum_throughput by_hand", sum, f32, block256)
CASE("block_sum_latency block_sum_throughput by_hand", sum, f32, block1024)
CASE("cluster_sum_f32", sum, f32, cluster)

CASE("split_sum", sum, f32, warps8_4)
CASE("split_sum", sum, f32, warps1_8)
CASE("split_sum", sum, f32, warps3_5)
CASE("split_sum", sum, f32, warps3)
CASE("split_sum", sum, f32, late3_5)
CASE("split_sum", sum, f32, late4)

CASE("dynamic_shape", sum, f32, dynamic_warp)
CASE("dynamic_shape", sum, f32, dynamic256)
CASE("dynamic_shape", sum, f32, dynamic1024)
AGAINST("dynamic_shape", sum_f32_dynamic_warp, "static shape", sum_f32_warp)
AGAINST("dynamic_shape", sum_f32_dynamic256, "static shape", sum_f32_block256)
AGAINST("dynamic_shape", sum_f32_dynamic1024, "static shape", sum_f32_block1024)

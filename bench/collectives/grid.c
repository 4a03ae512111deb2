/* Collectives over a cooperative grid. */
#include "../harness/kernel.h"

GRID_CASE("grid_barrier", far_sync, u32, grid)
GRID_CASE("grid_sum_f32", sum, f32, grid)
GRID_CASE("grid_scan", scan, f32, grid)
GRID_CASE("grid_scan", scan, i32, grid)
GRID_CASE("grid_scan", sum4, f32, grid)
AGAINST("grid_scan", scan_f32_grid, "coop's grid sum", sum_f32_grid)
AGAINST("grid_scan", scan_i32_grid, "coop's grid sum", sum_f32_grid)
AGAINST("grid_scan", sum4_f32_grid, "coop's grid sum", sum_f32_grid)

/* Kernels with a fault of the kind that a collective might have. The harness must refuse to time every one of them. */
#include "../harness/kernel.h"

#define WORK_drops_a_thread(type, threads) EACH(type, coop_reduce(g, t == 77 ? 0 : v[0], COOP_SUM))
#define WORK_exclusive(type, threads) EACH(type, coop_exclusive_scan(g, v[0], COOP_SUM))
#define WORK_narrow(type, threads) EACH(type, coop_reduce(g, (f32)v[0], COOP_MAX))
#define WORK_no_wait(type, threads)   \
    COOP_SHARED(u32, cells, threads); \
    BENCH_HAND_OVER(cells, t, coop_sync(coop_this_thread(g)))
#define op_drops_a_thread op_sum
#define op_exclusive op_scan
#define op_narrow op_max
#define op_no_wait op_sync

CASE("wrong", drops_a_thread, f32, block1024)
CASE("wrong", exclusive, i64, warp)
CASE("wrong", narrow, f64, block48)
CASE("wrong", no_wait, u32, warps4)

/* Prefix sums over a warp, and over a block with its total. */
#include "harness/chain_kernel.h"

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) block256;
typedef COOP_SHAPE(block(1024), grid(COOP_DYNAMIC)) block1024;

COOP_FN int next_with_total(coop_group g, int x, int v)
{
    int total;
    int before = coop_exclusive_scan_total(g, v, COOP_SUM, &total);
    return x ^ before ^ total;
}

BENCH_CHAIN_KERNEL(COOP_KERNEL, warp_scan, block256, int, coop_this_warp(self), x ^ coop_inclusive_scan(g, v, COOP_SUM))
BENCH_CHAIN_KERNEL(COOP_KERNEL, block256_scan, block256, int, coop_this_block(self), next_with_total(g, x, v))
BENCH_CHAIN_KERNEL(COOP_KERNEL, block1024_scan, block1024, int, coop_this_block(self), next_with_total(g, x, v))

#if COOP_HOST
#include "scan.h"

int main(int argc, char **argv)
{
    bench_begin(argc, argv);
    bench_chain_run_coop(&WARP_SCAN, launch_warp_scan);
    bench_chain_run_coop(&BLOCK256_SCAN, launch_block256_scan);
    bench_chain_run_coop(&BLOCK1024_SCAN, launch_block1024_scan);
    return bench_end();
}
#endif

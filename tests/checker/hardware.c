/* The target layer refuses what a GPU leaves undefined, so that a mistake in the headers cannot pass on the CPU. */
#include "support/cases.h"

typedef COOP_SHAPE(block(48), grid(1)) warp_and_a_half;
typedef COOP_SHAPE(block(32), grid(1)) one_warp;

#define HERE() coop__visit(COOP__SITE("a primitive"))

FAULTY_KERNEL(mask_without_the_caller, one_warp)
{
    (void)memory;
    if (!fixed || coop_lane_id(self) > 0) AT(HERE(), coop__sync_lanes(~1U));
}

FAULTY_KERNEL(mask_with_missing_lanes, warp_and_a_half)
{
    (void)memory;
    AT(HERE(), coop__ballot(fixed || coop_warp_id(self) == 0 ? COOP__ALL_LANES : 0x1ffff, true));
}

FAULTY_KERNEL(source_outside_the_mask, one_warp)
{
    (void)memory;
    if (coop_lane_id(self) < 16) AT(HERE(), coop__shuffle(0xffff, 0, fixed ? 15 : 16));
}

FAULTY_KERNEL(lanes_run_different_instructions, one_warp)
{
    (void)memory;
    AT(HERE(), fixed || coop_lane_id(self) ? coop__ballot(COOP__ALL_LANES, true) : coop__match(COOP__ALL_LANES, 0));
}

FAULTY_KERNEL(named_barrier_with_partial_warp, warp_and_a_half)
{
    (void)memory;
    if (!fixed || coop_warp_id(self) == 0) AT(HERE(), coop__named_barrier(1, 1, 1, fixed ? 32 : 64, false));
}

FAULTY_KERNEL(aligned_barrier_from_two_statements, one_warp)
{
    (void)memory;
    if (coop_lane_id(self) < 16)
        AT(HERE(), coop__block_barrier(!fixed));
    else
        AT(HERE(), coop__block_barrier(!fixed));
}

FAULTY_KERNEL(cluster_arrival_twice, one_warp)
{
    (void)memory;
    coop__cluster_arrive();
    if (fixed) coop__cluster_wait();
    AT(HERE(), coop__cluster_arrive());
}

FAULTY_KERNEL(barrier_object_never_set_up, one_warp)
{
    (void)memory;
    COOP_SHARED(coop__u64, barrier, 1);
    if (coop_lane_id(self) > 0) return;
    *barrier = 0;
    if (fixed) coop__mbarrier_init(barrier, 1);
    AT(HERE(), coop__mbarrier_arrive(barrier));
}

int main(int argc, char **argv)
{
    static const fault_case cases[] = {
        CASE(mask_without_the_caller, "bad-rank", "lane 0"),
        CASE(mask_with_missing_lanes, "bad-rank", "0xffff"),
        CASE(source_outside_the_mask, "bad-rank", "lane 16"),
        CASE(lanes_run_different_instructions, "deadlock", "waits"),
        CASE(named_barrier_with_partial_warp, "bad-group", "whole warps"),
        CASE(aligned_barrier_from_two_statements, "mismatch", "one statement"),
        CASE(cluster_arrival_twice, "mismatch", "again"),
        CASE(barrier_object_never_set_up, "uninitialized", "set up"),
    };
    (void)argc;
    return run_cases(cases, COUNT_OF(cases), argv);
}

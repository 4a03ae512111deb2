"""A test that finds a race in a plain CUDA kernel, on a machine without a GPU. Run it with pytest."""

import numpy as np
import pytest

import coop_gpu as coop

SOURCE = """
extern "C" __global__ void tree_sum(float *total, const float *values)
{
    __shared__ float partial[256];
    partial[threadIdx.x] = values[threadIdx.x];
    for (int step = 128; step > 0; step /= 2) {
        if (step >= LAST_BARRIER) __syncthreads();
        if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    if (threadIdx.x == 0) *total = partial[0];
}
"""


def tree_sum(last_barrier: int) -> float:
    module = coop.compile(SOURCE, defines={"LAST_BARRIER": last_barrier}, check=True)
    total = np.zeros(1, np.float32)
    module.tree_sum(total, np.arange(256, dtype=np.float32), grid=1, block=256)
    return float(total[0])


def test_a_barrier_at_every_step_is_right() -> None:
    assert tree_sum(last_barrier=1) == 255 * 256 / 2


def test_the_last_warp_races_without_barriers() -> None:
    with pytest.raises(coop.Fault) as fault:
        tree_sum(last_barrier=32)
    report = fault.value.reports[0]
    assert (report.kind, report.line) == ("data-race", 8)

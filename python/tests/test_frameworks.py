"""What PyTorch and CuPy add: gradients, streams and graphs."""

from typing import Any

import numpy as np
import pytest
from conftest import find
from modules import module

import coop_gpu as coop


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_gradients(device: str) -> None:
    torch = find(f"torch-{device}").library
    weights = torch.nn.Parameter(torch.ones(4, device=device))
    with pytest.raises(ValueError, match="x requires a gradient"):
        coop.reduce(weights)
    with torch.inference_mode():
        out = torch.zeros(1, device=device)
        module().row_sums(out, weights, 4, grid=1)
        assert coop.reduce(weights) == 4 and out == 4
        module().widen(out, None, torch.full((1,), 2.5, dtype=torch.bfloat16, device=device))
        assert out == 2.5

    saved = torch.ones(4, device=device)
    loss = (weights * saved).sum()
    module().row_sums(saved, weights, 4, grid=1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with pytest.raises(ValueError, match="matrix is a torch.strided tensor on meta"):
        module().row_sums(saved, weights.to("meta"), 4, grid=1)


def test_mixed_devices(gpu_torch: Any) -> None:
    on_gpu = gpu_torch.ones(4, device="cuda")
    with pytest.raises(ValueError, match="sums is on GPU 0 and matrix is on the host"):
        module().row_sums(on_gpu, np.ones(4, np.float32), 4, grid=1)
    with pytest.raises(ValueError, match="on the host and GPU 0"):
        coop.select(on_gpu, np.ones(4, bool))


@pytest.mark.parametrize("way", ["torch", "cupy", "given"])
def test_side_streams(gpu_torch: Any, way: str) -> None:
    """The stream is busy before the input is ready, so work on any other would read zeros."""
    torch, side = gpu_torch, gpu_torch.cuda.Stream()
    x, out = torch.zeros(100, device="cuda"), torch.zeros(1, device="cuda")
    module().row_sums(out, x, 100, grid=1)
    coop.reduce(x)
    cupy = find("cupy").library if way == "cupy" else None
    arrays = [cupy.from_dlpack(array) for array in (out, x)] if cupy else [out, x]
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(100_000_000)
        x += 1
    if way == "given":
        module().row_sums(*arrays, 100, grid=1, stream=side)
    else:
        with cupy.cuda.Stream.from_external(side) if cupy else torch.cuda.stream(side):
            module().row_sums(*arrays, 100, grid=1)
            assert float(coop.reduce(arrays[1])) == 100
    torch.cuda.synchronize()
    assert out == 100


def test_graph(gpu_torch: Any) -> None:
    """Even a module's first launch may be captured."""
    torch, graph, fresh = gpu_torch, gpu_torch.cuda.CUDAGraph(), module.__wrapped__()
    x, sums = torch.ones(3, 100, device="cuda"), torch.zeros(3, device="cuda")
    threads = torch.zeros(1, dtype=torch.int64, device="cuda")
    with torch.cuda.graph(graph):
        fresh.row_sums(sums, x, 100, grid=3)
        fresh.count_threads(threads, grid=5)
        running = coop.inclusive_scan(sums)
    for value in (2, 3):
        x.fill_(value)
        graph.replay()
        assert running.tolist() == [100 * value, 200 * value, 300 * value] and threads == 320

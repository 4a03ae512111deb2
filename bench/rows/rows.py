"""The peers in Python: PyTorch, torch.compile and Triton. It takes and prints what harness/bench.h describes.

Compiling takes most of the time, so several processes do that at once, and take turns on the GPU.
"""

import itertools
import multiprocessing
import os
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing.synchronize import Lock
from typing import Any

SKIPPED = 77
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
try:
    import torch
    import triton
    import triton_rows
except ImportError as error:
    print(f"# PyTorch, torch.compile and Triton are missing: {error}")
    sys.exit(SKIPPED)

ELEMENTS = 1 << 27
WIDTHS = [32, 128, 1024, 4096, 32768, 131072]
ODD_WIDTHS = [1001, 50257]
TYPES = {"float": (torch.float32, 1e-4), "bf16": (torch.bfloat16, 1e-2)}
EPSILON = 1e-5
TOP_K_SHAPES = [(1, 1 << 24, 100), (1, 131072, 50), (64, 131072, 50), (64, 131072, 2048), (4096, 256, 8)]
GRAPH_CALLS = 50

Work = Callable[[], torch.Tensor]
OPERATIONS: dict[str, Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]] = {
    "softmax": lambda x, weight, bias: torch.softmax(x, -1),
    "layer_norm": lambda x, weight, bias: torch.layer_norm(x, weight.shape, weight, bias, EPSILON),
    "rms_norm": lambda x, weight, bias: torch.rms_norm(x, weight.shape, weight, EPSILON),
    "top8": lambda x, weight, bias: torch.topk(x, 8).values,
}

gpu: Lock


def share_gpu(lock: Lock) -> None:
    global gpu
    gpu = lock


def median_nanoseconds(work: Callable[[], object]) -> float:
    """Queues every run before it waits, so the device is never idle between two events."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for _ in events:
        work()  # warms up, and puts the host ahead of the device
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    return float(statistics.median(start.elapsed_time(end) for start, end in zip(events, events[1:]))) * 1e6


def nanoseconds_in_graph(work: Work) -> float:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(GRAPH_CALLS):
            work()
    return median_nanoseconds(graph.replay) / GRAPH_CALLS


def measure_top_k(row: str, name: str, rows: int, cols: int, k: int) -> None:
    with gpu:
        x = torch.randn(rows, cols, device="cuda")
        x.topk(k)
        print(
            row, name, "any", "PyTorch", f"{nanoseconds_in_graph(lambda: x.topk(k).values):.0f}", sep="\t", flush=True
        )


def measure(row: str, name: str, operation: str, type_name: str, width: int, few_rows: int = 0) -> None:
    from torch._inductor.compile_fx import compile_fx

    dtype, tolerance = TYPES[type_name]
    x, weight, bias = inputs = [
        torch.empty(shape, dtype=dtype, device="cuda")
        for shape in ((few_rows or ELEMENTS // width, width), width, width)
    ]
    peers = triton_rows.variants(operation, x, weight, bias)
    peers["PyTorch"] = partial(OPERATIONS[operation], *inputs)

    with ExitStack() as turn:

        def inductor(graph: torch.fx.GraphModule, examples: list[torch.Tensor]) -> object:
            """torch.compile's own back end. Its first call tunes the kernel, so from then on it needs the GPU alone."""
            compiled = compile_fx(graph, examples)
            turn.enter_context(gpu)
            x.uniform_(-4, 4), weight.uniform_(-1, 1), bias.uniform_(-1, 1)
            return compiled

        torch.compiler.reset()
        compiled = torch.compile(OPERATIONS[operation], backend=inductor, dynamic=False, fullgraph=True)
        peers["torch.compile"] = partial(compiled, *inputs)
        peers["torch.compile"]()

        checked = [0, -1] if few_rows else [0, 1, -2, -1]
        expected = OPERATIONS[operation](x[checked].cpu().double(), weight.cpu().double(), bias.cpu().double())
        for who, work in peers.items():
            work().fill_(torch.nan)  # Triton's variants share their output
            if not (work()[checked].cpu().double() - expected).norm() <= tolerance * expected.norm():
                raise ArithmeticError(f"wrong result by {who}")
            nanoseconds = nanoseconds_in_graph(work) if few_rows else median_nanoseconds(work)
            print(row, name, "any", who, f"{nanoseconds:.0f}", sep="\t", flush=True)


def main() -> None:
    if not torch.cuda.is_available():
        print("rows.py: skipped: there is no GPU", file=sys.stderr)
        sys.exit(SKIPPED)
    print(f"# PyTorch {torch.__version__} and Triton {triton.__version__}", flush=True)
    cases: list[tuple[Any, ...]] = [
        ("top_k", f"{k} of {rows} x {cols}", rows, cols, k) for rows, cols, k in TOP_K_SHAPES
    ]
    for operation in reversed(OPERATIONS):
        for type_name in TYPES:
            cases += [(operation, f"{type_name}, {n} wide", operation, type_name, n) for n in WIDTHS]
            for n in ODD_WIDTHS if operation != "top8" else []:
                cases.append(("odd_widths", f"{operation}, {type_name}, {n} wide", operation, type_name, n))
        for rows, n in itertools.product((1, 8), (4096, 131072)) if operation != "top8" else []:
            cases.append(("few_rows", f"{operation}, {rows} x {n}", operation, "bf16", n, rows))

    # Each process holds a few matrices on the GPU.
    workers = max(1, min((os.cpu_count() or 1) * 3 // 4, torch.cuda.get_device_properties(0).total_memory // (6 << 30)))
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, spawn, share_gpu, (spawn.Lock(),)) as pool:
        wanted = [case for case in cases if case[0] in sys.argv[1:] or len(sys.argv) == 1]
        jobs = {case: pool.submit(measure_top_k if case[0] == "top_k" else measure, *case) for case in wanted}
    failures = [f"rows.py: {case[0]}, {case[1]}: {job.exception()}" for case, job in jobs.items() if job.exception()]
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()

"""The Python package against Triton. It takes and prints what harness/bench.h describes.

python_launch is the host's time for a launch on PyTorch's tensors. python_first_call is the time from a source to the
result of a row softmax, in a new process with empty caches, after PyTorch has started on the GPU and the imports.
"""

# mypy: allow-untyped-decorators
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SKIPPED = 77
try:
    import torch
    import triton
    import triton.language as tl

    import coop_gpu as coop
except ImportError as error:
    print(f"# the Python package's rows are missing: {error}")
    sys.exit(SKIPPED)

ROWS, COLS, LAUNCHES = 16, 1000, 500
Launch = Callable[[torch.Tensor, torch.Tensor], object]


@triton.jit
def softmax(out: tl.tensor, matrix: tl.tensor, rows: int, cols: int, WIDTH: tl.constexpr) -> None:
    at = tl.arange(0, WIDTH)
    x = tl.load(matrix + tl.program_id(0) * cols + at, mask=at < cols, other=-float("inf"))
    weights = tl.exp(x - tl.max(x, 0))
    tl.store(out + tl.program_id(0) * cols + at, weights / tl.sum(weights, 0), mask=at < cols)


def launcher(who: str) -> Launch:
    if who == "Triton":
        return lambda out, x: softmax[(ROWS,)](out, x, ROWS, COLS, WIDTH=1024)
    kernel = coop.compile(Path(__file__).parents[1] / "sources/softmax.c").softmax
    return lambda out, x: kernel(out, x, ROWS, COLS, grid=ROWS // 4)


def measure(who: str, empty_folder: str) -> tuple[float, float]:
    """The two times, in a process that has not used the GPU yet."""
    os.environ.update(dict.fromkeys(("XDG_CACHE_HOME", "TRITON_CACHE_DIR", "CUDA_CACHE_PATH"), empty_folder))
    x = torch.randn(ROWS, COLS, device="cuda")
    out, expected = torch.zeros_like(x), torch.softmax(x, 1)
    torch.cuda.synchronize()
    began = time.perf_counter_ns()
    launch = launcher(who)
    launch(out, x)
    torch.cuda.synchronize()
    first = time.perf_counter_ns() - began
    torch.testing.assert_close(out, expected)

    times = []
    for _ in range(21):
        began = time.perf_counter_ns()
        for _ in range(LAUNCHES):  # too few to fill the driver's queue
            launch(out, x)
        times.append((time.perf_counter_ns() - began) / LAUNCHES)
        torch.cuda.synchronize()
    return statistics.median(times), first


def in_new_process(who: str) -> tuple[float, float]:
    """A fork spares each run the imports, which take longer than the rest."""
    with tempfile.TemporaryDirectory() as empty, multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(measure, (who, empty))


def main() -> None:
    if not torch.cuda.device_count():  # unlike is_available, this leaves the driver unstarted for the forks
        print("python.py: skipped: there is no GPU", file=sys.stderr)
        sys.exit(SKIPPED)
    for who in ("coop", "Triton"):
        runs = [in_new_process(who) for _ in range(3)]
        for row, times in zip(("python_launch", "python_first_call"), zip(*runs)):
            if row in sys.argv[1:] or len(sys.argv) == 1:
                print(row, "a row softmax", "any", who, f"{statistics.median(times):.0f}", sep="\t")


if __name__ == "__main__":
    main()

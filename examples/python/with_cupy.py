"""with_cupy.py PREFIX/share/coop/coop.h: a plain and a cooperative coop kernel under CuPy's RawKernel."""

import sys
from pathlib import Path

SKIPPED = 77
THREADS, ROWS_PER_BLOCK = 256, 4

try:
    import cupy
except ImportError:
    print("skipped: there is no CuPy")
    sys.exit(SKIPPED)


def check_softmax(source: str) -> None:
    rows, cols = 1001, 777
    x = cupy.linspace(0, 1e4, rows * cols, dtype=cupy.float32).reshape(rows, cols) % 9
    out = cupy.empty_like(x)

    softmax = cupy.RawKernel(source, "softmax")
    blocks = (rows + ROWS_PER_BLOCK - 1) // ROWS_PER_BLOCK
    softmax((blocks,), (THREADS,), (out, x, cupy.int32(rows), cupy.int32(cols)))

    powers = cupy.exp(x.astype(cupy.float64))
    cupy.testing.assert_allclose(out, powers / powers.sum(axis=1, keepdims=True), rtol=1e-5)
    print(f"softmax of {rows} rows of {cols}: right")


def check_normalize(source: str) -> None:
    blocks = cupy.cuda.Device().attributes["MultiProcessorCount"]  # all are resident at once
    size = cupy.empty(1, cupy.int64)
    cupy.RawKernel(source, "workspace_bytes")((1,), (1,), (size, cupy.int32(blocks)))
    workspace = cupy.zeros(size.item(), cupy.uint8)  # each launch leaves it ready for the next

    normalize = cupy.RawKernel(source, "normalize", enable_cooperative_groups=True)
    for n in (1_000_003, 100):
        x = cupy.linspace(1, 2, n, dtype=cupy.float32)
        expected = x / cupy.sqrt(cupy.square(x.astype(cupy.float64)).sum())
        normalize((blocks,), (THREADS,), (x, cupy.int64(n), workspace))
        cupy.testing.assert_allclose(x, expected, rtol=1e-5)
        print(f"normalize of {n} values: right")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if not cupy.is_available():
        print("skipped: CuPy finds no GPU")
        sys.exit(SKIPPED)
    source = Path(sys.argv[1]).read_text() + Path(__file__).with_name("kernels.cuh").read_text()
    check_softmax(source)
    check_normalize(source)


if __name__ == "__main__":
    main()

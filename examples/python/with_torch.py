"""with_torch.py PREFIX/share/coop/coop.h: a coop kernel on PyTorch's tensors and stream, launched by CuPy."""

import sys
from pathlib import Path

SKIPPED = 77
THREADS, ROWS_PER_BLOCK = 256, 4

try:
    import cupy
    import torch
except ImportError as error:
    print(f"skipped: it needs PyTorch and CuPy: {error}")
    sys.exit(SKIPPED)


def softmax(kernel: cupy.RawKernel, x: torch.Tensor) -> torch.Tensor:
    """Launches on PyTorch's current stream. The kernel sees only addresses, so the layout is checked here."""
    if not (x.is_cuda and x.dtype == torch.float32 and x.dim() == 2 and x.is_contiguous()):
        raise ValueError("softmax takes a contiguous float32 matrix on the GPU")
    rows, cols = x.shape
    out = torch.empty_like(x)
    blocks = (rows + ROWS_PER_BLOCK - 1) // ROWS_PER_BLOCK
    arguments = (cupy.uint64(out.data_ptr()), cupy.uint64(x.data_ptr()), cupy.int32(rows), cupy.int32(cols))
    with cupy.cuda.Device(x.device.index), cupy.cuda.Stream.from_external(torch.cuda.current_stream(x.device)):
        kernel((blocks,), (THREADS,), arguments)
    return out


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if not torch.cuda.is_available():
        print("skipped: PyTorch finds no GPU")
        sys.exit(SKIPPED)
    if not hasattr(cupy.cuda.Stream, "from_external") or not hasattr(torch.cuda.Stream, "__cuda_stream__"):
        print("skipped: sharing a stream needs CuPy 14 and PyTorch 2.10, or later")
        sys.exit(SKIPPED)
    source = Path(sys.argv[1]).read_text() + Path(__file__).with_name("kernels.cuh").read_text()
    kernel = cupy.RawKernel(source, "softmax")

    with torch.cuda.stream(torch.cuda.Stream()):
        for rows, cols in ((1001, 777), (3, 5)):
            x = torch.randn(rows, cols, device="cuda")
            torch.testing.assert_close(softmax(kernel, x), torch.softmax(x, dim=1), rtol=1e-5, atol=0)
            print(f"softmax of {rows} rows of {cols}: right")


if __name__ == "__main__":
    main()

"""with_torch.py PREFIX/share/coop/coop.h: a coop kernel on PyTorch tensors, compiled by PyTorch's own NVRTC."""

import sys
from collections.abc import Callable
from pathlib import Path

SKIPPED = 77
THREADS, ROWS_PER_BLOCK = 256, 4

try:
    import torch
except ImportError:
    print("skipped: there is no PyTorch")
    sys.exit(SKIPPED)


def softmax(kernel: Callable[..., None], x: torch.Tensor) -> torch.Tensor:
    """Launches on PyTorch's current stream. The kernel sees only addresses, so the layout is checked here."""
    if not (x.is_cuda and x.dtype == torch.float32 and x.dim() == 2 and x.is_contiguous()):
        raise ValueError("softmax takes a contiguous float32 matrix on the GPU")
    rows, cols = x.shape
    out = torch.empty_like(x)
    blocks = (rows + ROWS_PER_BLOCK - 1) // ROWS_PER_BLOCK
    kernel(grid=(blocks, 1, 1), block=(THREADS, 1, 1), args=[out, x, rows, cols])
    return out


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if not torch.cuda.is_available() or not hasattr(torch.cuda, "_compile_kernel"):
        print("skipped: this PyTorch finds no GPU, or has no torch.cuda._compile_kernel")
        sys.exit(SKIPPED)
    source = Path(sys.argv[1]).read_text() + Path(__file__).with_name("kernels.cuh").read_text()
    kernel = torch.cuda._compile_kernel(source, "softmax")

    with torch.cuda.stream(torch.cuda.Stream()):
        for rows, cols in ((1001, 777), (3, 5)):
            x = torch.randn(rows, cols, device="cuda")
            torch.testing.assert_close(softmax(kernel, x), torch.softmax(x, dim=1), rtol=1e-5, atol=0)
            print(f"softmax of {rows} rows of {cols}: right")


if __name__ == "__main__":
    main()

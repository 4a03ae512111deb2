"""The peers of tensor.c: FlashAttention-2, cuDNN and cuBLAS, through PyTorch. See harness/bench.h for the output."""

import itertools
import statistics
import sys
from collections.abc import Callable
from functools import partial

SKIPPED = 77
try:
    import torch
    from torch.nn.attention import SDPBackend, sdpa_kernel
    from torch.nn.functional import scaled_dot_product_attention
except ImportError as error:
    print(f"# FlashAttention-2, cuDNN and cuBLAS are missing: {error}")
    sys.exit(SKIPPED)

NUMBERS = 1 << 25
SIDE = 4096
BACKENDS = {"FlashAttention-2": SDPBackend.FLASH_ATTENTION, "cuDNN": SDPBackend.CUDNN_ATTENTION}


def random_numbers(*shape: int) -> torch.Tensor:
    return torch.empty(shape, dtype=torch.bfloat16, device="cuda").uniform_(-1.732, 1.732)


def record(row: str, name: str, who: str, work: Callable[[], torch.Tensor], last_rows: torch.Tensor) -> None:
    """Checks the end of the output, and then queues every run before it waits, so that the device is never idle."""
    got = work().flatten(end_dim=-2)[-len(last_rows) :].double()
    if not (got - last_rows).norm() <= 1e-2 * last_rows.norm():
        sys.exit(f"tensor.py: {row}, {name}: wrong result by {who}")
    events = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for _ in events:
        work()
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    milliseconds = statistics.median(start.elapsed_time(end) for start, end in zip(events, events[1:]))
    print(row, name, "any", who, f"{milliseconds * 1e6:.0f}", sep="\t", flush=True)


def measure_attention(dim: int, tokens: int, causal: bool) -> None:
    inputs = [random_numbers(1, NUMBERS // dim // tokens, tokens, dim) for _ in range(3)]
    expected = scaled_dot_product_attention(*(x[0, -1].double() for x in inputs), is_causal=causal)
    name = f"heads of {dim}, {tokens} tokens{', causal' if causal else ''}"
    for who, backend in BACKENDS.items():
        try:
            with sdpa_kernel(backend):
                record(
                    "attention", name, who, partial(scaled_dot_product_attention, *inputs, is_causal=causal), expected
                )
        except RuntimeError as error:
            print(f"# {who} is missing: {str(error).splitlines()[0]}")


def measure_product() -> None:
    a, b = random_numbers(SIDE, SIDE), random_numbers(SIDE, SIDE).T
    work = partial(torch.mm, a, b, out_dtype=torch.float32)
    record("matrix_product", f"bf16 to float, {SIDE} cubed", "cuBLAS", work, a[-8:].double() @ b.double())


def main() -> None:
    if not torch.cuda.is_available():
        print("tensor.py: skipped: there is no GPU", file=sys.stderr)
        sys.exit(SKIPPED)
    rows = sys.argv[1:] or ["attention", "matrix_product"]
    print(f"# PyTorch {torch.__version__}, with its FlashAttention-2, cuDNN and cuBLAS", flush=True)
    if "attention" in rows:
        for dim, tokens, causal in itertools.product((64, 128), (1000, 1024, 4096), (False, True)):
            measure_attention(dim, tokens, causal)
    if "matrix_product" in rows:
        measure_product()


if __name__ == "__main__":
    main()

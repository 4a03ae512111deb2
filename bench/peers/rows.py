"""PyTorch's side of rows.c. It takes and prints what harness/bench.h describes."""

import statistics
import sys
from collections.abc import Callable

ROWS = ["softmax", "layer_norm", "rms_norm", "top8", "odd_widths"]
WANTED = [row for row in ROWS if row in sys.argv[1:] or len(sys.argv) == 1]
SKIPPED = 77

# Importing PyTorch takes seconds, so it waits until a row is known to be wanted.
if not WANTED:
    sys.exit()
try:
    import torch
except ImportError:
    print("rows.py: skipped: there is no PyTorch", file=sys.stderr)
    sys.exit(SKIPPED)

ELEMENTS = 1 << 27
WIDTHS = [32, 128, 1024, 4096, 32768, 131072]
ODD_WIDTHS = [1001, 50257]
TYPES = {"float": (torch.float32, 1e-4), "bf16": (torch.bfloat16, 1e-2)}
EPSILON = 1e-5

Operation = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]
OPERATIONS: dict[str, Operation] = {
    "softmax": lambda x, weight, bias: torch.softmax(x, -1),
    "layer_norm": lambda x, weight, bias: torch.layer_norm(x, weight.shape, weight, bias, EPSILON),
    "rms_norm": lambda x, weight, bias: torch.rms_norm(x, weight.shape, weight, EPSILON),
    "top8": lambda x, weight, bias: torch.topk(x, 8).values,
}


def median_nanoseconds(work: Callable[[], object]) -> float:
    """Queues every run before it waits, so the device is never idle between two events."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(8)]
    for event in events:
        work()
        event.record()
    torch.cuda.synchronize()
    return float(statistics.median(start.elapsed_time(end) for start, end in zip(events, events[1:]))) * 1e6


def measure(row: str, name: str, operation: Operation, type_name: str, width: int) -> None:
    dtype, tolerance = TYPES[type_name]
    x = torch.empty(ELEMENTS // width, width, dtype=dtype, device="cuda").uniform_(-4, 4)
    weight, bias = torch.empty(2, width, dtype=dtype, device="cuda").uniform_(-1, 1)

    got = operation(x, weight, bias)[-3:].cpu().double()
    expected = operation(x[-3:].cpu().double(), weight.cpu().double(), bias.cpu().double())
    if not (got - expected).norm() <= tolerance * expected.norm():
        sys.exit(f"rows.py: wrong result: {row}, {name}")
    print(row, name, "any", "PyTorch", median_nanoseconds(lambda: operation(x, weight, bias)), sep="\t", flush=True)


def main() -> None:
    if not torch.cuda.is_available():
        print("rows.py: skipped: there is no GPU", file=sys.stderr)
        sys.exit(SKIPPED)
    for row, operation in OPERATIONS.items():
        for type_name in TYPES:
            for width in WIDTHS if row in WANTED else []:
                measure(row, f"{type_name}, {width} wide", operation, type_name, width)
            for width in ODD_WIDTHS if "odd_widths" in WANTED and row != "top8" else []:
                measure("odd_widths", f"{row}, {type_name}, {width} wide", operation, type_name, width)


if __name__ == "__main__":
    main()

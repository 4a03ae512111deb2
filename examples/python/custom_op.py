"""A coop kernel as a PyTorch operator, with a gradient, under torch.compile. It runs on the GPU if there is one."""

# mypy: allow-untyped-decorators
from pathlib import Path
from typing import Any

import torch

import coop_gpu as coop

ROWS_PER_BLOCK = 4
kernels = coop.compile(Path(__file__).with_name("softmax.c"))


@torch.library.custom_op("example::softmax", mutates_args=())
def softmax(x: torch.Tensor) -> torch.Tensor:
    rows, cols = x.shape
    out = x.new_empty(x.shape)
    kernels.softmax(out, x.contiguous(), rows, cols, grid=-(-rows // ROWS_PER_BLOCK))
    return out


@softmax.register_fake
def result_of(x: torch.Tensor) -> torch.Tensor:
    return x.new_empty(x.shape)


def save(ctx: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
    ctx.save_for_backward(output)


def backward(ctx: Any, gradient: torch.Tensor) -> torch.Tensor:
    (y,) = ctx.saved_tensors
    return y * (gradient - (gradient * y).sum(1, keepdim=True))


softmax.register_autograd(backward, setup_context=save)


def main() -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    x = torch.randn(101, 77, device=device, requires_grad=True)
    # Inductor would build the rest with a C++ compiler on the CPU.
    backend = "inductor" if device == "cuda" else "aot_eager"
    compiled = torch.compile(lambda x: softmax(2 * x).square().sum(), fullgraph=True, backend=backend)
    loss, expected = compiled(x), torch.softmax(2 * x, 1).square().sum()
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(torch.autograd.grad(loss, x), torch.autograd.grad(expected, x))
    print(f"the loss and its gradient are right, on {device}")


if __name__ == "__main__":
    main()

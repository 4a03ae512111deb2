"""The row operations in Triton. A program takes ROWS rows, in chunks of COLS columns."""

# mypy: allow-untyped-decorators
from collections.abc import Callable
from functools import partial

import torch
import triton
import triton.language as tl


@triton.jit
def load_chunk(row: tl.tensor, cols: tl.tensor, live: tl.tensor, WIDTH: tl.constexpr, FILL: tl.constexpr) -> tl.tensor:
    return tl.load(row + cols, mask=live & (cols < WIDTH), other=FILL).to(tl.float32)


@triton.jit
def normalize(
    out: tl.tensor,
    matrix: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
    OP: tl.constexpr,
    HEIGHT: tl.constexpr,
    WIDTH: tl.constexpr,
    ROWS: tl.constexpr,
    COLS: tl.constexpr,
) -> None:
    """Gathers each row's statistics, and then writes. A row of one chunk stays in registers between the two."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    live, cols, row = rows < HEIGHT, tl.arange(0, COLS)[None, :], matrix + rows * WIDTH
    FILL: tl.constexpr = -1e30 if OP == "softmax" else 0.0
    x = load_chunk(row, cols, live, WIDTH, FILL)
    if OP == "softmax":
        shift = tl.max(x, 1, keep_dims=True)
        total = tl.sum(tl.exp(x - shift), 1, keep_dims=True)
        for start in range(COLS, WIDTH, COLS):
            more = load_chunk(row, start + cols, live, WIDTH, FILL)
            largest = tl.maximum(shift, tl.max(more, 1, keep_dims=True))
            total = total * tl.exp(shift - largest) + tl.sum(tl.exp(more - largest), 1, keep_dims=True)
            shift = largest
        scale = 1 / total
    else:
        sums, squares = x, x * x
        for start in range(COLS, WIDTH, COLS):
            more = load_chunk(row, start + cols, live, WIDTH, FILL)
            sums += more
            squares += more * more
        variance = tl.sum(squares, 1, keep_dims=True) / WIDTH
        if OP == "layer_norm":
            shift = tl.sum(sums, 1, keep_dims=True) / WIDTH
            variance -= shift * shift
        scale = tl.rsqrt(variance + 1e-5)

    for first in range(0, WIDTH, COLS):
        at = first + cols
        if COLS < WIDTH:
            x = load_chunk(row, at, live, WIDTH, FILL)
        if OP == "softmax":
            y = tl.exp(x - shift) * scale
        elif OP == "rms_norm":
            y = x * scale * tl.load(weight + at, mask=at < WIDTH)
        else:
            y = (x - shift) * scale * tl.load(weight + at, mask=at < WIDTH) + tl.load(bias + at, mask=at < WIDTH)
        tl.store(out + rows * WIDTH + at, y, mask=live & (at < WIDTH))


@triton.jit
def top8(
    values: tl.tensor,
    indices: tl.tensor,
    matrix: tl.tensor,
    HEIGHT: tl.constexpr,
    WIDTH: tl.constexpr,
    ROWS: tl.constexpr,
    COLS: tl.constexpr,
) -> None:
    """Takes eight maxima from the first chunk. A later chunk is searched only while its maximum beats the eighth."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    live, cols, row = rows < HEIGHT, tl.arange(0, COLS)[None, :], matrix + rows * WIDTH
    ranks = tl.arange(0, 8)[None, :]
    best, columns = tl.zeros((ROWS, 8), tl.float32), tl.zeros((ROWS, 8), tl.int32)
    x = load_chunk(row, cols, live, WIDTH, -1e30)
    for rank in tl.static_range(8):
        top = tl.max(x, 1, keep_dims=True)
        column = tl.min(tl.where(x == top, cols, COLS), 1, keep_dims=True)
        best, columns = tl.where(ranks == rank, top, best), tl.where(ranks == rank, column, columns)
        x = tl.where(cols == column, -1e30, x)
    if COLS < WIDTH:
        tl.static_assert(ROWS == 1)
        for start in range(COLS, WIDTH, COLS):
            x = load_chunk(row, start + cols, live, WIDTH, -1e30)
            largest, eighth = tl.max(x), tl.min(best)
            while largest > eighth:
                found = tl.min(tl.where(x == largest, cols, COLS))
                slot = tl.max(tl.where(best == eighth, ranks, 0))
                best, columns = tl.where(ranks == slot, largest, best), tl.where(ranks == slot, start + found, columns)
                x = tl.where(cols == found, -1e30, x)
                largest, eighth = tl.max(x), tl.min(best)
        other, own = best[:, None, :], best[:, :, None]
        ranks = tl.sum(((other > own) | (other == own) & (columns[:, None, :] < columns[:, :, None])).to(tl.int32), 2)
    tl.store(values + rows * 8 + ranks, best, mask=live)
    tl.store(indices + rows * 8 + ranks, columns, mask=live)


def variants(
    operation: str, x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor
) -> dict[str, Callable[[], torch.Tensor]]:
    """Compiles the operation for a few divisions of the work, and runs nothing."""
    height, width = x.shape
    whole = triton.next_power_of_2(width)
    if operation == "top8":
        out = x.new_empty(height, 8)
        kernel, arguments = top8, [out, x.new_empty(height, 8, dtype=torch.int64), x]
        tiles = [(512, 1), (1024, 1), (4096, 4)]
    else:
        out = torch.empty_like(x)
        kernel, arguments = normalize, [out, x, weight, bias, operation]
        tiles = [(2048, 4), (4096, 4)] if whole <= 4096 else [(8192, 16), (min(whole, 32768), 32)]
        if height <= 8 and whole <= 4096:  # a few rows are sooner done with more threads
            tiles = [(whole, 8), (whole, 16)]

    def run(launch: Callable[[], object]) -> torch.Tensor:
        launch()
        return out

    found: dict[str, Callable[[], torch.Tensor]] = {}
    for elements, warps in tiles:
        rows, cols = max(1, elements // whole), min(whole, elements)
        grid, words = (triton.cdiv(height, rows),), [*arguments, height, width, rows, cols]
        kernel.warmup(*words, grid=grid, num_warps=warps)
        found[f"Triton, {rows} x {cols}, {warps} warps"] = partial(run, partial(kernel[grid], *words, num_warps=warps))
    return found

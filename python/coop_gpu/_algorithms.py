"""The whole-array calls on arrays of one axis."""

from typing import Literal

from ._job import INTEGERS, NUMBERS, TYPES, A, Job, dtype_of

Op = Literal["sum", "min", "max"]


def reduce(x: A, op: Op = "sum") -> A:
    """The sum, least or greatest of a one-axis array, as an array without axes. An empty one gives the identity."""
    job = Job("reduce", x)
    items = job.take("x", x, NUMBERS)
    result: A = job.empty(())
    job.run("reduce", "ppqii", result, items, len(items), TYPES[dtype_of(x)], job.op(op))
    return result


def scan(name: str, x: A, op: Op) -> A:
    job = Job(name, x)
    items = job.take("x", x, NUMBERS)
    result: A = job.empty(items.shape)
    job.run(name, "ppqii", result, items, len(items), TYPES[dtype_of(x)], job.op(op))
    return result


def inclusive_scan(x: A, op: Op = "sum") -> A:
    """Element i is the fold of x[0] to x[i]."""
    return scan("inclusive_scan", x, op)


def exclusive_scan(x: A, op: Op = "sum") -> A:
    """Element i is the fold of the elements before x[i]. The first is the identity."""
    return scan("exclusive_scan", x, op)


def select(x: A, flags: A) -> A:
    """The elements whose flag, a bool or a byte, is not 0, in order. It waits for the device, to learn their number."""
    job = Job("select", x)
    items, keep = job.take("x", x, NUMBERS), job.take("flags", flags, ("bool", "uint8", "int8"))
    if len(keep) != len(items):
        raise ValueError(f"coop.select: x has {len(items)} elements, and flags has {len(keep)}")
    result, kept = job.empty(items.shape), job.empty((), "int64")
    job.run("select", "ppppqi", result, kept, items, keep, len(items), TYPES[dtype_of(x)])
    with job.on_device():
        selected: A = result[: int(kept)]
    return selected


def segmented_reduce(x: A, offsets: A, op: Op = "sum") -> A:
    """Element s is the fold of x[offsets[s] : offsets[s + 1]]. The offsets do not decrease, or pass the end of x."""
    job = Job("segmented_reduce", x)
    items, bounds = job.take("x", x, NUMBERS), job.take("offsets", offsets, INTEGERS)
    segments = len(bounds) - 1
    if segments < 0:
        raise ValueError("coop.segmented_reduce: offsets is empty, and must have one more element than the result")
    result: A = job.empty((segments,))
    numbers = TYPES[dtype_of(bounds)], segments, TYPES[dtype_of(x)], job.op(op)
    job.run("segmented_reduce", "ppqpiqii", result, items, len(items), bounds, *numbers)
    return result

"""The whole-array calls that work along the last axis."""

import math
import numbers
import operator
from typing import Any, cast

from ._arrays import is_tensor, library_of
from ._job import NUMBERS, TYPES, A, Job, dtype_of

FLOATS = ("float32", "float16", "bfloat16")
INDEX_BYTES, LARGEST_INT = 8, 2**31 - 1
# The fields of coop_draw, each of 4 bytes.
DRAW = ("uniform", "temperature", "top_k", "top_p", "min_p")


class Rows(Job):
    """A call whose first array is taken as a dense matrix."""

    def __init__(self, name: str, x: Any, dtypes: tuple[str, ...], role: str = "x") -> None:
        super().__init__(name, x)
        self.items = self.take(role, x, dtypes, axes=None)
        *self.others, self.cols = self.items.shape
        self.rows, self.type = math.prod(self.others), TYPES[dtype_of(x)]
        self.sizes = self.rows, self.cols, self.cols  # the last is the stride

    def for_each_column(self, role: str, x: Any) -> Any:
        """Checks a weight or a bias."""
        if x is None:
            return None
        items = self.take(role, x, (dtype_of(self.first),))
        if len(items) != self.cols:
            raise ValueError(f"coop.{self.name}: {role} has {len(items)} elements, and a row of x has {self.cols}")
        return items

    def offsets(self) -> Any:
        """Where each row starts, and where the last ends."""
        device = {"device": self.first.device} if is_tensor(self.first) else {}
        with self.on_device():
            return self.library.arange(0, (self.rows + 1) * self.cols, self.cols, dtype=self.library.int64, **device)


def sort(x: A, *, descending: bool = False) -> A:
    """Each row in order. -0 is below +0, and NaN is last in both directions."""
    job = Rows("sort", x, NUMBERS)
    result: A = job.empty(job.items.shape)
    count, order = job.rows * job.cols, (job.type, bool(descending))
    if job.rows == 1 or not count:
        job.run("sort", "ppqii", result, job.items, count, *order)
    else:
        job.run("segmented_sort", "ppqpiqii", result, job.items, count, job.offsets(), TYPES["int64"], job.rows, *order)
    return result


def argsort(x: A, *, descending: bool = False) -> A:
    """The columns that put each row in the order of `sort`. Equal keys keep theirs."""
    job = Rows("argsort", x, NUMBERS)
    result = job.empty(job.items.shape, "int64")
    count, order = job.rows * job.cols, (job.type, INDEX_BYTES, bool(descending))
    arrays = job.empty(job.items.shape), result, job.items, None
    if job.rows == 1 or not count:
        job.run("sort_pairs", "ppppqizi", *arrays, count, *order)
    else:
        offsets = job.offsets()
        job.run("segmented_sort_pairs", "ppppqpiqizi", *arrays, count, offsets, TYPES["int64"], job.rows, *order)
        with job.on_device():
            result -= offsets[:-1].reshape(*job.others, 1)  # the positions count through the whole array
    columns: A = result
    return columns


def top_k(x: A, k: int) -> tuple[A, A]:
    """Each row's k largest keys, best first, and their columns. Of equal keys the earlier wins, and NaN is last."""
    job, k = Rows("top_k", x, NUMBERS), operator.index(k)
    if not 0 <= k <= job.cols:
        raise ValueError(f"coop.top_k: k is {k}, and must be from 0 to the {job.cols} elements of a row")
    keys, columns = job.empty((*job.others, k)), job.empty((*job.others, k), "int64")
    job.run("top_k", "pppqqqqi", keys, columns, job.items, *job.sizes, k, job.type)
    return keys, columns


def softmax(x: A) -> A:
    """Of each row. -inf gives 0. A row with nothing else, or with NaN or +inf, is all NaN."""
    job = Rows("softmax", x, FLOATS)
    result: A = job.empty(job.items.shape)
    job.run("softmax", "ppqqqi", result, job.items, *job.sizes, job.type)
    return result


def rms_norm(x: A, weight: A | None = None, eps: float = 1e-5) -> A:
    """x / sqrt(mean(x ** 2) + eps) * weight, for each row. `weight` has the dtype of x."""
    job = Rows("rms_norm", x, FLOATS)
    weights = job.for_each_column("weight", weight)
    result: A = job.empty(job.items.shape)
    job.run("rms_norm", "pppqqqfi", result, job.items, weights, *job.sizes, float(eps), job.type)
    return result


def layer_norm(x: A, weight: A | None = None, bias: A | None = None, eps: float = 1e-5) -> A:
    """d / sqrt(mean(d ** 2) + eps) * weight + bias, where d is a row less its mean."""
    job = Rows("layer_norm", x, FLOATS)
    weights, biases = job.for_each_column("weight", weight), job.for_each_column("bias", bias)
    result: A = job.empty(job.items.shape)
    job.run("layer_norm", "ppppqqqfi", result, job.items, weights, biases, *job.sizes, float(eps), job.type)
    return result


def set_field(job: Rows, field: Any, name: str, value: Any) -> None:
    """A number reaches the device as a kernel's argument, so that nothing waits and a graph can capture it."""
    is_count = name == "top_k"
    if isinstance(value, numbers.Integral if is_count else numbers.Real):
        number = min(max(int(cast(int, value)), 0), LARGEST_INT) if is_count else float(value)
        (field.fill_ if is_tensor(field) else field.fill)(number)
        return
    if library_of(value) is not job.library:
        wanted = f"{'an integer' if is_count else 'a number'} or an array of {job.library.__name__}"
        raise TypeError(f"coop.sample: {name} must be {wanted}, and is {type(value).__name__}")
    if tuple(value.shape) not in ((), field.shape):
        raise ValueError(f"coop.sample: {name} has the shape {tuple(value.shape)}, and must have {tuple(field.shape)}")
    if getattr(value, "device", None) != getattr(field, "device", None):
        raise ValueError(f"coop.sample: {name} is on {value.device}, and logits is on {field.device}")
    items = job.take(name, value.reshape(-1), ("int32", "int64") if is_count else (*FLOATS, "float64"))
    field[...] = (items.clip(0, LARGEST_INT) if is_count else items).reshape(value.shape)


def sample(
    logits: A,
    uniform: A | float,
    *,
    temperature: A | float = 1.0,
    top_k: A | int = 0,
    top_p: A | float = 1.0,
    min_p: A | float = 0.0,
) -> A:
    """One column of each row, drawn by `uniform`, which is from 0 to 1; or -1 for a row of only -inf and NaN.

    Each setting is a number, or an array with one for each row. A temperature of 0 gives the largest logit's column.
    """
    job = Rows("sample", logits, FLOATS, "logits")
    draws = job.empty((*job.others, len(DRAW)), "float32")
    with job.on_device():
        for i, (name, value) in enumerate(zip(DRAW, (uniform, temperature, top_k, top_p, min_p))):
            set_field(job, (draws.view(job.library.int32) if name == "top_k" else draws)[..., i], name, value)
    tokens: A = job.empty(job.others, "int64")
    job.run("sample", "pppqqqi", tokens, job.items, draws, *job.sizes, job.type)
    return tokens

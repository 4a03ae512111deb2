"""What each whole-array call does: check its arguments, have their own library allocate the result, and call coop."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from . import _host
from ._arrays import HOST, Array, current_stream, is_tensor, library_of, place_name, view
from ._errors import Fault
from ._native import on_gpu
from ._worker import Call

A = TypeVar("A")

# The values of coop_type and coop_op.
TYPES = {"int32": 0, "uint32": 1, "float32": 2, "int64": 3, "uint64": 4, "float64": 5, "float16": 6, "bfloat16": 7}
OPS = {"sum": 0, "min": 2, "max": 3}
INTEGERS = ("int32", "uint32", "int64", "uint64")
NUMBERS = (*INTEGERS, "float32", "float64", "float16", "bfloat16")


def dtype_of(x: Any) -> str:
    return str(x.dtype).removeprefix("torch.")


class Job:
    """One call, on the device and in the library of its first array."""

    def __init__(self, name: str, first: Any) -> None:
        self.name, self.first, self.library = name, first, library_of(first)
        self.stream = current_stream([first])

    @contextlib.contextmanager
    def on_device(self) -> Iterator[None]:
        """CuPy allocates on its current device."""
        with self.first.device if self.library.__name__ == "cupy" else contextlib.nullcontext():
            yield

    def take(self, role: str, x: Any, dtypes: Sequence[str], axes: int | None = 1) -> Any:
        """Checks an argument, and gives it in contiguous form. With `axes` None, it needs one or more."""
        subject = f"coop.{self.name}: {role}"
        if not library_of(x):
            raise TypeError(f"{subject} must be a NumPy, PyTorch or CuPy array, and is {type(x).__name__}")
        if dtype_of(x) not in dtypes:
            raise TypeError(f"{subject} must be an array of {' or '.join(dtypes)}, and is one of {dtype_of(x)}")
        if x.ndim != axes if axes else not x.ndim:
            raise ValueError(f"{subject} must have {axes or 'at least one'} axis, and has {x.ndim}")
        if is_tensor(x):
            if x.requires_grad and library_of(x).is_grad_enabled():
                raise ValueError(f"{subject} requires a gradient, which coop does not give; use torch.no_grad()")
            return x.detach().resolve_neg().contiguous() if str(x.layout) == "torch.strided" else x
        with self.on_device():
            return x if x.flags.c_contiguous and getattr(x.flags, "aligned", True) else x.copy(order="C")

    def empty(self, shape: Sequence[int], dtype: str | None = None) -> Any:
        element = getattr(self.library, dtype) if dtype else self.first.dtype
        if is_tensor(self.first):
            return self.library.empty(tuple(shape), dtype=element, device=self.first.device)
        with self.on_device():
            return self.library.empty(tuple(shape), dtype=element)

    def op(self, name: str) -> int:
        if name not in OPS:
            raise ValueError(f'coop.{self.name}: op is "sum", "min" or "max", and not {name!r}')
        return OPS[name]

    def run(self, function: str, types: str, *arguments: Any) -> None:
        """Calls coop_device_`function`. `types` leaves out the stream, and has a p for each array."""
        try:
            values = [view(x, self.stream) if t == "p" and x is not None else x for t, x in zip(types, arguments)]
        except ValueError as error:
            raise ValueError(f"coop.{self.name}: an array {error}") from None
        devices = {x.device for x in values if isinstance(x, Array)}
        if len(devices) > 1:
            places = " and ".join(map(place_name, sorted(devices)))
            raise ValueError(f"coop.{self.name}: all arrays must be on one device, but they are on {places}")
        call = Call(f"coop_device_{function}", types + "p")
        if HOST in devices:
            if reports := _host.run(call, [*values, None]):
                raise Fault(reports)
            return
        with on_gpu(devices.pop()) as library:
            library.call(*call, *(x.address if isinstance(x, Array) else x for x in values), self.stream)

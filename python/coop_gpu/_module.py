"""Modules and their kernels: from Python's arguments to one launch."""

import enum
import itertools
import operator
import re
import struct
import sys
import threading
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from . import _host
from ._arrays import HOST, Array, current_stream, is_tensor, place_name, stream_number, view
from ._compilers import Code, compile_for_host, compile_with_nvrtc
from ._errors import CheckWarning, CompileError, Fault, Report, error_for
from ._native import architecture_of, library
from ._signature import DYNAMIC, Parameter, Signature
from ._source import Define, Source, StrPath
from ._tensors import TensorPath
from ._worker import Launch


class Fit(enum.Enum):
    """The type of FIT."""

    FIT = -2


FIT = Fit.FIT
"""As a grid, or its first axis: as many blocks as are resident at once."""

EMPTY, LARGEST = -(2**31), 2**63 - 1
Size = int | tuple[int, ...] | None
Grid = int | Fit | tuple[int | Fit, ...] | None


def axes(name: str, size: Any) -> tuple[int, ...]:
    """The three axes of a coop_config, where 0 means the default."""
    if size is None:
        return (0, 0, 0)
    if type(size) is int and 0 < size <= LARGEST:
        return (size, 0, 0)
    given = size if isinstance(size, tuple | list) else (size,)
    if not 1 <= len(given) <= 3:
        raise ValueError(f"{name}= has one to three axes, and not {len(given)}")
    try:
        numbers = [axis if axis is FIT else operator.index(axis) for axis in given]
    except TypeError:
        raise TypeError(f"{name}= is an integer or a tuple of them, and not {size!r}") from None
    least = 0 if name == "grid" else 1
    if any(axis is not FIT and not least <= axis <= LARGEST for axis in numbers):
        raise ValueError(f"{name}={size!r} has an axis that is below {least}, or too large")
    return (*(FIT.value if axis is FIT else axis or EMPTY for axis in numbers), 0, 0)[:3]


class Builds:
    """A source's code for each place. Each is made when it is first needed."""

    numbers = itertools.count()

    def __init__(self, source: Source, check: bool) -> None:
        self.source, self.check, self.number = source, check, next(self.numbers)
        self.lock = threading.Lock()
        self.codes: dict[int, Code] = {}  # by architecture, with 0 for the CPU
        self.loaded: dict[int, int] = {}

    def code(self, architecture: int) -> Code:
        with self.lock:
            if architecture not in self.codes and architecture:
                code = self.codes[architecture] = compile_with_nvrtc(self.source, architecture)
                self.loaded[architecture] = library().module(architecture, code.ptx, code.cubin)
            elif architecture not in self.codes:
                self.codes[architecture] = compile_for_host(self.source, self.check)
            return self.codes[architecture]

    def signature(self, architecture: int, known: Signature) -> Signature:
        """The kernel's in that code, which must take the arguments that were checked against `known`."""
        found = self.code(architecture).signatures.get(known.name)
        if not found or found.layout != known.layout:
            raise CompileError(f"{known.name} does not have the same parameters on the host and on the GPU")
        return found


class Kernel:
    """One kernel of a module. Calling it launches it."""

    def __init__(self, builds: Builds, signature: Signature) -> None:
        self._builds, self._signature = builds, signature
        self._pack = struct.Struct(signature.launch_format).pack
        self._cluster = 1 if signature.is_cuda and signature.shape.cluster[0] == DYNAMIC else None
        self._handles: dict[int, int] = {}  # by GPU
        self._tensors: TensorPath | None = None

    def __repr__(self) -> str:
        return f"<coop kernel {self._signature.name}({', '.join(p.name for p in self._signature.parameters)})>"

    def __call__(
        self,
        *arguments: Any,
        grid: Grid = None,
        block: Size = None,
        cluster: Size = None,
        shared_bytes: int = 0,
        stream: object = None,
    ) -> None:
        """Launches the kernel where its arrays are. On a GPU it does not wait.

        A size that is left out is the shape's. Raises TypeError or ValueError before anything runs, and Fault where
        the CPU back end finds an error.
        """
        if type(shared_bytes) is not int or not 0 <= shared_bytes <= LARGEST:
            shared_bytes = operator.index(shared_bytes)
            if not 0 <= shared_bytes <= LARGEST:
                raise ValueError(f"shared_bytes={shared_bytes} is negative, or too large")
        cluster = self._cluster if cluster is None else cluster
        config = (*axes("grid", grid), *axes("block", block), *axes("cluster", cluster), shared_bytes)
        if not (stream is None and self._tensors and self._tensors.launch(config, arguments)):
            self._launch(config, arguments, stream)

    def _value(self, parameter: Parameter, x: object, stream: int) -> Array | int | float | bytes:
        subject = f"{self._signature.name}: {parameter.name}"
        if not parameter.is_pointer:
            try:
                return parameter.scalar(x)
            except TypeError as expected:
                given = type(x).__name__ if hasattr(x, "__dlpack__") else repr(x)[:40]
                raise TypeError(f"{subject} must be {expected}, and is {given}") from None
        try:
            array = None if x is None else view(x, stream)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{subject} {error}") from None
        if array and parameter.dtype and array.dtype not in parameter.dtypes:
            raise TypeError(f"{subject} must be an array of {parameter.dtype}, and is one of {array.dtype}")
        if array and not array.is_contiguous:
            raise ValueError(f"{subject} is not contiguous")
        if array and not array.is_writable and not parameter.is_const:
            raise ValueError(f"{subject} is read-only, and the parameter does not point to const")
        return array or 0

    def _device(self, values: list[Any]) -> int | None:
        places = {x.device: p.name for p, x in zip(self._signature.parameters, values) if isinstance(x, Array)}
        if len(places) > 1:
            both = " and ".join(f"{name} is on {place_name(device)}" for device, name in places.items())
            raise ValueError(f"{self._signature.name}: all arrays must be on one device, but {both}")
        return next(iter(places), None)

    def _launch(self, config: tuple[int, ...], arguments: tuple[Any, ...], given_stream: object) -> None:
        parameters = self._signature.parameters
        if len(arguments) != len(parameters):
            missing = f"; {parameters[len(arguments)].name} is missing" if len(arguments) < len(parameters) else ""
            names = ", ".join(p.name for p in parameters)
            raise TypeError(
                f"{self._signature.name} takes {len(parameters)} arguments ({names}), and got {len(arguments)}{missing}"
            )
        stream = current_stream(arguments) if given_stream is None else stream_number(given_stream)
        values = [self._value(parameter, x, stream) for parameter, x in zip(parameters, arguments)]
        device = self._device(values)
        if device is None:
            device = HOST if given_stream is None else 0

        written = [x for p, x in zip(parameters, arguments) if p.is_pointer and not p.is_const and is_tensor(x)]
        if written:  # so that autograd refuses a gradient from a saved tensor that has changed
            sys.modules["torch"].autograd.graph.increment_version(written)
        if device == HOST or self._builds.check:
            self._launch_on_host([*config, HOST, 0, *values], stream)
            return
        addresses = [x.address if isinstance(x, Array) else x for x in values]
        status = library().launch(self._handle(device), self._pack(*config, device, stream, *addresses))
        if status:
            raise error_for(status, library().message())
        if not self._tensors and any(map(is_tensor, arguments)):
            self._tensors = TensorPath(self._signature, self._handles)

    def _handle(self, device: int) -> int:
        if device not in self._handles:
            architecture = architecture_of(device)
            own = self._builds.signature(architecture, self._signature)
            sizes = [p.bytes for p in own.parameters]
            module = self._builds.loaded[architecture]
            self._handles[device] = library().kernel(module, own.entry, own.file, own.shape.packed(), sizes)
        return self._handles[device]

    def _launch_on_host(self, values: list[Any], stream: int) -> None:
        builds = self._builds
        code, own = builds.code(0), builds.signature(0, self._signature)
        launch = Launch(
            module=builds.number,
            code=code.ptx or code.shared_object,
            is_ptx=bool(code.ptx),
            checked=builds.check,
            entry=own.entry,
            file=own.file,
            shape=own.shape.packed(),
            sizes=[p.bytes for p in own.parameters],
            format=self._signature.launch_format,
        )
        found = _host.run(launch, values, has_checker=launch.checked or launch.is_ptx, stream=stream)
        reports = [self._in_own_words(report) for report in found if builds.check or report.kind != "unchecked"]
        if any(report.is_error for report in reports):
            raise Fault(reports)
        for report in reports:
            warnings.warn(CheckWarning(report), stacklevel=4)

    def _in_own_words(self, report: Report) -> Report:
        """With the parameters' names, and with the kernel's line where the report has none."""
        names = [p.name for p in self._signature.parameters]
        message = re.sub(r"the kernel's argument (\d+)", lambda m: f"the array {names[int(m[1]) - 1]}", report.message)
        if report.file:
            return replace(report, message=message)
        return replace(report, message=message, file=self._signature.file, line=self._signature.shape.line)


class Module:
    """A compiled source. Each of its kernels is an attribute."""

    def __init__(self, builds: Builds, signatures: dict[str, Signature]) -> None:
        vars(self).update({name: Kernel(builds, signature) for name, signature in signatures.items()})

    def __getattr__(self, name: str) -> Kernel:
        raise AttributeError(f"there is no kernel {name}; the module has {', '.join(vars(self))}")

    def __repr__(self) -> str:
        return f"<coop module of {', '.join(vars(self))}>"


def compile(
    source: StrPath,
    *,
    defines: Mapping[str, Define] | None = None,
    include_dirs: Iterable[StrPath] = (),
    check: bool = False,
) -> Module:
    """Compiles coop's C, or CUDA C++ with extern "C" kernels, from text or from a pathlib.Path.

    With `check`, every launch runs on the CPU under the checker. Raises CompileError.
    """
    builds = Builds(Source(source, defines or {}, include_dirs), check)
    try:
        architecture = 0 if check else architecture_of(0)
    except RuntimeError:
        architecture = 0
    signatures = builds.code(architecture).signatures
    if not signatures:
        raise CompileError(f'{builds.source.name} has no kernel: neither COOP_KERNEL nor extern "C" __global__')
    return Module(builds, signatures)

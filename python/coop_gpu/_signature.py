"""A kernel's shape and parameters, read from the descriptions that describe.h leaves in compiled code."""

import operator
import os
import re
import struct
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

MARK = b"a coop kernel follows\0\0\0"
DYNAMIC = -1
ENTRY_PREFIX = "coop__entry__"

# By the kind of number and its size: the dtype, and the format for the struct module.
NUMBERS = {
    ("b", 1): ("bool", "?"), ("c", 1): ("int8", "b"), ("B", 2): ("bfloat16", "H"),
    ("i", 1): ("int8", "b"), ("i", 2): ("int16", "h"), ("i", 4): ("int32", "i"), ("i", 8): ("int64", "q"),
    ("u", 1): ("uint8", "B"), ("u", 2): ("uint16", "H"), ("u", 4): ("uint32", "I"), ("u", 8): ("uint64", "Q"),
    ("f", 2): ("float16", "e"), ("f", 4): ("float32", "f"), ("f", 8): ("float64", "d"),
}  # fmt: skip


class Shape(NamedTuple):
    """The fields of a python_shape."""

    block: tuple[int, ...]
    grid: tuple[int, ...]
    cluster: tuple[int, ...]
    max_threads: int
    whole_warps: int
    cooperative: int
    line: int
    parameters: int

    def packed(self) -> bytes:
        return struct.pack("14q", *self.block, *self.grid, *self.cluster, *self[3:])


class Parameter:
    """One parameter, from its name and its code."""

    def __init__(self, name: str, code: int) -> None:
        kind = chr(code & 0xFF)
        self.name = name
        self.is_pointer, self.is_const, self.bytes = bool(code >> 16 & 1), bool(code >> 17 & 1), code >> 32
        self.dtype: str | None
        self.dtype, letter = NUMBERS.get((kind, code >> 8 & 0xFF), (None, f"{self.bytes}s"))
        self.format = "Q" if self.is_pointer else letter
        # What an array may hold. A pointer to void or to a struct has no dtype, and takes any.
        self.dtypes = {self.dtype}
        if kind == "c":
            self.dtypes.add("uint8")
        if self.dtype == "uint8" and self.is_const:
            self.dtypes.add("bool")

    def scalar(self, value: Any) -> int | float | bytes:
        """The value, ready for `format`. The TypeError says what is expected."""
        if self.dtype is None:
            data = memoryview(value).tobytes() if has_buffer(value) else None
            if data is None or len(data) != self.bytes:
                raise TypeError(f"a struct of {self.bytes} bytes, as bytes or a ctypes.Structure")
            return data
        if self.dtype == "bool":
            if type(value).__name__ not in ("bool", "bool_") and not (type(value) is int and value in (0, 1)):
                raise TypeError("a bool")
            return bool(value)
        try:
            if "float" not in self.dtype and not hasattr(value, "__dlpack__"):
                number: int | float = operator.index(value)
            elif isinstance(value, Real):
                number = bfloat16_bits(float(value)) if self.dtype == "bfloat16" else float(value)
            else:
                raise TypeError
            struct.pack("=" + self.format, number)
        except (TypeError, OverflowError, struct.error):
            noun = "a number" if "float" in self.dtype else "an integer"
            raise TypeError(f"{noun} in the range of {self.dtype}") from None
        return number


def has_buffer(value: Any) -> bool:
    try:
        memoryview(value)
    except TypeError:
        return False
    return True


def bfloat16_bits(x: float) -> int:
    bits: int = struct.unpack("=I", struct.pack("=f", x))[0]
    return 0x7FFF if x != x else (bits + 0x7FFF + (bits >> 16 & 1)) >> 16


@dataclass
class Signature:
    """One kernel. `entry` is its name in the compiled code."""

    name: str
    entry: str
    file: str
    shape: Shape
    parameters: list[Parameter]
    is_cuda: bool = False

    @cached_property
    def layout(self) -> list[tuple[int, str | None]]:
        """What two compilers must agree on. C and C++ differ on the sign of an enum, which does no harm."""
        return [(p.bytes, p.dtype if p.is_pointer else None) for p in self.parameters]

    @cached_property
    def launch_format(self) -> str:
        """A python_launch and the arguments after it."""
        return "=11qQ" + "".join(f"{p.format}{-p.bytes % 16}x" for p in self.parameters)


def read_descriptions(data: bytes) -> dict[str, Signature]:
    """The kernels that COOP_KERNEL has defined in a shared object, or in the variables of some PTX."""
    signatures = {}
    for mark in re.finditer(re.escape(MARK), data):
        numbers = struct.unpack_from("14q", data, mark.end())
        shape = Shape(numbers[0:3], numbers[3:6], numbers[6:9], *numbers[9:])
        codes = struct.unpack_from(f"{shape.parameters}q", data, mark.end() + 14 * 8)
        texts = data[mark.end() + (14 + len(codes)) * 8 :].split(b"\0", len(codes) + 2)[:-1]
        name, file, *pairs = map(os.fsdecode, texts)
        names = [pair[:-1].rpartition(",")[2].strip() for pair in pairs]
        signatures[name] = Signature(name, name, file, shape, list(map(Parameter, names, codes)))
    return signatures


def variables_in(ptx: str, prefix: str) -> dict[str, bytes]:
    """The contents of the variables whose names have the prefix. PTX leaves out the zeros at the end."""
    found = re.findall(rf"\.b8 {prefix}(\w+)\[(\d+)\] = \{{([\d, ]*)\}}", ptx)
    return {name: bytes(map(int, values.split(","))).ljust(int(size), b"\0") for name, size, values in found}


def entries_in(ptx: str) -> dict[str, str]:
    """The directives of each entry point that is extern "C"."""
    return dict(re.findall(r"^(?:\.visible |\.weak )?\.entry (?!_Z)(\w+)\(([^{]*)", ptx, re.MULTILINE))


def read_ptx(ptx: str, file: str, text: str) -> dict[str, Signature]:
    """All kernels in some PTX, whose source was `text`."""
    signatures = read_descriptions(b"".join(variables_in(ptx, "coop__about__").values()))
    entries = entries_in(ptx)
    for name, signature in signatures.items():
        signature.entry = name if name in entries else ENTRY_PREFIX + name
    for name, data in variables_in(ptx, "coop__codes__").items():
        codes = struct.unpack(f"{len(data) // 8}q", data)[:-1]
        line, names = find_definition(text, name, len(codes))
        cluster = axes_of(entries[name], "reqnctapercluster") or (DYNAMIC,) * 3
        x, y, z = axes_of(entries[name], "maxntid") or (1024, 1, 1)
        shape = Shape((DYNAMIC,) * 3, (DYNAMIC,) * 3, cluster, x * y * z, False, False, line, len(codes))
        signatures[name] = Signature(name, name, file, shape, list(map(Parameter, names, codes)), is_cuda=True)
    return signatures


def axes_of(directives: str, name: str) -> tuple[int, ...] | None:
    found = re.search(rf"\.{name} ([\d, ]+)", directives)
    return (*map(int, found[1].split(",")), 1, 1)[:3] if found else None


def find_definition(text: str, kernel: str, count: int) -> tuple[int, list[str]]:
    """A CUDA kernel's line, and its parameters' names, which only the source has. Numbers stand in for unknown ones."""
    found = re.search(rf"\b{kernel}\s*\(([^(){{}};]*)\)\s*\{{", text)
    names = re.findall(r"(\w+)\s*(?:\[\w*\]\s*)*(?:,|$)", found[1]) if found else []
    line = text.count("\n", 0, found.start()) + 1 if found else 1
    return line, names if len(names) == count else [f"argument {i + 1}" for i in range(count)]

"""coop's library, and python/native/binding.h. ctypes releases the GIL during each call."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ._errors import error_for

TYPES: dict[str, Any] = {
    "p": ctypes.c_void_p, "s": ctypes.c_char_p, "i": ctypes.c_int, "q": ctypes.c_longlong, "z": ctypes.c_size_t,
    "f": ctypes.c_float, "b": ctypes.c_bool, "v": None,
}  # fmt: skip


class Library:
    """libcoop_gpu.so, or libcoop_gpu_checked.so."""

    def __init__(self, name: str, mode: int = os.RTLD_LOCAL) -> None:
        self.handle = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "lib", f"lib{name}.so"), mode)
        self.functions: dict[str, Any] = {}
        self.kept: list[object] = []  # what the library has pointers into
        self.launch = self.function("coop__python_launch", "i:ps")

    def function(self, name: str, types: str) -> Any:
        """`types` has a letter for the result, a colon, and a letter for each parameter."""
        if name not in self.functions:
            function = self.handle[name]
            function.restype, function.argtypes = TYPES[types[0]], [TYPES[letter] for letter in types[2:]]
            self.functions[name] = function
        return self.functions[name]

    def message(self) -> str:
        return os.fsdecode(self.function("coop_error", "s:")())

    def call(self, name: str, types: str, *arguments: object) -> None:
        """Calls a function that returns a coop_status."""
        status = self.function(name, f"i:{types}")(*arguments)
        if status:
            raise error_for(status, self.message())

    def make(self, name: str, types: str, *arguments: object) -> int:
        """Calls a function that keeps its arguments, and returns a pointer."""
        self.kept.append(arguments)
        pointer: int | None = self.function(name, f"p:{types}")(*arguments)
        if not pointer:
            raise MemoryError("there is no memory to load a kernel")
        return pointer

    def module(self, architecture: int, ptx: bytes, cubin: bytes) -> int:
        return self.make("coop__python_module", "iss", architecture, ptx, cubin or None)

    def kernel(self, module: int, entry: str, file: str, shape: bytes, sizes: list[int]) -> int:
        array = (ctypes.c_uint * len(sizes))(*sizes)
        return self.make("coop__python_kernel", "psssp", module, entry.encode(), os.fsencode(file), shape, array)


@cache
def library() -> Library:
    """This process's, which serves the GPUs. The CPU back end runs in a worker process."""
    return Library("coop_gpu")


def architecture_of(device: int) -> int:
    """90 for sm_90. Raises RuntimeError where that GPU cannot be used."""
    architecture: int = library().function("coop__python_architecture", "i:i")(device)
    if not architecture:
        raise RuntimeError(library().message())
    return architecture


@contextmanager
def on_gpu(device: int) -> Iterator[Library]:
    architecture_of(device)
    previous = ctypes.c_int()
    library().call("coop__python_enter", "ip", device, ctypes.byref(previous))
    try:
        yield library()
    finally:
        library().function("coop__python_leave", "v:i")(previous)

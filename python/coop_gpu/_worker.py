"""The process in which the CPU back end runs. A kernel can crash it or hang it, and the interpreter goes on."""

import ctypes
import os
import pickle
import select
import socket
import struct
import threading
from typing import Any, NamedTuple

from ._native import Library

CLOSE_ON_EXEC = 1  # MFD_CLOEXEC


class Address(NamedTuple):
    """A place in one of a request's regions."""

    region: int
    offset: int


class Region(NamedTuple):
    """The bytes of arrays that overlap. They start `skew` bytes past a multiple of 16."""

    data: bytes
    skew: int


class Launch(NamedTuple):
    """A kernel to run. `code` is a shared object or PTX, and comes only with a module's first launch."""

    module: int
    code: bytes
    is_ptx: bool
    checked: bool
    entry: str
    file: str
    shape: bytes
    sizes: list[int]
    format: str


class Call(NamedTuple):
    """A function of the library to call, with the letters of its parameters."""

    name: str
    types: str


class Reply(NamedTuple):
    """`changed` has the new bytes of each region that has changed."""

    status: int
    message: str
    changed: dict[int, bytes]


class Server:
    """The library, with the modules and kernels that it has loaded."""

    def __init__(self, has_checker: bool) -> None:
        self.has_checker = has_checker
        self.library = Library("coop_gpu_checked" if has_checker else "coop_gpu", os.RTLD_GLOBAL)
        self.modules: dict[int, Any] = {}
        self.kernels: dict[tuple[int, str], int] = {}

    def load(self, launch: Launch) -> None:
        if launch.is_ptx:
            self.modules[launch.module] = self.library.module(0, launch.code, b"")
            return
        loader = ctypes.CDLL(None)  # ctypes would bind every function now, also those that only a main calls
        descriptor = loader.memfd_create(b"module", CLOSE_ON_EXEC)  # conda's Python has no os.memfd_create
        if descriptor < 0:
            raise OSError(f"cannot make a file in memory for {launch.file}")
        with open(descriptor, "wb", closefd=False) as file:
            file.write(launch.code)
        path = f"/proc/{os.getpid()}/fd/{descriptor}"  # addr2line reads the module's lines through this too
        loader.dlopen.restype, loader.dlerror.restype = ctypes.c_void_p, ctypes.c_char_p
        handle = loader.dlopen(path.encode(), os.RTLD_LAZY)
        if not handle:
            raise OSError(f"cannot load {launch.file}: {os.fsdecode(loader.dlerror()).removeprefix(path + ': ')}")
        self.modules[launch.module] = ctypes.CDLL(path, handle=handle)

    def kernel(self, launch: Launch) -> int:
        if launch.code:
            self.load(launch)
        module, key = self.modules[launch.module], (launch.module, launch.entry)
        if not launch.is_ptx:
            return ctypes.addressof(ctypes.c_char.in_dll(module, f"coop__kernel__{launch.entry}"))
        if key not in self.kernels:
            kernel = self.library.kernel(module, launch.entry, launch.file, launch.shape, launch.sizes)
            self.library.call("coop__python_translate", "pb", kernel, launch.checked)
            self.kernels[key] = kernel
        return self.kernels[key]

    def upload(self, region: Region) -> int:
        """Under the checker, the allocation has the region's very bounds and alignment."""
        if self.has_checker:
            address = self.library.function("coop__python_malloc", "p:zz")(len(region.data), region.skew)
        else:
            address = self.library.function("coop_malloc", "p:z")(len(region.data))
        if not address:
            raise MemoryError(self.library.message())
        self.library.call("coop_upload", "psz", address, region.data, len(region.data))
        return int(address)

    def serve(self, work: Launch | Call, arguments: list[Any], regions: list[Region]) -> Reply:
        kernel = self.kernel(work) if isinstance(work, Launch) else 0
        starts = [self.upload(region) for region in regions]
        values = [starts[x.region] + x.offset if isinstance(x, Address) else x for x in arguments]
        if isinstance(work, Launch):
            status = self.library.launch(kernel, struct.pack(work.format, *values))
        else:
            status = self.library.function(work.name, f"i:{work.types}")(*values)
        reply = Reply(status, self.library.message() if status else "", {})
        for i, (start, region) in enumerate(zip(starts, regions)):
            data = bytes((ctypes.c_char * len(region.data)).from_address(start))
            if data != region.data:
                reply.changed[i] = data
            self.library.call("coop_free", "p", start)
        return reply


def end_with_parent(connection: socket.socket) -> None:
    """Even where a kernel never returns."""
    poller = select.poll()
    poller.register(connection, select.POLLRDHUP)
    poller.poll()
    os._exit(0)


def main(descriptor: int, has_checker: bool) -> None:
    connection = socket.socket(fileno=descriptor)
    threading.Thread(target=end_with_parent, args=(connection,), daemon=True).start()
    server, stream = Server(has_checker), connection.makefile("rwb")
    while stream.peek(1):
        request = pickle.load(stream)
        try:
            pickle.dump(server.serve(*request), stream)
        except (OSError, RuntimeError, ValueError, MemoryError) as error:
            pickle.dump(error, stream)
        stream.flush()

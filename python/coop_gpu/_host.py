"""Work on the CPU back end. The arrays are copied to a worker process, and what changes there is copied back."""

import atexit
import ctypes
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from typing import IO, Any

from ._arrays import HOST, Array
from ._errors import Report, error_for, read_reports
from ._native import on_gpu
from ._source import PACKAGE
from ._worker import Address, Call, Launch, Region, Reply

START = "import sys; sys.path.append(sys.argv[1]); import coop_gpu._worker as w; w.main(*map(int, sys.argv[2:]))"
VECTOR_BYTES = 16


def settings() -> dict[str, str]:
    """The variables that the back end reads. A worker has them as they were when it started."""
    return {name: value for name, value in os.environ.items() if name.startswith(("COOP_", "PATH", "XDG_CACHE_HOME"))}


def take_text(file: IO[bytes]) -> str:
    file.seek(0)
    text = file.read().decode(errors="replace")
    file.seek(0)
    file.truncate()
    return text


class Worker:
    """One worker process. It has a session of its own, so Ctrl-C reaches only the interpreter."""

    def __init__(self, has_checker: bool) -> None:
        if has_checker and not (PACKAGE / "lib/libcoop_gpu_checked.so").exists():
            raise RuntimeError("this coop_gpu was built without the checker, which needs gcc 11 or clang 14, or later")
        self.settings = settings()
        self.modules: set[int] = set()
        self.output, self.errors = tempfile.TemporaryFile(buffering=0), tempfile.TemporaryFile(buffering=0)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            arguments = [str(PACKAGE.parent), str(theirs.fileno()), str(int(has_checker))]
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", START, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=self.output,
                stderr=self.errors,
                pass_fds=[theirs.fileno()],
                env={**os.environ, "COOP_BACKEND": "cpu"},
                start_new_session=True,
            )
            ours.setblocking(True)  # whatever socket.setdefaulttimeout says
            self.stream = ours.makefile("rwb", buffering=0), ours.makefile("rb")

    def ask(self, work: Launch | Call, arguments: list[Any], regions: list[Region]) -> Reply | None:
        """None if the process has died."""
        if isinstance(work, Launch):
            work = work._replace(code=b"") if work.module in self.modules else work
            self.modules.add(work.module)
        try:
            request = memoryview(pickle.dumps((work, arguments, regions)))
            while request:
                request = request[self.stream[0].write(request) :]
            reply: Reply | Exception = pickle.load(self.stream[1])
        except (ConnectionError, EOFError, pickle.UnpicklingError):
            return None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def how_it_ended(self) -> str:
        status = self.process.wait()
        return f"with the status {status}" if status >= 0 else f"by a signal: {signal.strsignal(-status)}"

    def close(self) -> None:
        for file in (*self.stream, self.output, self.errors):
            file.close()

    def stop(self) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.close()


@dataclass
class Seat:
    """The place of one worker, which serves one thread at a time."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    worker: Worker | None = None

    def vacate(self) -> None:
        worker, self.worker = self.worker, None
        if worker:
            worker.stop()


seats = {False: Seat(), True: Seat()}  # by whether the worker has the checker


@atexit.register
def stop_workers() -> None:
    for seat in seats.values():
        seat.vacate()


def leave_workers_to_parent() -> None:
    for has_checker, seat in seats.items():
        if seat.worker:
            seat.worker.process.returncode = 0
            if not seat.lock.locked():  # else a thread that is gone holds the locks of its files
                seat.worker.close()
        seats[has_checker] = Seat()


os.register_at_fork(after_in_child=leave_workers_to_parent)


def merge(arrays: list[Array]) -> tuple[list[list[int]], list[Address]]:
    """The start and end of each run of arrays that overlap, and where each array lies in those."""
    spans: list[list[int]] = []
    places = [Address(0, 0)] * len(arrays)
    for i in sorted(range(len(arrays)), key=lambda i: (not arrays[i].bytes, arrays[i].address)):
        start, end = arrays[i].address, arrays[i].address + arrays[i].bytes
        if not spans or start == end or start >= spans[-1][1]:
            spans.append([start, end])
        spans[-1][1] = max(spans[-1][1], end)
        places[i] = Address(len(spans) - 1, start - spans[-1][0])
    return spans, places


def read_memory(device: int, stream: int, start: int, end: int) -> bytes:
    if device == HOST or start == end:
        return bytes((ctypes.c_char * (end - start)).from_address(start)) if start < end else b""
    data = ctypes.create_string_buffer(end - start)
    with on_gpu(device) as library:
        library.call("coop_stream_synchronize", "p", stream)
        library.call("coop_download", "ppz", data, start, end - start)
    return data.raw


def write_memory(device: int, start: int, data: bytes) -> None:
    if device == HOST:
        ctypes.memmove(start, data, len(data))
        return
    with on_gpu(device) as library:
        library.call("coop_upload", "psz", start, data, len(data))
        library.call("coop_stream_synchronize", "p", 0)


def exchange(seat: Seat, has_checker: bool, *request: Any) -> tuple[Reply | str, str]:
    """The reply, or how the worker ended; and what it printed as errors."""
    if seat.worker and (seat.worker.settings != settings() or seat.worker.process.poll() is not None):
        seat.vacate()
    worker = seat.worker = seat.worker or Worker(has_checker)
    is_sound = False
    try:
        reply = worker.ask(*request) or worker.how_it_ended()
        output, errors = take_text(worker.output), take_text(worker.errors)
        # A kernel that faults may have damaged the process, and a process prints each warning only a few times.
        is_sound = isinstance(reply, Reply) and not errors
    finally:
        if not is_sound:
            seat.vacate()
    print(output, end="")
    return reply, errors


def run(work: Launch | Call, arguments: list[Any], has_checker: bool = False, stream: int = 0) -> list[Report]:
    """Does the work, where some arguments are Arrays of one device. A failure without a report is raised."""
    arrays = [x for x in arguments if isinstance(x, Array)]
    spans, places = merge(arrays)
    regions = [Region(read_memory(arrays[0].device, stream, *span), span[0] % VECTOR_BYTES) for span in spans]
    unused = iter(places)
    arguments = [next(unused) if isinstance(x, Array) else x for x in arguments]
    seat = seats[has_checker]
    with seat.lock:
        reply, errors = exchange(seat, has_checker, work, arguments, regions)

    reports = read_reports(errors)
    if isinstance(reply, str):
        notes = () if reports else tuple(errors.splitlines())
        return [*reports, Report("crash", "", 0, f"the process that ran the kernel ended {reply}", notes=notes)]
    for array, (region, offset) in zip(arrays, places):
        if region in reply.changed and array.is_writable:
            write_memory(array.device, array.address, reply.changed[region][offset : offset + array.bytes])
    if reply.status and not any(report.is_error for report in reports):
        raise error_for(reply.status, reply.message)
    return reports

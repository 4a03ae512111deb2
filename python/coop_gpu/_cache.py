"""Compiled modules on disk, in $XDG_CACHE_HOME/coop/python. Where that cannot be written, nothing is kept."""

import contextlib
import hashlib
import os
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path

from ._source import PACKAGE, Source

DIGEST_BYTES = 32


def identity(path: str | Path) -> tuple[str, int, int]:
    """What tells one build of a program or library from another."""
    status = os.stat(path)
    return os.path.realpath(path), status.st_size, status.st_mtime_ns


def key_of(source: Source, tools: object) -> bytes | None:
    """A hash of all that decides the result, or None where that is not known."""
    headers, is_complete = source.headers()
    package = identity(PACKAGE / "lib/libcoop_gpu.so")  # its build stands for its version, and so for coop's headers
    facts = (package, tools, source.name, source.data, source.flags(), headers)
    return hashlib.sha256(repr(facts).encode()).digest() if is_complete else None


def read_entry(path: Path, key: bytes) -> list[bytes] | None:
    """An entry is a checksum, and then parts that each start with their length."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum, rest, parts = data[:DIGEST_BYTES], data[DIGEST_BYTES:], []
    if checksum != hashlib.sha256(key + rest).digest():
        return None
    while rest:
        end = 8 + struct.unpack_from("Q", rest)[0]
        parts.append(rest[8:end])
        rest = rest[end:]
    return parts


def write_entry(path: Path, key: bytes, parts: list[bytes]) -> None:
    """A rename lets other processes see all of it or nothing."""
    body = b"".join(struct.pack("Q", len(part)) + part for part in parts)
    with contextlib.suppress(OSError):
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, "entry").write_bytes(hashlib.sha256(key + body).digest() + body)
            Path(folder, "entry").replace(path)


def cached(source: Source, tools: object, build: Callable[[], list[bytes]]) -> list[bytes]:
    """What `build` makes of the source, where `tools` names the compiler and its options."""
    key = key_of(source, tools)
    if key is None:
        return build()
    path = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "coop", "python", key.hex())
    parts = read_entry(path, key)
    if parts is None:
        parts = build()
        if key_of(source, tools) == key:  # no header was saved meanwhile
            write_entry(path, key, parts)
    return parts

"""A module's source, and everything else that decides what it compiles to."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ._errors import CompileError

PACKAGE = Path(__file__).resolve().parent
COMMENT_OR_STRING = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/""", re.DOTALL)
INCLUDE = re.compile(
    r"""(?:^[ \t]*#[ \t]*(?:include|embed)\w*|\b__has_include\s*\()\s*(?:["<]([^">\n]*)|(?=\w))""", re.M
)

Define = bool | int | float | str | None
StrPath = str | os.PathLike[str]


def without_comments(data: bytes) -> str:
    """The text, with the same lines."""
    text = data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
    return COMMENT_OR_STRING.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)


def define_flag(name: str, value: Define) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?", name, re.ASCII):
        raise ValueError(f"defines: {name!r} is not the name of a macro")
    text = str(int(value) if isinstance(value, bool) else value)
    if re.search(r"[\r\n\0]", text):
        raise ValueError(f"defines: the value of {name} must be one line")
    return f"-D{name}" if value is None else f"-D{name}={text}"


def numbered(name: StrPath, data: bytes) -> bytes:
    """A file's text under its own name, wherever the compiler reads it from."""
    escaped = re.sub(rb'["\\\x00-\x1f?]', lambda found: b"\\%03o" % ord(found[0]), os.fsencode(name))
    return b'#line 1 "' + escaped + b'"\n' + data.removeprefix(BOM_UTF8) + b"\n"


class Header(NamedTuple):
    """`name` is as some #include spells it."""

    path: Path
    name: str
    data: bytes


class Source:
    """Text or a file, which is read once. Text finds its own headers in the current folder."""

    def __init__(self, source: StrPath, defines: Mapping[str, Define], include_dirs: Iterable[StrPath]) -> None:
        if isinstance(source, str):
            self.name, self.data, folder = "<source>", source.encode("utf-8", "surrogateescape"), Path.cwd()
            if re.fullmatch(r"[^\n;{]*\.(c|cu|h|cuh)", source):
                raise TypeError(f"a str is the source itself; to compile the file, give pathlib.Path({source!r})")
        elif isinstance(source, os.PathLike):
            self.name, self.data, folder = os.fspath(source), Path(source).read_bytes(), Path(source).absolute().parent
        else:
            raise TypeError(f"the source is a str or a pathlib.Path, and not {type(source).__name__}")
        if b"\0" in self.data:
            raise CompileError(f"{self.name} has zero bytes, as UTF-16 does; save it as UTF-8", self.name)
        if isinstance(include_dirs, str | os.PathLike):
            raise TypeError("include_dirs is a list of folders")
        self.text = without_comments(self.data)
        self.folders = [folder, *(Path(path).absolute() for path in include_dirs)]
        self.defines = [define_flag(name, value) for name, value in defines.items()]

    @cached_property
    def is_cuda(self) -> bool:
        texts = [self.text, *(without_comments(header.data) for header in self.headers()[0])]
        return self.name.endswith((".cu", ".cuh")) or any(re.search(r"\b__global__\b", text) for text in texts)

    def flags(self) -> list[str]:
        return [*self.defines, *(f"-I{folder}" for folder in [*self.folders, PACKAGE / "include"])]

    def headers(self) -> tuple[list[Header], bool]:
        """Each header of the user's that an #include may name, whatever the conditions; and whether these are all."""
        variables = os.pathsep.join(os.environ.get(name, "") for name in ("CPATH", "C_INCLUDE_PATH"))
        folders = [*self.folders, *(Path(name) for name in variables.split(os.pathsep) if name)]
        found: dict[Path, Header] = {}
        pending, is_complete = [(self.text, self.folders[0])], True
        while pending:
            text, home = pending.pop()
            for name in INCLUDE.findall(text):
                is_complete = is_complete and name != ""  # a macro names it
                for path in (folder / name for folder in (home, *folders) if os.path.isfile(folder / name)):
                    if path.resolve() not in found:
                        header = found[path.resolve()] = Header(path, name, path.read_bytes())
                        pending.append((without_comments(header.data), path.parent))
        return list(found.values()), is_complete

    def error(self, log: str) -> CompileError:
        """The compiler's message, and the source's line where the compiler could not show it."""
        places = re.findall(r"^(.+?)(?::(\d+)(?::\d+)?|\((\d+)\)): (?:fatal |catastrophic )?error", log, re.MULTILINE)
        own = [place for place in places if not place[0].startswith(str(PACKAGE))]
        if not own:
            return CompileError(log.strip())
        file, line = own[0][0], int(own[0][1] or own[0][2])
        lines = self.data.decode("utf-8-sig", errors="replace").split("\n") if file == self.name else []
        text = lines[line - 1].strip() if line <= len(lines) else ""
        return CompileError(log.strip() + ("" if text in log else f"\n{file}:{line} is: {text}"), file, line)

"""From a source to code: a shared object by the C compiler, or PTX and a cubin by NVRTC."""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ._cache import cached, identity
from ._errors import CompileError
from ._signature import ENTRY_PREFIX, Signature, entries_in, read_descriptions, read_ptx, variables_in
from ._source import PACKAGE, Source, numbered

DESCRIBE = PACKAGE / "describe.h"
MODELLED_ARCHITECTURE = 90
# NVRTC has no headers of C's. It has their functions built in, and coop has their types and constants.
STANDARD_HEADERS = "assert float inttypes limits math stdbool stddef stdint stdio stdlib string".split()
C_KEYWORDS = ["-Drestrict=__restrict__", "-D_Static_assert=static_assert", "-D_Alignas=alignas", "-D_Alignof=alignof"]


@dataclass(eq=False)
class Code:
    """A compiled module. It has either a shared object, or PTX with perhaps a cubin."""

    signatures: dict[str, Signature]
    shared_object: bytes = b""
    ptx: bytes = b""
    cubin: bytes = b""
    architecture: int = 0


def c_compiler() -> str:
    """The one that coopcc picks."""
    names = [os.environ["COOP_CC"]] if os.environ.get("COOP_CC") else ["cc", "gcc", "clang"]
    for path in filter(None, map(shutil.which, names)):
        return path
    raise CompileError(
        f"the checker, and kernels on host arrays, need a C compiler, and there is no {' or '.join(names)} on the "
        "PATH; install gcc or clang, or name one with COOP_CC"
    )


def compile_for_host(source: Source, check: bool) -> Code:
    """For the CPU back end. Plain CUDA becomes PTX, which the back end translates with the C compiler."""
    compiler = c_compiler()
    if source.is_cuda:
        return compile_with_nvrtc(source, MODELLED_ARCHITECTURE, wants_cubin=False)

    def run(*command: str | Path) -> bytes:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if result.returncode:
            raise source.error(result.stderr.decode(errors="replace"))
        return result.stderr

    def build() -> list[bytes]:
        with tempfile.TemporaryDirectory(prefix="coop-") as folder:
            text, compiled, linked = (Path(folder, f"module.{suffix}") for suffix in ("c", "o", "so"))
            text.write_bytes(numbered(source.name, source.data))
            flags = ["--check" if check else "--gpu-compiler=none", f"--host-compiler={compiler}", "-O2", "-fPIC"]
            flags += ["-gdwarf-4"]  # with DWARF 5, addr2line can miss a #line at a file's start
            flags += ["-Werror=implicit-function-declaration", "-include", str(DESCRIBE), *source.flags()]
            log = run(PACKAGE / "bin/coopcc", *flags, "-c", text, "-o", compiled)
            run(compiler, "-shared", "-Wl,-Bsymbolic,-z,lazy", compiled, "-lm", "-o", linked)
            return [linked.read_bytes(), log]

    shared_object, log = cached(source, (identity(compiler), check), build)
    if log:
        warnings.warn(log.decode(errors="replace").strip(), RuntimeWarning, stacklevel=4)
    return Code(read_descriptions(shared_object), shared_object=shared_object)


def cuda_folders() -> list[Path]:
    """NVIDIA's wheels share one folder in each place where packages are installed. A toolkit comes after those."""
    wheels = [Path(folder, "nvidia/cu13").absolute() for folder in sys.path]
    return [folder for folder in (*wheels, Path(os.environ.get("CUDA_HOME") or "/usr/local/cuda")) if folder.is_dir()]


@cache
def nvrtc_path() -> Path:
    for folder in cuda_folders():
        for path in folder.glob("lib*/libnvrtc.so.13"):
            return path
    raise CompileError("GPU code and plain CUDA need NVRTC 13: pip install nvidia-cuda-nvrtc")


@cache
def nvrtc() -> ctypes.CDLL:
    for builtins in nvrtc_path().parent.glob("libnvrtc-builtins.so.13.*"):
        ctypes.CDLL(str(builtins))  # NVRTC opens this by its name alone
    return ctypes.CDLL(str(nvrtc_path()))


def strings(items: list[bytes]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(items))(*items)


def run_nvrtc(source: Source, flags: list[str], ending: str = "") -> list[bytes]:
    """The PTX and the cubin, which may be empty."""
    library, program = nvrtc(), ctypes.c_void_p()

    def output(name: str) -> bytes:
        size = ctypes.c_size_t()
        library[f"nvrtcGet{name}Size"](program, ctypes.byref(size))
        data = ctypes.create_string_buffer(size.value)
        library[f"nvrtcGet{name}"](program, data)
        return data.raw

    files = {f"{name}.h": b"#include <coop/libc/nvrtc_names.h>\n" for name in STANDARD_HEADERS}
    for header in source.headers()[0]:
        if header.data.startswith(BOM_UTF8):  # which NVRTC cannot read from a file
            files.setdefault(header.name, numbered(header.path, header.data))
            flags = [*flags, f"-I{header.path.parent}"]
    names, contents = strings([*map(os.fsencode, files)]), strings([*files.values()])
    text = numbered(source.name, source.data) + ending.encode()
    if library.nvrtcCreateProgram(ctypes.byref(program), text, b"module.cu", len(files), contents, names):
        raise MemoryError("NVRTC cannot start a compile")
    try:
        if library.nvrtcCompileProgram(program, len(flags), strings([os.fsencode(flag) for flag in flags])):
            raise source.error(output("ProgramLog").rstrip(b"\0").decode(errors="replace"))
        return [output("PTX").rstrip(b"\0"), output("CUBIN")]
    finally:
        library.nvrtcDestroyProgram(ctypes.byref(program))


def target_flag(architecture: int, wants_cubin: bool) -> str:
    """A GPU that is newer than NVRTC gets PTX, which its driver compiles."""
    count = ctypes.c_int()
    nvrtc().nvrtcGetNumSupportedArchs(ctypes.byref(count))
    known = (ctypes.c_int * count.value)()
    nvrtc().nvrtcGetSupportedArchs(known)
    nearest = max(number for number in known if number <= architecture)
    return f"-arch={'sm' if wants_cubin and nearest == architecture else 'compute'}_{nearest}"


def describe_cuda(kernels: list[str]) -> str:
    """Text to follow a source, which records the types of these __global__ functions."""

    def lines(halves: str) -> str:
        return "".join(f"COOP__DESCRIBE_CUDA({name}, {halves})\n" for name in kernels)

    return f"\n#ifdef COOP__HALF_H\n{lines('coop_f16, coop_bf16')}#else\n{lines('coop__no_f16, coop__no_bf16')}#endif\n"


def compile_with_nvrtc(source: Source, architecture: int, wants_cubin: bool = True) -> Code:
    """Plain CUDA takes two compiles: the first tells which kernels it has."""
    headers = [f"-I{folder}/include{below}" for folder in cuda_folders() for below in ("", "/cccl")]

    def build() -> list[bytes]:
        flags = [target_flag(architecture, wants_cubin), "-std=c++17", "-w", "-lineinfo", f"--pre-include={DESCRIBE}"]
        flags += [*source.flags(), *headers, *([] if source.is_cuda else C_KEYWORDS)]
        try:
            parts = run_nvrtc(source, flags)
        except CompileError as error:
            if '"C" linkage' not in str(error):
                raise
            flags.append("-DCOOP__PREFIX_ENTRIES")  # a kernel has the name of a function of CUDA's, such as norm
            parts = run_nvrtc(source, flags)
        ptx = parts[0].decode(errors="replace")
        described = variables_in(ptx, "coop__about__")
        others = [name for name in entries_in(ptx) if name.removeprefix(ENTRY_PREFIX) not in described]
        return run_nvrtc(source, flags, describe_cuda(others)) if others else parts

    ptx, cubin = cached(source, (identity(nvrtc_path()), headers, architecture, wants_cubin), build)
    signatures = read_ptx(ptx.decode(errors="replace"), source.name, source.text)
    return Code(signatures, ptx=ptx, cubin=cubin, architecture=architecture)

"""The processor time from a kernel's source to PTX for sm_90. It takes and prints what harness/bench.h describes.

The kit has this file twice. The copy in coop/ compiles the .c sources, and the one in peers/ their twins in CUB.
"""

import ctypes
import importlib.util
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve()
KIT = HERE.parent.parent
IS_COOP = HERE.parent.name == "coop"
NVCC = shutil.which("nvcc")
TOOLKIT = Path(NVCC or "/usr/local/cuda/bin/nvcc").resolve().parent.parent
NVRTC = TOOLKIT / "lib64/libnvrtc.so"
RUNS = 5
KERNELS = {"one": "one block reduce", "twenty": "twenty collectives"}


class Case(NamedTuple):
    row: str
    kernel: str
    compiler: str
    pch: bool = False


CASES = [
    Case("compile_nvrtc", "one", "NVRTC"),
    Case("compile_nvrtc", "one", "NVRTC", pch=True),
    Case("compile_clang", "one", "clang"),
    Case("compile_twenty", "twenty", "NVRTC"),
    Case("compile_twenty", "twenty", "NVRTC", pch=True),
    Case("compile_twenty", "twenty", "nvcc"),
    Case("compile_twenty", "twenty", "clang"),
]


def with_nvrtc(source: str, options: list[str], makes_pch: bool) -> bytes:
    nvrtc, program, size = ctypes.CDLL(str(NVRTC)), ctypes.c_void_p(), ctypes.c_size_t()
    words = [word.encode() for word in ["-arch=compute_90", "-no-cache", *options, f"-I{TOOLKIT}/include"]]
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernel.cu", 0, None, None)
    failed = nvrtc.nvrtcCompileProgram(program, len(words), (ctypes.c_char_p * len(words))(*words))
    getter = "nvrtcGetProgramLog" if failed else "nvrtcGetPTX"
    nvrtc[getter + "Size"](program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    nvrtc[getter](program, text)
    if failed:
        raise RuntimeError(text.value.decode())
    if makes_pch and nvrtc.nvrtcGetPCHCreateStatus(program):
        raise RuntimeError("NVRTC made no precompiled header")
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return text.value


def compile_once(case: Case, headers: Path, scratch: Path, run: int) -> bytes:
    source, ptx = KIT / "sources" / (case.kernel + (".c" if IS_COOP else ".cu")), scratch / f"{run}.ptx"
    if case.compiler == "NVRTC":
        pch = ["-pch", f"-pch-dir={scratch}"] if case.pch else []
        text = f"{source.read_text()}\n__device__ int edit_{run};\n"  # each compile follows an edit
        return with_nvrtc(text, [f"-I{headers}", *pch], makes_pch=case.pch and run == 0)
    command = [str(NVCC), "-x", "cu", "-arch=compute_90", "-ptx", f"-I{headers}"]
    if case.compiler == "clang":
        command = [str(KIT / "bin/coopcc"), "--gpu-compiler=clang", "--gpu-arch=90", "--emit-ptx"]
    subprocess.run([*command, source, "-o", ptx], check=True, stdout=sys.stderr)
    return ptx.read_bytes()


def processor_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def nanoseconds(case: Case, headers: Path) -> float:
    """The first compile is not timed. It warms the caches, and with -pch it makes the precompiled header."""
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        for run in range(1 + RUNS):
            before = processor_seconds()
            ptx = compile_once(case, headers, Path(scratch), run)
            times.append(processor_seconds() - before)
            if b".entry timed_kernel" not in ptx or b"shfl.sync" not in ptx:
                raise RuntimeError(f"{case.row}: the PTX lacks the kernel")
    return statistics.median(times[1:]) * 1e9


def cub_versions() -> dict[str, Path]:
    """The toolkit's CUB and that of cuda-cccl, since the newer may be the slower to compile."""
    folders = [TOOLKIT / "include/cccl", TOOLKIT / "include"]
    package = importlib.util.find_spec("cuda") and importlib.util.find_spec("cuda.cccl")
    if package and package.origin:
        folders.append(Path(package.origin).parent / "headers/include")
    else:
        print("# cuda-cccl is missing, so the compile times are only those of the toolkit's CUB")
    found = {}
    for header in filter(Path.exists, (folder / "cub/version.cuh" for folder in folders)):
        number = int(re.findall(r"define CUB_VERSION (\d+)", header.read_text())[0])
        found[f"CUB {number // 100000}.{number // 100 % 1000}"] = header.parent.parent
    return found


def can_run(case: Case) -> bool:
    clangs = [shutil.which(f"clang-{version}") for version in range(19, 41)]
    return {"NVRTC": NVRTC.exists(), "nvcc": bool(NVCC), "clang": any(clangs)}[case.compiler]


def main() -> None:
    timed = {}  # CUB does not compile with clang as C, so there its time is nvcc's
    for case in CASES:
        if case.row in sys.argv[1:] or len(sys.argv) == 1:
            stand_in = case._replace(compiler="nvcc") if case.compiler == "clang" and not IS_COOP else case
            if can_run(case) and can_run(stand_in):
                timed[case] = stand_in
            else:
                print(f"# {case.row} under {case.compiler} is missing: the compiler was not found")
    libraries = {"coop": KIT / "include"} if IS_COOP else cub_versions()
    with ProcessPoolExecutor(max(1, (os.cpu_count() or 1) // 4)) as pool:
        jobs = {(c, who): pool.submit(nanoseconds, c, libraries[who]) for c in set(timed.values()) for who in libraries}
        for case, stand_in in timed.items():
            for who in libraries:
                name = f"{KERNELS[case.kernel]}, {'later, with -pch' if case.pch else 'first compile'}"
                label = who if IS_COOP else f"{who}, {stand_in.compiler}"
                print(case.row, name, case.compiler, label, f"{jobs[stand_in, who].result():.0f}", sep="\t")


if __name__ == "__main__":
    main()

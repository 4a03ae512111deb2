"""tidy.py BUILD [FILE...]: runs clang-tidy once on each C and CUDA file, and on the headers as a GPU pass sees them."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDES = [f"-I{ROOT / folder}" for folder in ("include", "src", "tests")]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wstrict-prototypes", "-Werror"]
PLAIN_FLAGS = ["-std=c11", "-D_GNU_SOURCE", *INCLUDES]
GPU_FLAGS = ["--target=nvptx64-nvidia-cuda", "-std=c11", "-nostdlibinc", f"-isystem{ROOT}/include/coop/libc"]
GPU_SOURCE = ROOT / "tests/tools/compile/folding.c"

# The analyzer follows every call into the headers. This budget for one function keeps the run within CI's time.
ANALYZER_BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000"]

# CUDA's indices are unsigned, and its programs use them as ints.
CUDA_CHECKS = "--checks=-bugprone-narrowing-conversions"

Job = tuple[Path, list[str]]


def flags_in_build(build: Path) -> dict[Path, list[str]]:
    """The macros and include folders of each file that the build compiles."""
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        pairs = zip(["", *words], words)
        kept = [
            word for before, word in pairs if before == "-isystem" or word.startswith(("-D", "-I", "-isystem", "-std"))
        ]
        flags.setdefault(Path(entry["file"]).resolve(), kept)
    return flags


def cuda_flags(build: Path, nvcc: str) -> list[str]:
    toolkit = Path(nvcc).resolve().parent.parent
    stand_ins = build / "tidy"
    stand_ins.mkdir(exist_ok=True)
    # clang 19 includes this header, which CUDA 13 no longer has. Ours declares intrinsics that clang lacks.
    (stand_ins / "texture_fetch_functions.h").write_text(
        "template <class T> __device__ T __ldcg(const T *);\n"
        "template <class T> __device__ T atomicExch(T *, T x) { return x; }\n"
    )
    target = ["-xcuda", "-std=c++17", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
    target += ["-D_CG_CLUSTER_INTRINSICS_AVAILABLE", "-D__CUDA_ARCH_LIST__=900"]
    return [*target, "-w", f"-isystem{stand_ins}", f"-isystem{toolkit}/include/cccl", *INCLUDES]


def plan(build: Path, patterns: list[str]) -> list[Job]:
    names = subprocess.check_output(["git", "ls-files", "-z", "--", *patterns], cwd=ROOT, text=True)
    known = flags_in_build(build)
    nvcc = shutil.which("nvcc")
    jobs: list[Job] = []
    for path in (ROOT / name for name in names.split("\0") if name.endswith((".c", ".cu"))):
        if not nvcc and (
            path.suffix == ".cu"
            or any(f"<{name}.h>" in path.read_text() for name in ("cuda", "cuda_runtime_api", "nvrtc"))
        ):
            print(f"skipped {path}: there is no nvcc")
        elif nvcc and path.suffix == ".cu":
            jobs.insert(0, (path, cuda_flags(build, nvcc)))  # the slowest go first
        else:
            jobs.append((path, [*known.get(path, PLAIN_FLAGS), *WARNINGS]))
        if path == GPU_SOURCE:
            jobs += [
                (path, [*GPU_FLAGS, *INCLUDES, *WARNINGS, *more])
                for more in (["-march=sm_75", "-DCOOP_DEBUG"], ["-march=sm_90"])
            ]
    return jobs


def is_clean(job: Job) -> bool:
    path, flags = job
    checks = [CUDA_CHECKS] if path.suffix == ".cu" else []
    command = ["clang-tidy-19", "--quiet", *checks, str(path), "--", *flags, *ANALYZER_BUDGET]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode:
        print(result.stdout, flush=True)
    return result.returncode == 0


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    jobs = plan(Path(sys.argv[1]).resolve(), sys.argv[2:])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(is_clean, jobs))
    print(f"clang-tidy: {clean} of {len(jobs)} runs are clean")
    return 0 if jobs and clean == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())

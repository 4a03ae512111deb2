"""Removes each barrier and weakens each ordering in a copy of the headers and the examples, one at a time.

The checker must report a fault for each, in some test or example, unless survivors.txt explains why it cannot. A wrong
result with no report does not count. An explanation that no longer applies is an error too.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from mutants import Mutant, add_switches

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
MUTATED = ["include/coop", "examples"]
PROGRAMS = ["tests/device/**/*.c", "tests/checker/large_grid.c", "examples/*.c"]
# These are built a second time, with the paths that sm_75 takes.
OLD_GPU_PROGRAMS = ["tests/device/pipeline.c"]
ARGUMENTS = {"examples/word_count.c": [str(HERE / "run.py")], "tests/device/property/property.c": ["150", "1"]}
# These have no barrier that a quicker program lacks.
LEFT_OUT = {f"tests/device/{name}.c" for name in ("math", "half", "bits", "libc", "stress")}
SEEDS = ["", "1"]
NO_MUTANT = -1
REPORT = re.compile(r"\S+: error: \[([a-z-]+)\]")


@dataclass
class Program:
    source: str
    binary: Path
    seconds: float = 0
    reaches: set[int] = field(default_factory=set)
    intended: set[str] = field(default_factory=set)  # reports that it causes on purpose

    def command(self) -> list[str]:
        return [str(self.binary), *ARGUMENTS.get(self.source, [])]


def copy_with_switches(tree: Path) -> list[Mutant]:
    mutants: list[Mutant] = []
    for folder in ["include", "examples", "tests"]:
        shutil.copytree(ROOT / folder, tree / folder)
    for folder in MUTATED:
        for file in sorted((tree / folder).rglob("*.[ch]")):
            if "target" not in file.relative_to(tree).parts:
                file.write_text(add_switches(str(file.relative_to(tree)), file.read_text(), mutants))
    (tree / "switch.h").write_text("_Bool is_mutant(int number);\n")
    return mutants


def environment(seed: str, **more: str) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("COOP_", "MUTANT"))}
    return kept | {"COOP_SEED": seed, "COOP_HANG_SECONDS": "2", **more}


def build_and_survey(coopcc: Path, tree: Path, source: str, architecture: int) -> Program:
    """Builds one program, and runs it unmutated to see that it is clean and which mutants it reaches."""
    program = Program(source, tree / source.replace("/", "_").replace(".c", f"_{architecture}"))
    flags = ["--check", "-O1", "-w", "-D_GNU_SOURCE", "-include", "switch.h", "-Iinclude", "-Itests"]
    flags.append(f"-DCOOP__ARCH={architecture}")
    subprocess.run([coopcc, *flags, source, "switch.o", "-o", program.binary], cwd=tree, check=True)

    start = time.monotonic()
    run = subprocess.run(program.command(), env=environment(""), capture_output=True, text=True, check=False)
    program.seconds = time.monotonic() - start
    if run.returncode != 0 and REPORT.search(run.stderr):
        sys.exit(f"{source} faults with no mutant:\n{run.stderr[:2000]}")
    if run.returncode != 0:  # only reports count here, so it can still serve
        print(f"warning: {source} fails with no mutant:\n{run.stdout[-2000:]}", flush=True)
    program.reaches = {int(number) for number in re.findall(r"reached mutant (\d+)", run.stderr)}
    program.intended = {report[0] for report in REPORT.finditer(run.stderr)}
    return program


def first_report(program: Program, mutant: int, seed: str) -> str | None:
    """The kind of the first fault that the mutant causes. The program is stopped there."""
    env = environment(seed, MUTANT=str(mutant))
    with subprocess.Popen(
        program.command(), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        timer = threading.Timer(30 + 20 * program.seconds, process.kill)
        timer.start()
        reports = (REPORT.search(line) for line in process.stderr or [])
        kind = next((report[1] for report in reports if report and report[0] not in program.intended), None)
        timer.cancel()
        process.kill()
    return kind


def hunt(mutant: Mutant, programs: list[Program]) -> bool:
    """Whether the checker catches the mutant. The quickest programs go first."""
    reaching = [program for program in programs if mutant.number in program.reaches]
    for seed in SEEDS:
        for program in reaching:
            if kind := first_report(program, mutant.number, seed):
                if seed and first_report(program, NO_MUTANT, seed):
                    sys.exit(f"{program.source} faults with no mutant, under COOP_SEED={seed}")
                print(f"caught    {mutant.name}: [{kind}] in {program.source}", flush=True)
                return True
    print(f"{'SURVIVED ' if reaching else 'UNREACHED'} {mutant.name}, at line {mutant.line}", flush=True)
    return False


def explained_survivors() -> set[str]:
    """Each paragraph of the list names some mutants, and then gives the reason on indented lines."""
    names: set[str] = set()
    for paragraph in (HERE / "survivors.txt").read_text().split("\n\n"):
        lines = [line for line in paragraph.splitlines() if not line.startswith("#")]
        if lines and not lines[-1].startswith(" "):
            sys.exit(f"survivors.txt gives no reason for {lines[0]}")
        names |= {line for line in lines if not line.startswith(" ")}
    return names


def find_survivors(coopcc: Path, tree: Path, only: str, only_programs: str, jobs: int) -> set[str]:
    mutants = [mutant for mutant in copy_with_switches(tree) if only in mutant.name]
    if not mutants:
        sys.exit(f"no mutant's name holds {only!r}")
    subprocess.run([coopcc, "--gpu-compiler=none", "-c", HERE / "switch.c", "-o", tree / "switch.o"], check=True)
    files = [file for pattern in PROGRAMS for file in tree.glob(pattern)]
    sources = sorted({str(file.relative_to(tree)) for file in files} - LEFT_OUT)
    builds = [(source, 90) for source in sources] + [(source, 75) for source in OLD_GPU_PROGRAMS]
    builds = [build for build in builds if only_programs in build[0]]
    with ThreadPoolExecutor(jobs) as pool:
        programs = list(pool.map(lambda build: build_and_survey(coopcc, tree, *build), builds))
        programs.sort(key=lambda program: program.seconds)
        caught = list(pool.map(lambda mutant: hunt(mutant, programs), mutants))
    print(f"{sum(caught)} of {len(mutants)} mutants were caught")
    return {mutant.name for mutant, was_caught in zip(mutants, caught, strict=True) if not was_caught}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coopcc", type=Path, help="the built compiler driver, such as build/bin/coopcc")
    parser.add_argument("--only", default="", help="try only the mutants whose names hold this text")
    parser.add_argument("--programs", default="", help="use only the programs whose paths hold this text")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    arguments = parser.parse_args()

    explained = {name for name in explained_survivors() if arguments.only in name}
    with tempfile.TemporaryDirectory() as tree:
        survivors = find_survivors(
            arguments.coopcc.resolve(), Path(tree), arguments.only, arguments.programs, arguments.jobs
        )
    for name in sorted(survivors - explained):
        print(f"error: survivors.txt does not explain {name}")
    for name in sorted(explained - survivors):
        print(f"error: survivors.txt explains {name}, which was caught or is gone")
    return 0 if survivors == explained else 1


if __name__ == "__main__":
    sys.exit(main())

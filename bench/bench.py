#!/usr/bin/env python3
"""Runs the benchmarks of a kit, judges them against targets.tsv, and rewrites the figures of the documentation.

A run keeps every measurement in a log, from which all the rest is derived. Times are in nanoseconds.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SKIPPED = 77
HOST_TABLES = ("compile", "checker")  # these need no GPU, and their times vary more
COMPILERS = ("clang", "nvcc")
PAGES = ("README.md", "docs/performance.md", "bench/README.md")


class Target(NamedTuple):
    table: str
    row: str
    must: str
    peers: str
    goal: str
    cases: str
    headline: str


class Measurement(NamedTuple):
    row: str
    case: str
    compiler: str
    who: str
    time: float


class Pair(NamedTuple):
    coop: Measurement
    peer: Measurement
    judged: bool

    @property
    def ratio(self) -> float:
        return self.peer.time / self.coop.time


class Results(NamedTuple):
    notes: list[str]
    measurements: list[Measurement]


def read_targets(path: Path) -> dict[str, Target]:
    lines = (line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return {fields[1]: Target(*fields) for fields in lines}


TARGETS = read_targets(HERE / "targets.tsv")

# Running


def run_program(program: Path, rows: list[str], is_baseline: bool, timeout: float) -> list[str]:
    """The log's lines. Of a baseline, only coop's times are kept."""
    name = f"{'baseline' if is_baseline else program.parent.name}/{program.name}"
    command = [sys.executable, str(program)] if program.suffix == ".py" else [str(program)]
    began = time.monotonic()
    try:
        done = subprocess.run([*command, *rows], stdout=subprocess.PIPE, cwd=program.parents[1], timeout=timeout)
        output, failure = done.stdout, "" if done.returncode in (0, SKIPPED) else f"status {done.returncode}"
    except subprocess.TimeoutExpired as expired:
        output, failure = (expired.stdout or b"").rpartition(b"\n")[0], f"no end after {timeout:g} s"
    except OSError as error:
        output, failure = b"", str(error)
    print(f"{name} took {time.monotonic() - began:.1f} s", file=sys.stderr)
    lines = output.decode().splitlines()
    if is_baseline:
        lines = [line.replace("\tcoop\t", "\tbaseline\t") for line in lines if "\tcoop\t" in line]
    return lines + ([f"# failed: {name}, with {failure}"] if failure else [])


def run_kit(rows: list[str], baseline: Path | None, log: Path, timeout: float) -> None:
    folders = [HERE / "coop", HERE / "peers", *([baseline / "coop"] if baseline else [])]
    tables = list(dict.fromkeys(TARGETS[row].table for row in rows))

    def run_table(table: str) -> None:
        for program in sorted((p for folder in folders for p in folder.glob(table + "*")), key=lambda p: p.name):
            lines = run_program(program, rows, program.parents[1] != HERE, timeout)
            print("".join(line + "\n" for line in lines), end="", file=file, flush=True)

    # With cores to spare, the tables that need no GPU run beside the others.
    background = [table for table in tables if table in HOST_TABLES and (os.cpu_count() or 1) >= 8]
    device = subprocess.Popen([HERE / "device"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with device, log.open("w", encoding="utf-8") as file, ThreadPoolExecutor() as pool:
        assert device.stdout
        notes = [device.stdout.readline().strip(), *(HERE / "notes.txt").read_text("utf-8").splitlines()]
        file.writelines(f"# {note}\n" for note in notes)
        others = pool.map(run_table, background)
        for table in tables:
            if table not in background:
                run_table(table)
        list(others)


def read_logs(paths: Iterable[Path]) -> Results:
    """Where two logs have the same case under the same compiler, the later one holds."""
    notes: list[str] = []
    cases: dict[tuple[str, str, str], list[Measurement]] = {}
    for path in paths:
        found = defaultdict(list)
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line.startswith("#"):
                notes.append(line[1:].strip())
            elif line:
                if not re.fullmatch(r"([^\t]+\t){4}[\d.]*[1-9][\d.]*", line) or line.split("\t")[0] not in TARGETS:
                    sys.exit(f"{path}:{number}: this is not a log's line: row, case, compiler, who and a positive time")
                row, case, compiler, who, nanoseconds = line.split("\t")
                found[row, case, compiler].append(Measurement(row, case, compiler, who, float(nanoseconds)))
        cases.update(found)
    return Results(list(dict.fromkeys(notes)), [each for case in cases.values() for each in case])


# Judging


def pair_up(measurements: list[Measurement]) -> list[Pair]:
    """Each of coop's times against its fastest peer that counts, and against the fastest of the others."""
    peers = defaultdict(list)
    for each in measurements:
        if each.who not in ("coop", "baseline"):
            peers[each.row, each.case].append(each)
    pairs = []
    for coop in (each for row in TARGETS for each in measurements if each.row == row and each.who == "coop"):
        target = TARGETS[coop.row]
        fastest: dict[bool, Measurement] = {}
        for peer in sorted(peers[coop.row, coop.case], key=lambda peer: peer.time):
            if peer.compiler in ("any", coop.compiler):
                fastest.setdefault(bool(re.search(target.peers, peer.who)), peer)
        if True not in fastest:
            print(f"no peer was measured for {coop.row}, {full_case(coop)}", file=sys.stderr)
        case_counts = bool(re.search(target.cases, coop.case))
        pairs += [Pair(coop, fastest[counts], counts and case_counts) for counts in (True, False) if counts in fastest]
    return pairs


def full_case(each: Measurement) -> str:
    return each.case if each.compiler == "any" else f"{each.case}, {each.compiler}"


def worst_cases(pairs: list[Pair]) -> dict[str, Pair]:
    return {pair.coop.row: pair for pair in sorted(pairs, key=lambda pair: -pair.ratio) if pair.judged}


def verdict(pair: Pair) -> str:
    target = TARGETS[pair.coop.row]
    if target.must == "-":
        return "-"
    return "neither" if pair.ratio < float(target.must) else "must" if pair.ratio < float(target.goal) else "goal"


def compare_with_baseline(measurements: list[Measurement]) -> Iterator[str]:
    before = {each[:3]: each.time for each in measurements if each.who == "baseline"}
    compared = [(each, before[each[:3]]) for each in measurements if each.who == "coop" and each[:3] in before]
    slower = [(new, old) for new, old in compared if new.time > old * (1.15 if "compile" in new.row else 1.03)]
    if before:
        yield f"{len(slower)} of {len(compared)} cases are slower than the baseline, by over 3% (15% for compiles)"
    for new, old in slower:
        yield f"  {new.time / old - 1:+6.1%}  {new.row}, {full_case(new)}: {duration(old)} to {duration(new.time)}"


def report(results: Results, rows: list[str], output: Path) -> None:
    pairs = pair_up(results.measurements)
    with output.open("w", encoding="utf-8") as file:
        for pair in pairs:
            coop, peer, judged = pair
            row = coop.row if judged else coop.row + ".beside"
            file.write(f"{row}\t{full_case(coop)}\t{coop.time:.2f}\t{peer.who}\t{peer.time:.2f}\t{pair.ratio:.3f}\n")
    print(*results.notes, f"{'row':22}{'worst':>7}{'must':>6}{'goal':>6}  {'reaches':9}case", sep="\n")
    worst = worst_cases(pairs)
    for target in map(TARGETS.__getitem__, rows):
        if target.row not in worst:
            print(f"{target.row:22}not measured")
            continue
        pair = worst[target.row]
        figures = f"{target.row:22}{pair.ratio:7.3f}{target.must:>6}{target.goal:>6}  {verdict(pair):9}"
        print(f"{figures}{full_case(pair.coop)}: {duration(pair.coop.time)} against {pair.peer.who}")
    for line in compare_with_baseline(results.measurements):
        print(line)


# Publishing


def duration(nanoseconds: float) -> str:
    units = ((1e9, 1e9, "s"), (1e7, 1e6, "ms"), (1e4, 1e3, "µs"), (0, 1, "ns"))
    value, unit = next((nanoseconds / size, unit) for least, size, unit in units if nanoseconds >= least)
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def figure(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 1}f}"


def markdown(heads: list[str], lines: list[list[str]]) -> list[str]:
    """A head that ends in a colon is that of a column of numbers. Empty columns are left out."""
    kept = [i for i in range(len(heads)) if any(line[i] for line in lines)]
    rule = "|" + "|".join("--:" if heads[i].endswith(":") else "---" for i in kept) + "|"
    table = ["| " + " | ".join(line[i] for i in kept) + " |" for line in [[h.rstrip(":") for h in heads], *lines]]
    return [table[0], rule, *table[1:]] if lines else ["Not measured."]


def summary_table(pairs: list[Pair]) -> list[str]:
    worst, lines = worst_cases(pairs), []
    for target in (target for target in TARGETS.values() if target.table != "sweep"):
        pair = worst.get(target.row)
        found = [verdict(pair), full_case(pair.coop), pair.peer.who] if pair else ["", "", ""]
        ratio = f"{pair.ratio:.3f}" if pair else "not measured"
        lines.append([f"`{target.row}`", ratio, target.must, target.goal, *found])
    return markdown(["row", "worst ratio:", "must:", "goal:", "reaches", "worst case", "against"], lines)


def headline_table(pairs: list[Pair]) -> list[str]:
    worst, lines = worst_cases(pairs), []
    for target in (target for target in TARGETS.values() if target.headline != "-" and target.row in worst):
        best = max(pair.ratio for pair in pairs if pair.judged and pair.coop.row == target.row)
        pair = worst[target.row]
        lines.append([target.headline, figure(pair.ratio), figure(best), pair.peer.who.split(",")[0]])
    return markdown(["work", "worst case:", "best case:", "peer in the worst case"], lines)


def case_table(pairs: list[Pair]) -> list[str]:
    """A case on the GPU has one line for both compilers, with the peer that the worse of them stood against."""
    cases = defaultdict(list)
    for pair in pairs:
        on_host = TARGETS[pair.coop.row].table in HOST_TABLES
        cases[pair.coop.row, full_case(pair.coop) if on_host else pair.coop.case].append(pair)
    lines = []
    for (row, case), found in cases.items():
        ranked = sorted(found, key=lambda pair: pair.ratio)
        counted = [pair for pair in ranked if re.search(TARGETS[row].peers, pair.peer.who)]
        worst, beside = (counted or ranked)[0], next((pair.peer for pair in ranked if pair not in counted), None)
        times = {pair.coop.compiler: duration(pair.coop.time) for pair in found}
        on_host = TARGETS[row].table in HOST_TABLES
        ours = [duration(worst.coop.time), "", ""] if on_host else ["", *(times.get(name, "") for name in COMPILERS)]
        ratio = figure(worst.ratio) if worst.judged else f"({figure(worst.ratio)})"
        other = [beside.who, duration(beside.time)] if beside else ["", ""]
        lines.append([f"`{row}`", case, *ours, worst.peer.who, duration(worst.peer.time), ratio, *other])
    heads = ["row", "case", "coop:", "coop, clang:", "coop, nvcc:", "peer", "its time:", "ratio:", "beside it"]
    return markdown([*heads, "its time:"], lines)


def sweep_grid(pairs: list[Pair]) -> list[str]:
    """The worst ratio, for each operation and each size of block."""
    cells: dict[str, dict[int, float]] = defaultdict(dict)
    for pair in (pair for pair in pairs if pair.judged):
        work, threads = re.findall(r"(.*), a block of (\d+)", pair.coop.case)[0]
        cells[work][int(threads)] = min(pair.ratio, cells[work].get(int(threads), math.inf))
    sizes = sorted({size for line in cells.values() for size in line})
    lines = [[work, *(figure(line[n]) if n in line else "" for n in sizes)] for work, line in cells.items()]
    return markdown(["threads", *(f"{size}:" for size in sizes)], lines)


def generate(part: str, pairs: list[Pair], notes: list[str]) -> list[str]:
    if part == "notes":  # what one machine lacked, another log supplies, or the tables show as missing
        return [f"- {note}" for note in notes if not re.search("^no GPU|the compiler was not found", note)]
    if part in ("summary", "headlines"):
        return summary_table(pairs) if part == "summary" else headline_table(pairs)
    if part == "block_sweep":
        return sweep_grid([pair for pair in pairs if pair.coop.row == part])
    return case_table([p for p in pairs if TARGETS[p.coop.row].table == part and p.coop.row != "block_sweep"])


def chart(pairs: list[Pair]) -> Iterator[str]:
    """Draws every judged case as a dot on a logarithmic axis of ratios, one row a line."""
    left, right, top, pitch, ticks = 180, 770, 62, 18, [2.0**power for power in range(-2, 7)]
    worst = worst_cases(pairs)
    targets = [target for target in TARGETS.values() if target.row in worst and target.table != "sweep"]
    bottom = top + len(targets) * pitch

    def x_of(ratio: float) -> float:
        return left + (right - left) * min(1, max(0, math.log(ratio / ticks[0], ticks[-1] / ticks[0])))

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f"<text x='{x:.0f}' y='{y:.0f}' text-anchor='{anchor}'>{words}</text>"

    def line(x1: float, y1: float, x2: float, y2: float, color: str) -> str:
        return f"<line x1='{x1:.1f}' y1='{y1:.0f}' x2='{x2:.1f}' y2='{y2:.0f}' stroke='{color}'/>"

    yield f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 {bottom}' font-family='sans-serif' font-size='12'>"
    yield "<rect width='100%' height='100%' fill='#fff'/>"
    yield text(400, 20, "middle", "The peer's time over coop's. Each dot is a case, and right of 1 coop is faster.")
    for tick in ticks:
        yield line(x_of(tick), top - 10, x_of(tick), bottom, "#888" if tick == 1 else "#e4e4e4")
        yield text(x_of(tick), top - 16, "middle", f"{tick:g}" if tick >= 1 else f"1/{1 / tick:g}")
    for y, target in zip(range(top, bottom, pitch), targets):
        yield line(left, y, right, y, "#eee")
        yield text(left - 10, y + 4, "end", target.row + (" (copy)" if target.peers == "copy" else ""))
        dots = ((x_of(p.ratio), p.ratio < 1) for p in pairs if p.judged and p.coop.row == target.row)
        yield "".join(
            f"<circle cx='{x:.1f}' cy='{y}' r='4' fill='{'#d55e00' if loses else '#0072b2'}' fill-opacity='0.55'/>"
            for x, loses in dots
        )
    yield "</svg>"


def publish(results: Results, root: Path) -> None:
    """Replaces whatever stands between <!-- generated: PART --> and <!-- end -->."""
    pairs = pair_up(results.measurements)
    failures = [note for note in results.notes if note.startswith("failed")]
    if failures or not pairs:
        sys.exit(f"nothing was published: {failures[0] if failures else 'the logs hold no case that has a peer'}")

    def replace(match: re.Match[str]) -> str:
        return "\n".join([match[1], *generate(match[2], pairs, results.notes), "<!-- end -->"])

    pattern = re.compile(r"(<!-- generated: (\w+) -->).*?<!-- end -->", re.DOTALL)
    pages = {page: pattern.sub(replace, (root / page).read_text("utf-8")) for page in PAGES}
    pages["docs/performance.svg"] = "\n".join(chart(pairs)) + "\n"
    for page, text in pages.items():
        (root / page).write_text(text, "utf-8")
    for row in TARGETS.keys() - worst_cases(pairs).keys():
        if TARGETS[row].table != "sweep":
            print(f"{row} is published as not measured", file=sys.stderr)


def rows_named(names: list[str]) -> list[str]:
    """With no name, every row but the sweep's."""
    for name in names:
        if not any(name in (target.row, target.table) for target in TARGETS.values()):
            sys.exit(f"no row or table is called '{name}': see {HERE / 'targets.tsv'}")
    return [t.row for t in TARGETS.values() if t.row in names or t.table in names or not names and t.table != "sweep"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="run the kit that this script is in; fails if a result is wrong, not if slow")
    run.add_argument("names", nargs="*", metavar="ROW or TABLE")
    run.add_argument("--baseline", type=Path, metavar="KIT", help="also time coop's side of this kit, and compare")
    run.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="for each program")
    judge = commands.add_parser("report", help="judge earlier runs again")
    pages = commands.add_parser("publish", help="rewrite the figures of " + ", ".join(PAGES))
    pages.add_argument("--root", type=Path, default=HERE.parent, help="the project's folder")
    for command in (judge, pages):
        command.add_argument("logs", nargs="+", type=Path, metavar="LOG")
    for command in (run, judge):
        command.add_argument("-o", "--output", type=Path, default=Path("bench.tsv"), help="a run's log is OUTPUT.log")
    arguments = parser.parse_args()

    if arguments.command == "publish":
        publish(read_logs(arguments.logs), arguments.root)
    elif arguments.command == "report":
        results = read_logs(arguments.logs)
        report(results, [row for row in TARGETS if any(m.row == row for m in results.measurements)], arguments.output)
    else:
        rows, log = rows_named(arguments.names), Path(f"{arguments.output}.log")
        baseline = arguments.baseline and arguments.baseline.resolve()
        for kit in filter(None, (HERE, baseline)):
            if not (kit / "coop").is_dir():
                sys.exit(f"{kit} is not a kit: build the target bench_programs, which makes bench/kit")
        if baseline == HERE:
            sys.exit("the baseline must be another kit")
        run_kit(rows, baseline, log, arguments.timeout)
        results = read_logs([log])
        report(results, rows, arguments.output)
        sys.exit(any(note.startswith("failed") for note in results.notes))


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(str(error))

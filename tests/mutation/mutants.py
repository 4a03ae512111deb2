"""Rewrites sources so that each barrier can be removed, and each ordering weakened, by a switch at run time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

BARRIERS = (
    "coop_sync|coop_sync_aligned|coop_wait|coop_copy_wait|coop_fence|coop__fence|coop__sync|coop__sync_team|"
    "coop__sync_lanes|coop__block_barrier|coop__named_barrier|coop__pass|coop__pass_part|coop__wait_at_entry|"
    "coop__mailbox_barrier|coop__cluster_wait|coop__await_cluster|coop__await_grid|coop__mbarrier_wait|"
    "coop__mbarrier_wait_for|coop__copy_async_wait|"
    "coop_pipeline_commit|coop_pipeline_release|coop__await_phases|coop__pass_stage|coop__track_chunks"
)
STAGE_GETTERS = "coop_pipeline_acquire|coop_pipeline_wait"  # removed, they give stage 0
WEAKER_ORDERS = {
    "COOP_ACQUIRE": ["COOP_RELAXED"],
    "COOP_RELEASE": ["COOP_RELAXED"],
    "COOP_ACQ_REL": ["COOP_ACQUIRE", "COOP_RELEASE"],
}
# What is not code to mutate: comments, strings, enums, and the one-line macros that only name a function.
NOT_CODE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"|^typedef enum [^;]*;|^#define coop_[^\n]*', re.S | re.M)
FUNCTION_HEAD = re.compile(r"^(?:COOP\w*KERNEL\((\w+)|#define (\w+)|(?:COOP_|static)[^(;]*?(\w+)\()", re.M)


@dataclass
class Site:
    """A stretch of text, and what may stand in its place."""

    start: int
    end: int
    replacements: list[str]


@dataclass
class Mutant:
    """Its name holds no line number, so that the list of survivors outlives unrelated edits."""

    number: int
    name: str
    line: int


def end_of_call(code: str, parenthesis: int) -> int:
    depth = 0
    for at in range(parenthesis, len(code)):
        depth += {"(": 1, ")": -1}.get(code[at], 0)
        if depth == 0:
            return at + 1
    raise ValueError("a call has no end")


def find_sites(code: str) -> Iterator[Site]:
    for call in re.finditer(rf"(?<!void )\b(?:{BARRIERS})\(", code):
        yield Site(call.start(), end_of_call(code, call.end() - 1), ["(void)0"])
    for call in re.finditer(rf"\b(?:{STAGE_GETTERS})\(", code):
        yield Site(call.start(), end_of_call(code, call.end() - 1), ["0"])
    for call in re.finditer(r"\bcoop__cluster_arrive\(\)", code):
        yield Site(call.start(), call.end(), ["coop__cluster_arrive_relaxed()"])
    for order in re.finditer(rf"\b(?:{'|'.join(WEAKER_ORDERS)})\b", code):
        yield Site(order.start(), order.end(), WEAKER_ORDERS[order[0]])
    scopes = r"(?:COOP_(?:ACQUIRE|RELEASE|ACQ_REL)|coop__mbarrier_wait\([^;]*),\s*(COOP_GRID|COOP_CLUSTER)\)"
    for scope in re.finditer(scopes, code):
        yield Site(scope.start(1), scope.end(1), ["COOP_BLOCK"])


def describe(code: str, site: Site, replacement: str) -> str:
    heads = list(FUNCTION_HEAD.finditer(code, 0, site.start))
    function = next(name for name in heads[-1].groups() if name) if heads else "?"
    original = code[site.start : site.end].partition("(")[0]
    change = "removed" if replacement in ("(void)0", "0") else "to " + replacement.partition("(")[0]
    return f"{function}: {original} {change}"


def add_switches(path: str, text: str, mutants: list[Mutant]) -> str:
    """Returns the text with its switches, on the same lines, and adds their mutants to the list."""
    code = NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    insertions: list[tuple[int, str]] = []
    seen: Counter[str] = Counter()
    for site in sorted(find_sites(code), key=lambda site: site.start):
        for replacement in site.replacements:
            name = f"{path}: {describe(code, site, replacement)}"
            seen[name] += 1
            number = len(mutants)
            suffix = f" ({seen[name]})" if seen[name] > 1 else ""
            mutants.append(Mutant(number, name + suffix, code.count("\n", 0, site.start) + 1))
            insertions += [(site.start, f"(is_mutant({number}) ? {replacement} : "), (site.end, ")")]
    for at, insertion in sorted(insertions, reverse=True):
        text = text[:at] + insertion + text[at:]
    return text

"""The exceptions, and the reports of the CPU back end as data."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    """One error or warning about a launch. `kind` is as in the checker's manual, such as "data-race"."""

    kind: str
    file: str
    line: int
    message: str
    is_error: bool = True
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        head = f"{self.file}:{self.line}: {'error' if self.is_error else 'warning'}: [{self.kind}] {self.message}"
        return "\n  ".join([head, *self.notes])


class Fault(RuntimeError):
    """A kernel broke a rule, crashed or hung. `reports` has this launch's errors, and then its warnings."""

    def __init__(self, reports: list[Report]) -> None:
        super().__init__(reports)
        self.reports = reports

    def __str__(self) -> str:
        return "\n".join(map(str, self.reports))


class CheckWarning(UserWarning):
    """The checker found something that is legal, but usually a mistake."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


class CompileError(RuntimeError):
    """The source does not compile. `file` and `line` are those of the first error in it, or None."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file, self.line = file, line


# The values of coop_status.
INVALID, NO_MEMORY, REFUSED, FAULT = 1, 2, 4, 5


def error_for(status: int, message: str) -> Exception:
    """The exception for a coop_status other than COOP_OK."""
    message = message.replace("COOP_FIT", "coop.FIT").replace(", or COOP_EMPTY to run nothing", "")
    message = re.sub(r"(grid|block|cluster) x is 0, but (.*): give 1 or more", r"\1= is missing, and \2", message)
    return {INVALID: ValueError, REFUSED: ValueError, NO_MEMORY: MemoryError}.get(status, RuntimeError)(message)


def read_reports(text: str) -> list[Report]:
    """The reports in what the back end printed, errors first. A report's further lines are indented."""
    heads = re.finditer(r"^(.*?)(?::(\d+))?: (error|warning): \[([a-z-]+)\] (.*)((?:\n  .*)*)", text, re.MULTILINE)
    reports = [
        Report(kind, file, int(line or 0), message, severity == "error", tuple(notes.split("\n  ")[1:]))
        for file, line, severity, kind, message, notes in (head.groups() for head in heads)
    ]
    return sorted(reports, key=lambda report: not report.is_error)

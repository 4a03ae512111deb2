"""The two modules that most tests share."""

from functools import cache
from pathlib import Path

import coop_gpu as coop

C, CUDA = Path(__file__).with_name("kernels.c"), Path(__file__).with_name("kernels.cu")


@cache
def module(path: Path = C, check: bool = False) -> coop.Module:
    return coop.compile(path, check=check)


def line_of(path: Path, comment: str) -> int:
    return path.read_text().partition(f"/* {comment} */")[0].count("\n") + 1

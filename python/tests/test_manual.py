"""The manual's page, and the example that is no test itself."""

import re
import runpy
from pathlib import Path
from typing import Any

import pytest

import coop_gpu as coop

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/python.md").read_text("utf-8")


def test_each_example_prints_what_the_page_says(capsys: pytest.CaptureFixture[str]) -> None:
    examples = re.findall(r"```python\n(.*?)```\n\n```output\n(.*?)```", PAGE, re.DOTALL)
    assert len(examples) == PAGE.count("```python")
    names: dict[str, Any] = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output


def test_the_page_has_every_name() -> None:
    assert [name for name in coop.__all__ if not re.search(rf"`(coop\.)?{name}\b", PAGE)] == []


def test_the_custom_operator(capsys: pytest.CaptureFixture[str]) -> None:
    pytest.importorskip("torch")
    runpy.run_path(str(ROOT / "examples/python/custom_op.py"), run_name="__main__")
    assert "are right" in capsys.readouterr().out

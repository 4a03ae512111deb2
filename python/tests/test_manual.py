"""The manual's Python, and the example that is no test itself."""

import re
import runpy
from pathlib import Path
from typing import Any

import pytest

import coop_gpu as coop

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/python.md").read_text("utf-8")


@pytest.mark.parametrize("path", ["README.md", "docs/python.md", "docs/integration.md"])
def test_each_example_prints_what_the_page_says(path: str, capsys: pytest.CaptureFixture[str]) -> None:
    page = (ROOT / path).read_text("utf-8")
    if "import cupy" in page and not pytest.importorskip("cupy").is_available():
        pytest.skip("there is no GPU")
    examples = re.findall(r"```python\n(.*?)```\n\n```output\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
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

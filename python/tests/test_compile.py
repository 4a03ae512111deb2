"""Sources, errors and the cache."""

from pathlib import Path

import numpy as np
import pytest
from modules import C

import coop_gpu as coop
from coop_gpu._compilers import compile_for_host, compile_with_nvrtc
from coop_gpu._source import Source

HEADS = {
    "c": "#include <coop/coop.h>\nCOOP_KERNEL(k, coop_any_shape, (int *, out))",
    "cuda": '#include <stdint.h>\nextern "C" __global__ void k(int32_t *out)',
}
each_language = pytest.mark.parametrize("head", HEADS.values(), ids=HEADS)


def value_of(module: coop.Module) -> int:
    out = np.zeros(1, np.int32)
    module.k(out, grid=1, block=1)
    return int(out[0])


@each_language
def test_an_error_has_the_users_line(head: str) -> None:
    with pytest.raises(coop.CompileError, match=r"(?s)undeclared_name.*\*out = undeclared_name") as caught:
        coop.compile(head + "\n{\n    *out = undeclared_name;\n}")
    assert (caught.value.file, caught.value.line) == ("<source>", 4)


def test_mistakes(tmp_path: Path) -> None:
    with pytest.raises(coop.CompileError, match="has no kernel"):
        coop.compile("typedef int x; /* __global__ */")
    with pytest.raises(TypeError, match="pathlib.Path"):
        coop.compile("kernels.c")
    with pytest.raises(FileNotFoundError):
        coop.compile(tmp_path / "missing.c")
    with pytest.raises(ValueError, match="not the name of a macro"):
        coop.compile("", defines={"A B": 1})
    (tmp_path / "wide.c").write_text(HEADS["c"] + "{}", "utf-16")
    with pytest.raises(coop.CompileError, match="save it as UTF-8"):
        coop.compile(tmp_path / "wide.c")


@each_language
def test_the_checker_asks_for_a_c_compiler(head: str, monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("COOP_CC", raising=False)
    with pytest.raises(coop.CompileError, match="need a C compiler"):
        coop.compile(head + "{}", check=True)


@each_language
def test_a_file_as_users_save_it(head: str, tmp_path: Path) -> None:
    folder = tmp_path / "é, $(a b) 'c'"
    folder.mkdir()
    (folder / "term.h").write_bytes(b"\xef\xbb\xbf#define TERM 5 /* \xe9 */\r\n")
    text = f'\ufeff#include "term.h"\n{head}\n{{\n    out[AT] = TERM + sizeof TEXT;\n}}'
    (path := folder / "my kernel.c").write_text(text, "utf-8", newline="\r\n")
    module = coop.compile(path, defines={"TEXT": '"a, \\"b\\""', "AT": "(*out)"}, check=True)
    assert value_of(module) == 12
    with pytest.raises(coop.Fault) as caught:
        module.k(np.ones(1, np.int32), grid=1, block=1)
    assert (caught.value.reports[0].file, caught.value.reports[0].line) == (str(path), 5)


@each_language
def test_the_cache(head: str, monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "outer.h").write_text('#include "inner.h"\n')

    def build(inner: int, term: int, include: str = "<outer.h>") -> int:
        (tmp_path / "inner.h").write_text(f"#define INNER {inner}\n")
        source = f"#define NAME <outer.h>\n#include {include}\n{head} {{ *out = INNER + TERM; }}"
        return value_of(coop.compile(source, defines={"TERM": term}, include_dirs=[tmp_path]))

    def entries() -> dict[Path, int]:
        return {path: path.stat().st_ino for path in (tmp_path / "cache/coop/python").iterdir()}

    assert build(10, 1) == 11
    first = entries()
    assert first and build(10, 1) == 11 and entries() == first
    for path in first:
        path.write_bytes(path.read_bytes()[:1000])
    assert [build(10, 1), build(20, 1), build(20, 2)] == [11, 21, 22]
    assert [build(30, 1, "NAME"), build(40, 1, "NAME")] == [31, 41]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "outer.h"))  # which is no folder
    assert build(50, 1) == 51


def test_a_program_with_a_main() -> None:
    main = "int main(void) { return coop_device_reduce(0, 0, 0, COOP_I32, COOP_SUM, 0); }"
    assert value_of(coop.compile(f"{HEADS['c']} {{ *out = 7; }}\n#if COOP_HOST\n{main}\n#endif", check=True)) == 7


def test_nvrtc_describes_what_the_c_compiler_does() -> None:
    """The one test of the GPU's code that needs no GPU."""
    source = Source(C, {}, [])
    host, gpu = compile_for_host(source, check=False), compile_with_nvrtc(source, 80)
    assert gpu.cubin.startswith(b"\x7fELF") and len(gpu.signatures) == C.read_text().count("_KERNEL(")
    for name, found in gpu.signatures.items():
        known = host.signatures[name]
        assert (found.shape._replace(line=0), found.layout) == (known.shape._replace(line=0), known.layout)
        assert [(p.name, p.is_const) for p in found.parameters] == [(p.name, p.is_const) for p in known.parameters]
        assert f".entry {found.entry}(".encode() in gpu.ptx

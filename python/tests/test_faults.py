"""Reports as data, and an interpreter that outlives its kernels."""

import pickle
import signal
import threading
from collections.abc import Callable

import numpy as np
import pytest
from conftest import Place
from modules import CUDA, C, line_of, module

import coop_gpu as coop


def only_report(launch: Callable[[], None]) -> coop.Report:
    with pytest.raises(coop.Fault) as caught:
        launch()
    (report,) = pickle.loads(pickle.dumps(caught.value)).reports
    assert str(report) == str(caught.value)
    return report  # type: ignore[no-any-return]


def still_works(check: bool) -> bool:
    out = np.zeros(1, np.int32)
    module(C, check).copy_at(out, np.ones(1, np.int32), 0)
    return bool(out[0] == 1)


@pytest.mark.parametrize("index", [-1, 4])
def test_a_view_has_its_own_bounds(place: Place, index: int) -> None:
    whole = place.put(np.arange(8, dtype=np.int32))
    report = only_report(lambda: module(C, True).copy_at(whole[1:5], whole[5:], index))
    assert (report.kind, report.file, report.line) == ("out-of-bounds", str(C), line_of(C, "store"))
    assert place.get(whole).tolist() == list(range(8))
    assert still_works(True)


def test_an_empty_array_has_no_element() -> None:
    whole = np.ones(4, np.int32)
    assert only_report(lambda: module(C, True).copy_at(whole[2:2], whole, 0)).kind == "out-of-bounds"


def test_views_that_overlap_are_one_allocation() -> None:
    whole = np.arange(128, dtype=np.int32)
    module(C, True).shift(whole[:64], whole[64:], grid=1)
    module(C, True).shift(whole, whole, grid=1)
    assert whole.tolist() == list(range(64, 128)) * 2
    report = only_report(lambda: module(C, True).shift(whole[:64], whole[1:65], grid=1))
    assert (report.kind, report.line) == ("data-race", line_of(C, "shift"))
    assert "the array to" in report.message and any("thread" in note for note in report.notes)


def test_a_view_keeps_its_alignment() -> None:
    out, whole = np.zeros(1, np.float32), np.ones(16, np.float32)
    aligned = whole[-whole.ctypes.data % 16 // 4 :]
    module(C, True).vector_sum(out, aligned)
    assert out == 2
    report = only_report(lambda: module(C, True).vector_sum(out, aligned[1:]))
    assert (report.kind, report.line) == ("misaligned", line_of(C, "vector"))


def test_a_race_in_plain_cuda() -> None:
    data = np.arange(64, dtype=np.int32)
    with pytest.raises(coop.Fault) as caught:
        module(CUDA, True).reverse(data, False, grid=1, block=64, shared_bytes=256)
    (race,) = (report for report in caught.value.reports if report.kind == "data-race")
    assert race.file == str(CUDA) and f"{CUDA}:{line_of(CUDA, 'reverse')}" in str(race)


def test_warnings(monkeypatch: pytest.MonkeyPatch) -> None:
    out = np.zeros(4, np.int32)
    with pytest.warns(coop.CheckWarning) as caught:
        module(C, True).never_waits(out)
    assert caught[0].filename == __file__ and f"{C}:{line_of(C, 'unwaited')}: warning" in str(caught[0].message)
    monkeypatch.setenv("COOP_STRICT", "1")
    assert only_report(lambda: module(C, True).never_waits(out)).line == line_of(C, "unwaited")


@pytest.mark.parametrize("check", [False, True])
def test_a_crash_and_a_hang(check: bool) -> None:
    one = np.ones(1, np.int32)
    report = only_report(lambda: module(C, check).copy_at(None, one, 0))
    assert (report.kind, report.line) == ("out-of-bounds", line_of(C, "store"))
    assert only_report(lambda: module(C, check).spin(one - 1, True)).line == line_of(C, "spin")
    assert still_works(check)


def test_a_kernel_that_ends_its_process() -> None:
    source = "#include <coop/coop.h>\nCOOP_KERNEL(k, coop_any_shape) {\n#if COOP_HOST\nabort();\n#endif\n}"
    report = only_report(lambda: coop.compile(source).k(grid=1, block=1))
    assert (report.kind, report.file, report.line) == ("crash", "<source>", 2) and "Abort" in report.message
    assert still_works(False)


def test_ctrl_c() -> None:
    assert still_works(False)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        module().spin(np.zeros(1, np.int32), False)
    signal.signal(signal.SIGINT, before)
    assert still_works(False)

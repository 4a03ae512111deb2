"""Launches, and what they refuse."""

import ctypes
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
from conftest import Place
from modules import CUDA, C, module

import coop_gpu as coop

MATRIX = np.arange(300, dtype=np.float32).reshape(3, 100)


class Pair(ctypes.Structure):
    _fields_ = (("count", ctypes.c_int), ("weight", ctypes.c_double))


SCALARS = {"tiny": -128, "huge": 2**64 - 1, "real": 3, "flag": True, "which": np.int8(1), "both": Pair(3, 0.5)}
SCALARS |= {"half": 1.5, "brain": np.float32(1.005), "anything": None}


@pytest.mark.parametrize("check", [False, True])
def test_arrays_are_updated_in_place(place: Place, check: bool) -> None:
    for factor in (1, 2):  # a later launch on tensors takes a shorter way
        sums = place.put(np.zeros(5, np.float32))
        module(C, check).row_sums(sums[1:4], place.put(MATRIX * factor), 100, grid=3)
        assert place.get(sums).tolist() == [0, *MATRIX.sum(axis=1) * factor, 0]


@pytest.mark.parametrize("check", [False, True])
def test_plain_cuda(place: Place, check: bool) -> None:
    out, data = place.put(np.zeros(200, np.float32)), place.put(np.arange(64, dtype=np.int32))
    module(CUDA, check).scale(out, place.put(np.arange(200, dtype=np.float16)), 0.5, 200, grid=2, block=128)
    module(CUDA, check).reverse(data, True, grid=1, block=64, shared_bytes=256)
    assert place.get(out).tolist() == [i / 2 for i in range(200)]
    assert place.get(data).tolist() == list(reversed(range(64)))
    with pytest.raises(TypeError, match="scale: in must be an array of float16"):
        module(CUDA, check).scale(out, out, 0.5, 200, grid=2, block=128)
    with pytest.raises(ValueError, match="128"):
        module(CUDA, check).scale(out, None, 0.5, 0, grid=1, block=256)


def test_sizes(place: Place) -> None:
    size, total = place.put(np.zeros(1, np.int32)), place.put(np.zeros(1, np.int64))
    for grid, threads in (((2, 0), 0), (0, 0), ((2, 3), 6 * 20), (np.int64(7), 7 * 20)):
        module().any_shape(size, grid=grid, block=(5, 2, 2))  # type: ignore[arg-type]
        assert place.get(size) == threads
    module().count_threads(total, grid=3)
    assert place.get(total) == 192
    module().count_threads(total, grid=coop.FIT)
    assert place.get(total) > 192 and place.get(total) % 64 == 0


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({}, "grid= is missing"),
        ({"grid": -2}, "below 0"),
        ({"grid": 2**64 + 1}, "too large"),
        ({"grid": 2**32 + 1}, "the limit is"),
        ({"grid": (1, 2)}, "grid y is 2, but its shape fixes it at 1"),
        ({"grid": (1, 1, 1, 1)}, "one to three axes"),
        ({"grid": 1, "block": 0}, "below 1"),
        ({"grid": 1, "block": 32}, "fixes it at 64"),
        ({"grid": 1, "shared_bytes": -1}, "negative"),
        ({"grid": 1, "shared_bytes": 2**20}, "shared_bytes is 1048576"),
    ],
)
def test_sizes_against_the_shape(place: Place, sizes: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        module().row_sums(place.put(MATRIX), place.put(MATRIX), 1, **sizes)


def test_scalars(place: Place) -> None:
    out = place.put(np.zeros(9))
    module().scalars(out, *SCALARS.values())
    assert place.get(out).tolist() == [-128, 2.0**64, 3, 1, 1, 1.5, 1.5, 1.0078125, 0]


@pytest.mark.parametrize(
    ("name", "value"),
    [("tiny", 128), ("tiny", 1.0), ("huge", -1), ("real", "1"), ("real", 1e39), ("real", np.ones(1)), ("flag", 2)]
    + [("tiny", np.array(1)), ("both", b"short"), ("both", 16), ("anything", 4096), ("anything", [1]), ("real", None)],
)
def test_wrong_scalars(name: str, value: object) -> None:
    with pytest.raises(TypeError, match=f"scalars: {name} must be"):
        module().scalars(np.zeros(9), *(SCALARS | {name: value}).values())


def test_wrong_arrays(place: Place) -> None:
    sums, matrix, kernel = place.put(np.zeros(3, np.float32)), place.put(MATRIX), module().row_sums
    kernel(sums, matrix, 0, grid=3)
    with pytest.raises(TypeError, match="matrix must be an array of float32, and is one of int32"):
        kernel(sums, place.put(MATRIX.astype(np.int32)), 100, grid=3)
    with pytest.raises(TypeError, match="cols is missing"):
        kernel(sums, matrix, grid=3)
    for wrong in (2**31, 1.0):
        with pytest.raises(TypeError, match="cols must be an integer in the range of int32"):
            kernel(sums, matrix, wrong, grid=3)
    with pytest.raises(ValueError, match="matrix is not contiguous"):
        kernel(sums, matrix.T, 100, grid=3)
    with pytest.raises(TypeError, match="brain must be an array of bfloat16, and is one of float16"):
        module().widen(sums, None, place.put(np.ones(1, np.float16)))
    assert not place.get(sums).any()


def test_what_only_numpy_has() -> None:
    sums, fixed = np.zeros(3, np.float32), np.frombuffer(MATRIX.tobytes(), np.float32)
    module().row_sums(sums, fixed, 100, grid=3)
    assert sums.tolist() == MATRIX.sum(axis=1).tolist()
    with pytest.raises(ValueError, match="sums is read-only"):
        module().row_sums(fixed, MATRIX, 100, grid=3)
    with pytest.raises(TypeError, match="matrix is an array of >f4"):
        module().row_sums(sums, MATRIX.astype(">f4"), 100, grid=3)
    with pytest.raises(ValueError, match="matrix is not aligned"):
        module().row_sums(sums, np.frombuffer(bytes(5), np.float32, offset=1), 1, grid=1)


def test_output_and_a_name_of_cudas(capsys: pytest.CaptureFixture[str]) -> None:
    module().norm(42)
    assert capsys.readouterr().out == "the answer is 42\n"
    with pytest.raises(AttributeError, match="no kernel row_sum; the module has .*row_sums"):
        _ = module().row_sum


def test_threads(place: Place) -> None:
    def sum_of(n: int) -> float:
        out = place.put(np.zeros(1, np.float32))
        module().row_sums(out, place.put(np.ones(n, np.float32)), n, grid=1)
        return float(place.get(out)[0])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sum_of, range(40))) == list(range(40))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_fork() -> None:
    def works() -> bool:
        out = np.zeros(1, np.int32)
        module().copy_at(out, np.array([os.getpid()], np.int32), 0)
        return bool(out[0] == os.getpid())

    assert works()
    child = os.fork()
    if not child:
        try:
            os._exit(0 if works() else 1)
        finally:
            os._exit(2)
    assert works() and os.waitpid(child, 0)[1] == 0


def test_no_array_library_is_imported() -> None:
    program = "import sys, coop_gpu; sys.exit(bool({'torch', 'cupy', 'numpy'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert os.path.isfile(os.path.join(coop.get_include(), "coop", "coop.h"))

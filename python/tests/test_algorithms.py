"""The whole-array calls, against NumPy."""

from typing import Any

import numpy as np
import pytest
from conftest import Place

import coop_gpu as coop


def numbers(shape: Any, dtype: str) -> Any:
    return np.random.default_rng(1).integers(-50, 50, shape).astype(dtype)


@pytest.mark.parametrize("dtype", ["int32", "int64", "float32", "float64"])
def test_folds(place: Place, dtype: str) -> None:
    x = numbers(10001, dtype)
    on_place, offsets = place.put(x), np.array([0, 1, 700, 10001], np.int32)
    for op, ufunc in (("sum", np.add), ("min", np.minimum), ("max", np.maximum)):
        name: Any = op
        total, running = place.get(coop.reduce(on_place, name)), ufunc.accumulate(x)
        assert (total.shape, total.dtype, total) == ((), dtype, running[-1])
        assert np.array_equal(place.get(coop.inclusive_scan(on_place, name)), running)
        assert np.array_equal(place.get(coop.exclusive_scan(on_place, name))[1:], running[:-1])
        folds = coop.segmented_reduce(on_place, place.put(offsets), name)
        assert np.array_equal(place.get(folds), ufunc.reduceat(x, offsets[:-1]))
    assert np.array_equal(place.get(coop.select(on_place, on_place > 7)), x[x > 7])


def test_strides_and_empty_arrays(place: Place) -> None:
    x = numbers(99, "int32")
    on_place = place.put(x)
    assert np.array_equal(place.get(coop.inclusive_scan(on_place[1::3])), x[1::3].cumsum())
    assert place.get(coop.reduce(on_place[:0])) == 0
    assert place.get(coop.exclusive_scan(on_place[:0])).shape == (0,)
    assert place.get(coop.select(on_place, on_place > 99)).shape == (0,)
    assert place.get(coop.segmented_reduce(on_place, place.put([0]))).shape == (0,)


def test_refusals(place: Place) -> None:
    x = place.put(numbers(6, "float32"))
    with pytest.raises(TypeError, match="x must be a NumPy, PyTorch or CuPy array, and is list"):
        coop.reduce([1, 2])
    with pytest.raises(TypeError, match="and is one of int8"):
        coop.reduce(place.put(numbers(6, "int8")))
    with pytest.raises(TypeError, match="offsets must be an array of int32"):
        coop.segmented_reduce(x, x)
    with pytest.raises(ValueError, match="must have 1 axis, and has 2"):
        coop.reduce(x.reshape(2, 3))
    with pytest.raises(ValueError, match="and not 'mean'"):
        coop.reduce(x, "mean")  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="x has 6 elements, and flags has 5"):
        coop.select(x, x[1:] > 0)

"""The calls along the last axis, against NumPy and PyTorch."""

from typing import Any

import numpy as np
import pytest
from conftest import Place, find

import coop_gpu as coop

SHAPES = [(777,), (5, 1), (2, 3, 130)]


def normal(shape: Any, dtype: str = "float32", seed: int = 1) -> Any:
    return np.random.default_rng(seed).normal(size=shape).astype(dtype)


@pytest.mark.parametrize("dtype", ["int32", "float16", "float64"])
def test_sorts_and_top_k(place: Place, dtype: str) -> None:
    for shape in SHAPES:
        x = np.random.default_rng(1).integers(-50, 50, shape).astype(dtype)
        for descending in (False, True):
            order = np.argsort(-x if descending else x, kind="stable")
            keys, columns = (place.get(f(place.put(x), descending=descending)) for f in (coop.sort, coop.argsort))
            assert (keys.dtype, columns.dtype) == (dtype, "int64")
            assert np.array_equal(columns, order) and np.array_equal(keys, np.take_along_axis(x, order, -1))
        k = min(9, shape[-1])
        best, where = map(place.get, coop.top_k(place.put(x), k))
        assert np.array_equal(best, keys[..., :k]) and np.array_equal(where, order[..., :k])


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-5), ("float16", 2e-3)])
def test_softmax_and_norms(place: Place, dtype: str, tolerance: float) -> None:
    for shape in SHAPES:
        given = normal(shape, dtype), normal(shape[-1], dtype, 2), normal(shape[-1], dtype, 3)
        (x, weight, bias), arrays = (a.astype(float) for a in given), [place.put(a) for a in given]
        centered = x - x.mean(-1, keepdims=True)
        pairs = [
            (coop.softmax(arrays[0]), np.exp(x) / np.exp(x).sum(-1, keepdims=True)),
            (coop.rms_norm(arrays[0]), x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5)),
            (coop.rms_norm(arrays[0], arrays[1], 0.5), x / np.sqrt((x**2).mean(-1, keepdims=True) + 0.5) * weight),
            (
                coop.layer_norm(arrays[0], arrays[1], arrays[2], 0.5),
                centered / np.sqrt(x.var(-1, keepdims=True) + 0.5) * weight + bias,
            ),
        ]
        for got, expected in pairs:
            assert place.get(got).dtype == dtype
            np.testing.assert_allclose(place.get(got), expected, rtol=tolerance, atol=tolerance / 10)


def test_sample(place: Place) -> None:
    logits = place.put(np.log(np.tile(np.array([0.1, 0.4, 0.2, 0.3], np.float32), (4, 1))))

    def tokens(*uniform: Any, **settings: Any) -> Any:
        return place.get(coop.sample(logits, *uniform, **settings)).tolist()

    assert tokens(place.put([0.05, 0.3, 0.6, 0.9])) == [0, 1, 2, 3]
    assert tokens(0.05, temperature=place.put([1.0, 0.0, 0.2, 9.0])) == [0, 1, 1, 0]
    assert tokens(0.6, top_k=place.put([0, 1, 2, 3])) == [2, 1, 3, 2]
    assert tokens(0.6, top_k=2) == tokens(0.6, top_p=0.6) == tokens(0.6, min_p=0.6) == [3] * 4
    assert tokens(0.6, top_k=2**32 + 1) == tokens(0.6, top_k=place.put([2**32 + 1, -1, 4, 5])) == [2] * 4
    assert place.get(coop.sample(logits[0], place.put(0.6))).tolist() == 2


def test_strides_and_empty_arrays(place: Place) -> None:
    x = normal((6, 10))
    assert np.array_equal(place.get(coop.sort(place.put(x).T[::2])), np.sort(x.T[::2]))
    for shape in ((0,), (0, 4), (4, 0)):
        empty = place.put(normal(shape))
        for call in (coop.sort, coop.argsort, coop.softmax, coop.rms_norm, coop.layer_norm):
            assert place.get(call(empty)).shape == shape
        assert place.get(coop.top_k(empty, 0)[1]).shape == (*shape[:-1], 0)
        assert np.array_equal(place.get(coop.sample(empty, 0.5)), np.full(shape[:-1], -1))


def test_refusals(place: Place) -> None:
    x = place.put(normal((2, 3)))
    with pytest.raises(ValueError, match="must have at least one axis"):
        coop.sort(place.put(1.0))
    with pytest.raises(ValueError, match="k is 4, and must be from 0 to the 3"):
        coop.top_k(x, 4)
    with pytest.raises(TypeError, match="and is one of float64"):
        coop.softmax(place.put([1.0]))
    with pytest.raises(ValueError, match="bias has 2 elements, and a row of x has 3"):
        coop.layer_norm(x, x[0], x[:, 0])
    with pytest.raises(TypeError, match="weight must be an array of float32, and is one of float16"):
        coop.rms_norm(x, place.put(normal(3, "float16")))
    with pytest.raises(ValueError, match=r"uniform has the shape \(3,\), and must have \(2,\)"):
        coop.sample(x, x[0])
    with pytest.raises(TypeError, match="top_k must be an integer"):
        coop.sample(x, 0.5, top_k=1.5)


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_against_pytorch(device: str, dtype: str) -> None:
    torch = find(f"torch-{device}").library
    functional, close = torch.nn.functional, torch.testing.assert_close
    for rows, cols in [(3, 1001), (1, 1_000_003), (300, 4096), (8, 50257)][: 4 if device == "cuda" else 1]:
        x, weight, bias = (
            torch.from_numpy(normal(shape, seed=seed)).to(device, getattr(torch, dtype)) + 0.0  # PyTorch ties -0 and +0
            for seed, shape in enumerate([(rows, cols), cols, cols])
        )
        for descending in (False, True):
            keys, columns = torch.sort(x, descending=descending, stable=True)
            assert torch.equal(coop.sort(x, descending=descending), keys)
            assert torch.equal(coop.argsort(x, descending=descending), columns)
        best, where = coop.top_k(x, 50)
        assert torch.equal(best, torch.topk(x, 50).values) and torch.equal(where, columns[:, :50])
        assert torch.equal(coop.sample(x, 0.5, temperature=0), columns[:, 0])
        wide = [a.double() for a in (x, weight, bias)]
        close(
            coop.softmax(x), torch.softmax(wide[0], -1).to(x.dtype), rtol=8 * torch.finfo(x.dtype).eps + 1e-5, atol=1e-7
        )
        close(coop.rms_norm(x, weight), functional.rms_norm(wide[0], (cols,), wide[1], 1e-5).to(x.dtype))
        close(coop.layer_norm(x, weight, bias), functional.layer_norm(wide[0], (cols,), *wide[1:]).to(x.dtype))


def test_graph(gpu_torch: Any) -> None:
    torch, graph = gpu_torch, gpu_torch.cuda.CUDAGraph()
    x, uniform = torch.zeros(4, 30000, device="cuda"), torch.rand(4, device="cuda")

    def results() -> list[Any]:
        drawn = coop.sample(x, uniform, temperature=0.7, top_k=40)
        return [drawn, coop.sort(x[0]), coop.argsort(x), *coop.top_k(x, 5), coop.softmax(x), coop.layer_norm(x)]

    with torch.cuda.graph(graph):
        captured = results()
    for _ in range(2):
        x.normal_()
        uniform.uniform_()
        graph.replay()
        assert all(map(torch.equal, captured, results()))

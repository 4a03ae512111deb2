"""The tests run on each library of arrays that is installed, and on the GPU where there is one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest


@dataclass
class Place:
    """A library and a device."""

    name: str
    library: Any

    def put(self, array: Any) -> Any:
        array = np.array(array)
        if self.library.__name__ == "torch":
            return self.library.from_numpy(array).to(self.name.removeprefix("torch-"))
        return self.library.asarray(array)

    def get(self, array: Any) -> Any:
        assert type(array) is type(self.put([0])) and str(array.device) == str(self.put([0]).device)
        if self.library.__name__ == "torch":
            return array.cpu().numpy()
        return array.get() if self.name == "cupy" else array


def find(name: str) -> Place:
    library = pytest.importorskip(name.partition("-")[0])
    if name in ("torch-cuda", "cupy") and not library.cuda.is_available():
        pytest.skip("there is no GPU")
    return Place(name, library)


@pytest.fixture(params=["numpy", "torch-cpu", "torch-cuda", "cupy"])
def place(request: pytest.FixtureRequest) -> Place:
    return find(request.param)


@pytest.fixture
def gpu_torch() -> Any:
    return find("torch-cuda").library


@pytest.fixture(autouse=True, scope="session")
def empty_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield

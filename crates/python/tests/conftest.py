import numpy as np
import pytest

import shingle


@pytest.fixture(params=["cpu", "gpu"])
def backend(request):
    return request.param


@pytest.fixture
def world(backend):
    """An empty world with no gravity, on each backend."""
    return shingle.World(backend=backend, gravity=(0, 0))


@pytest.fixture
def trio():
    """Three discs, for what happens before a backend is reached."""
    world = shingle.World(backend="cpu", gravity=(0, 0))
    world.add(x=np.arange(3) * 2, radius=0.5)
    return world

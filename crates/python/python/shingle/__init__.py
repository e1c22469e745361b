"""A 2D and 3D physics stepper for rigid bodies that runs on the GPU, with a CPU twin.

Make a `World`, add bodies from arrays, step it, and read arrays back:

    world = shingle.World()
    balls = world.add(x=[0, 2, 4], y=5, radius=0.5)
    world.step(60)
    world.positions(balls)

`World(dimensions=3)` has the same calls, with three numbers in each vector. A `Batch` steps thousands of worlds at
once, and `sweep` spreads a table of them over a Dask cluster.
"""

from . import _native
from ._batch import Batch
from ._fields import Changes, Fields, Shape
from ._grid import Grid
from ._joints import Drive
from ._materials import Material, Pair
from ._native import HookContact
from ._picture import Picture
from ._settings import Options, Settings
from ._sweep import sweep
from ._world import World

__all__ = [
    "SCENES",
    "SCENES_3D",
    "Batch",
    "Changes",
    "Drive",
    "Fields",
    "Grid",
    "HookContact",
    "Material",
    "Options",
    "Pair",
    "Picture",
    "Settings",
    "Shape",
    "World",
    "__version__",
    "sweep",
]

__version__: str = _native.VERSION

SCENES: tuple[str, ...] = tuple(_native.SCENES)
"""The names of the 2D scenes that `World.builtin` takes."""

SCENES_3D: tuple[str, ...] = tuple(_native.SCENES_3D)
"""Those of the 3D scenes."""

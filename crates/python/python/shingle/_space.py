"""All that the Python half needs to know of two and of three dimensions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Argument
from ._native import BatchEngine, BatchEngine3d, Engine, Engine3d


@dataclass(frozen=True)
class Space:
    """The plane or space, with the shapes and names that values have in it."""

    engine: type[Engine]
    batch_engine: type[BatchEngine]
    spin_shape: tuple[int, ...]
    """That of an angular velocity or a torque."""
    orientation_name: str
    upright: ArrayLike
    groups: Mapping[str, tuple[str, ...]]
    """The keywords that are short for several fields."""
    joints_with_axis: tuple[str, str]
    foreign: Mapping[str, str]
    """The names that only the other dimension has, each with what takes its place here."""

    @property
    def dimensions(self) -> int:
        return self.engine.DIMENSIONS

    def values(self, name: str, given: object, shape: tuple[int, ...]) -> Argument:
        """An argument whose shape depends on the dimensions, as its errors then say."""
        return Argument(name, given, shape, f" in a {self.dimensions}D world")

    def vectors(self, name: str, given: object) -> Argument:
        """An argument of points or directions."""
        return self.values(name, given, (self.dimensions,))

    def vectors_or_zero(self, name: str, given: object) -> Argument:
        return self.vectors(name, np.zeros(self.dimensions) if given is None else given)

    def spins(self, name: str, given: object) -> Argument:
        """An argument of angular velocities or torques."""
        return self.values(name, given, self.spin_shape)

    def orientations(self, **keywords: object) -> Argument:
        """The one of the keywords `angle` and `orientation` that this dimension has."""
        self.refuse_foreign(name for name, given in keywords.items() if given is not None)
        given = keywords.get(self.orientation_name)
        return self.values(self.orientation_name, self.upright if given is None else given, np.shape(self.upright))

    def refuse_foreign(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self.foreign:
                other, here = 2 if self.dimensions == 3 else 3, self.dimensions
                raise TypeError(f"{name} is for {other}D worlds, and this one is {here}D; use {self.foreign[name]}")


def _vector_groups(axes: str) -> dict[str, tuple[str, ...]]:
    prefixes = {"position": "", "velocity": "v", "target_velocity": "target_v", "hold": "hold_"}
    return {name: tuple(prefix + axis for axis in axes) for name, prefix in prefixes.items()}


QUATERNION = ("qx", "qy", "qz", "qw")
SPIN = ("wx", "wy", "wz")
ALONG_Z = ("z", "vz", "az", "target_vz", "amplitude_z", "one_way_z", "hold_z", "depth")

SPACES = {
    2: Space(
        engine=Engine,
        batch_engine=BatchEngine,
        spin_shape=(),
        orientation_name="angle",
        upright=0,
        groups=_vector_groups("xy"),
        joints_with_axis=("slider", "wheel"),
        foreign={
            **dict.fromkeys([*ALONG_Z, "scale", "twisting_friction", "camera", "cut"], "World(dimensions=3)"),
            **dict.fromkeys([*QUATERNION, "orientation"], "angle"),
            **dict.fromkeys(SPIN, "omega"),
            "mesh": "chain",
            "orientations": "angles",
        },
    ),
    3: Space(
        engine=Engine3d,
        batch_engine=BatchEngine3d,
        spin_shape=(3,),
        orientation_name="orientation",
        upright=(0, 0, 0, 1),
        groups=_vector_groups("xyz") | {"orientation": QUATERNION, "omega": SPIN},
        joints_with_axis=("slider", "hinge"),
        foreign={
            **dict.fromkeys(["chain", "closed"], "mesh"),
            "points": "parts, or a mesh",
            "angle": "orientation, a quaternion (x, y, z, w)",
            "angles": "orientations",
        },
    ),
}


class InSpace:
    """What every part of `World` has."""

    _engine: Engine
    _imports: tuple[Path, ...] = ()

    @property
    def _space(self) -> Space:
        return SPACES[self._engine.DIMENSIONS]

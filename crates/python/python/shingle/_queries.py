"""Rays, casts, regions and nearest points."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _fields
from ._arrays import LARGEST_COORDINATE, Argument, check_names, common_rows
from ._fields import ALL_LAYERS, Shape
from ._native import BatchEngine, Engine
from ._space import InSpace, Space
from ._tables import shaped, structured


class Querying(InSpace):
    """The part of `World` that looks for bodies."""

    def cast_rays(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        length: ArrayLike = math.inf,
        *,
        mask: ArrayLike = ALL_LAYERS,
        sensors: ArrayLike = False,
    ) -> Any:
        """A structured array of each ray's first hit: `id`, `distance`, the point `x`, `y` and the normal `nx`, `ny`.

        A miss has the id -1 and an infinite distance. A ray passes out of a body that it starts inside, sees only the
        layers in `mask`, and skips sensors unless `sensors` is true. A direction need not be a unit vector.
        """
        return self._cast(None, self._space.orientations(), (origin, direction, length), mask, sensors)

    def cast_shapes(
        self,
        shape: Shape,
        origin: ArrayLike,
        direction: ArrayLike,
        length: ArrayLike = math.inf,
        *,
        angle: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        mask: ArrayLike = ALL_LAYERS,
        sensors: ArrayLike = False,
    ) -> Any:
        """As `cast_rays`, for a `Shape` such as `{"radius": 0.3, "length": 1}` whose origin follows each ray.

        It is turned by an `angle` in 2D, and an `orientation` in 3D. A body that it overlaps at the start is hit, at
        distance 0, only if the shape would move further in.
        """
        turns = self._space.orientations(angle=angle, orientation=orientation)
        return self._cast(shape, turns, (origin, direction, length), mask, sensors)

    def _cast(
        self, shape: Shape | None, turns: Argument, path: tuple[ArrayLike, ...], mask: ArrayLike, sensors: ArrayLike
    ) -> Any:
        rows, rays = native_rays(self._space, self._engine, shape, turns, path, mask, sensors)
        return shaped(structured(self._engine.cast_rays(rays)), rows)

    def nearest_points(
        self,
        point: ArrayLike,
        within: ArrayLike = math.inf,
        *,
        mask: ArrayLike = ALL_LAYERS,
        sensors: ArrayLike = False,
    ) -> Any:
        """As `cast_rays`, for the nearest point of any body's outline. From inside a body the distance is negative."""
        points, reaches = self._space.vectors("point", point), Argument("within", within)
        rows, regions = _queries(self._space, self._engine, [points, reaches], None, mask, sensors)
        regions.update(centre=points.floats(LARGEST_COORDINATE), radius=reaches.limits())
        regions.update(size=None, orientation=self._space.orientations().floats())
        return shaped(structured(self._engine.nearest_points(regions)), rows)

    def overlaps(
        self,
        centre: ArrayLike,
        *,
        radius: ArrayLike | None = None,
        size: ArrayLike | None = None,
        shape: Shape | None = None,
        angle: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        mask: ArrayLike = ALL_LAYERS,
        sensors: ArrayLike = False,
    ) -> NDArray[np.void]:
        """A structured array with a row for each body in each region: `region`, its row in the input, and `id`.

        Regions are circles or spheres of a `radius`, boxes of a full `size` along each axis, or any `shape`, or else
        points. They are turned by an `angle` in 2D, and an `orientation` in 3D. `mask` and `sensors` are as in
        `cast_rays`.
        """
        if radius is not None and size is not None:
            raise TypeError("give radius or size, but not both")
        if shape is not None and (radius is not None or size is not None):
            raise TypeError("give a shape with neither radius nor size")
        centres, radii = self._space.vectors("centre", centre), Argument("radius", 0 if radius is None else radius)
        sizes = self._space.vectors_or_zero("size", size)
        turns = self._space.orientations(angle=angle, orientation=orientation)
        _, regions = _queries(self._space, self._engine, [centres, radii, sizes, turns], shape, mask, sensors)
        regions.update(centre=centres.floats(LARGEST_COORDINATE), radius=radii.floats())
        regions.update(size=None if size is None else sizes.floats(), orientation=turns.floats())
        return structured(self._engine.overlaps(regions))


def native_rays(
    space: Space,
    engine: Engine | BatchEngine,
    shape: Shape | None,
    turns: Argument,
    path: tuple[object, ...],
    mask: object,
    sensors: object,
) -> tuple[int | None, dict[str, object]]:
    """`path` is the origin, the direction and the length."""
    origins, directions = space.vectors("origin", path[0]), space.vectors("direction", path[1])
    lengths = Argument("length", path[2])
    rows, rays = _queries(space, engine, [origins, directions, lengths, turns], shape, mask, sensors)
    rays.update(origin=origins.floats(LARGEST_COORDINATE), direction=directions.floats(), length=lengths.limits())
    return rows, rays | {"orientation": turns.floats()}


def _queries(
    space: Space,
    engine: Engine | BatchEngine,
    geometry: list[Argument],
    shape: Mapping[str, object] | None,
    mask: object,
    sensors: object,
) -> tuple[int | None, dict[str, object]]:
    if not isinstance(shape, Mapping | None):
        raise TypeError("shape must be a dict of a shape's fields, such as {'radius': 0.5}")
    check_names("field of a shape", shape or (), Shape.__annotations__)
    masks, sensing = Argument("mask", mask), Argument("sensors", sensors)
    outline = _fields.arguments(space, shape or {})
    rows = common_rows([*geometry, *outline, masks, sensing])
    return rows, {
        "rows": 1 if rows is None else rows,
        "mask": _fields.layer_sets(engine, masks),
        "sensors": sensing.flags(),
        "shape": None if shape is None else _fields.columns(space, engine, outline),
    }

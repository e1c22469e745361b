"""Bulk measurements: probes, grids, totals and sinks."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_COORDINATE, common_rows
from ._grid import Grid, grid_of
from ._space import InSpace, Space
from ._tables import shaped, structured


class Measuring(InSpace):
    """The part of `World` that sums over its dynamic bodies, held walls apart. Only the sums come back from a GPU."""

    def probe(self, corner: ArrayLike, opposite: ArrayLike) -> Any:
        """Measures the bodies whose centres are in the upright box between two corners, or in up to 1,024 boxes.

        It gives a record, or a structured array of one for each box, with the columns of `totals`, the `packing`, the
        contact stress `sxx`, `sxy`, `syy` and its `pressure`. Stress is a mean over the last step, and positive in
        compression. An empty box has all zeros.
        """
        rows, boxes = native_boxes(self._space, corner, opposite)
        return shaped(structured(self._engine.probe(boxes)), rows)

    def grid(self, corner: ArrayLike, opposite: ArrayLike, cells: ArrayLike) -> Grid:
        """Cuts the box between two corners into this many `cells` along each axis, and probes each: up to 524,288."""
        first = self._space.vectors("corner", corner).single().floats(LARGEST_COORDINATE)
        second = self._space.vectors("opposite", opposite).single().floats(LARGEST_COORDINATE)
        counts = self._space.vectors("cells", cells).single().wholes(1, 2**32 - 1).tolist()
        columns, vti = self._engine.grid({"rows": 1, "corner": first, "opposite": second, "cells": counts})
        return grid_of(np.stack([first, second]), counts, columns, vti, self._imports)

    def probes(self) -> NDArray[np.void]:
        """A structured array of each `[[probe]]` of the world's scene: its `name`, and the columns of `probe`."""
        return structured(self._engine.probes())

    def totals(self) -> Any:
        """A record of the whole world: `count`, `mass`, the mean `vx` and `vy` by mass, and `coordination`.

        It also has `kinetic_energy`, with spin; `potential_energy`, of gravity from the origin; and `elastic_energy`,
        which Hertz contacts hold.
        """
        return structured(self._engine.totals())[0]

    def sinks(self) -> NDArray[np.void]:
        """A structured array of what each `[[sink]]` of the scene has taken so far: `sink`, `count` and `mass`."""
        return structured(self._engine.sinks())


def native_boxes(space: Space, corner: ArrayLike, opposite: ArrayLike) -> tuple[int | None, dict[str, object]]:
    corners = space.vectors("corner", corner), space.vectors("opposite", opposite)
    rows = common_rows(corners)
    boxes = {each.name: each.floats(LARGEST_COORDINATE) for each in corners}
    return rows, {**boxes, "rows": 1 if rows is None else rows, "cells": [1] * space.dimensions}

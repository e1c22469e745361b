"""Measurements in the cells of a grid."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._imports import refuse_to_replace


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """What `World.grid` has measured. Each array is indexed by cell, as [x, y] or [x, y, z]. An empty cell has 0."""

    centres: NDArray[np.float64]
    """Of the cells, of shape (*cells, dimensions)."""
    count: NDArray[np.int64]
    """The bodies whose centres are in a cell."""
    mass: NDArray[np.float64]
    """Their mass."""
    packing: NDArray[np.float64]
    """Their area or volume, over the cell's."""
    velocity: NDArray[np.float32]
    """Their mean, weighted by mass, of shape (*cells, dimensions)."""
    stress: NDArray[np.float64]
    """The contact stress, positive in compression, of shape (*cells, dimensions, dimensions)."""
    pressure: NDArray[np.float64]
    """The mean of the normal stresses."""
    coordination: NDArray[np.float64]
    """The mean number of a body's contacts."""
    _vti: bytes = field(kw_only=True)
    _imports: tuple[Path, ...] = field(kw_only=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.vti` file, which ParaView opens. Until it is whole, a file already there is left as it was."""
        if Path(path).suffix.lower() != ".vti":
            raise ValueError(f"path is {os.fspath(path)!r}; it must end in .vti")
        refuse_to_replace(self._imports, path)
        _native.write_file(os.fspath(path), self._vti)

    def __repr__(self) -> str:
        return f"<shingle.Grid of {' by '.join(map(str, self.count.shape))} cells>"


def grid_of(
    corners: NDArray[np.float32],
    cells: list[int],
    columns: dict[str, NDArray[Any]],
    vti: bytes,
    imports: tuple[Path, ...],
) -> Grid:
    """From the native half's columns, in which x runs fastest."""
    axes = "xyz"[: len(cells)]
    arrays = {name: column.reshape(cells, order="F") for name, column in columns.items()}
    low, high = np.sort(corners.astype(np.float64), axis=0)
    stress = [np.stack([arrays[f"s{min(i, j)}{max(i, j)}"] for j in axes], axis=-1) for i in axes]
    return Grid(
        centres=low + (np.stack(list(np.indices(cells)), axis=-1) + 0.5) * (high - low) / cells,
        velocity=np.stack([arrays[f"v{axis}"] for axis in axes], axis=-1),
        stress=np.stack(stress, axis=-2),
        **{name: arrays[name] for name in ("count", "mass", "packing", "pressure", "coordination")},
        _vti=vti,
        _imports=imports,
    )

"""A drawing of a world."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import LARGEST_COORDINATE, Argument, pairs
from ._imports import refuse_to_replace
from ._space import Space

AXES = ["x", "y", "z"]


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """What `World.picture` has drawn. It shows in a notebook."""

    pixels: NDArray[np.uint8]
    """sRGB, of shape (height, width, 3) with the top row first, as matplotlib's `imshow` takes it."""
    png: bytes
    """The content of a PNG file."""
    _imports: tuple[Path, ...] = field(default=(), kw_only=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.png` file. Until it is whole, a file already there is left as it was."""
        if Path(path).suffix.lower() != ".png":
            raise ValueError(f"path is {os.fspath(path)!r}; it must end in .png")
        refuse_to_replace(self._imports, path)
        _native.write_file(os.fspath(path), self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<shingle.Picture of {self.pixels.shape[1]} by {self.pixels.shape[0]} pixels>"


def native_look(
    space: Space, colour: object, size: object, region: object, camera: object, cut: object
) -> dict[str, object]:
    """The arguments of `World.picture`, as the native half takes them."""
    space.refuse_foreign(name for name, given in (("camera", camera), ("cut", cut)) if given is not None)
    return {
        "colour": None if colour is None else str(colour),
        "size": None if size is None else pairs("size", size).single().wholes(0, 2**32 - 1).tolist(),
        "region": None if region is None else _corners(space.vectors("region", region)),
        "camera": None if camera is None else space.vectors("camera", camera).single().floats().tolist(),
        "cut": None if cut is None else _plane(cut),
    }


def native_scale(colour_bar: object, colour_range: object, chains: object) -> dict[str, object]:
    """Those that say what the colours stand for."""
    ends = None if colour_range is None else pairs("colour_range", colour_range).single().floats().tolist()
    return {
        "colour_bar": Argument("colour_bar", colour_bar).single().flags().item(),
        "colour_range": ends,
        "chains": Argument("chains", chains).single().flags().item(),
    }


def _corners(region: Argument) -> object:
    needed = (2, *region.shape)
    if region.rows != 2:
        raise ValueError(f"region has shape {region.array.shape}; it must be two corners, of shape {needed}")
    return region.floats().reshape(needed).tolist()


def _plane(cut: object) -> object:
    """A point of the plane, and its normal."""
    if not isinstance(cut, tuple | list) or len(cut) != 2:
        raise ValueError(f"cut is {cut!r}; it must be an axis and a place along it, such as ('z', 0)")
    normal = np.eye(3)[Argument("the cut's axis", cut[0]).single().choices(AXES)[0]]
    place = Argument("the cut's place", cut[1]).single().floats(LARGEST_COORDINATE)
    return [(place * normal).tolist(), normal.tolist()]

"""A drawing of a world."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._imports import refuse_to_replace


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

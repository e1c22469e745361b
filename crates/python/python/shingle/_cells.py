"""Arrays indexed by world and by body, joint or ray, as the rows that a single world's calls take."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Argument

Index: TypeAlias = ArrayLike | slice | None
"""One number, several, a mask or a slice. None is all."""

# The handle of what a world lacks.
ABSENT = np.uint64(2**64 - 1)


def chosen(name: str, given: Index, count: int) -> NDArray[np.uint64]:
    """The numbers below `count` that an index picks, with no axis for a single one."""
    if given is None or isinstance(given, slice):
        return np.arange(count, dtype=np.uint64)[given or slice(None)].copy()
    index = Argument(name, given)
    if index.array.dtype == bool:
        if index.rows != count:
            raise ValueError(f"{name} is a mask of shape {index.array.shape}; it must have shape ({count},)")
        return np.flatnonzero(index.array).astype(np.uint64)
    if count == 0 and index.rows != 0:
        raise ValueError(f"{name} must be empty, since the scenes have none")
    return index.wholes(0, max(count - 1, 0)).reshape(index.array.shape)


def leading_shape(name: str, given: Any, value_shape: tuple[int, ...]) -> tuple[int, ...]:
    """The shape before that of a value. A vector's own axis is never broadcast."""
    try:
        shape: tuple[int, ...] = np.shape(given)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None
    if value_shape and shape[-1:] != value_shape:
        raise ValueError(f"{name} has shape {shape}; its last axis must have {value_shape[0]} numbers")
    return shape[: len(shape) - len(value_shape)]


class Cells:
    """Some worlds, and the same places in each. Those that a world lacks have no row."""

    def __init__(
        self,
        worlds: NDArray[np.uint64],
        noun: str | None = None,
        places: NDArray[np.uint64] | None = None,
        locate: Callable[[NDArray[np.uint64], NDArray[np.uint64]], NDArray[np.uint64]] | None = None,
    ) -> None:
        places = np.zeros((), np.uint64) if places is None else places
        self.shape = worlds.shape + places.shape
        self.worlds, self.noun, self.places = worlds.reshape(-1), noun, places.reshape(-1)
        handles = locate(self.worlds, self.places) if locate else np.zeros(worlds.size * places.size, np.uint64)
        self.present = np.flatnonzero(handles != ABSENT)
        self.handles = handles[self.present]

    def rows(self, name: str, given: object, value_shape: tuple[int, ...] = ()) -> object:
        """A value for each row, or the one that they share."""
        leading = leading_shape(name, given, value_shape)
        if not leading:
            return given
        if np.ma.is_masked(given):
            raise ValueError(f"{name} has masked values; fill them, or leave their worlds out")
        array = np.asarray(given)
        if isinstance(given, list | tuple) and array.dtype.kind not in "biuf":
            # NumPy has turned the good cells of a mixed list into the type of the bad one.
            array = np.asarray(given, dtype=object)
        try:
            spread = np.broadcast_to(array, self.shape + value_shape)
        except ValueError:
            hint = ", and [:, None] gives each world one value" if leading == self.shape[:-1] else ""
            needed = f"it must broadcast to {self.shape + value_shape}{hint}"
            raise ValueError(f"{name} has shape {array.shape}; {needed}") from None
        return spread.reshape(-1, *value_shape)[self.present]

    @contextmanager
    def naming_rows(self) -> Iterator[None]:
        """Makes an error about a row say which cell it is."""
        try:
            yield
        except ValueError as error:
            raise ValueError(re.sub(r"^(\w+, )?row (\d+)", self._cell_of, str(error))) from None

    def _cell_of(self, row: re.Match[str]) -> str:
        world, place = divmod(self.present[int(row[2])], len(self.places))
        return f"{row[1] or ''}world {self.worlds[world]}" + (
            f", {self.noun} {self.places[place]}" if self.noun else ""
        )


def by_world(
    table: NDArray[np.void], worlds: int, places: NDArray[Any] | None = None, width: int = 0
) -> NDArray[np.void]:
    """A table with the column `world` as an array [world, place]. By default rows take the first places."""
    world = table["world"]
    if places is None:
        places = np.arange(len(table)) - np.searchsorted(world, world)
    padded = np.zeros((worlds, max(width, places.max(initial=-1) + 1)), table.dtype)
    if padded.size > len(table):
        for name in table.dtype.names or ():
            padded[name] = {"f": np.nan, "i": -1, "b": False}.get(table[name].dtype.kind, "")
    padded[world, places] = table
    return padded

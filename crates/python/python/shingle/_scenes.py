"""The scenes and tables that batches and sweeps take, as the native half takes them."""

import csv
import io
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Argument, common_rows
from ._fields import columns_of
from ._native import MAX_WORLDS, SCENES, SCENES_3D, Source
from ._sources import builtin_source, existing, file_source
from ._world import World

Scene: TypeAlias = str | os.PathLike[str] | World
"""A built-in name, a file's path or a world."""

NativeTable: TypeAlias = tuple[str, list[str]] | str
"""A file's path and the columns to pass over, or CSV text."""


def is_builtin(scene: object) -> bool:
    return isinstance(scene, str) and scene in (*SCENES, *SCENES_3D)


def source_of(scene: Scene, bodies: int | None, ignored: list[str]) -> Source:
    if is_builtin(scene):
        return builtin_source(str(scene), bodies)
    if bodies is not None:
        raise TypeError("bodies is for built-in scenes; any other has its own")
    if isinstance(scene, World):
        return Source.snapshot(snapshot_of(scene))
    if not isinstance(scene, str | os.PathLike):
        raise TypeError(f"scene is of type {type(scene).__name__}; it must be a built-in name, a path or a World")
    if isinstance(scene, str) and scene.isidentifier() and not os.path.exists(scene):
        raise FileNotFoundError(f"{scene} is neither a file nor a built-in scene: {', '.join((*SCENES, *SCENES_3D))}")
    return file_source(scene, ignored)


def snapshot_of(world: World) -> bytes:
    if world._hook != (None, None):
        raise ValueError("this world has a contact hook, which a batch cannot run; remove it with set_contact_hook()")
    return world.snapshot()


def native_table(table: object, ignored: list[str]) -> NativeTable:
    """A table in memory goes on as text, so that it meets the same checks as a file."""
    if isinstance(table, str | os.PathLike):
        return existing(table), ignored
    given = columns_of(table, "a table must be a path, a dict of columns, a data frame or a structured array")
    columns = [Argument(name, _with_none(column)) for name, column in given.items() if name not in ignored]
    rows = common_rows(columns)
    if rows is None:
        raise ValueError("the table needs a column with a value for each world")
    if rows > MAX_WORLDS:
        raise ValueError(f"the table has {rows} rows, but the limit is {MAX_WORLDS}")
    used = [column for column in columns if column.name != "world"]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    # The numbers keep a row of empty cells from being skipped.
    writer.writerow(["world", *(column.name for column in used)])
    writer.writerows(zip(range(rows), *(_cells(column, rows) for column in used), strict=True))
    return text.getvalue()


def _with_none(column: Any) -> object:
    """pandas' nullable types have NA for an empty cell, which NumPy would turn into NaN."""
    is_nullable = not isinstance(getattr(column, "dtype", None), np.dtype | None)
    return column.to_numpy(object, na_value=None) if is_nullable else column


def _cells(column: Argument, rows: int) -> Iterable[object]:
    # NumPy rounds a list of large seeds to floats.
    exact = np.asarray(column.given, object) if isinstance(column.given, list | tuple) else column.array
    return list(np.broadcast_to(exact, rows))

"""The fields whose values are lists, which cross to the native half spelled as in a scene file."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import LARGEST_COORDINATE, Argument, pairs

LISTS = ("points", "chain", "mesh", "parts")


def lists(name: str, given: Any) -> Argument:
    """An argument of texts, from one list or from one for each row. A row may be text already, or None or NaN."""
    given = _listed(given)
    if not _has_rows(name, given):
        return Argument(name, np.array(_spelled(name, given), dtype=object))
    return Argument(name, np.array([_spelled(name, row) for row in given], dtype=object))


def _listed(given: Any) -> Any:
    """A generator can be read only once, and a data frame would give the names of its columns."""
    if hasattr(given, "__array__"):
        return np.asarray(given) if np.ndim(given) else np.asarray(given).item()
    return list(given) if isinstance(given, Iterator) else given


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping) and getattr(value, "ndim", 1) > 0


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _has_rows(name: str, given: Any) -> bool:
    if not _is_sequence(given):
        return False
    if name == "mesh":
        return True
    first: Any = next(iter(given), {})
    if name == "parts" or not _is_sequence(first):
        return not isinstance(first, Mapping) and (name == "parts" or isinstance(first, str) or _is_empty(first))
    return _is_sequence(next(iter(first), None))


def _spelled(name: str, value: Any) -> str:
    if name == "mesh" and not _is_empty(value):
        return _mesh(value)
    if isinstance(value, str) or _is_empty(value):
        return value if isinstance(value, str) else ""
    if name != "parts":
        return str(pairs(name, value).floats(LARGEST_COORDINATE).reshape(-1, 2).tolist())
    if not _is_sequence(value) or not all(isinstance(part, Mapping) for part in value):
        raise ValueError("parts must be a list of dicts, such as [{'radius': 0.5, 'x': 1}]")
    return "[" + ", ".join("{" + ", ".join(_pair(*item) for item in part.items()) + "}" for part in value) + "]"


def _pair(key: str, value: object) -> str:
    if key == "points":
        return f"{key!r} = {_spelled(key, value)}"
    if key in ("position", "orientation"):
        raise ValueError(f"a part has no {key}; give its components by the names of a scene file, such as x")
    numbers = Argument(key, value, (3,) if key == "axis" else ()).single()
    return f"{key!r} = {numbers.floats().reshape(numbers.shape).tolist()}"


def _mesh(value: object) -> str:
    if isinstance(value, str) and (not value or value.startswith("{")):
        return value
    if isinstance(value, str | os.PathLike):
        # For the OSError that Python's users expect of a file that is not there.
        Path(value).open("rb").close()
        return str(Path(value).absolute())
    if not isinstance(value, Mapping) or value.keys() != {"vertices", "triangles"}:
        raise ValueError("mesh must be the path of an STL or OBJ file, or a dict of the arrays vertices and triangles")
    vertices = Argument("vertices", value["vertices"], (3,)).floats(LARGEST_COORDINATE).reshape(-1, 3)
    triangles = Argument("triangles", value["triangles"], (3,))
    if len(vertices) == 0:
        raise ValueError("vertices is empty; a mesh needs at least three")
    corners = triangles.wholes(0, len(vertices) - 1).reshape(-1, 3)
    return f"{{ vertices = {vertices.tolist()}, triangles = {corners.tolist()} }}"

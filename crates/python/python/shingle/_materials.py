"""Named materials, their pairs, and the field by which a body names one."""

import math
from collections.abc import Collection, Mapping
from typing import TypedDict

import numpy as np

from ._arrays import Argument, check_names
from ._space import Space

# What pandas and a scene's tables read as an empty cell.
MISSING = ("na", "nan")


class Pair(TypedDict, total=False):
    """The values with which two materials meet, in place of the rules that mix their bodies' own."""

    friction: float
    restitution: float
    rolling_friction: float
    twisting_friction: float
    cohesion: float
    youngs_modulus: float
    poisson_ratio: float


class Material(Pair, total=False):
    """The fields that a body takes from its `material`, unless it is given its own."""

    density: float


def native_materials(space: Space, given: object) -> list[object]:
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise ValueError("materials must be a dict by name, such as {'sand': {'density': 2650}}")
    for name in given:
        if name.lower() in MISSING:
            raise ValueError(f"material is {name!r}; it must have another name, since a table reads this one as empty")
    return [(name, _values(space, f"material {name!r}", given[name], Material.__annotations__)) for name in given]


def native_pairs(space: Space, given: object) -> list[object]:
    if not isinstance(given, Mapping) or not all(map(_is_two_names, given)):
        raise ValueError("pairs must be a dict by two names, such as {('sand', 'steel'): {'friction': 0.3}}")
    return [(names, _values(space, f"pair {names!r}", given[names], Pair.__annotations__)) for names in given]


def _is_two_names(key: object) -> bool:
    return isinstance(key, tuple) and len(key) == 2 and all(isinstance(name, str) for name in key)


def _values(space: Space, owner: str, given: object, known: Collection[str]) -> list[tuple[str, float]]:
    if not isinstance(given, Mapping):
        raise ValueError(f"{owner} is {given!r}; it must be a dict of values, such as {{'friction': 0.5}}")
    space.refuse_foreign(given)
    check_names(f"value of {owner}:", map(str, given), [key for key in known if key not in space.foreign])
    return [(key, Argument(f"{owner}: {key}", value).single().floats().item()) for key, value in given.items()]


def material_names(field: Argument) -> list[str]:
    """A name for each row. It is empty where a row has None or NaN, which is how pandas reads an empty cell."""
    # In an array of strings, NumPy would have spelled a list's numbers out.
    cells = np.asarray(field.given, dtype=object).reshape(-1).tolist()
    names = ["" if cell is None or (isinstance(cell, float) and math.isnan(cell)) else cell for cell in cells]
    field.require([isinstance(name, str) for name in names], "the name of a material, or None")
    return names

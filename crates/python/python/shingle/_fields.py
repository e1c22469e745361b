"""A body's fields, which are the columns of scene files."""

from collections.abc import Collection, Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_COORDINATE, Argument, check_names, common_rows, pairs
from ._lists import LISTS, lists
from ._native import KINDS, Engine

ALL_LAYERS = 2**32 - 1
LAST_GROUP = 2**20 - 1
PAIRS = {"position": ("x", "y"), "velocity": ("vx", "vy"), "target_velocity": ("target_vx", "target_vy")}
# What an array holds where a file's cell is empty.
EMPTY_CELLS = {"max_speed": np.inf, "radius": 0.0, "width": 0.0, "height": 0.0, "length": 0.0, "inertia": 0.0}
# The fields from which the inertia of a uniform shape follows.
BULK = {"mass", "density", "radius", "width", "height", "length", *LISTS}


class Shape(TypedDict, total=False):
    """The fields that make a shape. Each of `points`, `chain` and `parts` is one list, or one for each row."""

    radius: ArrayLike
    width: ArrayLike
    height: ArrayLike
    length: ArrayLike
    points: object
    chain: object
    closed: ArrayLike
    parts: object


class Changes(Shape, total=False):
    """The keywords of `World.edit`. `position`, `velocity` and `target_velocity` are each short for two fields."""

    position: ArrayLike
    velocity: ArrayLike
    target_velocity: ArrayLike
    x: ArrayLike
    y: ArrayLike
    vx: ArrayLike
    vy: ArrayLike
    mass: ArrayLike
    density: ArrayLike
    kind: ArrayLike
    friction: ArrayLike
    restitution: ArrayLike
    layer: ArrayLike
    mask: ArrayLike
    listen: ArrayLike
    tag: ArrayLike
    ax: ArrayLike
    ay: ArrayLike
    gravity_scale: ArrayLike
    damping: ArrayLike
    max_speed: ArrayLike
    static_for: ArrayLike
    amplitude_x: ArrayLike
    amplitude_y: ArrayLike
    frequency: ArrayLike
    phase: ArrayLike
    one_way_x: ArrayLike
    one_way_y: ArrayLike
    surface_speed: ArrayLike
    group: ArrayLike
    stay_awake: ArrayLike
    angle: ArrayLike
    omega: ArrayLike
    inertia: ArrayLike
    lock_rotation: ArrayLike
    angular_damping: ArrayLike
    rolling_friction: ArrayLike
    target_vx: ArrayLike
    target_vy: ArrayLike
    max_acceleration: ArrayLike


class Fields(Changes, total=False):
    """The keywords of `World.add`: those of `Changes`, and two that are fixed for a body's life."""

    sensor: ArrayLike
    senses_all: ArrayLike


def of_table(table: Any) -> dict[str, object]:
    """The columns of a structured array, a data frame or a mapping. As in a file, `id` and an index are passed over."""
    names = getattr(getattr(table, "dtype", None), "names", None) or getattr(table, "columns", None)
    if names is None and not isinstance(table, Mapping):
        raise TypeError("table must be a structured array, a data frame or a mapping; pass arrays by keyword")
    found = {str(name): table[name] for name in (table if names is None else names)}
    # pandas gives this name to the index that it saved and read back.
    found = {name: column for name, column in found.items() if name != "id" and not name.startswith("Unnamed: ")}
    for name in found.keys() & EMPTY_CELLS.keys():
        found[name] = _filled(Argument(name, found[name]), EMPTY_CELLS[name])
    # Beside a frequency, NaN is a value that was lost, so it stays and is refused.
    frequency = Argument("frequency", found.get("frequency", 0))
    for name in found.keys() & {"amplitude_x", "amplitude_y", "phase"}:
        column = Argument(name, found[name])
        common_rows([frequency, column])
        found[name] = _filled(column, np.where(np.nan_to_num(frequency.array) != 0, np.nan, 0))
    if "frequency" in found:
        amplitudes = [Argument(name, found[name]) for name in ("amplitude_x", "amplitude_y") if name in found]
        # A body with an amplitude needs its frequency, so there NaN stays and is refused.
        swings = sum(amplitude.array != 0 for amplitude in amplitudes)
        found["frequency"] = _filled(frequency, np.where(swings, np.nan, 0))
    return found


def overridden(fields: Collection[str]) -> set[str]:
    """The other columns of a table that these keywords replace. Its inertia was for its own masses and sizes."""
    parts = {part for name in fields for part in PAIRS.get(name, ())}
    return parts if BULK.isdisjoint(fields) else parts | {"inertia"}


def _filled(column: Argument, empty: ArrayLike) -> object:
    """The column with a number in place of each NaN, which is how pandas and NumPy read an empty cell."""
    if column.array.dtype.kind != "f":
        return column.given
    return np.where(np.isnan(column.array), empty, column.array)


def arguments(fields: Mapping[str, object]) -> list[Argument]:
    """Checks the fields' names and shapes."""
    check_names("field", fields, Fields.__annotations__)
    for name, parts in PAIRS.items():
        if name in fields and any(part in fields for part in parts):
            raise TypeError(f"give {name}, or {parts[0]} and {parts[1]}, but not both")
    return [(pairs if name in PAIRS else lists if name in LISTS else Argument)(name, fields[name]) for name in fields]


def columns(engine: Engine, fields: list[Argument]) -> dict[str, object]:
    """The fields as the native half takes them: each array's type says what its values are."""
    found: dict[str, object] = {}
    for field in fields:
        if field.name in PAIRS:
            both = field.floats(LARGEST_COORDINATE)
            found.update(zip(PAIRS[field.name], (both[0::2].copy(), both[1::2].copy()), strict=True))
        elif field.name in LISTS:
            found[field.name] = field.array.reshape(-1).tolist()
        else:
            found[field.name] = _column(engine, field)
    return found


def _column(engine: Engine, field: Argument) -> NDArray[Any]:
    match field.name:
        case "kind":
            return field.codes(_kind_code, f"one of {', '.join(KINDS)}").astype(np.uint8)
        case "layer" | "mask" | "static_for":
            return layer_sets(engine, field)
        case "sensor" | "senses_all" | "listen" | "stay_awake" | "lock_rotation" | "closed":
            return field.flags()
        case "tag":
            return field.wholes(0, 2**64 - 1)
        case "group":
            return field.wholes(0, LAST_GROUP)
        case "max_speed":
            return field.limits()
        case "mass" | "density" | "inertia":
            # Rounded to 0, it would make the body static, or give it its shape's inertia.
            values = field.floats()
            field.require((values != 0) | (field.array.reshape(-1) == 0), "0, or large enough for a 32-bit float")
            return values
        case _:
            return field.floats()


def _kind_code(word: str) -> int | None:
    return KINDS.index(word.lower()) if word.lower() in KINDS else None


def layer_sets(engine: Engine, sets: Argument) -> NDArray[np.uint32]:
    """Sets of layers, from bits or from names joined by `|`. Negative numbers pass, since `~bits` is one."""
    if not sets.holds_text():
        return sets.wholes(~ALL_LAYERS, ALL_LAYERS).astype(np.uint32)

    def bits_of(names: str) -> int | None:
        bits = {engine.layer(name.strip()) or 0 for name in names.split("|")}
        return None if 0 in bits else sum(bits)

    return sets.codes(bits_of, "the name of a layer that World.layer has defined").astype(np.uint32)

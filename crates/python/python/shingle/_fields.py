"""A body's fields, which are the columns of scene files."""

from collections.abc import Collection, Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_COORDINATE, Argument, check_names, common_rows
from ._lists import LISTS, lists
from ._materials import material_names
from ._native import KINDS, BatchEngine, Engine
from ._space import Space

ALL_LAYERS = 2**32 - 1
LAST_GROUP = 2**20 - 1
SIZES = ("radius", "width", "height", "depth", "length")
AMPLITUDES = ("amplitude_x", "amplitude_y", "amplitude_z")
# What an array holds where a file's cell is empty.
EMPTY_CELLS = {"max_speed": np.inf, "inertia": 0.0, "youngs_modulus": 0.0, "scale": 1.0, **dict.fromkeys(SIZES, 0.0)}
# The fields from which the inertia of a uniform shape follows.
BULK = {"mass", "density", *SIZES, *LISTS}


class Shape(TypedDict, total=False):
    """The fields that make a shape. Each of `points`, `chain`, `mesh` and `parts` is one value, or one for each row.

    `points`, `chain` and `closed` are for 2D, and `depth`, `mesh` and `scale` for 3D. A `mesh` is the path of an STL or
    OBJ file, or a dict of `vertices` and `triangles`, each of shape (rows, 3).
    """

    radius: ArrayLike
    width: ArrayLike
    height: ArrayLike
    depth: ArrayLike
    length: ArrayLike
    points: object
    chain: object
    closed: ArrayLike
    mesh: object
    scale: ArrayLike
    parts: object


class Changes(Shape, total=False):
    """The keywords of `World.edit`. `position`, `velocity`, `target_velocity` and `hold` are short for a field an axis.

    A `material` is a name from the setting `materials`, or None. It gives a body the values that the call does not.

    In 2D, `angle` and `omega` are numbers. In 3D, `orientation` is short for the unit quaternion `qx`, `qy`, `qz`,
    `qw`, and `omega` for `wx`, `wy`, `wz`, along the world's axes.
    """

    position: ArrayLike
    velocity: ArrayLike
    target_velocity: ArrayLike
    hold: ArrayLike
    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    vx: ArrayLike
    vy: ArrayLike
    vz: ArrayLike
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
    az: ArrayLike
    gravity_scale: ArrayLike
    damping: ArrayLike
    max_speed: ArrayLike
    static_for: ArrayLike
    amplitude_x: ArrayLike
    amplitude_y: ArrayLike
    amplitude_z: ArrayLike
    frequency: ArrayLike
    phase: ArrayLike
    one_way_x: ArrayLike
    one_way_y: ArrayLike
    one_way_z: ArrayLike
    surface_speed: ArrayLike
    group: ArrayLike
    stay_awake: ArrayLike
    angle: ArrayLike
    orientation: ArrayLike
    qx: ArrayLike
    qy: ArrayLike
    qz: ArrayLike
    qw: ArrayLike
    omega: ArrayLike
    wx: ArrayLike
    wy: ArrayLike
    wz: ArrayLike
    inertia: ArrayLike
    lock_rotation: ArrayLike
    angular_damping: ArrayLike
    rolling_friction: ArrayLike
    twisting_friction: ArrayLike
    target_vx: ArrayLike
    target_vy: ArrayLike
    target_vz: ArrayLike
    max_acceleration: ArrayLike
    material: object
    youngs_modulus: ArrayLike
    poisson_ratio: ArrayLike
    cohesion: ArrayLike
    hold_x: ArrayLike
    hold_y: ArrayLike
    hold_z: ArrayLike


class Fields(Changes, total=False):
    """The keywords of `World.add`: those of `Changes`, and two that are fixed for a body's life."""

    sensor: ArrayLike
    senses_all: ArrayLike


def all_columns(table: Any, refusal: str) -> dict[str, Any]:
    """The columns of a structured array, a data frame or a mapping."""
    names = getattr(getattr(table, "dtype", None), "names", None) or getattr(table, "columns", None)
    if names is None and not isinstance(table, Mapping):
        raise TypeError(refusal)
    return {str(name): table[name] for name in (table if names is None else names)}


def columns_of(table: object, refusal: str) -> dict[str, object]:
    """As in a file, `id` and an index are passed over."""
    found = all_columns(table, refusal)
    # pandas gives this name to the index that it saved and read back.
    return {name: column for name, column in found.items() if name != "id" and not name.startswith("Unnamed: ")}


def of_table(table: object) -> dict[str, object]:
    """The fields in a table of bodies, with its empty cells filled."""
    found = columns_of(table, "table must be a structured array, a data frame or a mapping; pass arrays by keyword")
    for name in found.keys() & EMPTY_CELLS.keys():
        found[name] = _filled(Argument(name, found[name]), EMPTY_CELLS[name])
    # Beside a frequency, NaN is a value that was lost, so it stays and is refused.
    frequency = Argument("frequency", found.get("frequency", 0))
    for name in found.keys() & {*AMPLITUDES, "phase"}:
        column = Argument(name, found[name])
        common_rows([frequency, column])
        found[name] = _filled(column, np.where(np.nan_to_num(frequency.array) != 0, np.nan, 0))
    if "frequency" in found:
        amplitudes = [Argument(name, found[name]) for name in AMPLITUDES if name in found]
        # A body with an amplitude needs its frequency, so there NaN stays and is refused.
        swings = sum(amplitude.array != 0 for amplitude in amplitudes)
        found["frequency"] = _filled(frequency, np.where(swings, np.nan, 0))
    return found


def overridden(space: Space, fields: Collection[str]) -> set[str]:
    """The other columns of a table that these keywords replace. Its inertia and scale were for its own shapes."""
    parts = {part for name in fields for part in space.groups.get(name, ())}
    if "mesh" in fields:
        parts.add("scale")
    return parts if BULK.isdisjoint(fields) else parts | {"inertia"}


def _filled(column: Argument, empty: ArrayLike) -> object:
    """The column with a number in place of each NaN, which is how pandas and NumPy read an empty cell."""
    if column.array.dtype.kind != "f":
        return column.given
    return np.where(np.isnan(column.array), empty, column.array)


def check_field_names(space: Space, fields: Collection[str]) -> None:
    space.refuse_foreign(fields)
    check_names("field", fields, [name for name in Fields.__annotations__ if name not in space.foreign])


def arguments(space: Space, fields: Mapping[str, object]) -> list[Argument]:
    """Checks the fields' names and shapes."""
    check_field_names(space, fields)
    for name, parts in space.groups.items():
        if name in fields and any(part in fields for part in parts):
            raise TypeError(f"give {name}, or {', '.join(parts[:-1])} and {parts[-1]}, but not both")
    return [_argument(space, name, fields[name]) for name in fields]


def changes(space: Space, fields: Mapping[str, object]) -> list[Argument]:
    """As `arguments`, for an edit."""
    for name in fields.keys() & (Fields.__annotations__.keys() - Changes.__annotations__.keys()):
        raise TypeError(f"{name} cannot be edited; remove the body and add another")
    found = arguments(space, fields)
    for name, needed in (("closed", "chain"), ("scale", "mesh")):
        if name in fields and needed not in fields:
            raise TypeError(f"{name} can be edited only together with {needed}")
    return found


def _argument(space: Space, name: str, given: object) -> Argument:
    if name in space.groups:
        return space.values(name, given, (len(space.groups[name]),))
    return (lists if name in LISTS else space.spins if name == "omega" else Argument)(name, given)


def columns(space: Space, engine: Engine | BatchEngine, fields: list[Argument]) -> dict[str, object]:
    """The fields as the native half takes them: each array's type says what its values are."""
    found: dict[str, object] = {}
    for field in fields:
        if parts := space.groups.get(field.name):
            numbers = field.floats(LARGEST_COORDINATE).reshape(-1, len(parts))
            found.update({part: column.copy() for part, column in zip(parts, numbers.T, strict=True)})
        elif field.name in LISTS:
            found[field.name] = field.array.reshape(-1).tolist()
        elif field.name == "material":
            found[field.name] = material_names(field)
        else:
            found[field.name] = _column(engine, field)
    return found


def _column(engine: Engine | BatchEngine, field: Argument) -> NDArray[Any]:
    match field.name:
        case "kind":
            return field.choices(KINDS)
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
        case "mass" | "density" | "inertia" | "youngs_modulus":
            # Rounded to 0, it would make the body static, give it its shape's inertia, or leave it with no modulus.
            values = field.floats()
            field.require((values != 0) | (field.array.reshape(-1) == 0), "0, or large enough for a 32-bit float")
            return values
        case _:
            return field.floats()


def layer_sets(engine: Engine | BatchEngine, sets: Argument) -> NDArray[np.uint32]:
    """Sets of layers, from bits or from names joined by `|`. Negative numbers pass, since `~bits` is one."""
    if not sets.holds_text():
        return sets.wholes(~ALL_LAYERS, ALL_LAYERS).astype(np.uint32)

    def bits_of(names: str) -> int | None:
        bits = {engine.layer(name.strip()) or 0 for name in names.split("|")}
        return None if 0 in bits else sum(bits)

    return sets.codes(bits_of, "the name of a layer that World.layer has defined").astype(np.uint32)

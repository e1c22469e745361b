"""A world's settings, under the names of a scene file's `[world]` table."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from ._arrays import Argument, check_names, whole
from ._materials import Material, Pair, native_materials, native_pairs
from ._native import Engine, Source
from ._space import SPACES, Space

LAWS = ["rigid", "hertz"]
NativeOptions = tuple[str, int | None, int | None, dict[str, object]]


class Settings(TypedDict, total=False):
    """The keywords of `World.configure`. One that is left out or None keeps its value."""

    gravity: ArrayLike | None
    """A vector, by default 9.8 down the y axis."""
    dt: float | None
    """Seconds in a step, by default 1/60."""
    substeps: int | None
    """The parts that a step is solved in: by default 8, or under `hertz` as many as the stiffest pair needs."""
    restitution_threshold: float | None
    """The approach speed below which nothing bounces, by default 1."""
    units_per_metre: float | None
    """Scales the default gravity and threshold, never a value that you gave."""
    periodic: ArrayLike | None
    """A period for each axis, which wraps that coordinate into [0, period). A period of 0 leaves that axis open."""
    hit_speed: float | None
    """The approach speed above which a contact is a `hit` event. By default there are none."""
    sleep: bool | None
    """Lets bodies that are near or linked sleep together, after half a second at rest. It is off by default."""
    rotation: bool | None
    """Lets dynamic bodies turn. By default it is off in 2D and on in 3D. Turning it off stops their spin."""
    passes: int | None
    """The solver's passes a substep in large islands, from 1 to 32. `World.passes` has the number in force."""
    islands: bool | None
    """Solves small groups of bodies exactly. It is on by default, and a world of plain grains is faster without."""
    contact: Literal["rigid", "hertz"] | None
    """`hertz` gives bodies their material's stiffness, and takes no links, joints or sleep. The first step fixes it."""
    materials: Mapping[str, Material] | None
    """Adds materials, by name, for bodies' field `material`. A name keeps the values that it was first given."""
    pairs: Mapping[tuple[str, str], Pair] | None
    """Replaces the table of the values with which two materials meet."""


class Options(Settings, total=False):
    """The keywords of every way to make a `World` or a `Batch`: the `Settings`, its dimensions, and what steps it."""

    dimensions: Literal[2, 3] | None
    """By default 2 for an empty world. A scene or a snapshot has its own, and any other is an error."""
    backend: Literal["auto", "gpu", "cpu"]
    """`auto`, the default, takes a hardware GPU or else the CPU. `gpu` accepts a software adapter too."""
    adapter: int | None
    """The GPU, by its number in `shingle devices`: from 0, best first. It is never passed over, but by `cpu`."""
    threads: int | None
    """Threads of the CPU backend, by default one for each core. Results do not depend on it."""


def native_settings(space: Space, settings: Mapping[str, object]) -> dict[str, object]:
    check_names("setting", settings, Settings.__annotations__)
    return {name: _value(space, name, settings.get(name)) for name in Settings.__annotations__}


def native_options(source: Source, options: Options) -> tuple[Space, NativeOptions]:
    check_names("option", options, Options.__annotations__)
    space = _space_for(source, options.get("dimensions"))
    settings = {name: value for name, value in options.items() if name in Settings.__annotations__}
    adapter, threads = (None if options.get(n) is None else whole(n, options.get(n)) for n in ("adapter", "threads"))
    return space, (str(options.get("backend", "auto")), adapter, threads, native_settings(space, settings))


def open_engine(source: Source, options: Options) -> Engine:
    space, native = native_options(source, options)
    return space.engine.open(source, native)


def _space_for(source: Source, given: object) -> Space:
    if given is None:
        return SPACES[source.dimensions or 2]
    asked = Argument("dimensions", given).single()
    asked.require(asked.array.item() in tuple(SPACES), "2 or 3")
    dimensions = int(asked.array.item())
    if source.dimensions not in (None, dimensions):
        raise ValueError(f"dimensions is {dimensions}, but this scene or snapshot is {source.dimensions}D")
    return SPACES[dimensions]


def _value(space: Space, name: str, given: object) -> object:
    if given is None:
        return None
    if name == "materials":
        return native_materials(space, given)
    if name == "pairs":
        return native_pairs(space, given)
    if name == "contact":
        return LAWS[Argument(name, given).single().choices(LAWS)[0]]
    if name in ("substeps", "passes"):
        return whole(name, given)
    if name in ("sleep", "rotation", "islands"):
        return Argument(name, given).single().flags().item()
    if name in ("gravity", "periodic"):
        return space.vectors(name, given).single().floats().tolist()
    return Argument(name, given).single().floats().item()

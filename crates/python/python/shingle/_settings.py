"""A world's settings, under the names of a scene file's `[world]` table."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from ._arrays import Argument, check_names, pairs, whole


class Settings(TypedDict, total=False):
    """The keywords of `World.configure`. One that is left out or None keeps its value."""

    gravity: ArrayLike | None
    """(x, y), by default (0, -9.8)."""
    dt: float | None
    """Seconds in a step, by default 1/60."""
    substeps: int | None
    """The parts that a step is solved in, by default 8."""
    restitution_threshold: float | None
    """The approach speed below which nothing bounces, by default 1."""
    units_per_metre: float | None
    """Scales the default gravity and threshold, never a value that you gave."""
    periodic: ArrayLike | None
    """(W, H) wraps x into [0, W) and y into [0, H). A period of 0 leaves that axis open."""
    hit_speed: float | None
    """The approach speed above which a contact is a `hit` event. By default there are none."""
    sleep: bool | None
    """Lets bodies that are near or linked sleep together, after half a second at rest. It is off by default."""
    rotation: bool | None
    """Lets dynamic bodies turn. It is off by default. Turning it off stops their spin, and keeps their angles."""
    passes: int | None
    """The solver's passes a substep in large islands, from 1 to 32. `World.passes` has the number in force."""
    islands: bool | None
    """Solves small groups of bodies exactly. It is on by default, and a world of plain grains is faster without."""


class Options(Settings, total=False):
    """The keywords of every way to make a `World`: the `Settings`, and what steps it."""

    backend: Literal["auto", "gpu", "cpu"]
    """`auto`, the default, takes a hardware GPU or else the CPU. `gpu` accepts a software adapter too."""
    threads: int | None
    """Threads of the CPU backend, by default one for each core. Results do not depend on it."""


def native_settings(settings: Mapping[str, object]) -> dict[str, object]:
    check_names("setting", settings, Settings.__annotations__)
    return {name: _value(name, settings.get(name)) for name in Settings.__annotations__}


def native_options(options: Options) -> tuple[str, int | None, dict[str, object]]:
    check_names("option", options, Options.__annotations__)
    settings = {name: value for name, value in options.items() if name in Settings.__annotations__}
    threads = options.get("threads")
    backend = str(options.get("backend", "auto"))
    return backend, None if threads is None else whole("threads", threads), native_settings(settings)


def _value(name: str, given: object) -> object:
    if given is None:
        return None
    if name in ("substeps", "passes"):
        return whole(name, given)
    if name in ("sleep", "rotation", "islands"):
        return Argument(name, given).single().flags().item()
    if name in ("gravity", "periodic"):
        return pairs(name, given).single().floats().tolist()
    return Argument(name, given).single().floats().item()

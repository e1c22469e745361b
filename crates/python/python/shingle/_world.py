"""The world, which is nearly all of the package's surface."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _fields, _native
from ._arrays import Argument, common_rows, ids_for, whole
from ._characters import Walking
from ._fields import Changes, Fields
from ._hooks import Hooking
from ._imports import refuse_to_replace
from ._joints import Joining
from ._links import Linking
from ._measurements import Measuring
from ._native import Source
from ._picture import Picture, native_look, native_scale
from ._pushes import native_push
from ._queries import Querying
from ._settings import Options, Settings, native_settings, open_engine
from ._sources import builtin_source, column_names, file_source
from ._stepper import Stepper
from ._tables import shaped, structured

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class World(Linking, Joining, Querying, Measuring, Walking, Hooking, Stepper):
    """Bodies, and the backend that steps them.

    Bodies are named by ids: whole numbers from 0, none of which is used twice. An argument has a row for each body,
    or one value that they share. A call that refuses its input raises `ValueError` and leaves the world as it was.
    Every array that a world returns is a copy. Threads may share a world.

    A world has 2 or 3 `dimensions`, and a vector has a number for each. Tables are described here as they are in 2D. In
    3D, each vector in them has a z column too: `nz` after `nx` and `ny`, and so on. A keyword or a method of the other
    dimension raises `TypeError`.
    """

    __module__ = "shingle"
    _engine: _native.Engine
    # Kept for copies and pickles, which go on with the same bits only on the same device.
    _adapter_index: int | None = None

    def __init__(self, **options: Unpack[Options]) -> None:
        """Makes an empty world. See `Options` for the keywords."""
        self._engine = open_engine(Source.empty(), options)
        self._adapter_index = options.get("adapter")

    @classmethod
    def _open(cls, source: Source, options: Options) -> Self:
        world = cls.__new__(cls)
        world._engine = open_engine(source, options)
        world._adapter_index = options.get("adapter")
        world._imports = tuple(table.resolve() for table in world._engine.imports())
        return world

    @classmethod
    def builtin(cls, name: str, bodies: int | None = None, **options: Unpack[Options]) -> Self:
        """One of `SCENES` or `SCENES_3D`, with this many loose bodies (10,000 in most, by default), then its walls."""
        return cls._open(builtin_source(name, bodies), options)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, ignore_columns: Iterable[str] = (), **options: Unpack[Options]
    ) -> Self:
        """Reads a scene (`.toml`), a snapshot (`.shingle`) or, with any other name, a LAMMPS dump or a CSV table.

        The file says whether it is 2D or 3D, and the options override its settings. `ignore_columns` lets columns of
        your own pass in CSV. A dump gives its last frame, in 3D.
        """
        return cls._open(file_source(path, column_names(ignore_columns)), options)

    @classmethod
    def from_toml(cls, text: str, **options: Unpack[Options]) -> Self:
        """Reads the text of a TOML scene. Its imports are relative to the working directory."""
        return cls._open(Source.toml(text), options)

    @classmethod
    def restore(cls, snapshot: bytes, **options: Unpack[Options]) -> Self:
        """Goes on from a `snapshot`: bit for bit, on the same backend and device."""
        return cls._open(Source.snapshot(memoryview(snapshot).tobytes()), options)

    def snapshot(self) -> bytes:
        """The whole world, with its ids, its scene's entries and unread events but no hook, as a `.shingle` file."""
        return self._engine.snapshot()

    def dump(self) -> bytes:
        """The circles or spheres as one frame of a LAMMPS dump. Write one after another to a file for a series.

        An atom's id is the body's plus 1, and its type is the `tag`, or 1. Other grains are left out, with a warning.
        """
        frame, left_out = self._engine.dump()
        if left_out:
            message = f"a dump holds only circles and spheres, so it leaves out {left_out} of the grains"
            warnings.warn(f"{message}; a .csv or .shingle file keeps them", RuntimeWarning, stacklevel=2)
        return frame

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a snapshot (`.shingle`), the bodies (`.csv`) or a `dump` (`.dump` or `.lammpstrj`).

        A file is replaced only when the new one is whole, and never if the world's scene has imported it.
        """
        refuse_to_replace(self._imports, path)
        match Path(path).suffix.lower():
            case ".shingle":
                _native.write_file(os.fspath(path), self.snapshot())
            case ".csv":
                self._engine.save_table(os.fspath(path))
            case ".dump" | ".lammpstrj":
                _native.write_file(os.fspath(path), self.dump())
            case _:
                raise ValueError(f"path is {os.fspath(path)!r}; it must end in .shingle, .csv, .dump or .lammpstrj")

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        return self._engine.steps()

    def settings(self) -> dict[str, Any]:
        """The `Settings` in force. Change them with `configure`. `substeps` is None while it is automatic."""
        return self._engine.settings()

    def configure(self, **settings: Unpack[Settings]) -> None:
        """Changes some `Settings`, from the next step on."""
        self._engine.configure(native_settings(self._space, settings))

    def layer(self, name: str) -> int:
        """The bit of the layer with this name. A new name takes the next free one of the 32."""
        if not isinstance(name, str) or not name or name != name.strip() or "|" in name:
            raise ValueError(f"name is {name!r}; it must be some text with no | in it and no space at its ends")
        return self._engine.define_layer(name)

    def add(self, table: object = None, /, **fields: Unpack[Fields]) -> Any:
        """Adds bodies, and returns an int64 array of their ids, or one id if every field is a single value.

        The `Fields` are the columns of scene files. Give those of one `Shape`; the rest have defaults.
        `table` is a structured array, data frame or mapping of more fields, and the keywords override it. In a table,
        NaN is an empty cell in other shapes' fields, `max_speed`, `inertia`, `youngs_modulus`, `material` and an
        oscillation that a body lacks. An `inertia` of 0 is that of the uniform shape, and a keyword for a mass or a
        size overrides the table's. Keywords and columns alike beat a material's values.
        """
        given = {} if table is None else _fields.of_table(table)
        replaced = _fields.overridden(self._space, fields)
        kept = {name: given[name] for name in given if name not in replaced}
        arguments = _fields.arguments(self._space, kept | dict(fields))
        rows = common_rows(arguments)
        ids = self._engine.add(1 if rows is None else rows, _fields.columns(self._space, self._engine, arguments))
        return shaped(ids.view(np.int64), rows)

    def edit(self, ids: ArrayLike, **changes: Unpack[Changes]) -> None:
        """Sets some fields of these bodies. A new position is a teleport, with nothing swept on the way."""
        arguments = _fields.changes(self._space, changes)
        self._engine.edit(ids_for(ids, arguments), _fields.columns(self._space, self._engine, arguments))

    def remove(self, ids: ArrayLike) -> None:
        """Removes bodies, and their links and joints. Their contacts stop in the next step."""
        self._engine.remove(Argument("ids", ids).ids())

    def apply_force(self, ids: ArrayLike, force: ArrayLike, *, offset: ArrayLike | None = None) -> None:
        """Adds forces to dynamic bodies, for the next step alone. For a lasting push, edit `ax` and `ay`.

        Each acts at its body's centre, or at an `offset` from it along the world's axes.
        """
        self._push(ids, "force", force, offset, turns=False)

    def apply_impulse(self, ids: ArrayLike, impulse: ArrayLike, *, offset: ArrayLike | None = None) -> None:
        """Adds impulses to dynamic bodies, at once. `offset` is as in `apply_force`."""
        self._push(ids, "impulse", impulse, offset, turns=False)

    def apply_torque(self, ids: ArrayLike, torque: ArrayLike) -> None:
        """Adds torques to bodies that can turn, for the next step alone.

        In 2D each is a number, anticlockwise. In 3D it is a vector along the world's axes.
        """
        self._push(ids, "torque", torque, None, turns=True)

    def apply_angular_impulse(self, ids: ArrayLike, impulse: ArrayLike) -> None:
        """Adds angular impulses to bodies that can turn, at once. They are shaped as in `apply_torque`."""
        self._push(ids, "impulse", impulse, None, turns=True)

    def _push(self, ids: ArrayLike, name: str, amount: ArrayLike, offset: ArrayLike | None, *, turns: bool) -> None:
        self._engine.push(*native_push(self._space, ids, name, amount, offset, turns=turns))

    def ids(self) -> NDArray[np.int64]:
        """The id of every body, in rising order."""
        return self._engine.ids().view(np.int64)

    def positions(self, ids: ArrayLike | None = None) -> NDArray[np.float32]:
        """Origins, of shape (rows, dimensions), or one for a single id. By default all, in the order of `ids()`."""
        return _read(self._engine.positions, ids, (self.dimensions,))

    def velocities(self, ids: ArrayLike | None = None) -> NDArray[np.float32]:
        """Velocities, shaped as `positions` are."""
        return _read(self._engine.velocities, ids, (self.dimensions,))

    def angles(self, ids: ArrayLike | None = None) -> NDArray[np.float32]:
        """In 2D, angles in radians anticlockwise, not wrapped: of shape (rows,), or a number for a single id."""
        self._space.refuse_foreign(["angles"])
        return _read(self._engine.orientations, ids, ())

    def orientations(self, ids: ArrayLike | None = None) -> NDArray[np.float32]:
        """In 3D, quaternions (x, y, z, w) from each body's axes to the world's: of shape (rows, 4), or (4,)."""
        self._space.refuse_foreign(["orientations"])
        return _read(self._engine.orientations, ids, (4,))

    def omegas(self, ids: ArrayLike | None = None) -> NDArray[np.float32]:
        """Angular velocities in radians per second: shaped as `angles` in 2D, and as `positions` in 3D."""
        return _read(self._engine.omegas, ids, self._space.spin_shape)

    def bodies(self) -> NDArray[np.void]:
        """A structured array of every body's `id` and fields, in order of id. It is a valid table for `add`.

        Other shapes' sizes are 0, `max_speed` is infinite where there is none, and a density shows as its mass.
        `inertia` is the one in force, given or not. `points`, `chain`, `mesh` and `parts` are there if some body has
        them, as text that is spelled as in a scene file, and so is `material`. `youngs_modulus` is 0 for none.
        """
        return structured(self._engine.bodies())

    def sleepers(self) -> NDArray[np.int64]:
        """The ids of the bodies that were asleep after the last step, in rising order. See the `sleep` setting."""
        return self._engine.sleepers().view(np.int64)

    def contacts(self) -> NDArray[np.void]:
        """A structured array of the last step's contacts: `a`, `b`, `nx`, `ny`, `depth` and `impulse`.

        `a` is less than `b`, and the normal points from `b` toward `a`.
        """
        return structured(self._engine.contacts())

    def forces(self) -> NDArray[np.void]:
        """A structured array with a row for each point of the `contacts`: `a`, `b`, `px`, `py`, `fx` and `fy`.

        The force is the whole of that on `a`, friction included, as a mean over the step. Boxes that lie face to face
        have two points, or up to four in 3D. Read it before moving or reshaping a body.
        """
        return structured(self._engine.forces())

    def loads(self) -> NDArray[np.void]:
        """A structured array of the walls touched in the last step: `id`, `fx`, `fy` and `torque`.

        A wall is static, kinematic or held. These are the sum of its contact forces, as a mean over the step, and their
        torque about its centre. In 3D the torque is `tx`, `ty`, `tz`.
        """
        return structured(self._engine.loads())

    def events(self) -> NDArray[np.void]:
        """Takes the events since the last call, as a structured array in order of `step`, `a` and `b`.

        `event` is `started`, `active`, `hit` or `stopped` for a pair of which one body listens, and `entered` or
        `left` for the sensor `a`. Starts and active contacts have `nx`, `ny`, `depth` and `impulse`. Hits have `nx`,
        `ny`, the point `x`, `y`, and `speed`. Other cells are 0. An event can name a body that is gone.

        `broke` has the id of its `link` or `joint`, which are -1 otherwise. `slept` and `woke` are for bodies that
        listen. For those two, and for a link or joint to the world, `b` is `a`.
        """
        return structured(self._engine.events())

    def occupants(self, sensor: int) -> NDArray[np.int64]:
        """The ids of the bodies inside a sensor after the last step."""
        return self._engine.occupants(whole("sensor", sensor, 2**63 - 1)).view(np.int64)

    def picture(
        self,
        *,
        colour: Literal["speed", "pressure", "layer"] | None = None,
        colour_bar: bool = False,
        colour_range: ArrayLike | None = None,
        chains: bool = False,
        size: ArrayLike | None = None,
        region: ArrayLike | None = None,
        camera: ArrayLike | None = None,
        cut: tuple[Literal["x", "y", "z"], float] | None = None,
    ) -> Picture:
        """Draws the world on the CPU, with no need of a display.

        `colour` is by default `speed`, or a built-in scene's own choice. `size` is (width, height) in pixels, by
        default within 960 by 720. `region` is two opposite corners, by default around what moves.

        `colour_bar` shows the scale, as does a `colour_range`, (low, high), which sets its ends. `chains` dims the
        grains and draws their contacts, whose width and colour then show the normal force.

        In 3D, `camera` is the direction from the scene to the viewer, and a `cut` such as `("z", 0)` hides all on the
        viewer's side of that plane.
        """
        look = native_look(self._space, colour, size, region, camera, cut)
        width, pixels, png = self._engine.picture(look | native_scale(colour_bar, colour_range, chains))
        return Picture(pixels.reshape(-1, width, 3), png, _imports=self._imports)

    def _repr_png_(self) -> bytes:
        return self.picture().png

    def __len__(self) -> int:
        """The number of bodies, statics and sensors included."""
        return self._engine.count()

    def __repr__(self) -> str:
        bodies = f"{len(self)} bodies" if self.dimensions == 2 else f"{len(self)} bodies in 3D"
        return f"<shingle.World of {bodies} at step {self.steps}, on the {self.backend.upper()}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_engine": (self.snapshot(), self.backend)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        snapshot, backend = state["_engine"]
        options: Options = {"backend": backend, "adapter": state.get("_adapter_index")}
        vars(self).update(state, _engine=open_engine(Source.snapshot(snapshot), options))
        if self._hook != (None, None):
            self.set_contact_hook(*self._hook)


def _read(
    read: Callable[[NDArray[np.uint64] | None], NDArray[np.float32]], ids: ArrayLike | None, shape: tuple[int, ...]
) -> NDArray[np.float32]:
    """A value of this shape for each of the bodies, or for all."""
    if ids is None:
        return read(None).reshape(-1, *shape)
    bodies = Argument("ids", ids)
    values: NDArray[np.float32] = shaped(read(bodies.ids()).reshape(-1, *shape), bodies.rows)
    return values

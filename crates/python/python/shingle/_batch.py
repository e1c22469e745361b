"""Many worlds that step as one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _fields
from ._arrays import LARGEST_COORDINATE, Argument
from ._cells import ABSENT, Cells, Index, by_world, chosen, leading_shape
from ._fields import ALL_LAYERS, Changes
from ._joints import Drive, drive_arguments, drive_columns
from ._lists import LISTS, lists
from ._measurements import native_boxes
from ._native import MAX_BODIES, MAX_WORLDS, BatchEngine, Source
from ._pushes import native_push
from ._queries import native_rays
from ._scenes import NativeTable, Scene, native_table, source_of
from ._settings import Options, native_options
from ._sources import column_names
from ._stepper import Stepper
from ._tables import structured

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Batch(Stepper):
    """Up to 65,536 worlds that never touch, and take their steps together.

    Arrays are indexed [world, body], where a body's index is its id in its scene. `bodies`, `joints` and `worlds` each
    take a number, several, a mask, a slice, or None for all, and a single number drops its axis. Values broadcast to
    that shape as in NumPy. Where a world lacks a body or has lost it, reads give NaN and writes pass over it. Bodies
    that sources pour are in the tables alone.

    The calls are otherwise those of `World`. One that refuses its input leaves every world as it was.
    """

    __module__ = "shingle"
    _engine: BatchEngine

    def __init__(
        self,
        scene: Scene | Sequence[Scene],
        worlds: object = None,
        *,
        bodies: int | None = None,
        ignore_columns: Iterable[str] = (),
        **options: Unpack[Options],
    ) -> None:
        """Starts from a built-in name, a file or a `World` as it is now, or from a list with one for each world.

        `worlds` is their number, or a table with a row for each: a CSV file, a dict of columns or a data frame. Its
        columns are `friction`, `restitution`, `rolling_friction`, `twisting_friction`, `cohesion`, `youngs_modulus` and
        `poisson_ratio`, of every dynamic body; `gravity_x`, `gravity_y` and `gravity_z`; and `seed`, which is added to
        that of each fill and source of a scene file. None leaves the scene's value.

        `bodies` is as in `World.builtin`, and `ignore_columns` as in `World.load`, for the table too.
        """
        ignored = column_names(ignore_columns)
        scenes = scene if isinstance(scene, Sequence) and not isinstance(scene, str | bytes) else [scene]
        if not scenes:
            raise ValueError("the list of scenes is empty; it needs one for each world")
        sources = [source_of(each, bodies, ignored) for each in scenes]
        if worlds is None or isinstance(worlds, int | float) or getattr(worlds, "ndim", None) == 0:
            count = Argument("worlds", len(sources) if worlds is None else worlds).wholes(1, MAX_WORLDS)
            self._open(sources, int(count[0]), options)
        else:
            self._open(sources, (native_table(worlds, ignored), None), options)

    @classmethod
    def _of_rows(cls, source: Source, table: NativeTable, rows: range, options: Options) -> Self:
        batch = cls.__new__(cls)
        batch._open([source], (table, (rows.start, rows.stop)), options)
        return batch

    def _open(
        self, sources: list[Source], worlds: int | tuple[NativeTable, tuple[int, int] | None], options: Options
    ) -> None:
        self._space, native = native_options(sources[0], options)
        for world, source in enumerate(sources):
            if source.dimensions != sources[0].dimensions:
                raise ValueError(f"world {world} is {source.dimensions}D, but world 0 is {sources[0].dimensions}D")
        self._engine = self._space.batch_engine.open(sources, worlds, native)
        self._worlds, self._bodies, self._joints = self._engine.counts

    @property
    def shape(self) -> tuple[int, int]:
        """The number of worlds, and the most bodies that one started with."""
        return self._worlds, self._bodies

    @property
    def steps(self) -> NDArray[np.int64]:
        """The steps that each world has taken since it started or was reset."""
        return self._engine.steps().view(np.int64)

    def settings(self) -> dict[str, Any]:
        """The `Settings` that the worlds share: all but gravity. The `materials` are those of world 0."""
        return {name: value for name, value in self._engine.settings().items() if name != "gravity"}

    def reset(self, worlds: Index = None) -> None:
        """Takes these worlds back to their starts, with no edit left, and leaves the others as they are."""
        self._engine.reset(chosen("worlds", worlds, self._worlds).reshape(-1))

    def gravities(self) -> NDArray[np.float32]:
        """Each world's gravity, of shape (worlds, dimensions)."""
        return self._engine.gravities().reshape(-1, self.dimensions)

    def set_gravity(self, gravity: ArrayLike, *, worlds: Index = None) -> None:
        """Changes the gravity of these worlds, from the next step on."""
        cells = Cells(chosen("worlds", worlds, self._worlds))
        with cells.naming_rows():
            pulls = self._space.vectors("gravity", cells.rows("gravity", gravity, (self.dimensions,)))
            self._engine.set_gravity(cells.worlds, pulls.floats(LARGEST_COORDINATE))

    def present(self, bodies: Index = None) -> NDArray[np.bool_]:
        """Whether each world has each body, of shape (worlds, bodies)."""
        ids = chosen("bodies", bodies, self._bodies)
        handles = self._engine.body_handles(chosen("worlds", None, self._worlds), ids.reshape(-1))
        return np.not_equal(handles, ABSENT).reshape(self._worlds, *ids.shape)

    def positions(self, bodies: Index = None) -> NDArray[np.float32]:
        """Origins, of shape (worlds, bodies, dimensions)."""
        return self._read(self._engine.positions, bodies, (self.dimensions,))

    def velocities(self, bodies: Index = None) -> NDArray[np.float32]:
        """Velocities, shaped as `positions` are."""
        return self._read(self._engine.velocities, bodies, (self.dimensions,))

    def angles(self, bodies: Index = None) -> NDArray[np.float32]:
        """In 2D, angles of shape (worlds, bodies)."""
        self._space.refuse_foreign(["angles"])
        return self._read(self._engine.orientations, bodies, ())

    def orientations(self, bodies: Index = None) -> NDArray[np.float32]:
        """In 3D, quaternions (x, y, z, w), of shape (worlds, bodies, 4)."""
        self._space.refuse_foreign(["orientations"])
        return self._read(self._engine.orientations, bodies, (4,))

    def omegas(self, bodies: Index = None) -> NDArray[np.float32]:
        """Angular velocities: shaped as `angles` in 2D, and as `positions` in 3D."""
        return self._read(self._engine.omegas, bodies, self._space.spin_shape)

    def _read(
        self, read: Callable[[NDArray[np.uint64]], NDArray[np.float32]], bodies: Index, shape: tuple[int, ...]
    ) -> NDArray[np.float32]:
        ids = chosen("bodies", bodies, self._bodies)
        self._check_size(ids.size, "bodies")
        return read(ids.reshape(-1)).reshape(self._worlds, *ids.shape, *shape)

    def _check_size(self, each: int, what: str) -> None:
        if self._worlds * each > MAX_BODIES:
            raise ValueError(
                f"{each} {what} in each of {self._worlds} worlds are over the limit of {MAX_BODIES} in all"
            )

    def _cells(self, worlds: Index, bodies: Index) -> Cells:
        ids = chosen("bodies", bodies, self._bodies)
        self._check_size(ids.size, "bodies")
        return Cells(chosen("worlds", worlds, self._worlds), "body", ids, self._engine.body_handles)

    def edit(self, bodies: Index = None, *, worlds: Index = None, **changes: Unpack[Changes]) -> None:
        """Sets some fields of these bodies. `points`, `chain`, `mesh` and `parts` take one value for them all."""
        _fields.check_field_names(self._space, changes)
        cells, shapes = self._cells(worlds, bodies), {name: (len(parts),) for name, parts in self._space.groups.items()}
        shared = {name: lists(name, given).single().array.item() for name, given in changes.items() if name in LISTS}
        with cells.naming_rows():
            varied = {name: given for name, given in changes.items() if name not in shared}
            rows = {name: cells.rows(name, given, shapes.get(name, ())) for name, given in varied.items()}
            arguments = _fields.changes(self._space, rows | shared)
            self._engine.edit(cells.handles, _fields.columns(self._space, self._engine, arguments))

    def apply_force(
        self, bodies: Index, force: ArrayLike, *, offset: ArrayLike | None = None, worlds: Index = None
    ) -> None:
        """Adds forces to dynamic bodies, for the next step alone: at the centre, or at an `offset` from it."""
        self._push(self._cells(worlds, bodies), "force", force, offset, turns=False)

    def apply_impulse(
        self, bodies: Index, impulse: ArrayLike, *, offset: ArrayLike | None = None, worlds: Index = None
    ) -> None:
        """Adds impulses to dynamic bodies, at once."""
        self._push(self._cells(worlds, bodies), "impulse", impulse, offset, turns=False)

    def apply_torque(self, bodies: Index, torque: ArrayLike, *, worlds: Index = None) -> None:
        """Adds torques to bodies that can turn, for the next step alone. They are shaped as `omegas` are."""
        self._push(self._cells(worlds, bodies), "torque", torque, None, turns=True)

    def apply_angular_impulse(self, bodies: Index, impulse: ArrayLike, *, worlds: Index = None) -> None:
        """Adds angular impulses to bodies that can turn, at once."""
        self._push(self._cells(worlds, bodies), "impulse", impulse, None, turns=True)

    def _push(self, cells: Cells, name: str, amount: ArrayLike, offset: ArrayLike | None, *, turns: bool) -> None:
        shape = self._space.spin_shape if turns else (self.dimensions,)
        with cells.naming_rows():
            amounts = cells.rows(name, amount, shape)
            offsets = None if offset is None else cells.rows("offset", offset, shape)
            self._engine.push(*native_push(self._space, cells.handles, name, amounts, offsets, turns=turns))

    def joints(self) -> NDArray[np.void]:
        """The table of `World.joints`, indexed [world, joint]. A joint's `id` is its place in its scene.

        Here and in `probes` and `sinks`, what a world lacks has NaN, -1, False or empty text.
        """
        table = structured(self._engine.joints(), {"kind": np.array(self._space.engine.joint_kinds())})
        return by_world(table, self._worlds, table["id"], self._joints)

    def edit_joints(self, joints: Index = None, *, worlds: Index = None, **drive: Unpack[Drive]) -> None:
        """Changes joints' limits, motors or springs from the next step on, with values indexed [world, joint]."""
        ids = chosen("joints", joints, self._joints)
        self._check_size(ids.size, "joints")
        cells = Cells(chosen("worlds", worlds, self._worlds), "joint", ids, self._engine.joint_handles)
        with cells.naming_rows():
            rows = {name: cells.rows(name, given, (2,) if name == "limits" else ()) for name, given in drive.items()}
            self._engine.edit_joints(cells.handles, drive_columns(drive_arguments(rows)))

    def cast_rays(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        length: ArrayLike = math.inf,
        *,
        mask: ArrayLike = ALL_LAYERS,
        sensors: ArrayLike = False,
    ) -> NDArray[np.void]:
        """The table of `World.cast_rays`, indexed [world, ray]. The arguments broadcast to that shape.

        So an `origin` of shape (worlds, 1, 2) and a `direction` of shape (rays, 2) give each world a fan of its own.
        """
        given = {"origin": origin, "direction": direction, "length": length, "mask": mask, "sensors": sensors}
        shapes = {name: (self.dimensions,) if name in ("origin", "direction") else () for name in given}
        counts = [count for name in given for count in leading_shape(name, given[name], shapes[name])[-1:]]
        rays = next((count for count in counts if count != 1), 1)
        self._check_size(rays, "rays")
        cells = Cells(chosen("worlds", None, self._worlds), "ray", chosen("rays", None, rays))
        with cells.naming_rows():
            *path, masks, sensing = (cells.rows(name, given[name], shapes[name]) for name in given)
            space = self._space
            _, native = native_rays(space, self._engine, None, space.orientations(), tuple(path), masks, sensing)
            return structured(self._engine.cast_rays(native | {"rows": len(cells.handles)})).reshape(cells.shape)

    def probe(self, corner: ArrayLike, opposite: ArrayLike) -> NDArray[np.void]:
        """As `World.probe`, with the same boxes in every world: indexed [world, box], or [world] for a single box."""
        rows, boxes = native_boxes(self._space, corner, opposite)
        return structured(self._engine.probe(boxes)).reshape(self._worlds, *([] if rows is None else [rows]))

    def probes(self) -> NDArray[np.void]:
        """What each `[[probe]]` of the scenes measures now, indexed [world, probe]."""
        return by_world(structured(self._engine.probes()), self._worlds)

    def totals(self) -> NDArray[np.void]:
        """The record of `World.totals` for each world."""
        return structured(self._engine.totals())

    def sinks(self) -> NDArray[np.void]:
        """The `count` and `mass` that each `[[sink]]` has taken, indexed [world, sink]."""
        columns = {name: column for name, column in self._engine.sinks().items() if name != "sink"}
        return by_world(structured(columns), self._worlds)

    def bodies(self) -> NDArray[np.void]:
        """The table of `World.bodies` for one world after another, with the column `world`. It has poured ones too."""
        return structured(self._engine.bodies())

    def contacts(self) -> NDArray[np.void]:
        """The table of `World.contacts`, with the column `world`."""
        return structured(self._engine.contacts())

    def forces(self) -> NDArray[np.void]:
        """The table of `World.forces`, with the column `world`."""
        return structured(self._engine.forces())

    def loads(self) -> NDArray[np.void]:
        """The table of `World.loads`, with the column `world`."""
        return structured(self._engine.loads())

    def events(self) -> NDArray[np.void]:
        """Takes the table of `World.events`, with the column `world` and without `link` and `joint`.

        A `step` counts from its world's start. Events from before a reset come first.
        """
        columns = self._engine.events()
        return structured({name: column for name, column in columns.items() if name not in ("link", "joint")})

    def __len__(self) -> int:
        """The number of worlds."""
        return self._worlds

    def __repr__(self) -> str:
        worlds = f"{self._worlds} worlds of up to {self._bodies} bodies in {self.dimensions}D"
        return f"<shingle.Batch of {worlds}, on the {self.backend.upper()}>"

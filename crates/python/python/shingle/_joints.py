"""A world's hinges, sliders, welds, wheels and ball joints."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_COORDINATE, Argument, check_names, common_rows, ids_for, pairs
from ._space import InSpace
from ._tables import shaped, structured

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Drive(TypedDict, total=False):
    """The keywords of `World.edit_joints`, which `World.add_joints` takes too.

    `limits` is (low, high), infinite where there is none. A motor drives toward `motor_speed` with a torque of up to
    `motor_max`, or a force for a slider. A spring of a `frequency` in hertz draws the position toward `target`.
    """

    limits: ArrayLike
    motor_speed: ArrayLike
    motor_max: ArrayLike
    frequency: ArrayLike
    damping_ratio: ArrayLike
    target: ArrayLike


class Joining(InSpace):
    """The part of `World` that deals with joints."""

    def add_joints(
        self,
        kind: ArrayLike,
        a: ArrayLike,
        b: ArrayLike | None = None,
        *,
        at: ArrayLike | None = None,
        axis: ArrayLike | None = None,
        break_force: ArrayLike = math.inf,
        break_torque: ArrayLike = math.inf,
        collide: ArrayLike = False,
        **drive: Unpack[Drive],
    ) -> Any:
        """Joins the bodies `a` to the bodies `b`, or else to the world, as they are now.

        Returns an int64 array of the joints' ids, or one id if every argument is a single value.

        `kind` is `hinge`, `slider` or `weld`, or in 2D `wheel` and in 3D `ball`. `at` is the pivot in the world, by
        default `a`'s centre. `axis` is a slider's or a wheel's direction, and in 3D what a hinge turns about. A joint's
        position is how far `a` has since turned or slid relative to `b`. A wheel's is along its axis, and its motor
        turns `a`. See `Drive` for limits, motors and springs.
        """
        if "motor_speed" in drive and "motor_max" not in drive:
            raise TypeError("motor_max is missing; motor_speed needs it")
        kinds, firsts, seconds = Argument("kind", kind), Argument("a", a), Argument("b", 0 if b is None else b)
        space, words = self._space, self._engine.joint_kinds()
        pivots = space.vectors_or_zero("at", at)
        axes = space.vectors("axis", np.eye(space.dimensions)[0] if axis is None else axis)
        strengths = [Argument("break_force", break_force), Argument("break_torque", break_torque)]
        colliding, drives = Argument("collide", collide), drive_arguments(drive)
        rows = common_rows([kinds, firsts, seconds, pivots, axes, colliding, *strengths, *drives])

        codes = kinds.choices(words)
        if axis is None and np.isin(np.array(words)[codes], space.joints_with_axis).any():
            raise TypeError(f"axis is missing; a {' or a '.join(space.joints_with_axis)} needs it")
        joints = {
            "rows": 1 if rows is None else rows,
            "kind": codes,
            "a": firsts.ids(),
            "b": None if b is None else seconds.ids(),
            "at": None if at is None else pivots.floats(LARGEST_COORDINATE),
            "axis": axes.floats(),
            "drives": drive_columns(drives),
            **{strength.name: strength.limits() for strength in strengths},
            "collide": colliding.flags(),
        }
        return shaped(self._engine.add_joints(joints).view(np.int64), rows)

    def edit_joints(self, ids: ArrayLike, **drive: Unpack[Drive]) -> None:
        """Changes joints' limits, motors or springs from the next step on."""
        drives = drive_arguments(drive)
        self._engine.edit_joints(ids_for(ids, drives), drive_columns(drives))

    def remove_joints(self, ids: ArrayLike) -> None:
        """Removes joints, broken or not. Removing a body removes its joints too."""
        self._engine.remove_joints(Argument("ids", ids).ids())

    def joints(self) -> NDArray[np.void]:
        """A structured array of every joint, in order of `id`, with its `position`, `force`, `torque` and `broken`.

        It has the arguments of `add_joints` too, but for `at` and `axis`, with `low` and `high` for `limits`. A joint
        to the world has -1 for `b`. Force and torque are magnitudes, as means over the last step.
        """
        return structured(self._engine.joints(), {"kind": np.array(self._engine.joint_kinds())})


def drive_arguments(drive: Mapping[str, object]) -> list[Argument]:
    check_names("keyword", drive, Drive.__annotations__)
    return [pairs(name, given) if name == "limits" else Argument(name, given) for name, given in drive.items()]


def drive_columns(drives: list[Argument]) -> dict[str, NDArray[np.float32] | None]:
    given = {drive.name: drive.bounds() if drive.name == "limits" else drive.floats() for drive in drives}
    return {name: given.get(name) for name in Drive.__annotations__}

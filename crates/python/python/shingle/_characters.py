"""The character controller."""

from typing import Any

from numpy.typing import ArrayLike

from ._arrays import Argument, ids_for
from ._space import InSpace
from ._tables import shaped, structured


class Walking(InSpace):
    """The part of `World` that moves characters."""

    def move_characters(
        self,
        ids: ArrayLike,
        velocity: ArrayLike,
        *,
        up: ArrayLike | None = None,
        max_slope: ArrayLike | None = None,
        step_height: ArrayLike | None = None,
        snap: ArrayLike | None = None,
        push_force: ArrayLike | None = None,
        drop_through: ArrayLike = False,
    ) -> Any:
        """Slides kinematic bodies along what they meet. Call it before each step, with gravity in the `velocity`.

        Returns a structured array: where the step takes each, `x` and `y`; what is left of its velocity, `vx` and `vy`;
        `grounded`; the id of its `ground`, with the normal `nx`, `ny` and the velocity `ground_vx`, `ground_vy`; and
        the first body that it was `blocked_by`. An id of -1 is none. `up` is by default against gravity, `max_slope`
        45° in radians, `step_height` and `snap` the character's radius, and `push_force` its weight on Earth.
        """
        optional = {"max_slope": max_slope, "step_height": step_height, "snap": snap, "push_force": push_force}
        numbers = [Argument(name, given) for name, given in optional.items() if given is not None]
        vectors = {"velocity": velocity} if up is None else {"velocity": velocity, "up": up}
        numbers += [self._space.vectors(name, given) for name, given in vectors.items()]
        drops = Argument("drop_through", drop_through)
        characters: dict[str, object] = dict.fromkeys([*optional, "up"])
        characters.update({number.name: number.floats() for number in numbers}, drop_through=drops.flags())
        moved = self._engine.move_characters(ids_for(ids, [*numbers, drops]), characters)
        return shaped(structured(moved), Argument("ids", ids).rows)

"""A world's rods, ropes and springs."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_COORDINATE, Argument, common_rows
from ._native import LINK_KINDS
from ._space import InSpace
from ._tables import shaped, structured

WORDS = {"kind": np.array(LINK_KINDS)}


class Linking(InSpace):
    """The part of `World` that deals with links."""

    def add_links(
        self,
        a: ArrayLike,
        b: ArrayLike | None = None,
        anchor: ArrayLike | None = None,
        kind: ArrayLike = "rod",
        length: ArrayLike | None = None,
        *,
        at_a: ArrayLike | None = None,
        at_b: ArrayLike | None = None,
        frequency: ArrayLike = 0,
        damping_ratio: ArrayLike = 0,
        break_force: ArrayLike = math.inf,
        collide: ArrayLike = False,
    ) -> Any:
        """Links the bodies `a` to the bodies `b`, or else to fixed points `anchor`.

        Returns an int64 array of the links' ids, or one id if every argument is a single value.

        The ends are at the points `at_a` and `at_b` of the bodies' own frames, by default their origins. Off centre,
        they need `rotation`.

        A `rod` keeps its `length`, which is by default the present distance. A `rope` only pulls. A `spring` needs a
        `frequency` in hertz, and swings for ever unless it has a `damping_ratio`; both are 0 for the other kinds.
        A link breaks when it would pull or push harder than `break_force`. Its two bodies pass through each other
        unless `collide` is true.
        """
        if (b is None) == (anchor is None):
            raise TypeError("give b or anchor, but not both")
        firsts, seconds = Argument("a", a), Argument("b", 0 if b is None else b)
        points, kinds = self._space.vectors_or_zero("anchor", anchor), Argument("kind", kind)
        lengths, strengths = Argument("length", 0 if length is None else length), Argument("break_force", break_force)
        rates, ratios = Argument("frequency", frequency), Argument("damping_ratio", damping_ratio)
        colliding = Argument("collide", collide)
        ends = [self._space.vectors_or_zero("at_a", at_a), self._space.vectors_or_zero("at_b", at_b)]
        rows = common_rows([firsts, seconds, points, kinds, lengths, strengths, rates, ratios, colliding, *ends])

        codes = kinds.choices(LINK_KINDS)
        is_spring = codes == LINK_KINDS.index("spring")
        links = {
            "rows": 1 if rows is None else rows,
            "a": firsts.ids(),
            "b": None if b is None else seconds.ids(),
            "anchor": points.floats(LARGEST_COORDINATE),
            **{end.name: end.floats(LARGEST_COORDINATE) for end in ends},
            "kind": codes,
            "length": None if length is None else lengths.floats(),
            "frequency": _for_springs(rates, is_spring),
            "damping_ratio": _for_springs(ratios, is_spring),
            "break_force": strengths.limits(),
            "collide": colliding.flags(),
        }
        return shaped(self._engine.add_links(links).view(np.int64), rows)

    def remove_links(self, ids: ArrayLike) -> None:
        """Removes links, broken or not. Removing a body removes its links too."""
        links = Argument("ids", ids)
        if links.array.dtype == bool:
            raise ValueError('ids holds booleans, not ids; to select by a mask, pass world.links()["id"][mask]')
        self._engine.remove_links(links.ids())

    def links(self) -> NDArray[np.void]:
        """A structured array of every link, in order of `id`, with the arguments of `add_links`, `force` and `broken`.

        A link to the point `anchor_x`, `anchor_y` has -1 for `b`. `force` is the mean pull over the last step, and is
        negative for a push. A broken link does nothing, and is listed until it is removed. If some end is off centre,
        the rows end with `at_a_x`, `at_a_y`, `at_b_x` and `at_b_y`.
        """
        return structured(self._engine.links(), WORDS)


def _for_springs(numbers: Argument, is_spring: NDArray[np.bool_]) -> NDArray[np.float32]:
    values = numbers.floats()
    numbers.require(is_spring | (values == 0), "0 where kind is not spring")
    return values

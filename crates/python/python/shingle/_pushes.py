"""Forces, torques and impulses, as the native half takes them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import LARGEST_COORDINATE, ids_for
from ._space import Space


def native_push(
    space: Space, ids: ArrayLike, name: str, amount: object, offset: object, *, turns: bool
) -> tuple[NDArray[np.uint64], dict[str, object]]:
    """`name` is the user's argument: `force`, `torque` or `impulse`."""
    amounts = (space.spins if turns else space.vectors)(name, amount)
    offsets = [] if offset is None else [space.vectors("offset", offset)]
    return ids_for(ids, [amounts, *offsets]), {
        "amount": amounts.floats(),
        "offset": offsets[0].floats(LARGEST_COORDINATE) if offsets else None,
        "turns": turns,
        "at_once": name == "impulse",
    }

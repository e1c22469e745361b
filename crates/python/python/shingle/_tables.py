"""Results as structured arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import EVENTS, KINDS

WORDS = {"kind": np.array(KINDS), "event": np.array(EVENTS)}


def structured(columns: dict[str, NDArray[Any]], words: dict[str, NDArray[Any]] = WORDS) -> NDArray[np.void]:
    """Joins the native half's columns, with words in place of their codes."""
    columns = {name: words[name][column] if name in words else column for name, column in columns.items()}
    layout = np.dtype([(name, column.dtype) for name, column in columns.items()], align=True)
    table = np.zeros(len(next(iter(columns.values()))), layout)
    for name, column in columns.items():
        table[name] = column
    return table


def shaped(results: NDArray[Any], rows: int | None) -> Any:
    """Single values in give a single result out, as with NumPy's own functions."""
    return results[0] if rows is None else results

"""From whatever a user passes to arrays of exact types, with errors that name the argument and the row."""

import difflib
import numbers
import reprlib
from collections.abc import Callable, Collection, Iterable, Sized
from decimal import Decimal
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import MAX_BODIES

LARGEST_FLOAT = float(np.finfo(np.float32).max)
LARGEST_COORDINATE = 1e9
VALUE_NAMES = {(): "a single value", (2,): "a pair", (3,): "three numbers", (4,): "four numbers"}


class Argument:
    """One value that all rows share, or a value for each row. A value is a scalar unless `shape` says otherwise."""

    def __init__(self, name: str, given: object, shape: tuple[int, ...] = (), where: str = "") -> None:
        self.name = name
        self.given = given
        self.shape = shape
        self.array = self._as_array()
        if shape and self.array.shape == (0,):
            self.array = self.array.reshape(0, *shape)
        if shape not in (self.array.shape, self.array.shape[1:]):
            needed = f"{shape} or (rows, {shape[0]})" if shape else "() or (rows,)"
            raise ValueError(f"{name} has shape {self.array.shape}; it must have shape {needed}{where}")
        self.rows = None if self.array.shape == shape else len(self.array)
        if np.ma.isMaskedArray(given):
            self.require(~np.ma.getmaskarray(given), "unmasked")

    def _as_array(self) -> NDArray[Any]:
        given = self.given
        if isinstance(given, Sized) and getattr(given, "ndim", None) != 0 and len(given) > MAX_BODIES:
            raise ValueError(f"{self.name} has {len(given)} rows, but the limit is {MAX_BODIES}")
        try:
            return np.asarray(given)
        except ValueError as error:
            for row, value in enumerate(given if isinstance(given, Iterable) else ()):
                if not _has_shape(value, self.shape):
                    self._refuse_row(row, value, VALUE_NAMES[self.shape])
            raise ValueError(f"{self.name} is not an array: {error}") from None

    def _refuse_row(self, row: int | None, value: object, requirement: str) -> NoReturn:
        place = self.name if row is None else f"{self.name}, row {row},"
        raise ValueError(f"{place} is {reprlib.repr(value)}; it must be {requirement}") from None

    def require(self, accepted: Any, requirement: str) -> None:
        """Refuses the first row in which an element is not `accepted`."""
        if np.all(accepted):
            return
        if self.rows is None:
            self._refuse_row(None, self.array.tolist(), requirement)
        row = int(np.argmin(np.reshape(accepted, (self.rows, -1)).all(axis=1)))
        self._refuse_row(row, self.array[row : row + 1].tolist()[0], requirement)

    def _each(self, test: Callable[[Any], bool]) -> NDArray[np.bool_]:
        return np.fromiter(map(test, self.array.flat), bool, self.array.size).reshape(self.array.shape)

    def _require_real(self) -> None:
        if self.array.dtype.kind in "biuf":
            return
        if isinstance(self.given, list | tuple):
            # NumPy has turned the good rows of a mixed list into the type of the bad one.
            self.array = np.asarray(self.given, dtype=object)
        is_time = self.array.dtype.kind in "mM"
        self.require(self._each(lambda value: not is_time and _is_real(value)), "a real number")

    def floats(self, largest: float = LARGEST_FLOAT) -> NDArray[np.float32]:
        """Finite numbers up to `largest` in size."""
        return self._floats(lambda wide: np.abs(wide) <= largest, f"finite, and at most {largest:.2g} in size")

    def limits(self) -> NDArray[np.float32]:
        """Numbers, among which infinity means no limit."""
        return self._floats(
            lambda wide: (np.abs(wide) <= LARGEST_FLOAT) | (wide == np.inf),
            f"at most {LARGEST_FLOAT:.2g} in size, or inf for no limit",
        )

    def bounds(self) -> NDArray[np.float32]:
        """Floats, of which either infinity is one."""
        return self._floats(lambda values: np.isinf(values) | (np.abs(values) <= LARGEST_FLOAT), "a number or infinity")

    def _floats(self, accepts: Callable[[NDArray[np.float64]], Any], requirement: str) -> NDArray[np.float32]:
        self._require_real()
        if self.array.dtype == object:
            self.require(self._each(lambda value: not isinstance(value, int) or abs(value) < 2**128), requirement)
        with np.errstate(all="ignore"):
            wide = self.array.astype(np.float64, copy=False)
            self.require(accepts(wide), requirement)
            return wide.astype(np.float32, order="C").reshape(-1)

    def wholes(self, low: int, high: int) -> NDArray[np.uint64]:
        """Whole numbers from `low` to `high`. Negative ones wrap around."""
        self._require_real()
        requirement = f"a whole number from {low} to {high}"
        if self.array.dtype.kind == "f" and isinstance(self.given, list | tuple):
            # NumPy rounds a list to floats when only some of its integers fit in int64.
            self.array = np.asarray(self.given, dtype=object)
        exact = self.array
        if exact.dtype.kind == "f":
            # From there up, a float no longer holds every whole number.
            is_exact = np.abs(exact) < 2.0 ** min(np.finfo(exact.dtype).nmant + 1, 63)
            self.require(is_exact & (exact == np.floor(exact)), f"{requirement}, and an integer if it is large")
            exact = exact.astype(np.int64)
        elif exact.dtype == object:
            self.require(self._each(lambda value: _is_whole(value) and low <= int(value) <= high), requirement)
            return np.fromiter((int(value) % 2**64 for value in exact.flat), np.uint64, exact.size)
        elif exact.dtype == bool:
            exact = exact.astype(np.uint8)
        held = np.iinfo(exact.dtype)
        self.require((exact >= max(low, held.min)) & (exact <= min(high, held.max)), requirement)
        return exact.astype(np.uint64, order="C").reshape(-1)

    def ids(self) -> NDArray[np.uint64]:
        """Ids of bodies."""
        if self.array.dtype == bool:
            raise ValueError(f"{self.name} holds booleans, not ids; to select by a mask, pass world.ids()[mask]")
        return self.wholes(0, 2**63 - 1)

    def flags(self) -> NDArray[np.bool_]:
        """Booleans, or 0 and 1."""
        self._require_real()
        self.require((self.array == 0) | (self.array == 1), "True or False")
        return self.array.astype(bool).reshape(-1)

    def holds_text(self) -> bool:
        """Whether any value is a string."""
        kind = self.array.dtype.kind
        return kind in "UT" or (kind == "O" and any(isinstance(value, str) for value in self.array.flat))

    def codes(self, code_of: Callable[[str], int | None], requirement: str) -> NDArray[np.int64]:
        """Words as numbers. Each distinct word is looked up once, and None refuses it."""
        texts = self.array.astype(object) if self.array.dtype.kind == "T" else self.array
        words, places = np.unique(texts.astype(str).reshape(-1), return_inverse=True)
        found = [code_of(str(word)) for word in words]
        codes = np.array([-1 if code is None else code for code in found], np.int64)[places]
        self.require(codes >= 0, requirement)
        return codes

    def choices(self, words: list[str]) -> NDArray[np.uint8]:
        """Each value's index among the `words`, in any case."""
        indices = {word: index for index, word in enumerate(words)}
        return self.codes(lambda word: indices.get(word.lower()), f"one of {', '.join(words)}").astype(np.uint8)

    def single(self) -> "Argument":
        """Refuses rows, where one value is needed."""
        if self.rows is not None:
            raise ValueError(f"{self.name} has shape {self.array.shape}; it must have shape {self.shape}")
        return self


def _has_shape(value: Any, shape: tuple[int, ...]) -> bool:
    try:
        return np.asarray(value).shape == shape
    except ValueError:
        return False


def _is_real(value: object) -> bool:
    return isinstance(value, numbers.Real | Decimal | np.bool_)


def _is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) or (float(value).is_integer() and abs(float(value)) < 2**53)


def pairs(name: str, given: object) -> Argument:
    """An argument whose values are two numbers, in either dimension."""
    return Argument(name, given, (2,))


def whole(name: str, given: object, largest: int = 2**32 - 1) -> int:
    """One whole number that is not negative."""
    return int(Argument(name, given).single().wholes(0, largest)[0])


def common_rows(arguments: Iterable[Argument]) -> int | None:
    """The number of rows that the arguments agree on, or None if each is a single value."""
    with_rows = [argument for argument in arguments if argument.rows is not None]
    for argument in with_rows:
        if argument.rows != with_rows[0].rows:
            first = with_rows[0]
            raise ValueError(f"{argument.name} has {argument.rows} rows, but {first.name} has {first.rows}")
    return with_rows[0].rows if with_rows else None


def ids_for(ids: ArrayLike, values: list[Argument]) -> NDArray[np.uint64]:
    """The ids, if the values have a row for each or are single."""
    bodies = Argument("ids", ids)
    if common_rows([bodies, *values]) is not None and bodies.rows is None:
        with_rows = next(value for value in values if value.rows is not None)
        raise ValueError(f"{with_rows.name} has {with_rows.rows} rows, but ids is a single id")
    return bodies.ids()


def check_names(what: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuses an unknown keyword, and suggests the nearest."""
    for name in given:
        if name not in known:
            nearest = difflib.get_close_matches(name.lower(), known, n=1)
            hint = f"did you mean {nearest[0]}?" if nearest else f"known: {', '.join(known)}"
            raise TypeError(f"unknown {what} {name!r} ({hint})")

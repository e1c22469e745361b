"""Telling one study from another, so that a folder never mixes their rows."""

import functools
import hashlib
import inspect
from contextlib import suppress
from types import CodeType

from dask.tokenize import tokenize

from . import _native
from ._study import Measure, Study


def identity(study: Study, measure: Measure) -> dict[str, str]:
    """All that the rows depend on, under the names that a refusal gives."""
    parts = {
        "scene": study.parcel.digest,
        "table": study.csv,
        "steps": study.steps,
        "settings": study.settings(),
        "measure": _described(measure, ()),
        "version of Shingle": _native.VERSION,
    }
    return {name: hashlib.sha256(repr(part).encode()).hexdigest() for name, part in parts.items()}


def _described(value: object, within: tuple[object, ...]) -> object:
    """A function's code and bound values. Its pickle would hold only its name, or also its file's name and its line."""
    if any(value is outer for outer in within):
        return "recursive"
    bound: list[object]
    if isinstance(value, functools.partial):
        own: object = sorted(value.keywords)
        bound = [value.func, *value.args, *(value.keywords[name] for name in sorted(value.keywords))]
    elif inspect.ismethod(value):
        own, bound = tokenize(value.__self__), [value.__func__]
    elif inspect.isfunction(value):
        own, bound = _instructions(value.__code__), [*(value.__defaults__ or ()), value.__kwdefaults__]
        for cell in value.__closure__ or ():
            # A variable that has not been assigned yet has an empty cell.
            with suppress(ValueError):
                bound.append(cell.cell_contents)
    else:
        call = type(value).__call__
        own, bound = tokenize(value), [call] if inspect.isfunction(call) else []
    return own, [_described(each, (*within, value)) for each in bound]


def _instructions(code: CodeType) -> object:
    """Unlike its source, these tell apart two lambdas on one line, and are what runs after the file was edited."""
    constants = [_instructions(each) if isinstance(each, CodeType) else _constant(each) for each in code.co_consts]
    return code.co_code, code.co_names, constants


def _constant(value: object) -> object:
    # A set's order changes from one process to the next.
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value

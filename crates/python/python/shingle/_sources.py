"""Built-in scenes and files, as what a world is made from."""

import os
from collections.abc import Iterable
from pathlib import Path

from ._arrays import whole
from ._native import MAX_BODIES, Source


def builtin_source(name: str, bodies: int | None) -> Source:
    return Source.builtin(name, None if bodies is None else whole("bodies", bodies, MAX_BODIES))


def file_source(path: str | os.PathLike[str], ignored: list[str]) -> Source:
    if Path(existing(path)).suffix.lower() == ".shingle":
        return Source.snapshot_file(os.fspath(path))
    return Source.scene_file(os.fspath(path), ignored)


def existing(path: str | os.PathLike[str]) -> str:
    """Raises the OSError that Python's users expect of a file that is not there."""
    Path(path).open("rb").close()
    return os.fspath(path)


def column_names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)

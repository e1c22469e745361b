"""The tables that a scene has imported, which no output may replace."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def refuse_to_replace(imports: Iterable[Path], path: str | os.PathLike[str]) -> None:
    """Compares the files and not their names, so that no link or other spelling gets past."""
    for table in imports:
        # A path that leads to no file replaces none.
        with suppress(OSError):
            if table.samefile(path):
                raise ValueError(f"{os.fspath(path)} would replace {table}, which the scene imports; name another file")

"""A sweep's finished rows, and the folder that keeps them."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from ._native import write_file


@dataclass(frozen=True)
class Chunk:
    """What one batch has measured."""

    first: int
    table: NDArray[np.void]
    device: str
    warnings: list[str]

    @property
    def rows(self) -> range:
        return range(self.first, self.first + len(self.table))


class Folder:
    """Has a file for each chunk, and each file says which study it is from."""

    def __init__(self, path: str | os.PathLike[str], study: Mapping[str, str]) -> None:
        self.path, self.study = Path(path), study
        self.path.mkdir(parents=True, exist_ok=True)
        # Better to find out now than after the first chunk.
        TemporaryFile(dir=self.path).close()

    def read(self) -> list[Chunk]:
        return [self._read(file) for file in sorted(self.path.glob("rows-*.npz"))]

    def _read(self, file: Path) -> Chunk:
        try:
            with file.open("rb") as stream, np.load(stream) as arrays:
                about, table = json.loads(arrays["about"].item()), arrays["table"]
            study, chunk = about["study"], Chunk(about["first"], table, about["device"], about["warnings"])
        except (EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile):
            raise ValueError(f"{file} is damaged, or no sweep wrote it; remove it, and its rows run again") from None
        if others := [name for name, digest in self.study.items() if study.get(name) != digest]:
            raise ValueError(
                f"{self.path} holds the rows of a study that differs in its {' and '.join(others)}; "
                "name another folder, or remove this one"
            )
        return chunk

    def keep(self, chunk: Chunk) -> None:
        # Another study may have started here since this one read the folder.
        if (file := next(self.path.glob("rows-*.npz"), None)) is not None:
            self._read(file)
        about = {"study": self.study, "first": chunk.first, "device": chunk.device, "warnings": chunk.warnings}
        content = io.BytesIO()
        np.savez(content, table=chunk.table, about=json.dumps(about))
        write_file(os.fspath(self.path / f"rows-{chunk.first:05}-{chunk.rows[-1]:05}.npz"), content.getvalue())

"""A sweep's scene, table and settings: checked once on the client, and run a chunk at a time by workers."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import whole
from ._batch import Batch
from ._fields import all_columns
from ._finished import Chunk
from ._parcel import Parcel, pack
from ._scenes import Scene, native_table, source_of
from ._settings import Options, native_options
from ._stepper import MOST_STEPS
from ._tables import structured

Measure: TypeAlias = Callable[[Batch], object]

# As on the command line.
DEFAULT_STEPS = 600


@dataclass(frozen=True)
class Study:
    parcel: Parcel
    csv: str
    rows: int
    bodies: int
    steps: int
    options: Options

    @staticmethod
    def checked(
        scene: Scene, table: object, steps: int | None, bodies: int | None, ignored: list[str], options: Options
    ) -> Study:
        count = None if steps is None else whole("steps", steps, MOST_STEPS)
        source = source_of(scene, bodies, ignored)
        space, native = native_options(source, options)
        survey = space.batch_engine.survey(source, native_table(table, ignored), native)
        if "," not in survey["csv"]:
            raise ValueError("every cell of the table is empty, so there is nothing to sweep")
        parcel = pack(scene, survey["imports"], bodies, ignored)
        if survey["imports"]:
            with parcel.unpacked() as (copy, root):
                for path in space.batch_engine.imports(copy, native):
                    if not Path(path).resolve().is_relative_to(root.resolve()):
                        raise ValueError(f"{path} cannot travel as it is spelled; name it by a plain or relative path")
        if count is None:
            count = DEFAULT_STEPS if survey["stage_steps"] is None else survey["stage_steps"]
        # A batch takes the most that any of its worlds needs, which would tie a row's result to its chunk.
        fixed: Options = {**options, "substeps": survey["substeps"], "passes": survey["passes"]}
        return Study(parcel, survey["csv"], survey["rows"], survey["bodies"], count, fixed)

    def settings(self) -> object:
        """Those that were given or fixed, in a form that does not depend on how they were spelled."""
        with self.parcel.unpacked() as (source, _):
            backend, _, _, settings = native_options(source, self.options)[1]
        return backend, {name: value for name, value in settings.items() if value is not None}

    def run(self, rows: range, measure: Measure, adapter: int | None) -> Chunk:
        with self.parcel.unpacked() as (source, _):
            batch = Batch._of_rows(source, self.csv, rows, {**self.options, "adapter": adapter})
        try:
            batch.step(self.steps, progress=False)
            measured = measure(batch)
        except Exception as error:
            if sys.version_info >= (3, 11):
                error.add_note(f"World 0 of this batch is row {rows.start} of the sweep.")
            raise
        table = _checked(measured, len(batch), self.csv.partition("\n")[0].split(","))
        warnings = [re.sub(r"^in world (\d+)", lambda n: f"in world {rows[int(n[1])]}", w) for w in batch.warnings()]
        return Chunk(rows.start, table, batch.adapter or "the CPU", warnings)


def totals_probes_and_sinks(batch: Batch) -> dict[str, object]:
    """What a sweep measures by default."""
    probes, sinks = batch.probes().T, batch.sinks().T
    parts = {"": batch.totals()}
    parts |= {f"{probe['name'][0]}.": probe for probe in probes}
    parts |= {f"sink {number}.": sink for number, sink in enumerate(sinks)}
    return {
        prefix + name: part[name]
        for prefix, part in parts.items()
        for name in part.dtype.names or ()
        if name not in ("world", "name")
    }


def _checked(measured: object, worlds: int, taken: list[str]) -> NDArray[np.void]:
    given = all_columns(measured, "measure must return a dict of columns, a data frame or a structured array")
    # Values are taken by position, so a sorted frame would put them on the wrong worlds.
    orders = [column.index for column in given.values() if hasattr(column, "iloc")]
    for order in [*orders, given.pop("world", range(worlds))]:
        if not np.array_equal(order, range(worlds)):
            raise ValueError(f"measure returned rows that are not worlds 0 to {worlds - 1} in order")
    columns: dict[str, NDArray[Any]] = {name: np.asarray(column) for name, column in given.items()}
    if not columns:
        raise ValueError("measure returned no columns")
    for name, column in columns.items():
        if name in taken:
            raise ValueError(f"measure returned {name}, which is a column of the table; give it another name")
        if column.shape != (worlds,):
            raise ValueError(f"measure returned {name} of shape {column.shape}; it must have one value for each world")
        if np.ma.is_masked(given[name]):
            raise ValueError(f"measure returned masked values in {name}; fill them, as with NaN")
        if column.dtype.kind in "OTU":
            if not all(isinstance(value, str) for value in given[name]):
                raise ValueError(f"measure returned objects in {name}; it must hold only numbers or only text")
            columns[name] = np.array(column.tolist())
    return structured(columns, {})

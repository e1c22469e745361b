"""A scene and a table in, a data frame out."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._arrays import Argument
from ._native import MAX_WORLDS
from ._scenes import Scene
from ._settings import Options
from ._sources import column_names
from ._study import Measure, Study, totals_probes_and_sinks

if TYPE_CHECKING:
    from distributed import Client
    from pandas import DataFrame
    from typing_extensions import Unpack


def sweep(
    scene: Scene,
    table: object,
    client: Client | None = None,
    *,
    steps: int | None = None,
    measure: Measure | None = None,
    folder: str | os.PathLike[str] | None = None,
    chunk: int | None = None,
    bodies: int | None = None,
    ignore_columns: Iterable[str] = (),
    **options: Unpack[Options],
) -> DataFrame:
    """Runs a scene once for each row of a table, on Dask, and returns the table with what was measured.

    The scene, the table and the last keywords are as for `Batch`. Every row is checked before any runs. With no
    `client`, a local cluster has a worker for each GPU, or else one for the CPU; a script then needs the guard
    `if __name__ == "__main__":`. It needs the extra `shingle[dask]`.

    `steps` is by default the length of the scene's stages, or 600. `measure` then gets a `Batch` of up to `chunk` rows,
    and returns a dict of columns with a value for each world. By default they are the totals, probes and sinks.

    Finished rows are kept in the `folder`, if there is one, and the same call later runs only the others.
    """
    try:
        from . import _cluster
    except ImportError as error:
        raise ImportError(f"a sweep needs Dask and pandas; install the extra shingle[dask] ({error})") from error
    if measure is not None and not callable(measure):
        raise TypeError("measure must be a function that takes a Batch")
    size = None if chunk is None else int(Argument("chunk", chunk).single().wholes(1, MAX_WORLDS)[0])
    study = Study.checked(scene, table, steps, bodies, column_names(ignore_columns), options)
    return _cluster.run(study, table, measure or totals_probes_and_sinks, client, folder, size)

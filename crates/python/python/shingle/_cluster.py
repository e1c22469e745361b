"""All that uses Dask and pandas. It is imported by the first sweep."""

import functools
import io
import itertools
import math
import os
import warnings
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager

import pandas as pd
from distributed import Client, LocalCluster, as_completed, get_client, get_worker
from distributed.comm.addressing import get_address_host

from . import _native
from ._fields import all_columns
from ._finished import Chunk, Folder
from ._identity import identity
from ._settings import Options
from ._study import Measure, Study

# By default a chunk has no more bodies than this, and a study no fewer chunks, so that a stop loses little.
CHUNK_BODIES = 250_000
FEWEST_CHUNKS = 8
MOST_WARNINGS = 5


def run(
    study: Study,
    table: object,
    measure: Measure,
    client: Client | None,
    path: str | os.PathLike[str] | None,
    size: int | None,
) -> pd.DataFrame:
    if not isinstance(client, Client | None):
        raise TypeError(f"client is of type {type(client).__name__}; it must be a distributed.Client, or None")
    given = _given(study, table)
    folder = None if path is None else Folder(path, identity(study, measure))
    chunks = folder.read() if folder else []
    left = sorted(set(range(study.rows)).difference(*(chunk.rows for chunk in chunks)))
    if left:
        with ExitStack() as stack:
            client = client or stack.enter_context(_local_client(study.options))
            size = size or _default_size(study, len(client.nthreads()))
            for chunk in stack.enter_context(closing(_results(client, study, measure, _parts(left, size)))):
                if chunks and chunk.table.dtype.names != chunks[0].table.dtype.names:
                    raise ValueError("measure returned other columns for some rows; it must always give the same")
                if folder:
                    folder.keep(chunk)
                chunks.append(chunk)
    return _frame(study, given, sorted(chunks, key=lambda chunk: chunk.first))


def gpus(options: Options) -> list[int]:
    """The adapters to spread over. Each graphics API lists the same GPUs again, so they are those of just one."""
    if options.get("backend") == "cpu":
        return []
    if (adapter := options.get("adapter")) is not None:
        return [adapter]
    found = _native.hardware_apis()
    return max(([index for index, other in found if other == api] for _, api in found), key=len, default=[])


def adapter_of(worker: str, workers: list[str], adapters: list[int]) -> int:
    """The workers of one host take its GPUs in turn, in the order of their addresses."""
    earlier = [other for other in workers if other < worker and get_address_host(other) == get_address_host(worker)]
    return adapters[len(earlier) % len(adapters)]


@contextmanager
def _local_client(options: Options) -> Iterator[Client]:
    # A batch uses every core or a whole GPU, and its memory is not of the kind that Dask could spill.
    workers = {"n_workers": len(gpus(options)) or 1, "threads_per_worker": 1, "memory_limit": None}
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    try:
        cluster = LocalCluster(**workers, **private)
    except RuntimeError as error:
        cure = 'each imports the main script, so that has to sweep under `if __name__ == "__main__":`'
        raise RuntimeError(f"the local workers did not start; {cure}") from error
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def _default_size(study: Study, workers: int) -> int:
    return min(math.ceil(study.rows / max(FEWEST_CHUNKS, 2 * workers)), math.ceil(CHUNK_BODIES / max(study.bodies, 1)))


def _parts(rows: list[int], size: int) -> Iterator[range]:
    """Runs of neighbouring rows, of at most this size."""
    for _, places in itertools.groupby(range(len(rows)), lambda place: rows[place] - place):
        run = [rows[place] for place in places]
        yield from (range(first, min(first + size, run[-1] + 1)) for first in run[::size])


def _results(client: Client, study: Study, measure: Measure, parts: Iterator[range]) -> Generator[Chunk, None, None]:
    # Sent once, as a task. Scattered data would be lost with its worker, but the scheduler can run a task again.
    shared = client.submit(_itself, study, pure=False)
    futures = client.map(functools.partial(_run_chunk, measure=measure), list(parts), study=shared, pure=False)
    try:
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
            # Otherwise Dask would work it out again if its worker were lost.
            future.release()
    finally:
        client.cancel([*futures, shared])


def _itself(study: Study) -> Study:
    return study


def _run_chunk(rows: range, study: Study, measure: Measure) -> Chunk:
    adapter, adapters = study.options.get("adapter"), gpus(study.options)
    if len(adapters) > 1:
        adapter = adapter_of(get_worker().address, list(get_client().nthreads()), adapters)
    return study.run(rows, measure, adapter)


def _given(study: Study, table: object) -> pd.DataFrame:
    """The table as the caller has it, with its labels and every digit, so that the two can be merged."""
    if isinstance(table, str | os.PathLike):
        types = defaultdict(lambda: "float64", world="int64", seed="UInt64")
        return pd.read_csv(io.StringIO(study.csv), index_col="world", dtype=types)
    if isinstance(table, pd.DataFrame):
        frame = table.reset_index(drop=not any(table.index.names) or "world" in table.index.names)
    else:
        frame = pd.DataFrame(index=range(study.rows))
        for name, column in all_columns(table, "").items():
            # Beside an empty cell, pandas would round a large seed to a float.
            has_gaps = isinstance(column, list | tuple) and any(cell is None for cell in column)
            frame[name] = pd.Series(column, dtype=object) if has_gaps else getattr(column, "array", column)
    return frame.drop(columns="world", errors="ignore")


def _frame(study: Study, given: pd.DataFrame, chunks: list[Chunk]) -> pd.DataFrame:
    measured = pd.concat(pd.DataFrame(chunk.table, index=chunk.rows) for chunk in chunks)
    # Two runs of one study at once may both have kept a row.
    measured = measured[~measured.index.duplicated()]
    frame = given.rename(columns={name: f"{name} (given)" for name in measured}).join(measured).rename_axis("world")
    frame.attrs = {"substeps": study.options["substeps"], "passes": study.options["passes"]}

    notes = list(dict.fromkeys(warning for chunk in chunks for warning in chunk.warnings))
    if len(devices := sorted({chunk.device for chunk in chunks})) > 1:
        notes.insert(0, f"the rows ran on {' and on '.join(devices)}, whose bits differ")
    if notes:
        frame.attrs["warnings"] = notes
        rest = [f'{len(notes) - MOST_WARNINGS} more are in attrs["warnings"]'] if len(notes) > MOST_WARNINGS else []
        warnings.warn("\n".join(notes[:MOST_WARNINGS] + rest), RuntimeWarning, stacklevel=4)
    return frame

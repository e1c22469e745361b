import functools
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

import shingle
from shingle import _cluster, _identity, _native

PRIVATE = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
# Far longer than any wait here takes. It only turns a hang into a failure.
PATIENCE = 120
TABLE = {"friction": np.linspace(0, 0.7, 8), "seed": range(8)}
GRAINS = """
[[body]]
y = -0.5
width = 20
height = 1
kind = "static"
[[fill]]
from = [-2, 0]
to = [2, 3]
count = 6
radius = [0.4, 0.6]
vx = [-1, 1]
[[probe]]
name = "left"
from = [-9, 0]
to = [0, 9]
[[sink]]
from = [8, 0]
to = [9, 9]
[[stage]]
steps = 20
"""
sweep = functools.partial(shingle.sweep, backend="cpu")
same = functools.partial(assert_frame_equal, check_exact=True)


@pytest.fixture(scope="module")
def client():
    """One worker in this process."""
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, processes=False, protocol="tcp://", **PRIVATE) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "grains.toml").write_text(GRAINS)
    return tmp_path / "grains.toml"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_local_cluster_gives_the_table_of_one_batch(scene):
    frame = sweep(scene, TABLE)
    batch = shingle.Batch(scene, TABLE, backend="cpu")
    batch.step(batch.steps_left)
    assert (frame.index.name, *frame.columns[:3]) == ("world", "friction", "seed", "count")
    assert frame["friction"].tolist() == pytest.approx(TABLE["friction"])
    assert frame["kinetic_energy"].tolist() == batch.totals()["kinetic_energy"].tolist()
    assert frame["left.mass"].tolist() == batch.probes()["mass"][:, 0].tolist()
    assert frame["sink 0.count"].tolist() == [0] * 8
    assert frame["kinetic_energy"].nunique() == 8


def test_two_worker_processes_give_the_table_of_one_even_if_one_is_killed(scene, tmp_path):
    gate, folder = tmp_path / "gate", tmp_path / "rows"

    def measure(batch):
        """While there is a gate, each worker stops in its third row, so that the kill comes half way through."""
        if gate.exists():
            with (gate / str(os.getpid())).open("a") as tally:
                tally.write(".")
                is_third = tally.tell() == 3
            while is_third and gate.exists():
                time.sleep(0.02)
        return batch.totals()

    batch = shingle.Batch(scene, TABLE, backend="cpu")
    batch.step(20)
    with LocalCluster(n_workers=0, **PRIVATE) as cluster, Client(cluster, set_as_default=False) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads", "1"]
        command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, PATIENCE)
            whole = sweep(scene, TABLE, client, measure=measure, chunk=3)
            for name in batch.totals().dtype.names:
                assert whole[name].tolist() == batch.totals()[name].tolist()

            gate.mkdir()
            with ThreadPoolExecutor(1) as pool:
                running = pool.submit(sweep, scene, TABLE, client, measure=measure, chunk=1, folder=folder)
                try:
                    wait_until(lambda: [tally.read_text() for tally in gate.iterdir()] == ["..."] * 2)
                    wait_until(lambda: len(list(folder.glob("rows-*"))) == 4)
                    assert not running.done()
                    workers[0].kill()
                finally:
                    gate.rename(tmp_path / "open")
                same(running.result(PATIENCE), whole)
            assert len(client.nthreads()) == 1
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_stopped_study_runs_only_the_rows_that_are_left(scene, tmp_path, client):
    folder, log, fault = tmp_path / "rows", tmp_path / "log", tmp_path / "fault"

    def measure(batch):
        if fault.exists() and log.exists():
            while not list(folder.glob("rows-*")):
                time.sleep(0.02)
            raise ZeroDivisionError
        with log.open("a") as file:
            file.write("." * len(batch))
        return {"x": batch.positions(1)[:, 0], "label": ["=1+1"] * len(batch)}

    fault.touch()
    with pytest.raises(ZeroDivisionError):
        sweep(scene, TABLE, client, measure=measure, folder=folder, chunk=4)
    wait_until(lambda: not any(client.processing().values()))
    fault.unlink()
    resumed = sweep(scene, TABLE, client, measure=measure, folder=folder, chunk=3)
    same(sweep(scene, TABLE, measure=measure, folder=folder), resumed)
    assert len(log.read_text()) == 8
    same(sweep(scene, TABLE, client, measure=measure, chunk=8), resumed)


def test_a_folder_of_another_study_is_refused_and_kept(scene, tmp_path, client):
    folder, other = tmp_path / "rows", tmp_path / "other.toml"
    given = {"scene": scene, "table": TABLE, "client": client, "folder": folder, "chunk": 8}
    sweep(**given)
    (file,) = folder.iterdir()
    kept = file.read_bytes()
    other.write_text(GRAINS.replace("count = 6", "count = 5"))
    changes = {"scene": other, "table": {"seed": [1]}, "steps": 3, "measure": shingle.Batch.totals, "dt": 0.01}
    for name, value in changes.items():
        with pytest.raises(ValueError, match=f"differs in its {name.replace('dt', 'settings')};"):
            sweep(**given | {name: value})
    assert [each.read_bytes() for each in folder.iterdir()] == [kept]
    file.write_bytes(kept[:-40])
    with pytest.raises(ValueError, match=r"rows-00000-00007\.npz is damaged"):
        sweep(**given)


def test_measures_are_told_apart_by_their_code_and_not_by_their_place():
    def kinds(axis, padding=""):
        text = f"""{padding}
def function(batch): return batch.positions(0)[:, {axis}]
class Object:
    def __call__(self, batch): return batch.positions(0)[:, {axis}]
def wrap(inner):
    def again(batch): return inner(batch) if batch else again(unassigned)
    return again
    unassigned = 0
one_line = [lambda batch: batch.vx, lambda batch: batch.vy][{axis}]
"""
        exec(text, names := {"__name__": "measures"})
        function, instance = names["function"], names["Object"]()
        found = [function, names["wrap"](function), functools.partial(map, function), names["one_line"]]
        return [_identity._described(each, ()) for each in found], _identity._described(instance, ())[1]

    (first, call), (other, other_call) = kinds(0), kinds(1)
    assert all(one != another for one, another in zip([*first, call], [*other, other_call], strict=True))
    assert kinds(0, "\n# Moved down.\n") == (first, call)


def test_the_frame_has_the_table_as_it_was_given(scene, client, tmp_path):
    run = functools.partial(sweep, scene, client=client, steps=0, ignore_columns="label")
    table = pd.DataFrame({"friction": [1 / 3, 2 / 3], "seed": pd.array([None, 2**53 + 1]), "label": [(1, 2), (3, 4)]})
    frame = run(table=table.set_axis(pd.Index(["a", "b"], name="case")))
    same(frame[list(table)].reset_index(drop=True), table)
    assert frame["case"].tolist() == ["a", "b"]
    assert frame.attrs.keys() == {"substeps", "passes"}
    assert run(table={"seed": [None, 2**63 + 1], "friction": 0.1})["seed"].tolist() == [None, 2**63 + 1]
    (tmp_path / "table.csv").write_text(f"seed,gravity_y\n,-1\n{2**63 + 1},-2\n")
    frame = run(table=tmp_path / "table.csv")
    assert (frame["seed"][1], frame["gravity_y"].dtype) == (2**63 + 1, float)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_hertz_substeps_do_not_depend_on_the_chunks(tmp_path, client):
    source = "[[source]]\nfrom = [-1, 4]\nto = [1, 5]\nrate = 30\nradius = 0.2\ndensity = 1\nyoungs_modulus = 1e4\n"
    text = '[world]\ncontact = "hertz"\n' + GRAINS.replace("count = 6", "count = 6\nyoungs_modulus = 1e4") + source
    (tmp_path / "soft.toml").write_text(text)

    def measure(batch):
        return {"energy": batch.totals()["kinetic_energy"], "substeps": [batch.substeps] * len(batch)}

    table = {"youngs_modulus": [1e3, 1e5]}
    apart, together = (sweep(tmp_path / "soft.toml", table, client, measure=measure, chunk=n) for n in (1, 2))
    same(apart, together)
    stiffest = shingle.Batch(tmp_path / "soft.toml", table, backend="cpu")
    at_first = stiffest.substeps
    stiffest.step(5)
    assert at_first < stiffest.substeps == apart["substeps"][0]


def test_imports_travel_to_a_worker_that_cannot_read_them(tmp_path, client, monkeypatch):
    home = tmp_path / "my files"
    for name in ("scenes/empty", "tables", "meshes"):
        (home / name).mkdir(parents=True)
    for height, name in enumerate(["near", "far", "direct"]):
        (home / f"meshes/{name}.obj").write_text(f"v 0 -{height} 0\nv 0 -{height} 9\nv 9 -{height} 0\nf 1 2 3\n")
    (home / "tables/walls.csv").write_text(f"z,mesh\n0,../meshes/near.obj\n0,{home}/meshes/far.obj\n")
    grain = shingle.World(dimensions=3, backend="cpu")
    grain.add(position=(1, 0.5, 1), radius=0.5)
    grain.save(home / "grain.dump")
    entries = [("import", "file", "empty/../../tables/walls.csv"), ("import", "file", home / "grain.dump")]
    entries.append(("body", "mesh", home / "meshes/direct.obj"))
    text = "".join(f"[[{entry}]]\n{key} = '{path}'\n" for entry, key, path in entries)
    (home / "scenes/all.toml").write_text("[world]\ndimensions = 3\n" + text)
    monkeypatch.chdir(home / "scenes")
    batch = shingle.Batch("all.toml", {"gravity_x": [0, 3]}, backend="cpu")
    batch.step(5)

    def with_no_files(*arguments, run=_cluster.run):
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(home)
        return run(*arguments)

    monkeypatch.setattr(_cluster, "run", with_no_files)
    frame = sweep("all.toml", {"gravity_x": [0, 3]}, client, steps=5)
    assert frame["vx"].tolist() == batch.totals()["vx"].tolist()
    assert frame["coordination"].tolist() == [1, 1]


def test_a_world_and_a_built_in_scene_are_swept_and_warnings_come_back(tmp_path, client):
    def ball():
        world = shingle.World(backend="cpu")
        world.add(radius=1)
        return world

    given = {"table": {"gravity_y": [-1, -2]}, "steps": 60, "folder": tmp_path}
    frame = sweep(ball(), client=client, **given)
    assert frame["vy"].tolist() == pytest.approx([-1, -2], rel=1e-4)
    same(sweep(ball(), **given), frame)
    with pytest.warns(RuntimeWarning, match="the seeds change nothing"):
        assert sweep("pile", {"seed": [1, 2]}, client, bodies=4, steps=1)["count"].tolist() == [4, 4]


def test_a_bad_row_is_refused_before_anything_runs(scene, tmp_path):
    with pytest.raises(ValueError, match="world 7: restitution"):
        sweep(scene, {"restitution": [0.5] * 7 + [2]}, folder=tmp_path / "rows", chunk=2)
    assert not (tmp_path / "rows").exists()


@pytest.mark.parametrize(
    ("measured", "message"),
    [
        ({"x": [1]}, "one value for each world"),
        ({"seed": [1, 2]}, "column of the table"),
        ({"x": [None, 1]}, "objects"),
        ({"x": ["a", np.nan]}, "only text"),
        ({"x": np.ma.masked_equal([1, 2], 1)}, "masked"),
        ({"world": [1, 0], "x": [1, 2]}, "in order"),
        (pd.DataFrame({"x": [2, 1]}).sort_values("x"), "in order"),
    ],
)
def test_a_bad_measure_is_refused(scene, client, measured, message):
    with pytest.raises(ValueError, match=message):
        sweep(scene, {"seed": [1, 2]}, client, steps=0, chunk=2, measure=lambda batch: measured)


def test_workers_take_their_hosts_gpus_in_turn(monkeypatch):
    monkeypatch.setattr(_native, "hardware_apis", lambda: [(0, "gl"), (1, "vulkan"), (2, "vulkan"), (3, "dx12")])
    assert [_cluster.gpus(options) for options in ({}, {"adapter": 3}, {"backend": "cpu"})] == [[1, 2], [3], []]
    workers = ["tcp://a:3", "tcp://b:1", "tcp://a:1", "tcp://b:2", "tcp://a:2"]
    assert [_cluster.adapter_of(worker, workers, [1, 2]) for worker in workers] == [1, 1, 1, 2, 2]


def test_a_worker_opens_the_adapter_that_it_is_dealt(scene, client, monkeypatch):
    monkeypatch.setattr(_native, "hardware_apis", lambda: [(0, "vulkan"), (99, "vulkan")])
    frame = shingle.sweep(scene, {"seed": [1]}, client, steps=0, measure=lambda batch: {"on": [batch.adapter]})
    assert frame["on"].tolist() == [shingle.World(adapter=0).adapter]


def test_dask_and_pandas_are_needed_only_by_a_sweep():
    program = """if True:
        import sys, shingle
        assert not {"dask", "distributed", "pandas"} & set(sys.modules)
        sys.modules["pandas"] = None
        shingle.sweep("pile", {"seed": [1]})
    """
    errors = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "install the extra shingle[dask]" in errors.splitlines()[-1]

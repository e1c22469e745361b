import copy
import multiprocessing
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shingle

POURING = """
[[body]]
y = 9
x = 5
radius = 0.5
[[body]]
x = 20
radius = 0.5
[[source]]
from = [-2, 5]
to = [2, 7]
rate = 60
radius = [0.2, 0.3]
[[sink]]
from = [15, -9]
to = [25, -0.05]
[[probe]]
name = "top"
from = [-9, 0]
to = [9, 10]
"""


def arm(dimensions=2, balls=1):
    """A floor, a motor's arm above it, and some balls."""
    world = shingle.World(backend="cpu", dimensions=dimensions, rotation=True, islands=False)
    deep, axis = ({"depth": 1}, {"axis": (0, 0, 1)}) if dimensions == 3 else ({}, {})
    world.add(y=[-0.5, 3], width=[20, 2], height=[1, 0.2], kind=["static", "dynamic"], friction=0.5, **deep)
    world.add(x=3 + 2 * np.arange(balls), y=0.5, vx=2, radius=0.5)
    world.add_joints("hinge", 1, motor_speed=0, motor_max=100, **axis)
    return world


FRICTIONS, PULLS, SPEEDS = [0, 0.4, 0.9], [-2, -9.8, -20], [1, -2, 3]


def pushes(dimensions):
    forces = np.random.default_rng(0).normal(size=(3, dimensions))
    return forces, forces if dimensions == 3 else forces[:, 0]


def driven(backend, dimensions):
    """Three worlds that differ in every kind of write, after some steps."""
    forces, torques = pushes(dimensions)
    batch = shingle.Batch(arm(dimensions), {"friction": FRICTIONS, "gravity_y": PULLS}, backend=backend)
    batch.edit_joints(0, motor_speed=SPEEDS)
    batch.apply_force(2, forces)
    batch.apply_impulse([2], forces[:, None], offset=np.eye(dimensions)[1])
    batch.apply_torque(2, torques)
    batch.apply_angular_impulse(2, torques)
    batch.step(6)
    return batch


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_gpu_agrees_with_the_cpu(dimensions):
    cpu, gpu = driven("cpu", dimensions), driven("gpu", dimensions)
    assert gpu.backend == "gpu"
    for read in ("positions", "velocities", "omegas"):
        assert_allclose(getattr(gpu, read)(), getattr(cpu, read)(), atol=1e-3)
    assert_allclose(gpu.joints()["position"], cpu.joints()["position"], atol=1e-3)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_each_world_has_the_bits_of_its_solo_run(dimensions):
    batch, (forces, torques) = driven("cpu", dimensions), pushes(dimensions)
    for index in range(3):
        solo = arm(dimensions)
        solo.configure(gravity=np.eye(dimensions)[1] * PULLS[index] + 0)
        solo.edit([1, 2], friction=FRICTIONS[index])
        solo.edit_joints(solo.joints()["id"], motor_speed=SPEEDS[index])
        solo.apply_force(2, forces[index])
        solo.apply_impulse(2, forces[index], offset=np.eye(dimensions)[1])
        solo.apply_torque(2, torques[index])
        solo.apply_angular_impulse(2, torques[index])
        solo.step(6)
        for read in ("positions", "velocities", "omegas", "angles" if dimensions == 2 else "orientations"):
            assert_array_equal(getattr(batch, read)()[index], getattr(solo, read)(), strict=True)
        assert batch.joints()["position"][index, 0] == solo.joints()["position"][0] != 0
        assert batch.totals()[index] == solo.totals()
        for read in ("bodies", "contacts", "forces", "loads"):
            table, own = getattr(batch, read)(), getattr(solo, read)()
            assert table[table["world"] == index][list(own.dtype.names)].tolist() == own.tolist()


def test_a_reset_repeats_the_start_and_leaves_the_others(backend):
    batch = shingle.Batch(arm(), 3, backend=backend)
    batch.listen_to_all()
    batch.step(4)
    first = batch.positions()
    batch.set_gravity([(0, 5), (0, 9)], worlds=[0, 2])
    batch.edit(2, friction=[0.1, 0.2, 0.3])
    batch.reset([True, False, False])
    assert batch.steps.tolist() == [0, 4, 4]
    assert_allclose(batch.gravities()[:, 1], [-9.8, -9.8, 9])
    assert_array_equal(batch.positions()[1:], first[1:])
    batch.step(4)
    assert_array_equal(batch.positions()[0], first[0])
    assert batch.positions(2)[2, 1] > batch.positions(2)[1, 1] + 0.01
    events = batch.events()
    assert events[events["event"] == "started"][["world", "step"]].tolist() == [(0, 1), (0, 1), (1, 1), (2, 1)]


def test_rays_and_probes_see_their_own_worlds(backend):
    batch = shingle.Batch(arm(), 3, backend=backend)
    batch.edit(2, x=[3, 5, 7], mass=[1, 2, 3])
    hits = batch.cast_rays((0, 0.5), [(1, 0), (0, -1), (-1, 0)])
    assert hits["id"].tolist() == [[2, 0, -1]] * 3
    assert_allclose(hits["distance"][:, 0], [2.5, 4.5, 6.5], rtol=1e-5)
    assert_allclose(batch.cast_rays(batch.positions([2]), (0, -1))["x"], [[3], [5], [7]])
    assert batch.probe([(2, 0), (4, 0)], [(4, 1), (9, 1)])["mass"].tolist() == [[1, 0], [0, 2], [0, 3]]
    assert batch.probe((4, 0), (6, 1))["count"].tolist() == [0, 1, 0]


def test_what_a_world_lacks_reads_as_nan_and_takes_no_write():
    bare = shingle.World(backend="cpu", rotation=True, islands=False)
    batch = shingle.Batch([arm(balls=2), arm(), bare], backend="cpu")
    assert batch.shape == (3, 4)
    assert batch.present().sum(axis=1).tolist() == [4, 3, 0]
    assert_array_equal(np.isnan(batch.angles()), ~batch.present())
    before = batch.positions()
    batch.edit(position=before + np.float32(1))
    assert_array_equal(batch.positions(), before + np.float32(1))
    batch.edit_joints(motor_speed=[[1], [2], [np.nan]])
    assert_array_equal(batch.joints()["motor_speed"], [[1], [2], [np.nan]])
    assert batch.joints()[["id", "kind"]].tolist() == [[(0, "hinge")], [(0, "hinge")], [(-1, "")]]


def test_sources_sinks_probes_and_seeds_work_in_each_world(tmp_path):
    (tmp_path / "scene.toml").write_text(POURING)
    (tmp_path / "table.csv").write_text("gravity_y,seed,note\n0,1,a\n,2,b\n")
    batch = shingle.Batch(tmp_path / "scene.toml", tmp_path / "table.csv", ignore_columns="note", backend="cpu")
    batch.step(10)
    assert batch.present().tolist() == [[True, True], [True, False]]
    assert batch.sinks()["count"].tolist() == [[0], [1]]
    bodies = batch.bodies()
    assert batch.probes()["count"][:, 0].tolist() == np.bincount(bodies["world"][bodies["x"] < 9]).tolist()
    assert len(set(bodies["radius"][bodies["id"] == 2])) == 2
    batch.reset(1)
    assert batch.present().all()


def test_tables_of_every_kind_and_named_materials():
    columns = {"friction": [0.25, 0.75], "gravity_x": 1}
    for table in (columns, pd.DataFrame(columns), pd.DataFrame(columns).to_records(index=False)):
        batch = shingle.Batch("pile", table, bodies=4, backend="cpu", materials={"ice": {"friction": 0}})
        assert batch.bodies()["friction"].reshape(batch.shape)[:, 0].tolist() == [0.25, 0.75]
        assert batch.gravities()[:, 0].tolist() == [1, 1]
    batch.edit(slice(2), material=[[None], ["ice"]])
    assert batch.bodies()["friction"].reshape(batch.shape)[:, :3].tolist() == [[0.25] * 3, [0, 0, 0.75]]
    batch.edit(0, worlds=1, points=[(0, 0), (1, 0), (0, 1)])
    assert np.flatnonzero(batch.bodies()["points"]).tolist() == [batch.shape[1]]
    assert shingle.Batch([arm(), arm()], {"gravity_y": [None, 1]}).gravities()[:, 1] == pytest.approx([-9.8, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.edit(2, friction=[0, 0, -1]), "world 2, body 2: friction"),
        (lambda b: b.edit([1, 2], worlds=[2, 1], vx=[[0, 0], [np.nan, 0]]), "vx, world 1, body 1, is nan"),
        (lambda b: b.edit([1, 2], vx=[1, 2, 3]), r"broadcast to \(3, 2\), and \[:, None\]"),
        (lambda b: b.edit(2, vx=[1, "fast", 3]), "vx, world 1, body 2, is 'fast'"),
        (lambda b: b.edit(3, vx=1), "from 0 to 2"),
        (lambda b: b.apply_impulse(2, [[1], [2], [3]]), "last axis must have 2"),
        (lambda b: b.edit_joints(0, motor_max=[1, -1, 1]), "world 1, joint 0: motor_max"),
        (lambda b: b.set_gravity([(0, 1), (0, np.inf), (0, 1)]), "gravity, world 1, is"),
        (lambda b: b.reset([0, 3]), "worlds, row 1, is 3"),
        (lambda b: b.reset([True, False]), r"must have shape \(3,\)"),
        (lambda b: b.cast_rays((0, 0), [(1, 0), (0, 0)]), "world 0, ray 1"),
    ],
)
def test_a_refused_call_names_the_cell_and_changes_nothing(call, message):
    batch = shingle.Batch(arm(), 3, backend="cpu")
    batch.step()
    before = batch.bodies(), batch.joints(), batch.gravities()
    with pytest.raises(ValueError, match=message):
        call(batch)
    for old, new in zip(before, (batch.bodies(), batch.joints(), batch.gravities()), strict=True):
        assert_array_equal(old, new)


def hooked():
    world = arm()
    world.set_contact_hook(lambda contact: None)
    return world


@pytest.mark.parametrize(
    ("scene", "worlds", "message"),
    [
        (arm, 0, "from 1 to 65536"),
        (lambda: "pile", 65_536, "bodies are needed"),
        (arm, {"friction": [0.1, -1]}, "^table: world 1: friction"),
        (arm, {"friction": [0.1, np.nan]}, "^table: world 1: friction"),
        (arm, {"fricton": [0.1]}, "fricton"),
        (arm, {"friction": []}, "no rows"),
        (lambda: [], None, "empty"),
        (lambda: [arm(), arm()], 3, "2 scenes, but 3 worlds"),
        (lambda: [arm(), arm(dimensions=3)], None, "world 1 is 3D"),
        (lambda: [arm(), shingle.World(backend="cpu")], None, "world 1: rotation is not as"),
        (hooked, 2, "contact hook"),
    ],
)
def test_a_bad_batch_is_refused(scene, worlds, message):
    with pytest.raises(ValueError, match=message):
        shingle.Batch(scene(), worlds, backend="cpu")


def test_an_adapter_is_chosen_by_its_index():
    world = shingle.World(adapter=0)
    assert world.backend == "gpu"
    assert copy.copy(world).adapter == world.adapter == shingle.Batch(world, 2, adapter=0).adapter
    for make in (shingle.World, lambda **options: shingle.Batch(world, 2, **options)):
        with pytest.raises(ValueError, match="adapter is 99; it must be at most"):
            make(adapter=99)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_makes_its_own_batch_and_is_refused_an_inherited_one():
    def in_fork():
        with pytest.raises(RuntimeError, match="forked"):
            batch.step()
        own = shingle.Batch(scene, {"seed": [1, 2]}, bodies=4, backend="cpu")
        own.step()
        own.cast_rays(np.zeros((2000, 2)), (1, 0))
        assert "seeds change nothing" in own.warnings()[-1]

    scene = "pile"
    batch = shingle.Batch(scene, {"seed": [1, 2]}, bodies=4, backend="cpu")
    batch.cast_rays(np.zeros((2000, 2)), (1, 0))
    child = multiprocessing.get_context("fork").Process(target=in_fork, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shingle


@pytest.fixture
def turning(world):
    """An empty world with rotation and no gravity, on each backend."""
    world.configure(rotation=True)
    return world


def test_a_disc_rolls_down_a_slope_unless_rolling_friction_holds_it(backend):
    world = shingle.World(backend=backend, rotation=True)
    tilt = 0.2
    along, up = np.array([np.cos(tilt), -np.sin(tilt)]), np.array([np.sin(tilt), np.cos(tilt)])
    world.add(position=-0.5 * up, width=100, height=1, angle=-tilt, kind="static", friction=1)
    free, held = world.add(position=[0.5 * up, 0.5 * up - 5 * along], radius=0.5, friction=1, rolling_friction=[0, 0.3])
    world.step(60)
    speed = 2 / 3 * 9.8 * np.sin(tilt)
    assert_allclose(world.velocities(free), speed * along, atol=0.02)
    assert_allclose(world.omegas([free, held]), [-speed / 0.5, 0], atol=0.04)
    assert_allclose(world.angles(), [-tilt, -speed, 0], atol=0.04)


def test_angles_are_not_wrapped_and_a_single_id_gives_a_number(world):
    wheel = world.add(radius=1, kind="kinematic", angle=1, omega=12)
    world.step(60)
    assert isinstance(world.angles(wheel), np.float32)
    assert (world.angles(wheel), world.omegas(wheel)) == pytest.approx((13, 12), rel=1e-4)
    assert (world.angles([wheel]).shape, world.omegas([]).shape) == ((1,), (0,))


def test_torques_and_pushes_at_a_point_turn_a_body_by_its_inertia(turning):
    ids = turning.add(y=np.arange(5) * 5, radius=1, mass=2, inertia=4, lock_rotation=[0, 0, 0, 0, 1])
    turning.apply_torque(ids[[0, 4]], 120)
    turning.apply_angular_impulse(ids[1], -6)
    turning.apply_force(ids[2], (120, 0), offset=(0, 0.5))
    turning.apply_impulse(ids[3:], (4, 0), offset=[(0, -1), (0, 1)])
    turning.step(10)
    assert_allclose(turning.omegas(), [0.5, -1.5, -0.25, 1, 0], rtol=1e-4)
    assert_allclose(turning.velocities()[:, 0], [0, 0, 1, 2, 2], rtol=1e-4)


def test_forces_and_loads_carry_a_box_on_a_slope(backend):
    world = shingle.World(backend=backend, rotation=True, gravity=(2, -10))
    ground = world.add(y=-0.5, width=20, height=1, kind="static", friction=1)
    box = world.add(x=3, y=0.5, width=2, height=1, mass=3, friction=1)
    world.step(60)
    forces = np.sort(world.forces(), order="px")
    assert forces[["a", "b"]].tolist() == [(ground, box)] * 2
    assert_allclose(forces[["px", "py"]].tolist(), [(2, 0), (4, 0)], atol=0.02)
    assert_allclose([forces["fx"].sum(), *forces["fy"]], [6, -13.5, -16.5], rtol=0.01)
    (load,) = world.loads()
    assert_allclose(load.tolist(), (ground, 6, -30, 3 * -30 - 1 * 6), rtol=0.01)


def test_regions_and_rays_know_of_angles(world):
    corner = world.add(x=2, y=2, radius=0.1)
    assert world.overlaps((0, 0), size=(8, 0.2), angle=np.pi * np.array([0, 0.25, -0.25])).tolist() == [(1, corner)]
    world.add(x=10, width=2, height=2, angle=np.pi / 4, kind="static")
    assert world.cast_rays((0, 0), (1, 0))["distance"] == pytest.approx(10 - np.sqrt(2), abs=1e-4)


def test_an_edit_frees_a_body_before_it_spins_it(turning):
    ids = turning.add(x=[0, 5], radius=1, lock_rotation=True, kind=["dynamic", "static"])
    turning.edit(ids, omega=2, lock_rotation=False, kind="dynamic")
    assert turning.omegas().tolist() == [2, 2]
    turning.edit(ids[0], lock_rotation=True)
    assert turning.omegas().tolist() == [0, 2]
    turning.configure(rotation=False)
    assert turning.omegas().tolist() == [0, 0]


def test_inertia_follows_the_mass_unless_it_is_given(trio):
    trio.edit([0, 1], inertia=[3, 0])
    trio.edit([0, 1], mass=8)
    assert trio.bodies()["inertia"].tolist() == [3, 1, 0.125]
    trio.edit([0, 1], mass=2**30, inertia=[0, 2**28])
    assert trio.bodies()["inertia"].tolist() == [2**27, 2**28, 0.125]
    copies = trio.add(trio.bodies()[2:], radius=2)
    assert trio.bodies()["inertia"][copies].tolist() == [2]


def test_turned_bodies_pass_through_files_and_pickles(turning, tmp_path):
    path = tmp_path / "bodies.csv"
    turning.add(x=[0, 5], width=2, height=1, inertia=[0, 3])
    turning.save(path)
    assert path.read_text().splitlines()[0].endswith(",inertia,angle,omega")
    turning.edit([0, 1], omega=[1, -2])
    turning.step(5)
    turning.save(path)
    added = shingle.World(backend="cpu", rotation=True)
    added.add(pd.read_csv(path))
    for other in (added, shingle.World.load(path, backend="cpu", rotation=True), pickle.loads(pickle.dumps(turning))):
        assert_array_equal(other.bodies(), turning.bodies())
    with pytest.raises(ValueError, match="rotation"):
        shingle.World.load(path, backend="cpu")


def test_passes_follow_the_bodies_until_they_are_set():
    world = shingle.World(backend="cpu", rotation=True, islands=False)
    for_grains = world.passes
    world.add(width=1, height=1)
    assert world.passes > for_grains
    world.configure(passes=7)
    assert world.passes == 7
    assert world.settings().items() >= {"rotation": True, "passes": 7, "islands": False}.items()

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shingle

# No two numbers are equal, so that a field that lands in another's place shows.
EVERY_FIELD = {
    **{"x": 1, "y": 2, "vx": 3, "vy": 4, "radius": 0, "width": 5, "height": 6, "mass": 7, "kind": "kinematic"},
    **{"friction": 0.25, "restitution": 0.5, "layer": 8, "mask": 9, "static_for": 10, "listen": True},
    **{"tag": 2**64 - 1, "ax": 11, "ay": 12, "gravity_scale": 13, "damping": 14, "max_speed": 15},
    **{"amplitude_x": 0.125, "amplitude_y": 0.375, "frequency": 1.5, "phase": 0.75},
    **{"one_way_x": 16, "one_way_y": 17, "surface_speed": 18, "group": 19, "stay_awake": True},
    **{"angle": 20, "omega": 21, "inertia": 22, "lock_rotation": True, "angular_damping": 23, "rolling_friction": 24},
    **{"target_vx": 25, "target_vy": 26, "max_acceleration": 27, "length": 0},
    **{"youngs_modulus": 28, "poisson_ratio": 0.0625, "cohesion": 29, "hold_x": 30, "hold_y": 31},
}
LISTS = {"points", "chain", "parts", "material"}
SHORT = {"position", "velocity", "target_velocity", "hold"}
ONLY_3D = {"z", "vz", "az", "target_vz", "amplitude_z", "one_way_z", "depth", "mesh", "scale", "twisting_friction"}
ONLY_3D |= {"hold_z", "orientation", "qx", "qy", "qz", "qw", "wx", "wy", "wz"}


def row(world, index=0):
    body = world.bodies()[index]
    return {name: body[name].item() for name in body.dtype.names}


def test_fields_are_those_of_the_file_format(trio):
    manual = (Path(__file__).parents[3] / "docs/files-and-flags.md").read_text(encoding="utf-8")
    table = manual.split("## A body's fields")[1].split("\n## ")[0]
    documented = {name for cell in re.findall(r"^\|(.*?)\|", table, re.M) for name in re.findall(r"`(\w+)`", cell)}
    assert set(shingle.Fields.__annotations__) == documented | SHORT | ONLY_3D
    assert set(trio.bodies().dtype.names) == documented - {"density"} - LISTS | {"id"}
    assert set(EVERY_FIELD) == set(shingle.Changes.__annotations__) - ONLY_3D - SHORT - LISTS - {"density", "closed"}


def test_every_field_can_be_added_and_edited(world):
    world.add(**EVERY_FIELD)
    world.edit(world.add(radius=1), **EVERY_FIELD)
    for index in (0, 1):
        assert row(world, index) == {**EVERY_FIELD, "id": index, "sensor": False, "senses_all": False, "closed": False}


def test_a_ball_comes_to_rest_on_the_ground(backend):
    world = shingle.World(backend=backend)
    world.add(y=-0.5, width=100, height=1, kind="static")
    ball = world.add(y=2, radius=0.5)
    world.step(90)
    assert (world.backend, world.steps, len(world)) == (backend, 90, 2)
    assert_allclose(world.positions(ball), [0, 0.5], atol=0.01)
    (contact,) = world.contacts()
    assert (contact["a"], contact["b"]) == (0, ball)
    assert_allclose([contact["nx"], contact["ny"], contact["impulse"]], [0, -1, 9.8 / 60], atol=1e-3)


def test_single_values_are_shared_and_give_single_results(trio):
    ids = trio.add(position=(7, 8), radius=[1, 2])
    assert_array_equal(trio.positions(ids), [[7, 8], [7, 8]])
    one = trio.add(radius=1, density=2)
    assert {one: "hashable"}[5]
    assert trio.positions(one).shape == (2,)
    assert trio.positions([one]).shape == (1, 2)
    assert row(trio, 5)["mass"] == pytest.approx(2 * np.pi)


def test_a_table_of_bodies_adds_copies_and_keywords_override_it(trio):
    trio.add(**EVERY_FIELD)
    trio.add(width=1, height=2, kind="kinematic", senses_all=True)
    copy = shingle.World(backend="cpu")
    copy.add(trio.bodies())
    assert_array_equal(copy.bodies(), trio.bodies())
    ids = copy.add({"x": [1, 2], "tag": [3, 4], "radius": 1}, position=(5, 6), radius=2)
    assert copy.bodies()[ids][["x", "y", "radius", "tag"]].tolist() == [(5, 6, 2, 3), (5, 6, 2, 4)]


def test_an_edit_keeps_what_it_does_not_name(world):
    box = world.add(width=1, height=2, velocity=(60, 60), ax=0, kind="kinematic")
    shaker = world.add(x=50, radius=1, kind="kinematic", amplitude_y=1, frequency=1)
    world.step(15)
    world.edit(box, x=-3, vy=0, width=4)
    world.edit(shaker, amplitude_y=2)
    edited = row(world)
    assert [edited[name] for name in ("x", "y", "vx", "vy", "width", "height")] == pytest.approx([-3, 15, 60, 0, 4, 2])
    assert (row(world, 1)["frequency"], row(world, 1)["phase"]) == pytest.approx((1, np.pi / 2))


def test_kind_and_mass_change_together_either_way(trio):
    trio.edit([0, 1], kind="static", mass=0)
    trio.edit([1, 2], kind=["dynamic", "static"], mass=[3, 0], vx=1)
    assert trio.bodies()[["kind", "mass", "vx"]].tolist() == [("static", 0, 0), ("dynamic", 3, 1), ("static", 0, 0)]


def test_a_force_acts_once_however_the_steps_are_batched(world):
    ids = world.add(y=[0, 5], radius=0.5, mass=2)
    world.apply_impulse(ids, (6, 0))
    world.apply_force(ids, [[0, 120], [0, 240]])
    world.step(40)
    assert_allclose(world.velocities(), [[3, 1], [3, 2]], rtol=1e-5)


def test_layers_by_name_and_by_complement(trio):
    debris, ghost = trio.layer("debris"), trio.layer("ghost")
    assert (debris, ghost, trio.layer("debris")) == (2, 4, 2)
    trio.edit([0, 1], layer=["debris", "ghost | default"], mask=[~debris, ~(1 << 31)])
    assert trio.bodies()[["layer", "mask"]][:2].tolist() == [(2, 0xFFFFFFFD), (5, 0x7FFFFFFF)]


def test_empty_arrays_do_nothing(world):
    assert world.add(position=[], radius=1).shape == world.add(world.bodies()).shape == world.ids().shape == (0,)
    world.edit([], x=[], kind=[], layer=[])
    world.apply_force([], np.empty((0, 2)))
    world.remove([])
    world.step(2)
    assert world.positions().shape == world.velocities([]).shape == (0, 2)
    assert len(world.contacts()) == len(world.events()) == len(world.cast_rays([], [])) == len(world.overlaps([])) == 0
    assert world.picture().pixels.ndim == 3


def test_ids_follow_their_bodies_through_random_edits(world):
    random, model, gone = np.random.default_rng(1), {}, []
    for _ in range(25):
        x = random.integers(-1000, 1000, random.integers(0, 12))
        ids = world.add(x=x, radius=0.5, mask=0).tolist()
        assert not set(ids) & {*model, *gone}
        model.update(zip(ids, x.tolist(), strict=True))
        leaving, moved, _ = np.split(random.permutation(list(model)), [len(model) // 3, len(model) // 2])
        world.remove(leaving)
        world.edit(moved, x=moved)
        gone += leaving.tolist()
        model = {id: id if id in moved else x for id, x in model.items() if id not in gone}
        world.step(int(random.integers(0, 3)))
        assert dict(zip(world.ids().tolist(), world.positions()[:, 0].tolist(), strict=True)) == model
    for stale in gone:
        with pytest.raises(ValueError, match=f"body {stale} is not in this world"):
            world.positions(stale)


def test_settings_change_one_at_a_time():
    world = shingle.World(backend="cpu", units_per_metre=100, periodic=np.array([10, 0]))
    world.configure(substeps=4, dt=0.25, hit_speed=3)
    assert world.settings() == {
        **{"gravity": (0, -980), "dt": 0.25, "substeps": 4, "restitution_threshold": 100},
        **{"units_per_metre": 100, "periodic": (10, 0), "hit_speed": 3, "sleep": False},
        **{"rotation": False, "passes": None, "islands": True, "contact": "rigid", "materials": {}, "pairs": {}},
    }
    world.add(radius=0.01)
    assert world.warnings()

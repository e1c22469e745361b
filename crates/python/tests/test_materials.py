import copy
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import shingle

SAND = {"density": 2, "youngs_modulus": 4096, "poisson_ratio": 0.25, "friction": 0.5, "cohesion": 0.125}
MATERIALS = {"sand": SAND, "steel": {"friction": 0.25}}


def soft(backend="cpu", **settings):
    return shingle.World(backend=backend, contact="hertz", materials=MATERIALS, **settings)


def test_a_bodys_own_fields_beat_its_materials():
    world = shingle.World(backend="cpu", materials=MATERIALS)
    world.add(width=2, height=2, material=["sand", "steel", None])
    world.add(width=2, height=2, material="sand", mass=3, friction=0.75, youngs_modulus=[0, 512])
    world.add(width=2, height=2, material="sand", density=5)
    bodies = world.bodies()
    assert bodies["material"].tolist() == ["sand", "steel", "", "sand", "sand", "sand"]
    assert bodies["mass"].tolist() == [8, 1, 1, 3, 3, 20]
    assert bodies["friction"].tolist() == pytest.approx([0.5, 0.25, 0.1, 0.75, 0.75, 0.5])
    assert bodies["youngs_modulus"].tolist() == [4096, 0, 0, 4096, 512, 4096]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_editing_the_material_gives_what_adding_with_it_does(dimensions):
    world = shingle.World(backend="cpu", dimensions=dimensions, materials=MATERIALS)
    fields = {"material": ["sand", "steel", None], "cohesion": 2}
    added, edited = world.add(radius=[1, 2, 3], **fields), world.add(radius=[1, 2, 3])
    world.edit(edited, **fields)
    table = pd.DataFrame(world.bodies()).drop(columns="id")
    assert table.iloc[edited].to_dict("list") == table.iloc[added].to_dict("list")
    with pytest.raises(ValueError, match="row 2: friction is -1"):
        world.edit(edited, material=["sand", None, "steel"], friction=[0, 0, -1])


def test_a_sphere_rests_at_hertzs_depth(backend):
    world = soft(backend, dimensions=3)
    world.add(y=-1, width=9, height=2, depth=9, kind="static")
    ball = world.add(y=0.5, radius=0.5, material="sand")
    world.step(30)
    weight = 9.8 * 2 * 4 / 3 * math.pi * 0.5**3
    depth = (weight / (4 / 3 * 4096 / (1 - 0.25**2) * math.sqrt(0.5))) ** (2 / 3)
    assert 0.5 - world.positions(ball)[1] == pytest.approx(depth, rel=0.02)
    assert world.loads()["fy"] == pytest.approx([-weight], rel=0.02)
    assert world.totals()["elastic_energy"] == pytest.approx(0.4 * weight * depth, rel=0.05)


def test_a_pair_replaces_the_rule_that_mixes_frictions():
    world = shingle.World(backend="cpu", materials=MATERIALS, pairs={("steel", "sand"): {"friction": 0}})
    world.add(y=-0.5, width=99, height=1, kind="static", material="steel")
    boxes = world.add(x=[0, 9], y=0.5, vx=4, width=1, height=1, material=["sand", "steel"])
    world.step(30)
    assert world.velocities(boxes)[:, 0] == pytest.approx([4, 4 - 0.25 * 9.8 / 2], abs=0.05)
    world.configure(pairs={})
    world.step(30)
    assert world.velocities(boxes[0])[0] == pytest.approx(4 - math.sqrt(0.125) * 9.8 / 2, abs=0.05)


def test_a_held_wall_presses_with_its_force(backend):
    world = soft(backend, gravity=(0, 0))
    world.add(y=-0.5, width=9, height=1, kind="static")
    world.add(y=0.5, radius=0.5, material="sand")
    lid = world.add(y=1.5, width=9, height=1, hold=(0, -20))
    world.step(40)
    assert world.loads()["fy"] == pytest.approx([-20, 20], rel=0.03)
    world.edit(lid, hold_y=-40)
    world.step(40)
    assert world.loads()["fy"] == pytest.approx([-40, 40], rel=0.03)
    assert world.totals()["count"] == 1
    world.edit(lid, hold_y=0, youngs_modulus=4096)
    assert world.totals()["count"] == 2
    world.edit(lid, hold_y=-1, youngs_modulus=0)
    assert world.totals()["count"] == 1


def test_substeps_stay_automatic_when_other_settings_change():
    world = soft()
    grain = world.add(radius=0.01, material="sand")
    first = world.substeps
    world.configure(**world.settings() | {"dt": 1 / 30})
    assert world.substeps == pytest.approx(2 * first, abs=1)
    world.edit(grain, youngs_modulus=4 * 4096)
    assert world.substeps == pytest.approx(4 * first, abs=4)
    assert world.settings()["substeps"] is None
    with pytest.raises(ValueError, match=f"at least {world.substeps} for the stiffest pair"):
        world.configure(substeps=8)
    world.configure(substeps=5000)
    assert world.substeps == world.settings()["substeps"] == 5000


def test_materials_come_from_a_scene_and_outlast_a_snapshot():
    scene = "[[material]]\nname = 'glass'\nfriction = 0.75"
    pairs = {("glass", "sand"): {"restitution": 0.5}}
    world = copy.copy(shingle.World.from_toml(scene, backend="cpu", materials=MATERIALS, pairs=pairs))
    assert world.settings()["materials"] == {"glass": {"friction": 0.75}, **MATERIALS}
    assert world.settings()["pairs"] == pairs
    world.add(radius=1, material="glass")
    assert world.bodies()["friction"].tolist() == [0.75]


def test_materials_survive_a_file_and_a_data_frame(tmp_path: Path) -> None:
    world, other = soft(), soft()
    world.add(y=-2, width=9, height=1, kind="static")
    world.add(x=[0, 3], radius=1, material=["sand", "steel"], youngs_modulus=[0, 99])
    world.save(tmp_path / "bodies.csv")
    other.add(pd.read_csv(tmp_path / "bodies.csv"))
    assert_array_equal(other.bodies(), world.bodies())


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"contact": "soft"}, ValueError, "one of rigid, hertz"),
        ({"materials": ["clay"]}, ValueError, "materials must be a dict"),
        ({"materials": {"clay": 3}}, ValueError, "material 'clay' is 3"),
        ({"materials": {"2mm": {}}}, ValueError, "starts with a letter"),
        ({"materials": {"NA": {}}}, ValueError, "reads this one as empty"),
        ({"materials": {"clay": {"densty": 1}}}, TypeError, "did you mean density"),
        ({"materials": {"clay": {"twisting_friction": 1}}}, TypeError, "is for 3D worlds"),
        ({"materials": {"clay": {"friction": np.nan}}}, ValueError, "material 'clay': friction is nan"),
        ({"materials": {"clay": {"poisson_ratio": 0.6}}}, ValueError, '"clay": poisson_ratio is 0.6'),
        ({"materials": {"sand": {"density": 1}}}, ValueError, "already has other values"),
        ({"materials": {"clay": {}}, "dt": -1}, ValueError, "dt is -1"),
        ({"pairs": {"sand": {}}}, ValueError, "pairs must be a dict by two names"),
        ({"pairs": {("sand", "clay"): {}}}, ValueError, r'material is "clay".*\(sand, steel\)'),
        ({"pairs": {("sand", "sand"): {"density": 1}}}, TypeError, "unknown value of pair"),
        ({"pairs": {("sand", "steel"): {}, ("steel", "sand"): {}}}, ValueError, "given once"),
    ],
)
def test_a_refused_setting_changes_nothing(settings, error, message):
    world = soft()
    before = world.snapshot()
    with pytest.raises(error, match=message):
        world.configure(**settings)
    assert world.snapshot() == before


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"material": ["sand", "clay"]}, r'row 1: material is "clay".*\(sand, steel\)'),
        ({"material": ["sand", 3]}, "material, row 1, is"),
        ({"youngs_modulus": [1, 0]}, "row 1: youngs_modulus is missing"),
        ({"youngs_modulus": [1, -1]}, "row 1: youngs_modulus is -1"),
        ({"material": "sand", "cohesion": [0, -1]}, "row 1: cohesion is -1"),
    ],
)
def test_a_refused_field_changes_nothing(fields, message):
    world = soft()
    grains = world.add(x=[0, 3], radius=1, material="sand")
    before = world.bodies()
    with pytest.raises(ValueError, match=message):
        world.add(radius=1, **fields)
    with pytest.raises(ValueError, match=message):
        world.edit(grains, **fields)
    assert_array_equal(world.bodies(), before)

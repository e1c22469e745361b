import itertools
import math
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shingle
from shingle import _progress

TRAPDOOR = """
[[body]]
y = -0.5
width = 9
height = 1
kind = "static"

[[body]]
y = 0.5
radius = 0.5
mass = 3

[[probe]]
name = "above"
from = [-1, 0]
to = [1, 2]

[[sink]]
from = [-9, -2]
to = [9, -1]

[[stage]]
steps = 10

[[stage]]
steps = 40
remove = [0]
"""


def stack(backend="cpu"):
    """Three discs of mass 1 at rest on each other, a little left of the origin."""
    world = shingle.World(backend=backend, contact="hertz", rotation=True)
    world.add(y=-0.5, width=9, height=1, kind="static")
    world.add(x=-0.25, y=[0.5, 1.5, 2.5], radius=0.5, youngs_modulus=3e4)
    world.step(40)
    return world


def test_probes_find_the_weight_above_them(backend):
    world = stack(backend)
    found = world.probe([(-1, 0), (-1, 1), (-1, 2), (5, 5)], [(1, 1), (1, 2), (1, 3), (6, 6)])
    assert found["count"].tolist() == [1, 1, 1, 0]
    assert_allclose(found["packing"], np.array([1, 1, 1, 0]) * math.pi / 8, rtol=1e-5)
    # Each contact's force times the radius, over an area of 2.
    assert_allclose(found["syy"], np.array([5, 3, 1, 0]) * 9.8 / 4, rtol=0.03)
    assert_allclose(found["pressure"], found["syy"] / 2, atol=1e-3)
    assert found["coordination"].tolist() == [2, 2, 1, 0]
    assert world.probe((1, 1), (-1, 0)) == found[0]
    totals = world.totals()
    assert (totals["count"], totals["mass"], totals["coordination"]) == pytest.approx((3, 3, 5 / 3))
    assert totals["potential_energy"] == pytest.approx(9.8 * world.positions()[1:, 1].sum())


def test_both_backends_measure_a_landing_heap_alike():
    def measure(backend):
        world = shingle.World(backend=backend, contact="hertz", rotation=True)
        world.add(y=-0.5, width=20, height=1, kind="static", friction=0.5)
        places = [(x + y / 2, 0.52 + 0.9 * y) for y in range(3) for x in range(4 - y)]
        world.add(position=places, radius=0.5, youngs_modulus=1e4, friction=0.5, rolling_friction=0.2)
        world.step(15)
        return world.grid((-0.75, 0), (4.25, 2.7), (2, 3))

    cpu, gpu = measure("cpu"), measure("gpu")
    assert cpu.pressure.max() > 1
    assert_array_equal(gpu.count, cpu.count)
    assert_allclose(gpu.stress, cpu.stress, atol=0.01 * cpu.stress.max())
    assert_allclose(gpu.velocity, cpu.velocity, atol=0.005)


@pytest.mark.parametrize("cells", [(2, 3), (2, 3, 4)])
def test_a_grid_is_indexed_by_x_then_y_and_agrees_with_probes(cells, tmp_path):
    size = len(cells)
    world = shingle.World(backend="cpu", dimensions=size)
    rng = np.random.default_rng(0)
    world.add(position=rng.uniform(0, 1, (30, size)) * cells, velocity=rng.normal(size=(30, size)), radius=0.4)
    world.step()
    grid = world.grid(cells, [0] * size, cells)
    assert_array_equal(grid.count, np.histogramdd(world.positions(), [range(count + 1) for count in cells])[0])
    centres = grid.centres.reshape(-1, size)
    probed = world.probe(centres - 0.5, centres + 0.5).reshape(cells)
    assert np.any(probed["sxy"])
    for name in ("mass", "packing", "pressure", "coordination"):
        assert_allclose(getattr(grid, name), probed[name])
    for (i, first), (j, second) in itertools.combinations_with_replacement(enumerate("xyz"[:size]), 2):
        assert_allclose(grid.velocity[..., i], probed[f"v{first}"])
        assert_allclose([grid.stress[..., i, j], grid.stress[..., j, i]], [probed[f"s{first}{second}"]] * 2)
    grid.save(tmp_path / "grid.vti")
    content = (tmp_path / "grid.vti").read_bytes()
    assert b'WholeExtent="0 2 0 3' in content
    written = content.split(b'format="ascii">')[1].split(b"<")[0].split()
    assert list(map(float, written)) == grid.packing.ravel(order="F").tolist()
    with pytest.raises(ValueError, match=r"must end in \.vti"):
        grid.save(tmp_path / "grid.csv")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: world.probe((0, 0), [(1, 1), (0, 1)]), "row 1: the extent along x is 0"),
        (lambda world: world.probe((0, 0), (1, np.nan)), "opposite is"),
        (lambda world: world.probe((0, 0, 0), (1, 1, 1)), "in a 2D world"),
        (lambda world: world.probe((0, 0), np.ones((1025, 2))), "1024"),
        (lambda world: world.grid((0, 0), (1, 1), (0, 1)), "cells is"),
        (lambda world: world.grid((0, 0), (1, 1), (2**31, 2**31)), "524288"),
        (lambda world: world.picture(colour_range=(2, 1)), "colour range"),
        (lambda world: world.picture(colour="layer", colour_bar=True), "by layer have no bar"),
        (lambda world: world.step(progress="yes"), "progress is"),
    ],
)
def test_bad_input_is_refused_by_name(trio, call, message):
    with pytest.raises(ValueError, match=message):
        call(trio)


def test_a_scenes_stages_run_and_its_probes_and_sinks_count():
    world = shingle.World.from_toml(TRAPDOOR, backend="cpu")
    world.step(10)
    assert world.steps_left == 40
    assert world.probes()[["name", "count", "mass"]].tolist() == [("above", 1, 3)]
    assert world.sinks().tolist() == [(0, 0, 0)]
    world.step(world.steps_left)
    assert (world.steps_left, len(world), world.probes()["count"][0]) == (0, 0, 0)
    assert world.sinks().tolist() == [(0, 1, 3)]


def test_a_plain_world_has_no_stages_probes_or_sinks(trio):
    assert (trio.steps_left, len(trio.probes()), len(trio.sinks())) == (0, 0, 0)
    assert len(trio.probe(np.zeros((0, 2)), (1, 1))) == 0


def test_a_dump_gives_its_last_frame_back_and_can_take_a_material(tmp_path):
    world, path = shingle.World(backend="cpu", dimensions=3), tmp_path / "run.dump"
    world.add(x=[0, 3], vz=1, radius=[0.5, 1], mass=[2, 5], omega=(1, 2, 3), tag=[1, 2])
    first = world.dump()
    world.step(3)
    path.write_bytes(first + world.dump())
    loaded = shingle.World.load(path, backend="cpu", materials={"glass": {"youngs_modulus": 1e4}})
    kept = ["x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "radius", "mass", "tag"]
    assert loaded.bodies()[kept].tolist() == world.bodies()[kept].tolist()
    loaded.edit(loaded.ids(), material="glass")
    loaded.configure(contact="hertz")
    loaded.step()
    assert loaded.velocities()[:, 1] == pytest.approx([-4 * 9.8 / 60] * 2, rel=1e-4)


def test_a_dump_warns_of_the_grains_that_it_leaves_out(trio, tmp_path):
    trio.add(y=9, width=1, height=1)
    with pytest.warns(RuntimeWarning, match="leaves out 1 of the grains"):
        trio.save(tmp_path / "discs.lammpstrj")
    scene = f"[[import]]\nfile = '{tmp_path / 'discs.lammpstrj'}'"
    assert_array_equal(shingle.World.from_toml(scene, backend="cpu").positions(), trio.positions()[:3])


def test_pictures_show_a_bar_and_the_chains_within_their_range():
    world = stack()
    plain, with_bar = world.picture(region=((-9, 0), (9, 3))), world.picture(region=((-9, 0), (9, 3)), colour_bar=True)
    width = plain.pixels.shape[1]
    assert with_bar.pixels.shape[1] > width
    assert_array_equal(with_bar.pixels[:, :width], plain.pixels)

    def chains(low):
        return world.picture(chains=True, colour_range=(low, 99), size=(300, 120)).pixels[:, :180]

    # The contacts bear 9.8, 19.6 and 29.4.
    drawn = [np.any(chains(low) != chains(40), axis=2).any(axis=1).sum() for low in (5, 15, 25, 35)]
    assert drawn[0] > drawn[1] > drawn[2] > drawn[3] == 0


@pytest.mark.parametrize(
    ("progress", "is_terminal", "expected"),
    [
        (None, False, ""),
        (False, True, ""),
        (True, False, "step 16 of 20, 0:00:10 left\n"),
        (None, True, f"\rstep 16 of 20, 0:00:10 left\r{'':27}\r"),
    ],
)
def test_a_long_step_shows_the_time_left(trio, monkeypatch, capsys, progress, is_terminal, expected):
    monkeypatch.setattr(_progress, "monotonic", itertools.chain([0], itertools.repeat(40)).__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    trio.step(20, progress=progress)
    assert (trio.steps, capsys.readouterr().err) == (20, expected)


def test_a_batch_ends_when_a_source_makes_the_steps_slow():
    scene = "[[source]]\nfrom = [0, 0]\nto = [1, 1]\nrate = 2\nradius = 0.01\ndensity = 1\nyoungs_modulus = 1e8"
    world = shingle.World.from_toml(scene, backend="cpu", contact="hertz")
    ends = []

    def note(_left):
        ends.append((world.steps, len(world)))

    world._engine.step(33, note)
    assert world.substeps > 1000
    poured_at = min(step for step, bodies in ends if bodies)
    assert poured_at <= 31
    assert (poured_at + 1, 1) in ends


def test_the_readmes_sand_starts_in_the_packaged_funnel_with_no_warning():
    root = Path(__file__).parents[3]
    program = re.findall(r"```python\n(.*?)```", (root / "README.md").read_text(encoding="utf-8"), re.S)[1]
    names = {}
    exec(program.split("world.step(")[0], names)
    world = names["world"]
    assert world.warnings() == []
    # Straight down, a ray passes the outlet or meets the cone.
    assert world.cast_rays([(0.006, 0.045, 0), (0.008, 0.045, 0)], (0, -1, 0))["id"].tolist() == [0, 1]
    world.step()
    assert len(world.contacts()) == 0

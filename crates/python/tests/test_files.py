import copy
import io
import pickle
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from numpy.testing import assert_array_equal

import shingle

ROOT = Path(__file__).parents[3]
FOUNTAIN = """
[[source]]
from = [-5, 0]
to = [5, 1]
rate = 60
radius = 0.2
vy = -10

[[sink]]
from = [-9, -3]
to = [9, -2]
"""


def test_sources_pour_and_sinks_drain(backend):
    world = shingle.World.from_toml(FOUNTAIN, backend=backend)
    world.step(5)
    first = world.ids()[0]
    world.step(15)
    mine = world.add(x=100, radius=1, gravity_scale=0)
    world.step(20)
    poured = world.ids()[-1]
    assert poured > 35 > len(world)
    assert world.positions([poured, mine])[:, 0].round().tolist() == [round(world.bodies()["x"][-1]), 100]
    with pytest.raises(ValueError, match="may have been removed"):
        world.edit(first, vx=1)


def test_every_kind_of_copy_goes_on_bit_for_bit(backend, tmp_path):
    world = shingle.World.load(ROOT / "scenes/hopper.toml", backend=backend)
    world.step(10)
    world.save(tmp_path / "half.shingle")
    copies = [
        shingle.World.load(tmp_path / "half.shingle", backend=backend),
        shingle.World.restore(bytearray(world.snapshot()), backend=backend),
        pickle.loads(pickle.dumps(world)),
        copy.copy(world),
    ]
    world.step(10)
    for other in copies:
        other.step(10)
        assert (other.backend, other.steps) == (backend, 20)
        assert_array_equal(other.bodies(), world.bodies())


@pytest.mark.parametrize("name", shingle.SCENES)
def test_a_builtin_scene_survives_a_csv_file(name, tmp_path):
    world = shingle.World.builtin(name, 50, backend="cpu", substeps=2)
    assert (world.bodies()["kind"] == "dynamic").sum() >= 50
    assert world.settings()["substeps"] == 2
    world.save(tmp_path / "grains é.csv")
    assert_array_equal(shingle.World.load(str(tmp_path / "grains é.csv"), backend="cpu").bodies(), world.bodies())


def varied(backend: str) -> shingle.World:
    """Bodies that between them leave every optional cell both filled and empty."""
    world = shingle.World(backend=backend)
    world.add(x=0.1, vy=1 / 3, radius=0.7, density=3, max_speed=9, tag=2**64 - 1, listen=True, layer=6)
    world.add(y=-2, width=20, height=1, kind="static", one_way_y=1)
    world.add(x=5, width=1, height=2, kind="kinematic", amplitude_x=0.5, frequency=2, phase=1)
    world.add(x=9, vx=1, radius=1, kind="kinematic", sensor=True)
    return world


@pytest.mark.parametrize("missing", ["", "NA", "nan"])
def test_bodies_survive_a_data_frame_and_a_file_in_both_orders(backend: str, missing: str, tmp_path: Path) -> None:
    world, path = varied(backend), tmp_path / "bodies.csv"
    pd.DataFrame(world.bodies()).to_csv(path)
    loaded = shingle.World.load(path, backend=backend)
    assert_array_equal(loaded.bodies(), world.bodies())

    # This is the table that `shingle run --out` writes.
    loaded.save(path)
    assert pd.read_csv(path)["frequency"].isna().tolist() == [True, True, False, True]
    pd.read_csv(path).to_csv(path, na_rep=missing)
    assert_array_equal(shingle.World.load(path, backend=backend).bodies(), world.bodies())
    added = shingle.World(backend=backend)
    added.add(pd.read_csv(path))
    assert_array_equal(added.bodies(), world.bodies())


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [0, np.nan]}, "x, row 1, is nan"),
        ({"mass": [1, np.nan]}, "mass, row 1, is nan"),
        ({"radius": [1, np.nan]}, "row 1: radius is 0"),
        ({"kind": "kinematic", "amplitude_y": [1, np.nan], "frequency": 2}, "amplitude_y, row 1, is nan"),
        ({"kind": "kinematic", "amplitude_y": [0, 1], "frequency": np.nan}, "frequency, row 1, is nan"),
    ],
)
def test_nan_in_a_table_is_refused_where_a_value_is_needed(
    trio: shingle.World, columns: dict[str, object], message: str
) -> None:
    with pytest.raises(ValueError, match=message):
        trio.add(pd.DataFrame({"radius": [1, 1], **columns}))


def test_removed_bodies_do_not_grow_a_snapshot(world: shingle.World) -> None:
    for cycle in range(2000):
        ids = world.add(x=np.arange(300), radius=0.4)
        world.step(int(cycle % 20 == 0))
        world.remove(ids)
        if cycle == 99:
            early = len(world.snapshot())
    world.step()
    # Each of the 600 slots counts its bodies, in a number that has grown by a byte.
    assert len(world.snapshot()) <= min(early + 600, 4000)


@pytest.mark.skipif(sys.platform == "win32", reason="a symbolic link takes privileges on Windows")
def test_no_output_replaces_an_imported_table(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    table = tmp_path / "grains.csv"
    table.write_text("radius\n1\n")
    (tmp_path / "soft.shingle").symlink_to(table)
    (tmp_path / "hard.png").hardlink_to(table)
    monkeypatch.chdir(tmp_path)
    original = shingle.World.from_toml("[[import]]\nfile = 'grains.csv'", backend="cpu")
    monkeypatch.chdir(tmp_path.parent)
    for world in (original, copy.copy(original)):
        for save, name in [
            (world.save, "grains.csv"),
            (world.save, "soft.shingle"),
            (world.picture().save, "hard.png"),
        ]:
            with pytest.raises(ValueError, match="which the scene imports"):
                save(tmp_path / name)
    original.save(tmp_path / "other.csv")
    assert table.read_text() == "radius\n1\n"


def test_file_errors_are_those_that_python_users_expect(trio, tmp_path):
    with pytest.raises(FileNotFoundError):
        shingle.World.load(tmp_path / "absent.toml")
    with pytest.raises(OSError, match="cannot write"):
        trio.save(tmp_path / "absent" / "state.shingle")
    table = tmp_path / "table.txt"
    table.write_text("radius,owner\n1,a\n")
    for save in (trio.save, trio.picture().save):
        with pytest.raises(ValueError, match="it must end in"):
            save(table)
    with pytest.raises(ValueError, match=r"table\.txt, line 1.*owner"):
        shingle.World.load(table)
    assert len(shingle.World.load(table, ignore_columns=["owner"], backend="cpu")) == 1


def test_a_picture_shows_the_bodies_where_they_are(world, tmp_path):
    world.add(x=0.5, y=1.5, width=1, height=1, kind="kinematic")
    picture = world.picture(size=(30, 20), region=((0, 0), (3, 2)))
    expected = np.zeros((20, 30), bool)
    expected[:10, :10] = True
    assert_array_equal(picture.pixels.min(axis=2) > 200, expected)
    picture.save(tmp_path / "world.png")
    assert (tmp_path / "world.png").read_bytes() == picture._repr_png_()
    assert_array_equal((imread(io.BytesIO(picture.png)) * 255).round(), picture.pixels)
    assert world._repr_png_() == world.picture().png


def test_the_example_finds_no_structure_in_an_ideal_gas():
    example = runpy.run_path(str(ROOT / "crates/python/examples/radial_distribution.py"))
    points = np.random.default_rng(3).uniform(0, 20, (1500, 2))
    assert example["radial_distribution"](points, 20, np.linspace(1, 5, 5)) == pytest.approx(np.ones(4), abs=0.02)

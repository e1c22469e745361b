import math

import numpy as np
import pandas as pd
import pytest

import shingle

WEDGE = [[0, 0], [3, 0], [0, 2]]
DUMBBELL = [{"radius": 0.5, "x": -1}, {"points": WEDGE, "x": 1, "angle": 0.5}]


def add_each_shape(world):
    world.add(x=0, radius=0.5, length=2, density=1)
    world.add(x=[10, 20], points=WEDGE, radius=[0, 0.25], density=1)
    world.add(x=30, parts=DUMBBELL, density=1)
    world.add(x=40, chain=np.array(WEDGE), closed=True)


def test_shapes_have_their_masses_and_pass_through_pandas_and_files(world, tmp_path):
    add_each_shape(world)
    bodies = world.bodies()
    assert bodies["mass"][[0, 1, 3]] == pytest.approx([2 + math.pi / 4, 3, 3 + math.pi / 4])
    assert bodies["kind"][4] == "static"
    pd.DataFrame(bodies).to_csv(tmp_path / "pandas.csv")
    world.save(tmp_path / "own.csv")
    copies = [shingle.World(backend="cpu") for _ in range(2)]
    copies[0].add(bodies)
    copies[1].add(pd.read_csv(tmp_path / "own.csv"))
    for copy in [*copies, shingle.World.load(tmp_path / "pandas.csv", backend="cpu")]:
        assert copy.bodies().tolist() == bodies.tolist()


def test_each_row_may_have_its_own_list(world):
    world.add(x=[0, 10, 20], points=[WEDGE, None, [[0, 0], [1, 0], [1, 1], [0, 1]]], radius=[0, 1, 0], density=1)
    assert world.bodies()["mass"] == pytest.approx([3, math.pi, 1])


def test_lists_may_come_from_a_generator_or_a_data_frame(trio):
    assert len(trio.add(points=(WEDGE for _ in range(3)))) == 3
    assert trio.add(chain=pd.DataFrame(WEDGE, columns=["x", "y"])) == 6


def test_a_shape_can_be_edited(world):
    body = world.add(radius=0.5)
    for changes, reach in [({"length": 2}, 1.5), ({"radius": 1}, 2), ({"length": 0}, 1), ({"points": WEDGE}, 3)]:
        world.edit(body, **changes)
        assert world.nearest_points((10, 0))["x"] == pytest.approx(reach)


def test_casts_and_regions_take_any_shape(world):
    wedge = world.add(points=WEDGE, kind="static")
    hits = world.cast_shapes({"radius": 0.5, "length": [0, 2]}, (-5, 1), (1, 0))
    assert hits["id"].tolist() == [wedge, wedge]
    assert hits["distance"] == pytest.approx([4.5, 3.5], abs=1e-3)
    found = world.overlaps((-1, 1), shape={"radius": 0.1, "length": 2}, angle=[0, math.pi / 2])
    assert found["region"].tolist() == [0]
    assert world.nearest_points((-5, 0), within=4)["id"] == -1


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"points": [[0, 0], [2, 0], [1, 0.2], [1, 2]]}, "concave"),
        ({"points": [[0, 0], [2, math.nan], [1, 2]]}, "finite"),
        ({"points": [1, 2, 3]}, "shape"),
        ({"points": WEDGE, "width": 1}, "left out"),
        ({"parts": [{"radius": 1, "mass": 2}]}, "mass"),
        ({"parts": 3}, "list of dicts"),
        ({"chain": WEDGE, "kind": "dynamic"}, "chain"),
    ],
)
def test_a_bad_shape_is_refused(trio, fields, message):
    with pytest.raises(ValueError, match=message):
        trio.add(**fields)
    assert len(trio) == 3


def test_characters_climb_a_slope_and_stop_at_a_wall(backend):
    world = shingle.World(backend=backend)
    level = world.add(chain=[[-9, 0], [0, 0], [4, 2], [4, 9]])
    walkers = world.add(x=[-1, -2], y=0.8, radius=0.3, length=1, angle=math.pi / 2, kind="kinematic")
    for _ in range(120):
        moved = world.move_characters(walkers, [(4, -1), (-1, -1)])
        world.step()
        assert moved["grounded"].all()
    assert moved["blocked_by"].tolist() == [level, -1]
    assert world.positions(walkers)[:, 0] == pytest.approx([3.7, -4], abs=0.02)

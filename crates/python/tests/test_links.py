import copy
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shingle


def test_each_kind_holds_a_weight_and_reports_its_force(world):
    world.configure(gravity=(0, -10))
    weights = world.add(x=[0, 5, 10], y=-2, radius=0.25, mass=3)
    anchors, kinds = [[0, 0], [5, 0], [10, 0]], ["rod", "rope", "spring"]
    ids = world.add_links(weights, None, anchors, kinds, [2, 2.5, 2], frequency=[0, 0, 2], damping_ratio=[0, 0, 1])
    world.step(90)
    assert_allclose(world.positions()[:, 1], [-2, -2.5, -2 - 10 / (4 * np.pi) ** 2], atol=0.01)
    links = world.links()
    assert_array_equal(links["id"], ids)
    assert_allclose(links["force"], 30, rtol=0.02)


def test_links_read_back_as_given_and_survive_a_copy(world):
    world.remove(world.add(x=range(3), radius=1))  # So that ids are not slots.
    world.step()
    a, b = world.add(position=[[1, 1], [4, 5]], radius=0.5)
    spring = world.add_links(b, a, kind="spring", frequency=2, damping_ratio=0.5, break_force=7, collide=True)
    (rod,) = world.add_links([a], anchor=(6, 13))
    expected = [
        (spring, b, a, 0, 0, "spring", 5, 2, 0.5, 7, True, 0, False),
        (rod, a, -1, 6, 13, "rod", 13, 0, 0, np.inf, False, 0, False),
    ]
    assert world.links().tolist() == copy.copy(world).links().tolist() == expected


def test_the_default_length_takes_the_short_way_round(world):
    world.configure(periodic=(20, 0))
    ids = world.add(position=[[1, 0], [18, 4]], radius=0.5)
    world.add_links(*ids)
    world.step(10)
    assert world.links()["length"].tolist() == [5]
    assert_allclose(world.positions(), [[1, 0], [18, 4]], atol=1e-3)


def test_a_break_is_an_event_that_names_its_link(world):
    world.configure(gravity=(0, -10))
    weights = world.add(x=[0, 0], y=[-1, -2], radius=0.25, mass=1)
    world.add_links(weights[0], anchor=(0, 0))
    weak = world.add_links(*weights, break_force=5)
    world.step(20)
    assert world.events()[["event", "a", "b", "link"]].tolist() == [("broke", *weights, weak)]
    assert world.links()["broken"].tolist() == [False, True]
    world.remove_links(weak)
    assert world.links()["broken"].tolist() == [False]


def test_ids_follow_their_links_through_random_edits(world):
    random, model, seen = np.random.default_rng(3), {}, set()
    for _ in range(12):
        world.add(position=random.uniform(0, 50, (4, 2)), radius=0.5, mask=0)
        a, b = random.permutation(world.ids())[:4].reshape(2, 2).tolist()
        ids = world.add_links(a, b).tolist()
        assert seen.isdisjoint(ids)
        seen.update(ids)
        model.update(zip(ids, zip(a, b, strict=True), strict=True))
        cut, gone = [id for id in model if random.random() < 0.2], random.choice(world.ids())
        world.remove_links(cut)
        world.remove(gone)
        model = {id: ends for id, ends in model.items() if id not in cut and gone not in ends}
        world.step(int(random.integers(0, 2)))
        assert world.links()[["id", "a", "b"]].tolist() == [(id, *model[id]) for id in sorted(model)]


def test_empty_arrays_make_no_links(world):
    assert world.add_links([], []).shape == world.add_links([], anchor=(0, 0)).shape == (0,)
    world.remove_links([])
    assert len(world.links()) == len(world.sleepers()) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"b": [1, 9]}, "b, row 1: body 9 is not in this world"),
        ({"b": [1, 0]}, "row 1: b is the same body"),
        ({"b": [1, 2], "length": [1, 2, 3]}, "length has 3 rows, but b has 2"),
        ({"b": [1, 2], "length": [1, -1]}, "row 1: length is -1"),
        ({"anchor": [[1, 1], [0, np.nan]]}, "anchor, row 1, is"),
        ({"b": 1, "kind": ["rod", "chain"]}, "kind, row 1, is 'chain'; it must be one of rod, rope, spring"),
        ({"b": 1, "kind": ["rod", "spring"]}, "row 1: frequency is 0"),
        ({"b": 1, "frequency": [0, 2]}, "frequency, row 1, is 2; it must be 0 where kind is not spring"),
        ({"b": 1, "kind": ["spring", "rod"], "damping_ratio": 1}, "damping_ratio is 1; it must be 0 where"),
        ({"b": 1, "break_force": [1, 0]}, "row 1: break_force is 0"),
        ({"b": 1, "collide": [1, 2]}, "collide, row 1, is 2"),
    ],
)
def test_a_bad_row_adds_no_link(trio, arguments, message):
    with pytest.raises(ValueError, match=message):
        trio.add_links(0, **arguments)
    assert len(trio.links()) == 0


def test_a_link_needs_one_second_end(trio):
    for ends in ({}, {"b": 1, "anchor": (0, 0)}):
        with pytest.raises(TypeError, match="give b or anchor"):
            trio.add_links(0, **ends)


def test_a_bad_id_removes_no_link(trio):
    kept, stale = trio.add_links(0, [1, 2])
    trio.remove_links(stale)
    for id, problem in [(stale, "is not in this world"), (0, "is not in this world"), (kept, "comes twice")]:
        with pytest.raises(ValueError, match=f"ids, row 1: link {id} {problem}"):
            trio.remove_links([kept, id])
    assert trio.links()["id"].tolist() == [kept]


def test_bodies_sleep_and_wake(backend):
    world = shingle.World(backend=backend, sleep=True)
    world.add(y=-0.5, width=100, height=1, kind="static")
    heard, quiet, _ = world.add(x=[0, 10, 20], y=0.5, radius=0.5, listen=[1, 0, 0], stay_awake=[0, 0, 1])
    world.step(60)
    assert world.sleepers().tolist() == [heard, quiet]
    world.edit(heard, vx=1)
    world.step()
    assert world.sleepers().tolist() == [quiet]
    events = world.events()
    naps = events[np.isin(events["event"], ["slept", "woke"])]
    assert naps[["event", "a", "b", "link"]].tolist() == [("slept", heard, heard, -1), ("woke", heard, heard, -1)]
    world.configure(sleep=False)
    world.step()
    assert len(world.sleepers()) == 0


def test_half_a_one_way_is_kept_and_groups_have_a_limit(trio):
    trio.edit(0, one_way_x=1, one_way_y=2, group=2**20 - 1)
    trio.edit(0, one_way_y=3)
    with pytest.raises(ValueError, match="group, row 1, is 1048576"):
        trio.edit([0, 1], group=[1, 2**20])
    assert trio.bodies()[["one_way_x", "one_way_y", "group"]][0].tolist() == (1, 3, 2**20 - 1)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("silo.toml").write_text("[[body]]\nradius = 1\n[[stage]]\nsteps = 150")
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")
    names = {"shingle": shingle}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), names)
    names["world"].step()
    assert 0 < len(names["links"][~names["links"]["broken"]]) < 10
    assert len(names["world"].joints()) == 1
    assert names["core"]["packing"] == pytest.approx(np.pi / 4)
    assert Path("silo.dump").read_text().count("ITEM: TIMESTEP") == 2
    assert names["space"].positions(names["balls"])[:, 1] == pytest.approx(0.5, abs=0.01)

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import shingle


def test_events_and_occupants_of_a_fall(backend):
    world = shingle.World(backend=backend, hit_speed=3)
    ground = world.add(y=-0.5, width=100, height=1, kind="static")
    ball = world.add(x=1, y=2, radius=0.5, listen=True)
    zone = world.add(width=4, height=1, sensor=True)
    world.step(60)
    assert world.occupants(zone).tolist() == [ball]
    world.remove(ball)
    world.step()

    events = world.events()
    assert events[events["event"] != "active"][["event", "a", "b"]].tolist() == [
        ("entered", zone, ball),
        *[(kind, ground, ball) for kind in ("started", "hit", "stopped")],
        ("left", zone, ball),
    ]
    (hit,) = events[events["event"] == "hit"]
    assert_allclose([hit["x"], hit["y"], hit["ny"], hit["speed"]], [1, 0, -1, np.sqrt(2 * 9.8 * 1.5)], atol=0.1)
    assert events["step"][-1] == 61
    assert len(world.events()) == 0


def test_listening_to_all_reports_bodies_that_do_not_listen(world):
    world.add(x=[0, 0.5], radius=0.5)
    world.step()
    assert len(world.events()) == 0
    world.listen_to_all()
    world.step()
    assert world.events()[["step", "event"]].tolist() == [(2, "started")]


def test_rays_and_regions_agree_with_numpy(world):
    random = np.random.default_rng(2)
    world.remove(world.add(x=range(5), radius=1))  # So that ids are not slots.
    world.step()
    centres, radii = random.uniform(5, 30, (60, 2)), random.uniform(0.2, 1, 60)
    ids = world.add(position=centres, radius=radii)

    angles = random.uniform(0, 2, 200)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    along = directions @ centres.T
    chord = radii**2 - (centres**2).sum(axis=1) + along**2
    distances = np.where((chord > 0) & (along > 0), along - np.sqrt(np.abs(chord)), np.inf)
    hits = world.cast_rays((0, 0), 3 * directions)
    assert_allclose(hits["distance"], distances.min(axis=1), atol=1e-3)
    assert_array_equal(hits["id"], np.where(np.isfinite(distances).any(axis=1), ids[distances.argmin(axis=1)], -1))
    assert 0 < (hits["id"] == -1).sum() < 200

    probes = random.uniform(5, 30, (40, 2))
    regions, bodies = np.nonzero(np.linalg.norm(probes[:, None] - centres, axis=2) < radii + 2)
    assert world.overlaps(probes, radius=2).tolist() == list(zip(regions, ids[bodies], strict=True))


def test_queries_take_lengths_masks_and_sensors(world):
    zone, ball = world.add(x=[2, 5], radius=1, sensor=[True, False], layer=[1, world.layer("ball")])
    assert world.cast_rays((0, 0), (1, 0)).tolist() == (ball, 4, 4, 0, -1, 0)
    hits = world.cast_rays((0, 0), (1, 0), [3, 9, 9], mask=[-1, -1, 2], sensors=[False, True, True])
    assert hits["id"].tolist() == [-1, zone, ball]
    assert world.overlaps([[2, 0], [5, 0]]).tolist() == [(1, ball)]
    assert world.overlaps((3.5, 0), size=[[2, 0.1], [0.1, 2]], sensors=True).tolist() == [(0, zone), (0, ball)]
    assert world.overlaps((3.5, 0), radius=9, mask="ball", sensors=True).tolist() == [(0, ball)]

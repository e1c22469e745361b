"""Worlds of three dimensions. The GPU sees only spheres and static boxes, whose passes compile quickly."""

import math
import pickle
import re
import struct

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shingle

HALF = math.sqrt(0.5)
# A quarter turn about z, which stands a capsule upright.
UPRIGHT = (0, 0, HALF, HALF)
SQUARE = {"vertices": [[-4, 0, -4], [4, 0, -4], [4, 0, 4], [-4, 0, 4]], "triangles": [[0, 1, 2], [0, 2, 3]]}
DUMBBELL = [{"radius": 0.5, "z": -1}, {"width": 1, "height": 2, "depth": 3, "z": 2, "angle": 0.5, "axis": (0, 1, 0)}]
# No two numbers are equal, so that a field that lands in another's place shows.
EVERY_FIELD = {
    **{"x": 1, "y": 2, "z": 3, "vx": 4, "vy": 5, "vz": 6, "width": 7, "height": 8, "depth": 9, "kind": "kinematic"},
    **{"ax": 10, "ay": 11, "az": 12, "one_way_x": 13, "one_way_y": 14, "one_way_z": 15, "wx": 16, "wy": 17, "wz": 18},
    **{"target_vx": 19, "target_vy": 20, "target_vz": 21, "rolling_friction": 22, "twisting_friction": 23},
    **{"amplitude_x": 0.125, "amplitude_y": 0.25, "amplitude_z": 0.375, "frequency": 1.5, "phase": 0.75},
    **{"qx": 2 / 9, "qy": 4 / 9, "qz": 5 / 9, "qw": 6 / 9, "hold_x": 24, "hold_y": 25, "hold_z": 26},
}


@pytest.fixture
def space():
    """An empty 3D world with no gravity."""
    return shingle.World(dimensions=3, backend="cpu", gravity=(0, 0, 0))


def with_floor(backend="cpu", **settings):
    world = shingle.World(dimensions=3, backend=backend, **settings)
    world.add(y=-0.5, width=40, height=1, depth=40, kind="static", friction=0.5)
    return world


def vectors(table, prefix=""):
    return np.stack([table[prefix + axis] for axis in "xyz"], axis=-1)


def test_every_field_can_be_added_and_edited(space):
    space.add(**EVERY_FIELD)
    space.edit(space.add(radius=1), **EVERY_FIELD)
    for body in space.bodies():
        assert {name: body[name].item() for name in EVERY_FIELD} == pytest.approx(EVERY_FIELD)
    assert set(space.bodies().dtype.names) - {"id"} <= set(shingle.Fields.__annotations__)


def test_arrays_have_a_row_for_each_body(space):
    points, turns = np.arange(6).reshape(2, 3) * 3, [UPRIGHT, (HALF, 0, 0, HALF)]
    ids = space.add(position=points, velocity=points + 1, omega=points + 2, orientation=turns, radius=1)
    assert space.dimensions == 3
    assert_array_equal([space.positions(), space.velocities(), space.omegas()], [points, points + 1, points + 2])
    assert_allclose(space.orientations(), turns)
    assert (space.positions(ids[0]).shape, space.orientations(ids[0]).shape) == ((3,), (4,))
    assert space.orientations([]).shape == (0, 4)


def test_an_edit_of_one_component_keeps_the_present_others(space):
    box = space.add(width=1, height=1, depth=1, velocity=(1, 2, 3))
    space.apply_angular_impulse(box, (1, 2, 3))
    space.step(5)
    position, omega = space.positions(box), space.omegas(box)
    space.edit(box, wy=7)
    assert_allclose(space.omegas(box), [omega[0], 7, omega[2]], rtol=1e-5)
    space.edit(box, z=9, depth=4)
    assert_array_equal(space.positions(box), [*position[:2], 9])
    assert space.bodies()[["width", "height", "depth"]].tolist() == [(1, 1, 4)]


def test_pushes_are_vectors(space):
    balls = space.add(x=[0, 5, 10], radius=1, mass=2.5)  # Their inertia is 1.
    space.apply_impulse(balls[0], (0, 0, 5), offset=(1, 0, 0))
    space.apply_torque(balls[1:], [(60, 0, 0), (0, 0, 120)])
    space.apply_force(balls[2], (0, 150, 0))
    space.step()
    assert_allclose(space.velocities(), [(0, 0, 2), (0, 0, 0), (0, 1, 0)], atol=1e-4)
    assert_allclose(space.omegas(), [(0, -5, 0), (1, 0, 0), (0, 0, 2)], atol=1e-4)


def test_twisting_friction_stops_a_spin_about_the_normal():
    world = with_floor()
    tops = world.add(x=[0, 5], y=0.5, radius=0.5, omega=(0, 3, 0), twisting_friction=[0, 0.1])
    world.step(60)
    assert world.omegas(tops)[:, 1] == pytest.approx([3, 0], abs=0.01)


def test_spheres_on_a_floor_agree_on_both_backends():
    cpu, gpu = worlds = [with_floor(backend, islands=False, hit_speed=1) for backend in ("cpu", "gpu")]
    for world in worlds:
        balls = world.add(position=[(0, 1, 0), (3, 0.5, 2)], vz=[0, 2], radius=0.5, mass=2, friction=0.5, listen=True)
        world.step(40)
        # A sphere that slides ends up rolling at 5/7 of its speed.
        assert_allclose(world.velocities(balls), [(0, 0, 0), (0, 0, 2 * 5 / 7)], atol=0.01)
        assert_allclose(world.omegas(balls[1]), (4 * 5 / 7, 0, 0), atol=0.02)
        assert_allclose(vectors(world.contacts(), "n"), [(0, -1, 0)] * 2, atol=1e-5)
        assert_allclose(vectors(world.forces(), "p")[:, 2], world.positions(balls)[:, 2], atol=0.05)
        assert_allclose(vectors(world.loads(), "f"), [(0, -4 * 9.8, 0)], atol=0.1)
        assert world.loads()["tz"] == pytest.approx(-3 * 2 * 9.8, rel=0.01)
        events = world.events()
        assert_allclose(vectors(events[events["event"] == "hit"]), [(0, 0, 0)], atol=0.1)
    assert gpu.backend == "gpu"
    assert_allclose(gpu.positions(), cpu.positions(), atol=1e-3)
    assert_allclose(gpu.orientations(), cpu.orientations(), atol=1e-3)


def test_shapes_have_their_masses_and_pass_through_tables_and_files(space, tmp_path):
    space.add(radius=1, density=3)
    space.add(x=10, width=1, height=2, depth=3, density=1, orientation=UPRIGHT)
    space.add(x=20, radius=1, length=2, density=3)
    space.add(x=30, parts=DUMBBELL, density=6)
    space.add(x=[40, 50], mesh=[SQUARE, None], scale=[2, 1], radius=[0, 1])
    bodies = space.bodies()
    assert bodies["mass"][:4] == pytest.approx([4 * math.pi, 6, 10 * math.pi, math.pi + 36])
    pd.DataFrame(bodies).to_csv(tmp_path / "pandas.csv")
    space.save(tmp_path / "own.csv")
    copies = [shingle.World(dimensions=3, backend="cpu") for _ in range(2)]
    copies[0].add(bodies)
    copies[1].add(pd.read_csv(tmp_path / "own.csv"))
    copies += [shingle.World.load(tmp_path / name, backend="cpu") for name in ("pandas.csv", "own.csv")]
    for copy in copies:
        assert copy.bodies().tolist() == bodies.tolist()


def test_a_mesh_from_arrays_or_a_file_carries_a_ball(tmp_path):
    millimetres = 1000 * np.array(SQUARE["vertices"])
    facets = [struct.pack("<12fH", 0, 0, 0, *millimetres[corners].flat, 0) for corners in SQUARE["triangles"]]
    (tmp_path / "floor.stl").write_bytes(bytes(80) + struct.pack("<I", 2) + b"".join(facets))
    (tmp_path / "floor.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in millimetres) + "f 1 2 3 4\n")
    world = shingle.World(dimensions=3, backend="cpu")
    meshes = [SQUARE, tmp_path / "floor.stl", str(tmp_path / "floor.obj")]
    floors = world.add(x=[0, 20, 40], mesh=meshes, scale=[1, 0.001, 0.001])
    balls = world.add(x=[3, 23, 43, 45], y=0.6, radius=0.5)
    world.step(30)
    assert world.positions(balls[:3])[:, 1] == pytest.approx(0.5, abs=0.01)
    assert world.positions(balls[3])[1] < 0
    world.edit(floors[0], mesh=SQUARE, scale=2)
    assert world.cast_rays((7, 1, 0), (0, -1, 0))["id"] == floors[0]
    with pytest.raises(FileNotFoundError):
        world.add(mesh=tmp_path / "absent.stl")
    (tmp_path / "cut.stl").write_bytes((tmp_path / "floor.stl").read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"cut\.stl.*cut off"):
        world.add(mesh=tmp_path / "cut.stl")


def test_a_link_measures_between_its_turned_ends():
    world = shingle.World(dimensions=3, backend="cpu")
    bob = world.add(position=(1, -3, 2), radius=0.5, mass=2, orientation=UPRIGHT)
    world.add_links(bob, anchor=(1, 0, 2), at_a=(0.5, 0, 0))
    world.step(20)
    (link,) = world.links()
    assert (link["length"], link["force"]) == pytest.approx((2.5, 2 * 9.8), rel=0.01)
    assert (vectors(link, "anchor_").tolist(), vectors(link, "at_a_").tolist()) == ([1, 0, 2], [0.5, 0, 0])


def test_each_joint_leaves_its_own_freedom(space):
    kinds = ["ball", "hinge", "slider", "weld"]
    balls = space.add(x=[0, 5, 10, 15], radius=1, velocity=(1, 1, 1), omega=(1, 1, 1))
    joints = space.add_joints(kinds, balls, at=space.positions(), axis=(0, 0, 1))
    space.step(20)
    assert_allclose(space.velocities(), [(0, 0, 0), (0, 0, 0), (0, 0, 1), (0, 0, 0)], atol=0.01)
    assert_allclose(space.omegas(), [(1, 1, 1), (0, 0, 1), (0, 0, 0), (0, 0, 0)], atol=0.01)
    assert space.joints()["kind"].tolist() == kinds
    space.edit_joints(joints[1], motor_speed=-2, motor_max=1000)
    space.step(5)
    assert_allclose(space.omegas(balls[1]), (0, 0, -2), atol=0.01)


def test_queries_look_along_every_axis(space):
    ball, zone = space.add(z=[5, -5], radius=1, kind="static", sensor=[False, True])
    hits = space.cast_rays((0, 0, 0), [(0, 0, 1), (0, 0, -1)])
    assert hits[["id", "distance", "z", "nz"]].tolist() == [(ball, 4, 4, -1), (-1, math.inf, 0, 0)]
    rod, turns = {"radius": 0.5, "length": 2}, [(0, 0, 0, 1), (0, HALF, 0, HALF)]
    casts = space.cast_shapes(rod, (0, 0, 0), (0, 0, 1), orientation=turns)
    assert casts["distance"] == pytest.approx([3.5, 2.5], abs=1e-3)
    assert space.overlaps((0, 0, 3), shape=rod, orientation=turns).tolist() == [(1, ball)]
    assert space.overlaps((0, 0, 3), size=(3, 1, 1), orientation=turns).tolist() == [(1, ball)]
    assert space.overlaps((0, 0, 0), radius=4.5, sensors=True)["id"].tolist() == [ball, zone]
    assert_allclose(vectors(space.nearest_points((0, 3, 5))), (0, 1, 5), atol=1e-5)


def test_a_character_slides_along_a_wall():
    world = with_floor()
    wall = world.add(y=2, z=1.5, width=20, height=4, depth=1, kind="static")
    walker = world.add(y=0.8, radius=0.3, length=1, orientation=UPRIGHT, kind="kinematic")
    for _ in range(30):
        moved = world.move_characters(walker, (2, -1, 4))
        world.step()
    assert (moved["grounded"], moved["ground"], moved["blocked_by"]) == (True, 0, wall)
    assert_allclose([vectors(moved), world.positions(walker)], [(1, 0.8, 0.7)] * 2, atol=0.02)


def test_a_hook_sets_a_surface_velocity():
    def belt(contact):
        assert np.abs(contact.normal) == pytest.approx((0, 1, 0))
        contact.surface_velocity = (0, 0, 1 if contact.tag_a == 0 else -1)

    world = with_floor()
    crate = world.add(y=0.5, width=1, height=1, depth=1, friction=0.5, tag=1)
    wgsl = "fn contact_hook(c: ptr<function, ShingleHookContact>) { c.surface_velocity = c.normal.zxy; }"
    world.set_contact_hook(belt, wgsl)  # The CPU backend checks the WGSL too.
    world.step(30)
    assert_allclose(world.velocities(crate), (0, 0, 1), atol=0.01)


@pytest.mark.parametrize(("dimensions", "name", "value"), [(3, "surface_speed", 1), (2, "surface_velocity", (1, 0, 0))])
def test_a_hook_cannot_set_the_other_dimensions_field(dimensions, name, value):
    world = shingle.World(dimensions=dimensions, backend="cpu")
    world.add(x=[0, 1], radius=1)
    world.set_contact_hook(lambda contact: setattr(contact, name, value))
    with pytest.raises(AttributeError, match=f"this world is {dimensions}D"):
        world.step()


def test_snapshots_keep_their_dimensions_and_go_on_bit_for_bit(tmp_path):
    world = with_floor(periodic=(0, 0, 50))
    world.add(x=[0, 0.3], y=[0.5, 1.5], z=5, radius=0.5, friction=0.5)
    world.step(5)
    world.save(tmp_path / "state.shingle")
    copies = [
        shingle.World.load(tmp_path / "state.shingle", backend="cpu"),
        shingle.World.restore(world.snapshot(), backend="cpu", dimensions=3),
        pickle.loads(pickle.dumps(world)),
    ]
    world.step(10)
    for copy in copies:
        copy.step(10)
        assert (copy.dimensions, copy.settings()["periodic"]) == (3, (0, 0, 50))
        assert_array_equal(copy.bodies(), world.bodies())


def test_a_scene_tells_its_dimensions(tmp_path):
    text = "[world]\ndimensions = 3\n[[body]]\nz = 2\nradius = 1"
    (tmp_path / "scene.toml").write_text(text)
    (tmp_path / "table.csv").write_text("z,radius\n2,1\n")
    worlds = [shingle.World.load(tmp_path / name, backend="cpu") for name in ("scene.toml", "table.csv")]
    for world in [*worlds, shingle.World.from_toml(text, backend="cpu")]:
        assert world.positions().tolist() == [[0, 0, 2]]
    assert shingle.World.load(tmp_path / "table.csv", ignore_columns="z", backend="cpu").dimensions == 2
    assert {shingle.World.builtin(name, 20, backend="cpu").dimensions for name in shingle.SCENES_3D} == {3}


def test_a_picture_has_a_camera_and_a_cut(space):
    space.add(position=(1, 0, 1), radius=0.5)
    look = {"size": (40, 40), "region": [(-2, -2, -2), (2, 2, 2)]}

    def drawn_columns(**more):
        pixels = space.picture(**look, **more).pixels
        return np.flatnonzero((pixels != pixels[0, 0]).any(axis=(0, 2)))

    assert drawn_columns(camera=(0, 0, 1)).min() > 20 > drawn_columns(camera=(0, 0, -1)).max()
    assert len(drawn_columns(cut=("z", 0))) == 0 < len(drawn_columns(cut=("z", 1.8)))


REFUSALS = [
    (3, lambda w: w.add(radius=1, angle=1), TypeError, "angle is for 2D worlds, and this one is 3D; use orientation"),
    (3, lambda w: w.add(points=[[0, 0], [1, 0], [0, 1]]), TypeError, "points is for 2D"),
    (3, lambda w: w.angles(), TypeError, "use orientations"),
    (3, lambda w: w.overlaps((0, 0, 0), size=(1, 1, 1), angle=1), TypeError, "angle is for 2D"),
    (3, lambda w: w.add(radius=1, position=(0, 0)), ValueError, "(3,) or (rows, 3) in a 3D world"),
    (3, lambda w: w.add(radius=1, position=[(0, 0, 0), (0, 0)]), ValueError, "row 1, is (0, 0); it must be three"),
    (3, lambda w: w.edit(0, omega=1), ValueError, "omega has shape ()"),
    (3, lambda w: w.apply_torque(0, 1), ValueError, "torque has shape ()"),
    (3, lambda w: w.configure(gravity=(0, -9.8)), ValueError, "gravity has shape (2,)"),
    (3, lambda w: w.add(width=1, height=1), ValueError, "depth is missing"),
    (3, lambda w: w.edit(0, width=1, height=1), ValueError, "width, height and depth must all be given"),
    (3, lambda w: w.add(radius=1, orientation=(0, 0, 0, 0)), ValueError, "of length 1"),
    (3, lambda w: w.edit(0, x=5, qx=1), ValueError, "of length 1"),
    (3, lambda w: w.cast_shapes({"radius": 1}, (0, 0, 0), (1, 0, 0), orientation=[0] * 4), ValueError, "of length 1"),
    (3, lambda w: w.edit(0, orientation=UPRIGHT, qw=1), TypeError, "or qx, qy, qz and qw, but not both"),
    (3, lambda w: w.edit(0, scale=2), TypeError, "only together with mesh"),
    (3, lambda w: w.add(mesh=tuple(SQUARE.values())), ValueError, "a dict of the arrays vertices and triangles"),
    (3, lambda w: w.add(mesh=SQUARE | {"triangles": [[0, 1, 2], [0, 1, 4]]}), ValueError, "triangles, row 1,"),
    (3, lambda w: w.add(mesh=SQUARE | {"triangles": []}), ValueError, "mesh"),
    (3, lambda w: w.add(mesh=SQUARE, kind="dynamic"), ValueError, "mesh"),
    (3, lambda w: w.add(parts=[{"radius": 1, "orientation": UPRIGHT}]), ValueError, "a part has no orientation"),
    (3, lambda w: w.add_joints("hinge", 0), TypeError, "a slider or a hinge needs it"),
    (3, lambda w: w.add_joints("wheel", 0), ValueError, "one of hinge, slider, weld, ball"),
    (3, lambda w: w.picture(cut="z=0"), ValueError, "such as ('z', 0)"),
    (3, lambda w: w.picture(camera=(0, 0, 0)), ValueError, "the camera is"),
    (3, lambda w: shingle.World.restore(w.snapshot(), dimensions=2), ValueError, "snapshot is 3D"),
    (2, lambda w: w.add(radius=1, z=1), TypeError, "z is for 3D worlds, and this one is 2D; use World(dimensions=3)"),
    (2, lambda w: w.add(mesh=SQUARE), TypeError, "mesh is for 3D"),
    (2, lambda w: w.orientations(), TypeError, "use angles"),
    (2, lambda w: w.picture(camera=(0, 0, 1)), TypeError, "camera is for 3D"),
    (2, lambda w: w.cast_rays((0, 0, 0), (1, 0, 0)), ValueError, "(2,) or (rows, 2) in a 2D world"),
    (2, lambda w: w.add_joints("ball", 0), ValueError, "one of hinge, slider, weld, wheel"),
    (2, lambda w: shingle.World(dimensions=4), ValueError, "dimensions is 4; it must be 2 or 3"),
    (2, lambda w: shingle.World.from_toml("[world]\ndimensions = 4"), ValueError, "text, line 2: dimensions is 4"),
    (2, lambda w: shingle.World.builtin("pile", dimensions=3), ValueError, "snapshot is 2D"),
]


@pytest.mark.parametrize(("dimensions", "call", "error", "message"), REFUSALS, ids=[case[-1] for case in REFUSALS])
def test_a_refusal_names_its_cause_and_changes_nothing(dimensions, call, error, message):
    world = shingle.World(dimensions=dimensions, backend="cpu")
    world.add(radius=1)
    before = world.snapshot()
    with pytest.raises(error, match=re.escape(message)):
        call(world)
    assert world.snapshot() == before

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose


def test_motors_turn_wheels_and_can_be_changed(world):
    world.configure(rotation=True)
    wheels = world.add(x=[0, 5], radius=1, mass=2)
    ids = world.add_joints("Hinge", wheels, motor_speed=[9, -9], motor_max=2)
    world.step(30)
    assert_allclose(world.omegas(), [1, -1], atol=0.01)
    world.edit_joints(ids, motor_speed=0.5, motor_max=100, limits=[[-np.inf, 0.4], [-np.inf, np.inf]])
    world.step(30)
    assert_allclose(world.omegas(), [0, 0.5], atol=0.01)
    assert_allclose(world.joints()["position"], world.angles(), atol=1e-4)


def test_joints_read_back_as_given_break_and_go(world):
    world.configure(rotation=True, gravity=(0, -10))
    a, b = world.add(x=[0, 3], radius=0.5)
    drive = {"limits": (-1, 2), "motor_speed": 3, "motor_max": 4, "frequency": 5, "damping_ratio": 6, "target": 7}
    wheel = world.add_joints("wheel", a, b, axis=(0, 1), break_torque=8, collide=True, **drive)
    weld = world.add_joints("weld", b, at=(3, 1), break_force=1)
    assert copy.copy(world).joints().tolist() == [
        (wheel, "wheel", a, b, -1, 2, 3, 4, 5, 6, 7, np.inf, 8, True, 0, 0, 0, False),
        (weld, "weld", b, -1, -np.inf, np.inf, 0, 0, 0, 0, 0, 1, np.inf, False, 0, 0, 0, False),
    ]
    world.remove_joints(wheel)
    world.step()
    assert world.events()[["event", "link", "joint"]].tolist() == [("broke", -1, weld)]
    with pytest.raises(ValueError, match=f"joint {wheel} is not in this world"):
        world.remove_joints([weld, wheel])
    assert world.joints()["broken"].tolist() == [True]


@pytest.mark.parametrize(
    ("kind", "keywords", "message"),
    [
        ("ball", {}, "one of hinge, slider, weld, wheel"),
        ("hinge", {}, "rotation"),
        ("slider", {}, "axis is missing"),
        ("slider", {"axis": (1, 0), "motor_speed": 1}, "motor_max is missing"),
        ("slider", {"axis": (1, 0), "limits": (np.nan, 1)}, "limits"),
        ("weld", {"frequenzy": 1}, "frequency"),
    ],
)
def test_bad_joint_is_refused(trio, kind, keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        trio.add_joints(kind, 0, 1, **keywords)
    assert len(trio.joints()) == 0


def test_link_is_as_long_as_its_ends_are_apart(trio):
    trio.configure(rotation=True)
    trio.edit(0, angle=np.pi / 2)
    trio.add_links(0, 2, at_a=(3, 0))
    assert_allclose(trio.links()[["length", "at_a_x"]].tolist(), [(5, 3)], rtol=1e-6)


def test_crowd_steers_toward_its_targets(world):
    crowd = world.add(x=[0, 9], radius=0.5, max_acceleration=[2, 50])
    world.edit(crowd, target_velocity=[[0, 3], [4, 0]])
    world.step(30)
    assert_allclose(world.velocities(), [[0, 1], [4, 0]], atol=1e-4)

import calibration
import cart_poles
import gymnasium
import numpy as np
import pytest
from gymnasium.utils import env_checker
from numpy.testing import assert_array_equal

import shingle


def test_cart_poles_pass_the_checks_of_gymnasium():
    env_checker.check_env(gymnasium.make(cart_poles.NAME, backend="cpu").unwrapped)
    # `check_env` refuses any vector environment, but these of its checks suit one.
    poles = gymnasium.make_vec(cart_poles.NAME, 16, backend="cpu")
    env_checker.check_reset_return_type(poles)
    env_checker.check_reset_seed_determinism(poles)
    env_checker.check_reset_options(poles)


def test_cart_poles_restart_as_in_the_vector_environment_of_gymnasium():
    ours, theirs = (
        gymnasium.make_vec(cart_poles.NAME, 1, mode, backend="cpu") for mode in ("vector_entry_point", "sync")
    )
    assert_array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0], strict=True)
    falls, push = 0, np.ones((1, 1), np.float32)
    for _ in range(50):
        results = ours.step(push)[:4]
        for own, expected in zip(results, theirs.step(push), strict=False):
            assert_array_equal(own, expected, strict=True)
        falls += results[2][0]
    assert falls >= 2


def test_only_the_cart_poles_that_fall_restart():
    poles = cart_poles.CartPoles(2, "cpu", max_episode_steps=40)
    observations, _ = poles.reset(seed=0)
    for _ in range(40):
        observations, _, _, timed_out, _ = poles.step(np.float32([cart_poles.balance(observations)[0], [1]]))
        assert observations in poles.observation_space
    assert timed_out.tolist() == [True, False]


def test_the_calibration_measures_the_slope_of_a_surface():
    x = np.arange(1, calibration.LEDGE, 2)
    heaps = [shingle.World(backend="cpu") for _ in range(2)]
    for heap, degrees in zip(heaps, (15, 30), strict=True):
        heap.add(x=x, y=(calibration.LEDGE - x) * np.tan(np.radians(degrees)) - 0.5, radius=0.5)
        heap.add(x=x, y=-0.5, radius=0.4)
    assert calibration.angle_of_repose(shingle.Batch(heaps, backend="cpu"))["angle"] == pytest.approx(
        [15, 30], abs=1e-3
    )

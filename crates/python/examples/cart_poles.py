"""4,096 cart-poles in one batch, as a Gymnasium vector environment.

    python cart_poles.py [--backend cpu] [--worlds 4096]

A cart slides on a rail, and a pole is hinged to it. An action is a push from -1 to 1, and each step with the pole up
earns 1. The program runs Gymnasium's checks, and compares random pushes with a linear controller.
"""

import argparse
import time
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

import shingle

Backend = Literal["auto", "gpu", "cpu"]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

NAME = "ShingleCartPole-v0"
CART, POLE = 0, 1
POLE_LENGTH = 1.2
STRONGEST_PUSH = 20.0
# An episode ends this far from the middle, at this lean in radians, or after this many steps.
RAIL_END, FALLEN, LONGEST_EPISODE = 3.0, 0.4, 600
# Of the cart's place and speed, and the pole's angle and spin. No episode lasts long enough to reach them.
BOUNDS = np.array([2 * RAIL_END, 50, np.pi, 50], np.float32)


def cart_pole() -> shingle.World:
    # Two joints hold well without the exact solver of islands, which takes several times as long.
    world = shingle.World(backend="cpu", rotation=True, islands=False)
    world.add(y=[0, POLE_LENGTH / 2], width=[0.6, 0.06], height=[0.3, POLE_LENGTH], mass=[2, 0.3])
    world.add_joints("slider", CART, axis=(1, 0))
    world.add_joints("hinge", POLE, CART, at=(0, 0))
    return world


class CartPoles(VectorEnv[Floats, Floats, NDArray[Any]]):
    """A world whose episode has ended starts again in the next step, which ignores its action and earns nothing."""

    def __init__(self, num_envs: int = 4096, backend: Backend = "auto", max_episode_steps: int = LONGEST_EPISODE):
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs, self.max_episode_steps = num_envs, max_episode_steps
        self.single_observation_space = Box(-BOUNDS, BOUNDS)
        self.single_action_space = Box(-1, 1, (1,))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.batch = shingle.Batch(cart_pole(), num_envs, backend=backend)
        self.ended = np.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        worlds = (options or {}).get("reset_mask", np.ones(self.num_envs, bool))
        self.start(worlds)
        self.ended[worlds] = False
        return self.observe(), {}

    def step(self, actions: Floats) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Info]:
        self.batch.apply_force(CART, np.clip(actions, -1, 1).reshape(self.num_envs, 1) * (STRONGEST_PUSH, 0))
        self.batch.step()
        self.start(self.ended)
        observations = self.observe()
        fallen = (abs(observations[:, 0]) > RAIL_END) | (abs(observations[:, 2]) > FALLEN)
        timed_out = self.batch.steps >= self.max_episode_steps
        rewards = np.where(self.ended | fallen, 0.0, 1.0)
        self.ended = fallen | timed_out
        return observations, rewards, fallen, timed_out, {}

    def start(self, worlds: Flags) -> None:
        """Resets these worlds, and leans each pole a little about its hinge."""
        if worlds.any():
            self.batch.reset(worlds)
            lean = self.np_random.uniform(-0.1, 0.1, worlds.sum())
            centre = POLE_LENGTH / 2 * np.stack([-np.sin(lean), np.cos(lean)], axis=1)
            self.batch.edit(POLE, worlds=worlds, position=centre, angle=lean)

    def observe(self) -> Floats:
        cart = self.batch.positions(CART)[:, 0], self.batch.velocities(CART)[:, 0]
        return np.stack([*cart, self.batch.angles(POLE), self.batch.omegas(POLE)], axis=1)


class CartPole(gymnasium.Env[Floats, Floats]):
    """A batch of one, since `check_env` and `gymnasium.make` take only single environments."""

    def __init__(self, backend: Backend = "auto") -> None:
        self.poles = CartPoles(1, backend)
        self.observation_space, self.action_space = self.poles.single_observation_space, self.poles.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        self.poles.np_random = self.np_random
        return self.poles.reset()[0][0], {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        observations, rewards, fallen, timed_out, info = self.poles.step(action[None])
        return observations[0], float(rewards[0]), bool(fallen[0]), bool(timed_out[0]), info


gymnasium.register(NAME, f"{__name__}:CartPole", vector_entry_point=f"{__name__}:CartPoles")


def balance(observations: Floats) -> Floats:
    """Drives the cart under the pole, and slowly back to the middle."""
    return np.clip(observations @ np.array([[0.15], [0.3], [-4], [-1]], np.float32), -1, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description="Checks and times a vector environment of cart-poles.")
    parser.add_argument("--backend", choices=["auto", "gpu", "cpu"], default="auto")
    parser.add_argument("--worlds", type=int, default=4096)
    arguments = parser.parse_args()

    check_env(gymnasium.make(NAME, backend=arguments.backend).unwrapped)
    print("check_env has passed")
    poles = gymnasium.make_vec(NAME, arguments.worlds, backend=arguments.backend)
    poles.action_space.seed(0)
    print("policy   episodes  mean length  world steps a second")
    for name, policy in {"random": lambda _: poles.action_space.sample(), "balance": balance}.items():
        recorded = gymnasium.wrappers.vector.RecordEpisodeStatistics(poles, buffer_length=10**7)
        observations, _ = recorded.reset(seed=0)
        start = time.perf_counter()
        for _ in range(LONGEST_EPISODE):
            observations, *_ = recorded.step(policy(observations))
        rate = arguments.worlds * LONGEST_EPISODE / (time.perf_counter() - start)
        print(f"{name:7}  {len(recorded.length_queue):8}  {np.mean(recorded.length_queue):11.1f}  {rate:20,.0f}")


if __name__ == "__main__":
    main()

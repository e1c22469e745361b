"""Measures the radial distribution function g(r) of the hard-disc fluid, and plots it.

    python radial_distribution.py [--backend cpu] [--out radial_distribution.png]

At contact, g is tied to the pressure, so Henderson's equation of state predicts it: (1 - 7φ/16) / (1 - φ)² at the area
fraction φ.
"""

import argparse
from typing import Literal

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import shingle

SIDE = 24
AREA_FRACTIONS = (0.2, 0.4, 0.6)
SAMPLES = 300
STEPS_BETWEEN_SAMPLES = 30
# Discs have a diameter of 1.
EDGES = np.linspace(1, 5, 101)
MIDDLES = (EDGES[1:] + EDGES[:-1]) / 2


def fluid(period: float, backend: Literal["auto", "gpu", "cpu"]) -> shingle.World:
    """Elastic discs in a periodic square, stepped until they have forgotten the lattice that they start on."""
    world = shingle.World(backend=backend, gravity=(0, 0), periodic=(period, period), restitution_threshold=0)
    lattice = (np.indices((SIDE, SIDE)).reshape(2, -1).T + 0.5) * period / SIDE
    velocities = np.random.default_rng(0).normal(size=lattice.shape)
    world.add(position=lattice, velocity=velocities - velocities.mean(axis=0), radius=0.5, friction=0, restitution=1)
    world.step(1200)
    return world


def radial_distribution(
    positions: NDArray[np.floating], period: float, edges: NDArray[np.floating]
) -> NDArray[np.float64]:
    """The pairs in each ring, over the number that an ideal gas would have there."""
    first, second = np.triu_indices(len(positions), 1)
    gaps = positions[first] - positions[second]
    gaps -= period * np.round(gaps / period)
    counts, _ = np.histogram(np.hypot(*gaps.T), edges)
    return np.asarray(counts / (len(first) * np.pi * np.diff(edges**2) / period**2), np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description="Plots g(r) of the hard-disc fluid.")
    parser.add_argument("--backend", choices=["auto", "gpu", "cpu"], default="auto")
    parser.add_argument("--out", default="radial_distribution.png")
    arguments = parser.parse_args()

    figure = Figure(figsize=(10, 4), layout="constrained")
    curves, view = figure.subplots(1, 2, width_ratios=[3, 2])
    print("area fraction  g at contact  predicted")
    for fraction in AREA_FRACTIONS:
        period = SIDE * np.sqrt(np.pi / 4 / fraction)
        world = fluid(period, arguments.backend)
        g = np.zeros_like(MIDDLES)
        for _ in range(SAMPLES):
            world.step(STEPS_BETWEEN_SAMPLES)
            g += radial_distribution(world.positions(), period, EDGES) / SAMPLES

        at_contact = np.polynomial.Polynomial.fit(MIDDLES[:6], g[:6], 2)(1)
        predicted = (1 - 7 * fraction / 16) / (1 - fraction) ** 2
        print(f"{fraction:13.1f}  {at_contact:12.3f}  {predicted:9.3f}")
        (line,) = curves.plot(MIDDLES, g, label=f"φ = {fraction}")
        curves.plot(1, predicted, "o", color=line.get_color(), fillstyle="none")

    curves.plot([], [], "ko", fillstyle="none", label="Henderson's value at contact")
    curves.axhline(1, color="grey", linewidth=0.5)
    curves.set(xlabel="r, in diameters", ylabel="g(r)", title=f"{SIDE**2} hard discs")
    curves.legend()
    view.imshow(world.picture(size=(480, 480)).pixels)
    view.set(title=f"φ = {AREA_FRACTIONS[-1]}, coloured by speed", xticks=[], yticks=[])
    figure.savefig(arguments.out, dpi=90)


if __name__ == "__main__":
    main()

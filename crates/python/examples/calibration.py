"""Finds a friction and a rolling friction that give a measured angle of repose, and plots the surface.

    python calibration.py [--angle DEGREES] [--backend cpu] [--folder rows] [--out calibration.png]

It sweeps `ledge.toml` over a grid of both, fits a surface to the angles, and runs the values that it picks with new
seeds. One angle fixes only a curve in the plane: to choose a point on it you need a second measurement. This program
takes the middle of the curve.

With no `--angle`, Shingle makes one at values off the grid, and the program fails if it misses that by over 1°.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
from contourpy import contour_generator
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from pandas import DataFrame

import shingle

SCENE = Path(__file__).with_name("ledge.toml")
LEDGE = 20
FRICTIONS = (0.1, 0.2, 0.35, 0.55, 0.8)
ROLLING_FRICTIONS = (0.0, 0.03, 0.08, 0.15, 0.25)
HIDDEN = (0.45, 0.11)
# One small heap's angle varies by degrees, so each figure is a mean. No two sweeps share a seed.
GRID_SEEDS, HEAP_SEEDS = 16, 128
TOLERANCE = 1.0


def angle_of_repose(batch: shingle.Batch) -> dict[str, ArrayLike]:
    """The slope of the line from the ledge's edge that best fits the highest point in each strip of the heap."""
    bodies = batch.bodies()
    discs = bodies[(bodies["kind"] == "dynamic") & (bodies["x"] > 0) & (bodies["x"] < LEDGE)]
    tops = np.zeros((len(batch), LEDGE // 2))
    np.maximum.at(tops, (discs["world"], (discs["x"] // 2).astype(int)), discs["y"] + discs["radius"])
    from_edge = LEDGE - np.arange(1, LEDGE, 2)
    return {"angle": np.degrees(np.arctan((tops * from_edge).sum(axis=1) / (from_edge**2).sum()))}


def terms(friction: ArrayLike, rolling_friction: ArrayLike) -> NDArray[np.float64]:
    """Those of the fitted surface: a quadratic in the roots, since the angle levels off with both."""
    first, second = np.sqrt(friction), np.sqrt(rolling_friction)
    return np.stack([first**i * second**j for i in range(3) for j in range(3 - i)], axis=-1)


def main() -> None:
    parser = argparse.ArgumentParser(description="Calibrates discs against an angle of repose.")
    parser.add_argument("--angle", type=float, help="in degrees")
    parser.add_argument("--backend", choices=["auto", "gpu", "cpu"], default="auto")
    parser.add_argument("--folder", type=Path, help="keeps the grid's rows, for another angle or after a stop")
    parser.add_argument("--out", default="calibration.png")
    arguments = parser.parse_args()

    def heaps(values: ArrayLike, first_seed: int, folder: Path | None = None) -> DataFrame:
        table = DataFrame(np.asarray(values), columns=["friction", "rolling_friction"])
        table["seed"] = first_seed + table.index
        return shingle.sweep(SCENE, table, measure=angle_of_repose, folder=folder, backend=arguments.backend)

    def mean_angle(what: str, values: tuple[float, float], first_seed: int) -> float:
        angles = heaps([values] * HEAP_SEEDS, first_seed)["angle"]
        print(f"{what}: friction {values[0]:.3f} and rolling friction {values[1]:.3f}", end=" ")
        print(f"give {angles.mean():.2f}° ± {angles.std() / HEAP_SEEDS**0.5:.2f}°, the mean of {HEAP_SEEDS} heaps")
        return float(angles.mean())

    target = mean_angle("Hidden", HIDDEN, 10_000) if arguments.angle is None else arguments.angle
    grid = heaps([*itertools.product(FRICTIONS, ROLLING_FRICTIONS)] * GRID_SEEDS, 1, arguments.folder)
    weights = np.linalg.lstsq(terms(grid["friction"], grid["rolling_friction"]), grid["angle"], rcond=None)[0]
    x, y = np.meshgrid(np.linspace(FRICTIONS[0], FRICTIONS[-1], 200), np.linspace(0, ROLLING_FRICTIONS[-1], 200))
    surface = terms(x, y) @ weights
    if not surface.min() < target < surface.max():
        raise SystemExit(f"The grid gives {surface.min():.1f}° to {surface.max():.1f}°, and not {target}°. Widen it.")
    curve = max((np.asarray(line) for line in contour_generator(x, y, surface).lines(target)), key=np.size)
    found = tuple(curve[len(curve) // 2])
    miss = mean_angle("Found", found, 20_000) - target
    print(f"That is {miss:+.2f}° from {target:.2f}°")

    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.contourf(x, y, surface, levels=12, cmap="YlGnBu", alpha=0.7), label="fitted angle, in degrees")
    means = grid.groupby(["friction", "rolling_friction"], as_index=False)["angle"].mean()
    for friction, rolling_friction, angle in means.to_numpy():
        axes.text(friction, rolling_friction, f"{angle:.1f}", ha="center", va="center", size=8)
    axes.plot(*curve.T, color="crimson", label=f"all that give {target:.1f}°")
    axes.plot(*found, "o", color="crimson", label=f"found: {target + miss:.1f}° with new seeds")
    if arguments.angle is None:
        axes.plot(*HIDDEN, "kx", label="hidden values")
    axes.use_sticky_edges = False
    axes.set(
        xlabel="friction", ylabel="rolling friction", title=f"Angle of repose: means of {GRID_SEEDS} heaps, and a fit"
    )
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(arguments.out, dpi=90)
    if abs(miss) > TOLERANCE:
        raise SystemExit(f"It misses by more than {TOLERANCE}°. Use more seeds, or a finer grid near the curve.")


if __name__ == "__main__":
    main()

"""Times the same steps of `pile` from Python and from Rust, by turns. It needs an optimised `shingle`, and cargo."""

import argparse
import statistics
import subprocess
import time
from pathlib import Path
from typing import Literal

import shingle

RUST = ["cargo", "bench", "--quiet", "--locked", "--bench", "steps"]
# Bodies, and the steps that take them about half a second on two cores.
SIZES = ((100, 5000), (1000, 1000), (10_000, 150))


def seconds_in_python(backend: Literal["cpu", "gpu"], bodies: int, calls: int, steps: int) -> float:
    world = shingle.World.builtin("pile", bodies, backend=backend)
    world.step()
    world.wait()

    start = time.perf_counter()
    for _ in range(calls):
        world.step(steps)
    world.wait()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()

    crate = Path(__file__).parents[1]
    with subprocess.Popen(RUST, cwd=crate, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:
        assert rust.stdin
        assert rust.stdout
        print(f"On {shingle.World(backend=arguments.backend).adapter or 'the CPU'}; medians of {arguments.rounds}")
        print("bodies  steps a call  Rust ms  Python ms  overhead  its range")
        for bodies, total in SIZES:
            for calls, steps in ((total, 1), (1, total)):
                in_rust, in_python = [], []
                for _ in range(arguments.rounds):
                    print(arguments.backend, bodies, calls, steps, file=rust.stdin, flush=True)
                    in_rust.append(1000 * float(rust.stdout.readline()) / total)
                    in_python.append(1000 * seconds_in_python(arguments.backend, bodies, calls, steps) / total)
                extra = [ours / theirs - 1 for ours, theirs in zip(in_python, in_rust, strict=True)]
                print(
                    f"{bodies:6}  {steps:12}  {statistics.median(in_rust):7.3f}  {statistics.median(in_python):9.3f}"
                    f"  {statistics.median(extra):+8.1%}  {min(extra):+.0%} to {max(extra):+.0%}"
                )


if __name__ == "__main__":
    main()

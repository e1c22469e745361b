"""A GPU whose driver fails, in a process of its own."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

DRIVER = Path(__file__).parents[3] / "tests" / "faults"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faulty driver wraps Mesa's")


@pytest.fixture
def run(tmp_path):
    """Runs a script on the faulty driver. In it, `fault(name)` starts a fault."""
    subprocess.run(["cc", DRIVER / "driver.c", "-shared", "-fPIC", "-ldl", "-o", tmp_path / "driver.so"], check=True)
    manifest = shutil.copy(DRIVER / "driver.json", tmp_path)
    (tmp_path / "faults").mkdir()
    environment = os.environ | {"VK_DRIVER_FILES": manifest, "VK_ICD_FILENAMES": manifest}
    start = "import numpy, pathlib, pytest, shingle\nfault = lambda name: pathlib.Path('faults', name).touch()\n"

    def script(text):
        command = [sys.executable, "-c", start + textwrap.dedent(text)]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    return script


def test_a_driver_reset_raises_runtime_error(run):
    run("""
        world = shingle.World.builtin("gas", 100)
        world.step(2)
        fault("reset-at-vkGetSemaphoreCounterValue")
        with pytest.raises(RuntimeError, match="the GPU device failed"):
            world.step(2)
            world.positions()
    """)


def test_a_gpu_that_refuses_a_pass_is_passed_over_with_a_warning(run):
    run("""
        fault("refuse-solve")
        with pytest.warns(RuntimeWarning, match="cannot compile the pass solve"):
            assert shingle.World().backend == "cpu"
    """)


def test_a_step_that_the_gpu_has_no_memory_for_raises_memory_error(run):
    run("""
        world = shingle.World()
        crowd = world.add(x=numpy.zeros(2000), radius=0.5)
        world.positions()
        fault("no-memory")
        with pytest.raises(MemoryError, match="pairs of nearby bodies"):
            world.step(1)
            world.positions()
        world.remove(crowd[1:])
        world.step(1)
        assert world.steps == 1
    """)

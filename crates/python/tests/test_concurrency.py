"""Each test runs a program of its own, so that a hang is a failure and a signal hits nothing else."""

import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import pytest

# Far longer than any of these takes. It only turns a hang into a failure.
PATIENCE = 120
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither fork nor kill -INT")


@contextmanager
def running(program, backend):
    prelude = f"""
        import faulthandler, signal, threading, shingle
        faulthandler.dump_traceback_later({PATIENCE}, exit=True)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        world = shingle.World.builtin("gas", 300, backend="{backend}")

        def once_stepping(action):
            def wait_and_act():
                while world.steps == 0:
                    pass
                action()
            threading.Thread(target=wait_and_act).start()
    """
    source = textwrap.dedent(prelude) + textwrap.dedent(program)
    with subprocess.Popen([sys.executable, "-u", "-c", source], stdout=subprocess.PIPE, text=True) as child:
        yield child
    assert child.returncode == 0


@posix_only
def test_ctrl_c_stops_an_endless_step_and_leaves_a_whole_world(backend):
    program = """
        twin = shingle.World.restore(world.snapshot(), backend=world.backend)
        once_stepping(lambda: print("stepping"))
        try:
            world.step(10**15)
        except KeyboardInterrupt:
            world.step()
            twin.step(world.steps)
            print(world.steps > 1, (twin.bodies() == world.bodies()).all())
    """
    with running(program, backend) as child:
        assert child.stdout.readline() == "stepping\n"
        child.send_signal(signal.SIGINT)
        assert child.stdout.read() == "True True\n"


def test_another_thread_uses_the_world_during_a_step(backend):
    program = """
        def meddle():
            probe = world.add(y=1000, vy=60, radius=1)
            while world.positions(probe)[1] == 1000:
                pass
            world.remove(probe)
            print(len(world) - before)
            signal.raise_signal(signal.SIGINT)

        before = len(world)
        once_stepping(meddle)
        try:
            world.step(10**15)
        except KeyboardInterrupt:
            print("stopped")
    """
    with running(program, backend) as child:
        assert child.stdout.read() == "0\nstopped\n"


def test_threads_that_step_one_world_lose_no_step(backend):
    program = """
        threads = [threading.Thread(target=lambda: [world.step(2) for _ in range(5)]) for _ in range(3)]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
        twin = shingle.World.builtin("gas", 300, backend=world.backend)
        twin.step(30)
        print(world.steps, (twin.bodies() == world.bodies()).all())
    """
    with running(program, backend) as child:
        assert child.stdout.read() == "30 True\n"


@posix_only
def test_a_forked_worker_steps_a_world_that_it_is_passed_and_refuses_one_it_inherited():
    program = """
        import multiprocessing
        world = shingle.World.builtin("gas", 5000, backend="cpu")
        world.step()

        def step(given):
            try:
                (given or world).step()
                return given.steps
            except RuntimeError as error:
                return "forked" in str(error)

        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map_async(step, [world, None]).get(60))
    """
    with running(program, "cpu") as child:
        assert child.stdout.read() == "[2, True]\n"


@posix_only
def test_the_advice_for_a_world_given_to_a_forked_process_works(backend: str) -> None:
    program = """
        import multiprocessing, os
        world.step()

        def refuse(given):
            try:
                given.step()
            except RuntimeError as error:
                print('get_context("spawn")' in str(error), 'World.restore(snapshot, backend="cpu")' in str(error))

        def restore(snapshot):
            own = shingle.World.restore(snapshot, backend="cpu")
            own.step()
            print(own.steps)

        for method, work, given in [
            ("fork", refuse, world),
            ("fork", restore, world.snapshot()),
            ("spawn", shingle.World.step, world),
        ]:
            worker = multiprocessing.get_context(method).Process(target=work, args=[given])
            worker.start()
            worker.join(60)
            print(worker.exitcode)
            worker.kill()

        if os.fork() == 0:
            signal.alarm(60)
            del world, given
            os._exit(0)
        print(os.wait()[1])
    """
    with running(program, backend) as child:
        assert child.stdout.read().split() == ["True", "True", "0", "2", "0", "0", "0"]

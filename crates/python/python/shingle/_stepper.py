"""What a world and a batch of worlds have in common."""

from typing import Literal

from ._arrays import Argument, whole
from ._native import BatchEngine, Engine
from ._progress import Progress

MOST_STEPS = 2**63 - 1


class Stepper:
    """The part of `World` and `Batch` that takes steps, and says what takes them."""

    _engine: Engine | BatchEngine

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._engine.DIMENSIONS

    @property
    def backend(self) -> Literal["gpu", "cpu"]:
        """What steps this world."""
        return "cpu" if self.adapter is None else "gpu"

    @property
    def adapter(self) -> str | None:
        """The name of the GPU, or None on the CPU backend."""
        return self._engine.adapter()

    @property
    def steps_left(self) -> int:
        """The steps until the last `[[stage]]` of the world's scene ends, or 0 if it has ended or there is none."""
        return self._engine.steps_left()

    @property
    def substeps(self) -> int:
        """The substeps in a step: the setting, or under `hertz` by default as many as the bodies now need."""
        return self._engine.substeps()

    @property
    def passes(self) -> int:
        """The solver's passes a substep in large islands: the setting, or the default for what is in the world."""
        return self._engine.passes()

    def warnings(self) -> list[str]:
        """Says when the settings do not suit the bodies, or a source cannot keep its rate, and what to try."""
        return self._engine.warnings()

    def listen_to_all(self, listening: bool = True) -> None:
        """Makes every body report contact events, or leaves it to each body's `listen` again."""
        self._engine.listen_to_all(bool(listening))

    def step(self, steps: int = 1, *, progress: bool | None = None) -> None:
        """Takes steps, with the scene's sources, sinks and stages at work.

        Other threads run meanwhile. Ctrl-C stops it between two steps, and `steps` then says how far the world has
        come. On the GPU the last steps may still be running when this returns; a read waits for them.

        A long call shows the time left on a terminal or in a notebook. With `progress=True` it also writes a line to
        any other stderr every 30 seconds, and with False it shows nothing.
        """
        is_plain = type(steps) is int and 0 <= steps <= MOST_STEPS
        count = steps if is_plain else whole("steps", steps, MOST_STEPS)
        if progress is not None:
            progress = Argument("progress", progress).single().flags().item()
        if count < 2 or progress is False:
            self._engine.step(count, None)
            return
        display = Progress(count, logs=bool(progress))
        try:
            self._engine.step(count, display.report)
        finally:
            display.clear()

    def wait(self) -> None:
        """Waits until every step has run. Only a timing needs this."""
        self._engine.wait()

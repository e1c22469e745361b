"""How far a long call of `step` has come, and the time left."""

import sys
from datetime import timedelta
from time import monotonic

# Seconds between two lines that replace each other, and between those of a log. A shorter call shows none.
LIVE_INTERVAL = 2.0
LOG_INTERVAL = 30.0
# Seconds. An endless run's time would overflow a timedelta.
LONGEST_SHOWN = 1e12


class Progress:
    """Rewrites one line of stderr on a terminal or in a notebook. Elsewhere it adds lines, if it `logs`."""

    def __init__(self, steps: int, *, logs: bool) -> None:
        self.steps, self.logs = steps, logs
        self.last_time, self.last_left = monotonic(), steps
        self.width = 0

    def report(self, left: int) -> None:
        """The time left goes by the pace since the last line, since a world slows as it fills."""
        elapsed = monotonic() - self.last_time
        if elapsed < LIVE_INTERVAL:
            return
        is_live = _is_watched()
        if not is_live and not (self.logs and elapsed >= LOG_INTERVAL):
            return
        seconds = min(elapsed * left / (self.last_left - left), LONGEST_SHOWN)
        line = f"step {self.steps - left} of {self.steps}, {timedelta(seconds=round(seconds))} left"
        self.last_time, self.last_left = self.last_time + elapsed, left
        self.width = max(self.width, len(line)) if is_live else 0
        _write(f"\r{line:{self.width}}" if is_live else f"{line}\n")

    def clear(self) -> None:
        if self.width:
            _write(f"\r{'':{self.width}}\r")


def _is_watched() -> bool:
    stream = sys.stderr
    try:
        return type(stream).__module__.startswith("ipykernel") or stream.isatty()
    except (AttributeError, ValueError):
        # A program may have no stderr, or have closed it.
        return False


def _write(text: str) -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except (AttributeError, OSError, ValueError):
        # A run is worth more than its progress line.
        return

"""The host's two clocks, in Unix milliseconds.

The wall clock may be set, as on a computer with no battery clock. The steady clock starts from the wall
clock and is never set, so every wait goes by it. The wire has wall times, which are steady time plus `skew`.
"""

import time
from collections.abc import Callable

_STEP_MS = 1000  # a smaller difference between the clocks is taken for jitter


def now() -> int:
    """By the wall clock."""
    return time.time_ns() // 1_000_000


def _monotonic() -> int:
    return time.monotonic_ns() // 1_000_000


class Clock:
    def __init__(self, wall: Callable[[], int] = now, monotonic: Callable[[], int] = _monotonic) -> None:
        self._wall, self._monotonic = wall, monotonic
        self._origin = wall() - monotonic()
        self.skew = 0
        self.on_step: Callable[[int], None] = lambda wall: None

    def steady(self) -> int:
        """Also notices a step of the wall clock."""
        steady, wall = self._origin + self._monotonic(), self._wall()
        if abs(wall - steady - self.skew) > _STEP_MS:
            self.skew = wall - steady
            self.on_step(wall)
        return steady

    def wall(self) -> int:
        return self.steady() + self.skew

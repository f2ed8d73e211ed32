"""Interrupts a game's code that runs too long. All rooms share one thread, so it would stop them all.

It uses SIGALRM, and so does nothing on Windows or outside the main thread.
"""

import signal
import threading
from types import TracebackType


class Overrun(Exception):
    """A game's code was interrupted. Its cause has the traceback, with the game's line."""


class _Interrupt(BaseException):
    """Not an Exception, so that a game's `except Exception` does not swallow it."""


class Watchdog:
    """`with watchdog:` limits the block, which must be safe to abandon at any point. None is no limit."""

    def __init__(self, seconds: float | None) -> None:
        possible = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        self._seconds, self._armed = seconds if possible else None, False
        if self._seconds:
            signal.signal(signal.SIGALRM, self._interrupt)

    def __enter__(self) -> None:
        if self._seconds:
            self._armed = True
            signal.setitimer(signal.ITIMER_REAL, self._seconds, self._seconds)

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if self._seconds:
            self._armed = False
            signal.setitimer(signal.ITIMER_REAL, 0)
        if isinstance(error, _Interrupt):
            raise Overrun(f"A step ran for more than {self._seconds:g} s (see --move-seconds).") from error

    def _interrupt(self, *_: object) -> None:
        if self._armed:
            raise _Interrupt

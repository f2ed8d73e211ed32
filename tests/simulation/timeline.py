"""An event loop whose clock jumps to the next timer, so that a day of play takes no day."""

import asyncio
import selectors

EPOCH = 1_800_000_000_000  # Unix milliseconds when a loop begins


class _Clockwork(selectors.SelectSelector):
    seconds = 0.0

    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("Every task waits, and no timer is set.")
        self.seconds += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clockwork = _Clockwork()
        super().__init__(self._clockwork)

    def time(self):
        return self._clockwork.seconds

    def now(self):
        """Unix milliseconds. The nudge keeps 0.3 s from being read as 299 ms."""
        return EPOCH + int(self._clockwork.seconds * 1000 + 1e-4)


def run(coroutine):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(coroutine)

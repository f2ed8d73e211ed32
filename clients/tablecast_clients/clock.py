"""The host's time, which this machine's wall clock may get wrong."""

import time


class HostClock:
    """Runs on the monotonic clock from the last time that the host told. Until then it has this machine's."""

    def __init__(self) -> None:
        self.set(time.time() * 1000)

    def set(self, now: float | None) -> None:
        if now is not None:
            self._offset = now - time.monotonic() * 1000

    def now(self) -> int:
        return round(time.monotonic() * 1000 + self._offset)

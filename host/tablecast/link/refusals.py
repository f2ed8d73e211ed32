"""Logs refused logins, so that an operator can see why a device does not connect."""

import logging
import time

from tablecast.core.throttle import Throttle

_REPEAT_SECONDS = 60
_LINES_A_SECOND, _BURST = 1, 20

log = logging.getLogger(__name__)


class RefusalLog:
    """A device that retries gets one line a minute, and a flood cannot fill the disk."""

    def __init__(self) -> None:
        self._repeats = Throttle(1 / _REPEAT_SECONDS, 1)
        self._lines = Throttle(_LINES_A_SECOND, _BURST)

    def add(self, session_id: str, address: str, cause: str) -> None:
        session_id, now = session_id[:64], time.monotonic()
        if self._repeats.allows(f"{session_id} {cause}", now) and self._lines.allows("", now):
            log.info("A login was refused", extra={"session": session_id, "address": address, "cause": cause})

"""Carries cuts and bans to an external broker, in order, and tries each until the broker has it."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable

from tablecast.link.external.logins import LoginChange, Logins
from tablecast.link.interface import BrokerUnavailable
from tablecast.tasks import cancel_and_wait

_RETRY_SECONDS = 0.5

log = logging.getLogger(__name__)


class Revocations:
    def __init__(self, logins: Logins, flush: Callable[[], Awaitable[None]]) -> None:
        """`flush` returns once the broker has what the host published, such as the reason for a cut."""
        self._logins, self._flush = logins, flush
        self._waiting: OrderedDict[tuple[str, LoginChange], None] = OrderedDict()
        self._sending: asyncio.Task[None] | None = None

    def add(self, session_id: str, change: LoginChange) -> None:
        self._waiting.pop((session_id, change), None)
        self._waiting[session_id, change] = None
        self.resume()

    def resume(self) -> None:
        if self._waiting and (self._sending is None or self._sending.done()):
            self._sending = asyncio.create_task(self._send())

    async def pause(self, patience: float) -> None:
        """Stops sending after at most `patience` seconds. What is left waits for `resume`."""
        try:
            if self._sending is not None:
                await asyncio.wait([self._sending], timeout=patience)
        finally:
            await cancel_and_wait(self._sending)

    async def _send(self) -> None:
        while self._waiting:
            session_id, change = first = next(iter(self._waiting))
            try:
                await self._flush()
                changed = await self._logins.change(session_id, change)
            except BrokerUnavailable:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            if next(iter(self._waiting)) == first:  # else it was asked for again meanwhile
                del self._waiting[first]
            if not changed:
                facts = {"session": session_id, "change": change.name.lower()}
                log.warning("The host cannot change this login. Change it at the broker", extra=facts)

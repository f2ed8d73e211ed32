"""The host's slow background work. It goes a little at a time, so that play goes on beside it."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import partial

from tablecast.core.change import Change
from tablecast.core.model import Room
from tablecast.core.rooms import upkeep
from tablecast.runtime.engine import Engine
from tablecast.runtime.group_commit import RETRY_SECONDS, GroupCommit, Outcome
from tablecast.runtime.retained import RetainedState
from tablecast.store.interface import HostStore, OutcomeUnknown, Unavailable

_ROOMS_AT_A_TIME = 50
_LOBBY_SECONDS = 1.0
_RECEIPTS_SECONDS = 300.0


class Housekeeping:
    def __init__(
        self, engine: Engine, commits: GroupCommit, retained: RetainedState, store: HostStore
    ) -> None:
        self._engine, self._world, self._commits = engine, engine.world, commits
        self._retained, self._store = retained, store
        self._clock_was_set = asyncio.Event()
        engine.clock.on_step = self._note_step

    async def publish_lobby(self) -> None:
        while True:
            await asyncio.sleep(_LOBBY_SECONDS)
            if (outcome := self._retained.lobby()) is not None:
                self._commits.submit(outcome)

    async def drop_receipts(self) -> None:
        while True:
            with contextlib.suppress(Unavailable, OutcomeUnknown):  # the next round drops them
                await self._store.drop_receipts(self._world.receipts_expired_by(self._engine.clock.wall()))
            await asyncio.sleep(_RECEIPTS_SECONDS)

    async def follow_clock(self) -> None:
        while True:
            await self._clock_was_set.wait()
            self._clock_was_set.clear()
            await self.for_every_room(upkeep.clock_set)

    async def for_every_room(self, decision: Callable[[Change, Room], None]) -> None:
        """A group whose commit fails is done again."""
        codes = [*self._world.rooms]
        while codes:
            for room in filter(None, map(self._world.rooms.get, codes[-_ROOMS_AT_A_TIME:])):
                self._engine.attempt(room, partial(decision, room=room))  # type: ignore[call-arg]
            if stored := await self._commits.stored(Outcome()):
                del codes[-_ROOMS_AT_A_TIME:]
            await asyncio.sleep(0 if stored else RETRY_SECONDS)

    def _note_step(self, wall: int) -> None:
        self._world.clock_set_at = wall
        self._clock_was_set.set()

"""Brings into the world what is only in the store."""

import asyncio
import logging
from collections.abc import Callable

from tablecast.core import snapshot
from tablecast.core.model import HOUSE, Room
from tablecast.core.rooms import lobby, upkeep
from tablecast.core.snapshot import Snapshot, Unplayable
from tablecast.core.world import Need, NeedHistory, NeedRoom, NeedSession
from tablecast.errors import UserError
from tablecast.kit.messages import Refusal
from tablecast.runtime.engine import Engine
from tablecast.runtime.journal import Entry, Journal
from tablecast.store.interface import Batch, Store

log = logging.getLogger(__name__)


class Loader:
    def __init__(self, store: Store, engine: Engine, journal: Journal) -> None:
        self._store, self._engine, self._world, self._journal = store, engine, engine.world, journal
        self._waking = asyncio.Lock()

    async def restore(self) -> None:
        """Loads every room that is not dormant, and opens the house table if this is the first start."""
        world, batch = self._world, Batch()
        world.dormant.update(await self._store.dormant_codes())

        def resume(room: Room) -> None:
            self._engine.restore(upkeep.resumed(room, world.policy, self._engine.now()))

        for count, stored in enumerate(await self._store.live_rooms()):
            if count % 100 == 99:
                await asyncio.sleep(0)  # a lease is renewed on this loop
            if not self._open(stored, resume):
                if stored.code == HOUSE:
                    raise UserError(
                        f"Cannot open the house table in {self._store.location}: {world.unplayable[HOUSE]}"
                    )
                world.dormant.add(stored.code)
                batch.rooms[stored.code] = snapshot.shelved(stored)
        if HOUSE not in world.rooms:
            house = lobby.open_house(self._engine.begin())
            self._engine.restore(house)
            batch.rooms[HOUSE] = snapshot.dump(house)
        if batch:
            await self._store.commit(batch)

    async def fetch(self, session_id: str, need: Need) -> list[bytes] | None:
        """Meets a need, and returns the page of history if that was it. Raises Unavailable or a Refusal."""
        await self._journal.settled()  # else the store could be behind the world
        match need:
            case NeedSession():
                self._world.remember(*await self._store.session(session_id))
            case NeedRoom(code):
                async with self._waking:
                    await self._wake(code)
            case NeedHistory(before, limit):
                if before is not None and not await self._store.game(before):
                    raise Refusal("bad_message", 'HISTORY: "before" is not the gameID of a game.')
                return await self._store.history(session_id, before, limit)
        return None

    async def _wake(self, code: str) -> None:
        if code not in self._world.dormant:
            return
        await self._journal.settled()
        stored = await self._store.room(code)
        if code not in self._world.dormant:  # the change that put it to sleep was dropped
            return
        if stored is None:
            self._world.dormant.remove(code)
            return

        def wake(room: Room) -> None:
            change = self._engine.begin()
            upkeep.wake(change, room)
            self._engine.enact(change)

        if not self._open(stored, wake):
            self._journal.batch.rooms[code] = snapshot.shelved(stored)
            self._journal.record(Entry((), undo=lambda: self._world.unplayable.__delitem__(code)))

    def _open(self, stored: Snapshot, use: Callable[[Room], None]) -> bool:
        try:
            use(snapshot.load(stored.text, self._world.games))
        except Exception as error:
            reason = str(error) if isinstance(error, Unplayable) else "its game fails."
            self._world.unplayable[stored.code] = reason
            faulty = not isinstance(error, Unplayable) or error.__cause__ is not None
            log.warning(
                "A stored room is set aside", extra={"room": stored.code, "cause": reason}, exc_info=faulty
            )
            return False
        return True

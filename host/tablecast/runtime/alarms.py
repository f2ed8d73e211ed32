"""One timer for each room, set for the next thing that is due in it."""

import asyncio

from tablecast.core import upkeep
from tablecast.core.change import Change
from tablecast.core.policy import ms
from tablecast.runtime.engine import FAULT_SECONDS, Engine


class Alarms:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._world = engine, engine.world
        self._loop = asyncio.get_running_loop()
        self._set: dict[str, tuple[int, asyncio.TimerHandle]] = {}

    def watch(self, code: str, rest: float = 0) -> None:
        room, now = self._world.rooms.get(code), self._engine.now()
        due = upkeep.next_due(room, self._world.policy, now) if room else None
        current = self._set.get(code)
        if due is not None:
            due = max(due, now + ms(rest))
            # Most moves only put a deadline off. The early alarm then finds nothing due, and is set again.
            if current is not None and current[0] <= due and not rest:
                return
        if current is not None:
            self._set.pop(code)[1].cancel()
        if due is not None:
            self._set[code] = due, self._loop.call_later((due - now + 1) / 1000, self._ring, code)

    def stop(self) -> None:
        for _, handle in self._set.values():
            handle.cancel()
        self._set.clear()

    def _ring(self, code: str) -> None:
        del self._set[code]
        room = self._world.rooms[code]

        def tick(change: Change) -> None:
            upkeep.tick(change, room)
            if not change.rooms:
                self._engine.count_down(room)

        self.watch(code, 0 if self._engine.attempt(room, tick) else FAULT_SECONDS)

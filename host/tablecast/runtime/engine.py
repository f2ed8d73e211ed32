"""Applies a decided change to the world, and returns its outcome: writes, publications and a rollback.

All of a game's code runs before the world is touched, so an exception in it leaves no trace.
"""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tablecast.core import snapshot
from tablecast.core.change import Change, Entropy
from tablecast.core.model import Room
from tablecast.core.world import Replaced, World
from tablecast.runtime.group_commit import RETRY_SECONDS, GroupCommit, Outcome
from tablecast.runtime.retained import RetainedState, Shown
from tablecast.store.interface import Batch

FAULT_SECONDS = 10.0  # how long a room is left alone after its game raised an exception

log = logging.getLogger(__name__)

Watcher = Callable[[str, float], None]  # takes a changed room's code, and how many seconds to leave it alone


class Engine:
    def __init__(
        self,
        world: World,
        retained: RetainedState,
        commits: GroupCommit,
        now: Callable[[], int],
        entropy: Entropy,
    ) -> None:
        self.world, self.now = world, now
        self.watchers: list[Watcher] = []
        self._retained, self._commits, self._entropy = retained, commits, entropy

    def begin(self, loaded: Mapping[Any, Any] | None = None) -> Change:
        return Change(self.world, self.now(), self._entropy, loaded or {})

    def restore(self, room: Room) -> None:
        """Takes in a room that is already stored."""
        self._retained.restore(room, self.now())
        self.world.put(room.code, room)

    def apply(self, change: Change) -> Outcome:
        """The caller must submit the outcome before it applies another change."""
        writes = writes_of(change)
        publications, shown = self._retained.show(change.rooms, change.now, change.greeted)
        replaced = self.world.apply(change.rooms, change.session, change.receipt)
        self._tell_watchers(shown, 0)
        return Outcome(writes, publications + change.messages, partial(self._roll_back, replaced, shown))

    def attempt(self, room: Room, decision: Callable[[Change], None]) -> bool:
        """Carries out one of the host's own decisions. A fault in the game harms only this room."""
        change = self.begin()
        try:
            decision(change)
            if change.rooms:
                self._commits.submit(self.apply(change))
        except Exception:
            log.exception("A game failed", extra={"room": room.code, "game": room.game})
            return False
        return True

    def count_down(self, room: Room) -> None:
        """Publishes what the passing of time alone has changed. Nothing is stored."""
        publications, shown = self._retained.show({room.code: room}, self.now())
        if publications:
            self._commits.submit(Outcome(None, publications, partial(self._retained.roll_back, shown)))

    def _roll_back(self, replaced: Replaced, shown: Shown) -> None:
        self.world.revert(replaced)
        self._retained.roll_back(shown)
        self._tell_watchers(shown, RETRY_SECONDS)

    def _tell_watchers(self, shown: Shown, rest: float) -> None:
        for code in shown:
            for watcher in self.watchers:
                watcher(code, rest)


def writes_of(change: Change) -> Batch:
    return Batch(
        rooms={code: snapshot.dump(room) if room else None for code, room in change.rooms.items()},
        sessions={change.session.id: change.session} if change.session else {},
        receipts=[change.receipt] if change.receipt else [],
        games={game.game_id: game for game in change.games},
        log=change.log,
        results=change.results,
    )

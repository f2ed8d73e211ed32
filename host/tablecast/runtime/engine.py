"""Turns a decision into the new world, a place in the next transaction, and publications."""

import logging
from collections.abc import Callable, Iterable, Sequence

from tablecast.core import snapshot, views
from tablecast.core.change import Change, Entropy
from tablecast.core.model import Room
from tablecast.core.views import Publication, View
from tablecast.core.world import World
from tablecast.runtime.journal import RETRY_SECONDS, Entry, Journal

FAULT_SECONDS = 10.0  # how long a room rests after its game raised an exception

log = logging.getLogger(__name__)

Watcher = Callable[[str, float], None]  # a room's code, and how many seconds to leave it alone


class Engine:
    def __init__(self, world: World, journal: Journal, now: Callable[[], int], entropy: Entropy) -> None:
        self.world, self.now = world, now
        self.watchers: list[Watcher] = []
        self._journal, self._entropy = journal, entropy
        self._views: dict[str, View] = {}

    def begin(self) -> Change:
        return Change(self.world, self.now(), self._entropy)

    def restore(self, room: Room) -> None:
        """Takes in a room that is already stored."""
        self._views[room.code] = views.render(room, self.now())
        self.world.put(room.code, room)

    def retained(self) -> list[Publication]:
        return [each for view in self._views.values() for each in views.retained(view)]

    def enact(
        self,
        change: Change,
        last: Sequence[Publication] = (),
        dropped: Callable[[], Sequence[Publication]] | None = None,
        received: float | None = None,
    ) -> None:
        """`last` follows the change's own publications. If a game's code raises, nothing has happened."""
        before = {code: self._views[code] for code in change.rooms if code in self._views}
        after = {
            code: views.render(room, change.now, before.get(code))
            for code, room in change.rooms.items()
            if room is not None and not room.dormant
        }
        snapshots = {code: snapshot.dump(room) if room else None for code, room in change.rooms.items()}
        publications = views.difference([*before.values()], [*after.values()], change.greeted)
        publications += [(f"sessions/{session}/chat", line, False) for session, line in change.chat]
        publications += last

        replaced = self.world.apply(change.rooms, change.session, change.receipt)
        self._journal.batch.add(change, snapshots)

        def undo() -> None:
            self.world.revert(replaced)
            self._show(snapshots, before, RETRY_SECONDS)

        self._journal.record(Entry(publications, undo, dropped, received))
        self._show(snapshots, after, 0)

    def count_down(self, room: Room) -> None:
        """Publishes what the passing of time alone has changed. Nothing is stored."""
        before = self._views[room.code]
        after = self._views[room.code] = views.render(room, self.now(), before)
        if publications := views.difference([before], [after]):
            self._journal.record(Entry(publications, lambda: self._views.update({room.code: before})))

    def attempt(self, room: Room, decision: Callable[[Change], None]) -> bool:
        """Carries out one of the host's own decisions. A fault in the game harms only this room."""
        change = self.begin()
        try:
            decision(change)
            if change.rooms:
                self.enact(change)
        except Exception:
            log.exception("A game failed", extra={"room": room.code, "game": room.game})
            return False
        return True

    def _show(self, codes: Iterable[str], shown: dict[str, View], rest: float) -> None:
        for code in codes:
            if code in shown:
                self._views[code] = shown[code]
            else:
                self._views.pop(code, None)
            for watcher in self.watchers:
                watcher(code, rest)

"""Turns a decision into the new world, a place in the next transaction, and publications."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from tablecast.core import snapshot
from tablecast.core.change import Change, Entropy
from tablecast.core.model import Room
from tablecast.core.topics import views
from tablecast.core.topics.views import Publication, Update, View
from tablecast.core.world import Undo, World
from tablecast.runtime.journal import RETRY_SECONDS, Entry, Journal
from tablecast.runtime.stages import Stages, run_abreast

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

    def enact(self, change: Change) -> None:
        run_abreast(self.enacting(change))

    def enacting(
        self,
        change: Change,
        last: Sequence[Publication] = (),
        dropped: Callable[[], Sequence[Publication]] | None = None,
        received: float | None = None,
    ) -> Stages:
        """`last` follows the change's own publications. If a game's code raises, nothing has happened."""
        snapshots = {code: snapshot.dump(room) if room else None for code, room in change.rooms.items()}
        yield
        publications, times = self._show(change.rooms, change.now, change.greeted)
        for session, line in change.chat:
            publications.append((f"sessions/{session}/chat", line, False))
        publications += last
        yield
        replaced = self.world.apply(change.rooms, change.session, change.receipt)
        self._journal.batch.add(change, snapshots)
        self._journal.record(Entry(publications, partial(self._undo, replaced, times), dropped, received))
        yield
        for code in snapshots:
            for watcher in self.watchers:
                watcher(code, 0)

    def count_down(self, room: Room) -> None:
        """Publishes what the passing of time alone has changed. Nothing is stored."""
        publications, times = self._show({room.code: room}, self.now())
        if publications:
            self._journal.record(Entry(publications, partial(self._show_again, times)))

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

    def _show(
        self, rooms: Mapping[str, Room | None], now: int, greeted: str | None = None
    ) -> tuple[list[Publication], dict[str, int]]:
        """Moves the views on. Also returns the time that each showed before, for `_show_again`."""
        update, times = Update(), {}
        try:
            for code, room in rooms.items():
                view = self._views.get(code) or self._views.setdefault(code, View(code))
                times[code] = view.at
                if room is None or room.dormant:
                    self._views.pop(code).clear(update)
                else:
                    if greeted:
                        view.forget(greeted)
                    view.show(room, now, update)
        except Exception:
            self._show_again(times)
            raise
        return update.publications(len(rooms)), times

    def _show_again(self, times: Mapping[str, int]) -> None:
        """Takes views back to the world's rooms, as they were last published."""
        for code, time in times.items():
            if room := self.world.rooms.get(code):
                self._views[code] = views.render(room, time)
            else:
                self._views.pop(code, None)

    def _undo(self, replaced: Undo, times: Mapping[str, int]) -> None:
        self.world.revert(replaced)
        self._show_again(times)
        for code in times:
            for watcher in self.watchers:
                watcher(code, RETRY_SECONDS)

"""The retained topics of every room in memory, as they will be once all submitted outcomes are published."""

from collections.abc import Mapping

from tablecast.core.model import Room
from tablecast.core.topics import views
from tablecast.core.topics.names import Publication
from tablecast.core.topics.views import Update, View
from tablecast.core.world import World

Shown = Mapping[str, int]  # by room: the time that its view showed before a change


class RetainedState:
    def __init__(self, world: World) -> None:
        self._world = world
        self._views: dict[str, View] = {}

    def restore(self, room: Room, now: int) -> None:
        self._views[room.code] = views.render(room, now)

    def everything(self) -> list[Publication]:
        rooms = [each for view in self._views.values() for each in views.retained(view)]
        games = views.catalogue(self._world.games.values())
        return [*((topic, payload, True) for topic, payload in games.items()), *rooms]

    def show(
        self, rooms: Mapping[str, Room | None], now: int, greeted: str | None = None
    ) -> tuple[list[Publication], Shown]:
        """The topics that differ for these rooms, and what `roll_back` needs to take them back."""
        update, shown = Update(), {}
        try:
            for code, room in rooms.items():
                view = self._views.get(code) or self._views.setdefault(code, View(code))
                shown[code] = view.at
                if room is None or room.dormant:
                    self._views.pop(code).clear(update)
                else:
                    if greeted:
                        view.forget(greeted)
                    view.show(room, now, update)
        except Exception:
            self.roll_back(shown)
            raise
        return update.publications(len(rooms)), shown

    def roll_back(self, shown: Shown) -> None:
        """Makes the views agree with the world again."""
        for code, time in shown.items():
            if room := self._world.rooms.get(code):
                self.restore(room, time)
            else:
                self._views.pop(code, None)

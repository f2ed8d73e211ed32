"""What one decision changes: all of it is stored and published, or none."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tablecast.core.model import Event, Receipt, Room, Session
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Result
from tablecast.core.topics.names import Publication
from tablecast.core.world import World
from tablecast.kit.game import Game

Entropy = Callable[[], bytes]  # gives 32 fresh secret bytes


class Change(Struct):
    """A decision fills this in. The world stays as it was until the runtime applies it.

    A Struct makes each empty default anew.
    """

    world: World
    now: int
    entropy: Entropy
    loaded: Mapping[Any, Any] = {}  # the store's answers to the command's queries
    rooms: dict[str, Room | None] = {}  # None: it has expired
    session: Session | None = None
    receipt: Receipt | None = None
    games: list[GameEntry] = []
    log: list[LogEntry] = []
    results: list[Result] = []
    messages: list[Publication] = []  # not retained, such as chat
    greeted: str | None = None  # the session whose private topics are published again
    extras: dict[str, Any] = {}  # more keys for the reply
    events: dict[str, list[Event]] = {}

    def rules(self, room: Room) -> type[Game]:
        return self.world.games[room.game]

    def room(self, code: str) -> Room | None:
        """The room as this change has left it so far."""
        return self.rooms.get(code) or self.world.rooms.get(code)

    def room_of(self, session: Session) -> Room | None:
        room = None if session.room is None else self.room(session.room)
        return room if room is not None and room.attended_by(session.id) else None

    def seq(self, room: Room) -> int:
        """The room's `seq` once this change has edited it. However many edits, it rises by one."""
        return room.seq if room.code in self.events else room.seq + 1

    def edit(self, room: Room, *events: Event, **fields: Any) -> Room:
        seq = self.seq(room)
        told = self.events.setdefault(room.code, [])
        told += events
        return self.keep(replace(room, seq=seq, changed_at=self.now, events=told, **fields))

    def keep(self, room: Room) -> Room:
        """Stores the room without raising its `seq`."""
        self.rooms[room.code] = room
        return room


def event(kind: str, player_id: str | None = None, **facts: Any) -> Event:
    who = {} if player_id is None else {"playerID": player_id}
    return {"type": kind, **who, **facts}

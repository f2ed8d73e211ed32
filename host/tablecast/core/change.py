"""What one decision changes. All of it is stored and published, or none.

A decision only fills in a `Change`. The world stays as it was until the runtime applies it, so a refusal
has nothing to clean up. Each method that edits a room returns the new room, and the next edit must start
from that one.
"""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tablecast.core.effects import Effect
from tablecast.core.model import Receipt, Room, Session
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Result
from tablecast.core.topics.names import Publication
from tablecast.core.world import World
from tablecast.kit.game import Event, Game, event
from tablecast.kit.traits import Traits, traits

__all__ = ["Change", "Entropy", "event"]

Entropy = Callable[[], bytes]  # gives 32 fresh secret bytes


class Change(Struct):
    world: World
    now: int  # by the steady clock
    entropy: Entropy
    loaded: Mapping[Any, Any] = {}  # the store's answers to the command's queries
    skew: int = 0
    admitted: bool = False  # the sender has left a room on another shard for this one, so no key stops it
    wall: int = 0  # the time of day: `now` and `skew` together
    destination: str | None = None  # the session's next room, if another shard is to hold it; "" for no room
    # A Struct makes each empty default anew.
    rooms: dict[str, Room | None] = {}  # None: it has expired
    spectators: dict[str, dict[str, None]] = {}  # by room: the ids of those who came, went or changed
    session: Session | None = None  # the sender's
    sessions: dict[str, Session] = {}  # other players', by id
    receipt: Receipt | None = None
    games: list[GameEntry] = []
    log: list[LogEntry] = []
    results: list[Result] = []
    writes: dict[str, Any] = {}  # more fields of the store's Batch
    effects: list[Effect] = []
    messages: list[Publication] = []  # not retained, such as chat
    secrets: dict[tuple[str, str], list[Event]] = {}  # by room and playerID: events for that player alone
    greeted: str | None = None  # the session whose private topics are published again
    extras: dict[str, Any] = {}  # more keys for the reply
    events: dict[str, list[Event]] = {}

    def __post_init__(self) -> None:
        self.wall = self.now + self.skew

    def rules(self, room: Room) -> type[Game]:
        return self.world.games[room.game]

    def traits(self, room: Room) -> Traits:
        return traits(self.world.games[room.game])

    def room(self, code: str) -> Room | None:
        """The room as this change has left it so far."""
        return self.rooms[code] if code in self.rooms else self.world.rooms.get(code)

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
        edited = replace(room, seq=seq, changed_at=self.wall, skew=self.skew, events=told, **fields)
        self.rooms[room.code] = edited
        return edited

    def keep(self, room: Room) -> Room:
        """Stores the room without raising its `seq`."""
        self.rooms[room.code] = room
        return room

"""What the host remembers. Every value is immutable, and times are Unix milliseconds.

These fields are the stored format: a change to them needs a step in `snapshot.py`.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from tablecast.kit.game import Game
from tablecast.kit.messages import Message

HOUSE = "HOUSE"

Kind = Literal["human", "bot", "guest"]
Level = Literal["easy", "hard"]
Status = Literal["waiting", "playing", "finished", "abandoned"]
Event = dict[str, Any]


def kind_of(player_id: str) -> str:
    """What made the id. Only the host's have a dot."""
    kind, dot, _ = player_id.partition(".")
    return kind if dot else "human"


def key_hash(code: str, key: str) -> str:
    return sha256(f"{code}/{key}".encode()).hexdigest()


class Session(NamedTuple):
    id: str
    name: str
    room: str | None = None  # where it went last; a kick or an expiry does not reset this


class Receipt(NamedTuple):
    """The first reply to an accepted command that had an `id`."""

    session: str
    number: int  # counts the session's receipts
    id: bytes  # as JSON, so that 7 is not "7"
    fingerprint: bytes
    reply: bytes
    at: int


class Seat(Struct, frozen=True):
    player_id: str
    name: str
    kind: Kind = "human"
    ready: bool = False
    present: bool = True
    attending: bool = True  # its session is in this room, and gets this room's private topics
    level: Level | None = None

    @property
    def left(self) -> bool:
        """Whether a bot or a guest stands in for the human who sat here."""
        return self.kind != kind_of(self.player_id)


class Spectator(Struct, frozen=True):
    player_id: str
    name: str
    absent_since: int | None = None
    queued: bool = False  # for the house table's next game


class Match(Struct, frozen=True):
    """One game in a room. It has its own list of players, because it outlasts the seats."""

    game_id: str
    seed: str
    rules_version: int
    position: Game
    players: tuple[str, ...]
    names: tuple[str, ...]
    started_at: int
    status: Status = "playing"
    finished_at: int | None = None
    step: int = 0
    step_seq: int = 0  # the room's `seq` at the last step
    deadline: int | None = None
    timer_ends: int | None = None
    timeouts: tuple[int, ...] = ()  # how many times running each seat has timed out
    idle_since: tuple[int, ...] = ()  # the `seq` since which each seat has had no move; 0 while it has one

    @property
    def commitment(self) -> str:
        return sha256(bytes.fromhex(self.seed)).hexdigest()


class Room(Struct, frozen=True):
    code: str
    game: str
    name: str
    options: Message
    active_at: int  # of the last command; expiry counts from here
    quick: bool = False
    creator: str | None = None
    owner: str | None = None
    key_hash: str | None = None
    status: Status = "waiting"
    seats: tuple[Seat, ...] = ()  # while a game runs, in step with `match.players`
    spectators: tuple[Spectator, ...] = ()
    banned: tuple[str, ...] = ()
    ids_made: int = 0
    starts_at: int | None = None
    deserted_at: int | None = None
    match: Match | None = None
    seq: int = 0
    changed_at: int = 0
    events: Sequence[Event] = ()
    dormant: bool = False  # stored, but out of memory and off the topics

    def seat_of(self, player_id: str) -> Seat | None:
        for seat in self.seats:
            if seat.player_id == player_id:
                return seat
        return None

    def spectator(self, player_id: str) -> Spectator | None:
        return next((each for each in self.spectators if each.player_id == player_id), None)

    def attended_by(self, player_id: str) -> bool:
        seat = self.seat_of(player_id)
        return (seat is not None and seat.attending) or self.spectator(player_id) is not None

    @property
    def humans(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.kind == "human"]

    @property
    def running(self) -> Match | None:
        return self.match if self.status == "playing" else None

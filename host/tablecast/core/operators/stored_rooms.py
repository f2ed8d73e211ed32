"""A room as its snapshot shows it. This needs none of the game's code, and reads nothing that is hidden."""

from typing import Any

import msgspec
import orjson
from msgspec import Struct

from tablecast.core.model import Seat, Status
from tablecast.core.records.games import GameEntry
from tablecast.core.snapshot import Snapshot

_LISTING_KEYS = ("gameID", "room", "game", "name", "status", "startedAt", "finishedAt", "summary")


class _Match(Struct, frozen=True):
    game_id: str
    players: tuple[str, ...]


class StoredRoom(Struct, frozen=True):
    """Some of the fields of a `Room`."""

    code: str
    game: str
    name: str
    active_at: int
    skew: int = 0
    owner: str | None = None
    status: Status = "waiting"
    seats: tuple[Seat, ...] = ()
    match: _Match | None = None
    dormant: bool = False

    @property
    def last_active(self) -> int:
        """By the wall clock."""
        return self.active_at + self.skew

    @property
    def running(self) -> str | None:
        """The gameID."""
        return self.match.game_id if self.match and self.status == "playing" else None


class _Stored(Struct):
    room: StoredRoom


def read_room(snapshot: Snapshot | None) -> StoredRoom | None:
    """None if there is none. A damaged room has only its code, so that it can still be closed."""
    if snapshot is None:
        return None
    try:
        return msgspec.json.decode(snapshot.text, type=_Stored).room
    except ValueError:
        return StoredRoom(snapshot.code, "", "Damaged room", 0, dormant=True)


def entry_of(header: dict[str, Any]) -> GameEntry:
    """A game's entry in the history, from its record without the moves."""
    humans = [seat["playerID"] for seat in header["seats"] if seat["kind"] == "human"]
    listing = {key: header[key] for key in _LISTING_KEYS}
    return GameEntry(header["gameID"], header["status"], humans, orjson.dumps(listing), orjson.dumps(header))


def abandoned(header: bytes, now: int) -> GameEntry:
    return entry_of(orjson.loads(header) | {"status": "abandoned", "finishedAt": now})

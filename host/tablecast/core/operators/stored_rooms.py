"""Closing a room that is only in the store. It needs none of the game's code, which may not be loaded."""

from typing import NamedTuple

import orjson

from tablecast.core.model import kind_of
from tablecast.core.records.games import GameEntry
from tablecast.core.snapshot import Snapshot

_LISTING_KEYS = ("gameID", "room", "game", "name", "status", "startedAt", "finishedAt", "summary")


class StoredRoom(NamedTuple):
    code: str
    game: str
    name: str
    active_at: int
    players: list[str]  # who has a seat
    running: str | None  # the gameID


def read_room(snapshot: Snapshot | None) -> StoredRoom | None:
    """None if there is none, or it is damaged."""
    if snapshot is None:
        return None
    try:
        room = orjson.loads(snapshot.text)["room"]
        players = [seat["player_id"] for seat in room["seats"] if seat["kind"] == "human"]
        running = room["match"]["game_id"] if room["status"] == "playing" else None
        return StoredRoom(snapshot.code, room["game"], room["name"], room["active_at"], players, running)
    except (ValueError, LookupError, TypeError):
        return None


def abandoned(header: bytes, now: int) -> GameEntry:
    """A running game's entry in the history, as abandoned."""
    game = orjson.loads(header) | {"status": "abandoned", "finishedAt": now}
    humans = [seat["playerID"] for seat in game["seats"] if kind_of(seat["playerID"]) == "human"]
    listing = {key: game[key] for key in _LISTING_KEYS}
    return GameEntry(game["gameID"], "abandoned", humans, orjson.dumps(listing), orjson.dumps(game))

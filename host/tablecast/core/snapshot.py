"""A room as stored text. Rooms are restored from this, never by replay, so a rules fix cannot break them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson
from pydantic import TypeAdapter

from tablecast.core.model import Room
from tablecast.games.game import Game
from tablecast.games.messages import Message
from tablecast.games.steps import load_position

FORMAT = 1

_ROOM = TypeAdapter(Room)


class Snapshot(NamedTuple):
    code: str
    dormant: bool
    text: bytes  # JSON


class Unplayable(Exception):
    """A stored room that this host cannot open, as when its game is not loaded."""


def dump(room: Room) -> Snapshot:
    return Snapshot(room.code, room.dormant, orjson.dumps({"format": FORMAT, "room": room}, default=_plain))


def load(text: bytes, games: Mapping[str, type[Game]]) -> Room:
    try:
        stored = orjson.loads(text)
        if stored["format"] > FORMAT:
            raise Unplayable("a newer release stored it.")
        fields = stored["room"]
        rules = games.get(fields["game"])
        if rules is None:
            raise Unplayable(f'the game "{fields["game"]}" is not loaded.')
        fields["options"] = rules.options.model_validate(fields["options"])
        if match := fields["match"]:
            match["position"] = load_position(rules, match["position"], match["rules_version"])
            match["rules_version"] = rules.rules_version
        return _ROOM.validate_python(fields)
    except Unplayable:
        raise
    except Exception as error:  # a game's `upgrade` may raise anything; the cause may quote hidden cards
        raise Unplayable("its stored game does not fit the rules that are loaded.") from error


def shelved(snapshot: Snapshot) -> Snapshot:
    """An unplayable room, dormant and with nobody attending: its players may go elsewhere meanwhile."""
    try:
        stored = orjson.loads(snapshot.text)
        room = stored["room"]
        for seat in room["seats"]:
            if seat["kind"] == "human":
                seat.update(attending=False, present=False)
        room.update(dormant=True, spectators=[])
        if room["status"] == "waiting":
            room.update(seats=[], owner=None, starts_at=None)
    except (ValueError, LookupError, TypeError):  # damaged: keep its bytes for whoever can mend it
        return snapshot._replace(dormant=True)
    return Snapshot(snapshot.code, True, orjson.dumps(stored))


def _plain(value: object) -> Any:
    if isinstance(value, Message):
        return value.plain
    raise TypeError

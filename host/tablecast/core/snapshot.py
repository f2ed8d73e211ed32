"""A room as stored text. Rooms are restored from this, never by replay, so a rules fix cannot break them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import orjson
from msgspec.structs import replace

from tablecast.core.model import Room
from tablecast.kit.game import Game
from tablecast.kit.messages import Message
from tablecast.kit.steps import load_position

FORMAT = 1


class Snapshot(NamedTuple):
    code: str
    dormant: bool
    text: bytes  # JSON


class Unplayable(Exception):
    """A stored room that this host cannot open, as when its game is not loaded."""


def dump(room: Room) -> Snapshot:
    match = room.match and replace(room.match, position=_raw(room.match.position))
    stored = replace(room, options=room.options.plain, match=match, events=_raw(room.events))
    return Snapshot(room.code, room.dormant, msgspec.json.encode({"format": FORMAT, "room": stored}))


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
        return msgspec.convert(fields, Room, strict=False)
    except Unplayable:
        raise
    except Exception as error:  # a game's `upgrade` may raise anything; the cause may quote hidden cards
        raise Unplayable("its stored game does not fit the rules that are loaded.") from error


def set_aside(snapshot: Snapshot) -> Snapshot:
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


def _raw(value: object) -> msgspec.Raw:
    """A game's values are encoded as on its topics. msgspec has other rules, as for a set."""
    return msgspec.Raw(orjson.dumps(value, default=_plain))


def _plain(value: object) -> Any:
    if isinstance(value, Message):
        return value.plain
    raise TypeError

"""The operators' commands that only read: OVERVIEW, PLAYERS, ROOMS, AUDIT and REPORTS.

A list asks the store for one row more than its page holds, to learn whether there are more.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import orjson

from tablecast.core.change import Change
from tablecast.core.commands.loads import Load, Query
from tablecast.core.commands.row import Loaded
from tablecast.core.model import Session, kind_of
from tablecast.core.operators.audit import SHELL
from tablecast.core.operators.messages import Audit, Overview, Paged, Players, Reports, Rooms
from tablecast.core.operators.model import AuditEntry, Player
from tablecast.core.operators.queries import AuditPage, PlayerPage, RoomPage, Totals
from tablecast.core.operators.redaction import ERASED_NAME
from tablecast.core.operators.stored_rooms import StoredRoom
from tablecast.core.world import World

Question = Overview | Players | Rooms | Audit | Reports
Json = dict[str, Any]


def loads(_: World, __: Session, message: Question, ___: Loaded) -> Iterator[Load]:
    yield _query(message)


def overview(change: Change, _: Session, message: Overview) -> None:
    change.extras.update(change.loaded[_query(message)])


def players(change: Change, _: Session, message: Players) -> None:
    _page(change, message, "players", [_player(change.world, it) for it in change.loaded[_query(message)]])


def rooms(change: Change, _: Session, message: Rooms) -> None:
    _page(change, message, "rooms", [*map(_room, change.loaded[_query(message)])])


def entries(change: Change, _: Session, message: Audit | Reports) -> None:
    found, named = change.loaded[_query(message)]
    key = "reports" if isinstance(message, Reports) else "entries"
    _page(change, message, key, [_entry(each, named) for each in found])


def _query(message: Question) -> Query:
    match message:
        case Overview():
            return Totals()
        case Players():
            return PlayerPage(message.search, message.only, message.after, message.limit + 1)
        case Rooms():
            return RoomPage(message.search, message.status, message.after, message.limit + 1)
    return AuditPage(isinstance(message, Reports), message.before, message.limit + 1)


def _page(change: Change, message: Paged, key: str, rows: Sequence[Json]) -> None:
    change.extras.update({key: rows[: message.limit], "more": len(rows) > message.limit})


def _player(world: World, player: Player) -> Json:
    code, present = player.room, player.id in world.present
    # Of another shard's room, or a dormant one, it is known only that the player went there last.
    if code is not None and world.shard.has_room(code) and code not in world.dormant:
        code = code if code in world.rooms and world.rooms[code].attended_by(player.id) else None
    occasional = {"operator": player.operator, "banned": player.ban is not None, "reason": player.ban}
    return {
        "playerID": player.id,
        "name": player.name,
        "room": None if occasional["banned"] else code,
        "present": present,
        "seenAt": player.seen_at,
        "createdAt": player.created_at,
        **{key: value for key, value in occasional.items() if value},
    }


def _room(room: StoredRoom) -> Json:
    return {
        "code": room.code,
        "game": room.game,
        "name": room.name,
        "status": room.status,
        "dormant": room.dormant,
        "owner": room.owner,
        "activeAt": room.last_active,
        "players": [
            {"playerID": seat.player_id, "name": seat.name, "kind": seat.kind, "present": seat.present}
            for seat in room.seats
        ],
    }


def _entry(entry: AuditEntry, named: Mapping[str, Player]) -> Json:
    def name_of(player: str) -> str:
        if player in named:
            return named[player].name
        return (
            "The host's shell" if player == SHELL else ERASED_NAME if kind_of(player) == "erased" else player
        )

    about = {"playerID": entry.player, "name": name_of(entry.player)} if entry.player else {}
    return {
        "id": entry.id,
        "at": entry.at,
        "command": entry.command,
        "by": entry.by,
        "byName": name_of(entry.by),
        **about,
        "detail": orjson.Fragment(entry.detail),
    }

"""The commands that concern a session and no room in particular."""

from collections.abc import Iterator

import orjson

from tablecast.core.change import Change
from tablecast.core.commands.loads import GameRecord, HistoryPage, Load
from tablecast.core.commands.messages import Hello, History, MyRooms
from tablecast.core.model import Room, Session
from tablecast.core.rooms import opening, seating
from tablecast.core.topics import lobby
from tablecast.core.world import World
from tablecast.kit.messages import Refusal

HISTORY_PAGE = 20
_MOST_ROOMS = 100


def hello(change: Change, session: Session, message: Hello) -> None:
    room, name = change.room_of(session), message.name or session.name
    change.greeted = session.id
    change.extras["name"] = name
    if room is not None:
        change.keep(room)
    if name != session.name:
        change.session = renamed(change, session, name)


def renamed(change: Change, session: Session, name: str) -> Session:
    """Renames the player in every room in memory. A dormant room learns the name when they return to it."""
    codes = dict.fromkeys([session.room or "", *change.world.rooms_of(session.id)])
    for room in filter(None, map(change.room, codes)):
        seating.rename(change, room, session.id, name)
    return session._replace(name=name)


def my_rooms(change: Change, session: Session, _: MyRooms) -> None:
    world = change.world
    codes = {*world.rooms_of(session.id), *world.created.get(session.id, ())}
    rooms = [room for room in map(world.rooms.__getitem__, codes) if _is_mine(room, session.id)]
    rooms.sort(key=lambda room: (-room.active_at, room.code))
    change.extras["rooms"] = [_listed(change, room, session.id) for room in rooms[:_MOST_ROOMS]]


def _is_mine(room: Room, player_id: str) -> bool:
    seat = room.seat_of(player_id)
    held = seat is not None and (seat.attending or (seat.kind == "human" and room.status == "playing"))
    return held or room.away_owner == player_id or opening.may_close(room, player_id)


def _listed(change: Change, room: Room, player_id: str) -> dict[str, object]:
    turn, mine = None, False
    if (match := room.running) is not None:
        seat = match.position.turn()
        turn = None if seat is None else match.players[seat]
        mine = not match.idle_since[match.players.index(player_id)]
    return {**lobby.entry(room, change.rules(room)), "turn": turn, "myTurn": mine}


def history_loads(_: World, session: Session, message: History, __: object) -> Iterator[Load]:
    if message.before:
        yield GameRecord(message.before)
    yield _page(session, message)


def history(change: Change, session: Session, message: History) -> None:
    if message.before and change.loaded[GameRecord(message.before)] is None:
        raise Refusal("bad_message", 'HISTORY: "before" is not the gameID of a game.')
    change.extras["games"] = [*map(orjson.Fragment, change.loaded[_page(session, message)])]


def _page(session: Session, message: History) -> HistoryPage:
    return HistoryPage(session.id, message.before or None, message.limit or HISTORY_PAGE)

"""The commands that concern a session and no room in particular."""

from collections.abc import Iterator

import orjson

from tablecast.core.change import Change
from tablecast.core.commands.loads import GameRecord, HistoryPage, Load, Survey
from tablecast.core.commands.messages import Hello, History, MyRooms
from tablecast.core.commands.row import Loaded
from tablecast.core.model import Room, Session
from tablecast.core.operators.queries import PlayerWithId
from tablecast.core.operators.steps import Step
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
    rename_in_rooms(change, session, name)
    ShowName(session.id).leave_to_other_shards(change)
    return session._replace(name=name)


class ShowName(Step, frozen=True):
    """Brings the player's stored name to this shard's rooms."""

    player: str

    def needs(self, world: World, loaded: Loaded) -> list[Load]:
        return [PlayerWithId(self.player)]

    def apply(self, change: Change) -> None:
        if (stored := change.loaded[PlayerWithId(self.player)]) is not None:
            rename_in_rooms(change, Session(stored.id, stored.name), stored.name)


def rename_in_rooms(change: Change, session: Session, name: str) -> None:
    codes = dict.fromkeys([session.room or "", *change.world.rooms_of(session.id)])
    for room in filter(None, map(change.room, codes)):
        if (person := room.spectator(session.id) or room.seat_of(session.id)) and person.name != name:
            seating.rename(change, room, session.id, name)


class RoomsOf(Survey, frozen=True):
    player_id: str

    def take(self, world: World) -> list[tuple[int, str, dict[str, object]]]:
        """A sort key, the code and the entry of each room. The last active one sorts first."""
        codes = {*world.rooms_of(self.player_id), *world.created.get(self.player_id, ())}
        rooms = (room for room in map(world.rooms.__getitem__, codes) if _is_mine(room, self.player_id))
        latest = sorted((-room.active_at, room.code) for room in rooms)[:_MOST_ROOMS]
        return [(rank, code, _listed(world, world.rooms[code], self.player_id)) for rank, code in latest]


def my_rooms_loads(_: World, session: Session, __: MyRooms, ___: object) -> Iterator[Load]:
    yield RoomsOf(session.id)


def my_rooms(change: Change, session: Session, _: MyRooms) -> None:
    answers = RoomsOf(session.id).answers(change.world, change.loaded)
    rooms = sorted(tuple(room) for answer in answers for room in answer)
    change.extras["rooms"] = [entry for _, _, entry in rooms[:_MOST_ROOMS]]


def _is_mine(room: Room, player_id: str) -> bool:
    seat = room.seat_of(player_id)
    held = seat is not None and (seat.attending or (seat.kind == "human" and room.status == "playing"))
    return held or room.away_owner == player_id or opening.may_close(room, player_id)


def _listed(world: World, room: Room, player_id: str) -> dict[str, object]:
    turn, mine = None, False
    if (match := room.running) is not None:
        seat = match.position.turn()
        turn = None if seat is None else match.players[seat]
        mine = not match.idle_since[match.players.index(player_id)]
    return {**lobby.entry(room, world.games[room.game]), "turn": turn, "myTurn": mine}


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

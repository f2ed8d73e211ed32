"""Who sits and who watches in a room.

Every way out of a room goes through `leave`. While a game runs, its seats stay in step with the game's
players, so a seat is then taken over and never removed.
"""

from typing import Any

from msgspec.structs import replace

from tablecast.core.change import Change, event
from tablecast.core.model import Event, Room, Seat, Session, Spectator
from tablecast.core.rooms import play
from tablecast.kit.messages import Refusal
from tablecast.kit.steps import Arrive


def room_with_code(change: Change, code: str) -> Room:
    if room := change.room(code):
        return room
    if reason := change.world.unplayable.get(code):
        raise Refusal("unknown_game", f"This host cannot open room {code}: {reason}")
    raise Refusal("no_such_room", f'There is no room "{code}".')


def attended(change: Change, session: Session) -> Room:
    room = change.room_of(session)
    if room is None:
        raise Refusal(
            "not_in_room", "You are not in a room. CREATE or JOIN one, or send READY for the house table."
        )
    return room


def seated(room: Room, session: Session) -> Seat:
    seat = room.seat_of(session.id)
    if seat is None or not seat.attending:
        raise Refusal("not_seated", "You are watching, and have no seat.")
    return seat


def edit_seat(change: Change, room: Room, seat: Seat, *events: Event, **fields: Any) -> Room:
    seats = tuple(
        replace(each, **fields) if each.player_id == seat.player_id else each for each in room.seats
    )
    return change.edit(room, *events, seats=seats)


def edit_spectator(change: Change, room: Room, spectator: Spectator, *events: Event, **fields: Any) -> Room:
    spectators = tuple(replace(each, **fields) if each is spectator else each for each in room.spectators)
    return change.edit(room, *events, spectators=spectators)


def has_free_seat(change: Change, room: Room) -> bool:
    """A scorekeeper takes late arrivals."""
    rules = change.rules(room)
    is_open = room.status == "waiting" or (room.status == "playing" and not rules.online)
    return is_open and len(room.seats) < rules.max_players


def sit(change: Change, room: Room, seat: Seat) -> Room:
    told = event("joined", seat.player_id, name=seat.name)
    room = change.edit(room, told, seats=(*room.seats, seat), spectators=_others(room, seat.player_id))
    match = room.running
    if match is None:
        return room
    match = replace(
        match,
        players=(*match.players, seat.player_id),
        names=(*match.names, seat.name),
        timeouts=(*match.timeouts, 0),
        idle_since=(*match.idle_since, 0),
    )
    return play.update_history(change, play.step(change, room, match, len(room.seats) - 1, Arrive()))


def had_seat(room: Room, player_id: str) -> bool:
    """Whether JOIN returns the player to a seat: one still there, or one at a game that has just ended."""
    played = room.status != "waiting" and room.match is not None and player_id in room.match.players
    return (played or room.seat_of(player_id) is not None) and player_id not in room.banned


def sit_again(change: Change, room: Room, player_id: str, name: str) -> Room:
    seats = [*(seat for seat in room.seats if seat.player_id != player_id), Seat(player_id, name)]
    match = room.match
    assert match is not None  # a seat that nobody attends is kept only for a game
    seats.sort(key=lambda seat: match.players.index(seat.player_id))
    told = event("joined", player_id, name=name)
    room = change.edit(room, told, seats=tuple(seats), spectators=_others(room, player_id))
    return _rename_in_match(change, room, player_id, name)


def _rename_in_match(change: Change, room: Room, player_id: str, name: str) -> Room:
    match = room.running
    if match is None or player_id not in match.players:
        return room
    names = tuple(
        name if player == player_id else old for player, old in zip(match.players, match.names, strict=True)
    )
    return (
        room
        if names == match.names
        else play.update_history(change, change.edit(room, match=replace(match, names=names)))
    )


def rename(change: Change, room: Room, player_id: str, name: str) -> Room:
    told = event("renamed", player_id, name=name)
    if (seat := room.seat_of(player_id)) is not None and seat.attending:
        return _rename_in_match(change, edit_seat(change, room, seat, told, name=name), player_id, name)
    spectator = room.spectator(player_id)
    return edit_spectator(change, room, spectator, told, name=name) if spectator else room


def watch(change: Change, room: Room, spectator: Spectator) -> Room:
    spectators = (*_others(room, spectator.player_id), spectator)
    return change.edit(room, event("watching", spectator.player_id), spectators=spectators)


def leave(change: Change, room: Room, player_id: str, why: str = "left") -> Room:
    """Gives up the player's place. In a running game a bot or a guest takes the seat over."""
    room = change.edit(room, event(why, player_id), spectators=_others(room, player_id))
    seat = room.seat_of(player_id)
    if seat is None:
        return room
    if room.owner == player_id:
        place = room.seats.index(seat)
        heirs = (
            each.player_id for each in room.seats[place + 1 :] + room.seats[:place] if each.kind == "human"
        )
        room = hand_over(change, room, next(heirs, None))
    if room.status != "playing":
        return change.edit(room, seats=tuple(each for each in room.seats if each is not seat))
    stand_in = {"kind": "bot", "level": "easy"} if change.rules(room).online else {"kind": "guest"}
    return edit_seat(change, room, seat, attending=False, present=False, **stand_in)


def stand_up(change: Change, room: Room, player_id: str, name: str) -> Room:
    return watch(change, leave(change, room, player_id), Spectator(player_id, name))


def go_to(change: Change, session: Session, code: str) -> None:
    """Points the session at a room, and takes it out of the one that it attended."""
    if session.room != code:
        if (before := change.room_of(session)) is not None:
            step_out(change, before, session.id)
        change.session = session._replace(room=code)


def step_out(change: Change, room: Room, player_id: str) -> Room:
    """The player goes to another room. Only a seat in a running game is kept."""
    seat = room.seat_of(player_id)
    if room.status == "playing" and seat is not None and seat.attending:
        return edit_seat(
            change, room, seat, event("presence", player_id, present=False), attending=False, present=False
        )
    return leave(change, room, player_id)


def hand_over(change: Change, room: Room, owner: str | None) -> Room:
    return change.edit(room, event("owner", playerID=owner), owner=owner)


def reopen(change: Change, room: Room) -> Room:
    """Makes an ended room wait for a rematch, without the seats that were kept only for the last game."""
    if room.status == "waiting":
        return room
    room = change.edit(room, status="waiting")
    for seat in room.seats:
        if seat.left or seat.player_id in room.banned:  # not `leave`: its player may be watching
            room = change.edit(room, seats=tuple(each for each in room.seats if each is not seat))
        elif seat.kind == "human" and not seat.attending:
            room = leave(change, room, seat.player_id)
    return room


def mark_presence(change: Change, room: Room, player_id: str) -> Room:
    """Makes the room agree with the world on whether someone who attends it is present."""
    present = player_id in change.world.present
    told = event("presence", player_id, present=present)
    seat, spectator = room.seat_of(player_id), room.spectator(player_id)
    if seat is not None and seat.attending and seat.present != present:
        return edit_seat(change, room, seat, told, present=present)
    if spectator is not None and (spectator.absent_since is None) != present:
        return edit_spectator(change, room, spectator, told, absent_since=None if present else change.now)
    return room


def _others(room: Room, player_id: str) -> tuple[Spectator, ...]:
    return tuple(each for each in room.spectators if each.player_id != player_id)

"""Who sits and who watches in a room, and what follows from it."""

from typing import Any

from msgspec.structs import replace

from tablecast.core.change import Change, event
from tablecast.core.model import HOUSE, Event, Room, Seat, Spectator
from tablecast.core.policy import ms
from tablecast.core.records.games import game_entry
from tablecast.core.rooms import play
from tablecast.kit.steps import Arrive


def edit_seat(change: Change, room: Room, seat: Seat, *events: Event, **fields: Any) -> Room:
    seats = tuple(replace(each, **fields) if each is seat else each for each in room.seats)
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
    return refile(change, play.step(change, room, match, len(room.seats) - 1, Arrive()))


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
    return rename_in_match(change, room, player_id, name)


def rename_in_match(change: Change, room: Room, player_id: str, name: str) -> Room:
    match = room.running
    if match is None or player_id not in match.players:
        return room
    names = tuple(
        name if player == player_id else old for player, old in zip(match.players, match.names, strict=True)
    )
    return (
        room if names == match.names else refile(change, change.edit(room, match=replace(match, names=names)))
    )


def refile(change: Change, room: Room) -> Room:
    """Brings the history's entry for the room's game up to date."""
    if room.match is not None and room.status != "waiting":
        change.games.append(game_entry(room, room.match))
    return room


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


def settle(change: Change, room: Room) -> Room:
    """Draws every consequence of a change of seats: an owner, a start, an abandoned game."""
    rules = change.rules(room)
    if room.running is not None and rules.online and not room.humans:
        room = play.end(change, room, room.running, "abandoned")
    if room.code == HOUSE and room.status != "playing":
        room = _turn_house_over(change, room)
    if room.quick:
        room = _settle_quick(change, room)
    else:
        if room.owner is None and room.humans:
            room = hand_over(change, room, room.humans[0].player_id)
        agreed = room.humans and all(seat.ready for seat in room.humans)
        if room.status == "waiting" and rules.online and agreed and len(room.seats) >= rules.min_players:
            room = play.start(change, room)
    # The house table never expires, so it must forget those who stopped watching.
    oldest = change.now - ms(change.world.policy.idle_room_seconds)
    watching = tuple(each for each in room.spectators if (each.absent_since or change.now) > oldest)
    return room if len(watching) == len(room.spectators) else change.edit(room, spectators=watching)


def start_quick(change: Change, room: Room) -> Room:
    """Starts with those who are ready. Anyone left over from the last game watches."""
    for seat in room.seats:
        if not seat.ready:
            room = stand_up(change, room, seat)
    return play.start(change, room)


def stand_up(change: Change, room: Room, seat: Seat) -> Room:
    return watch(change, leave(change, room, seat.player_id), Spectator(seat.player_id, seat.name))


def _settle_quick(change: Change, room: Room) -> Room:
    if room.status == "playing":
        deserted = not any(seat.present for seat in room.humans)
        if deserted != (room.deserted_at is not None):
            room = change.edit(room, deserted_at=change.now if deserted else None)
    if room.status != "waiting":
        return room
    for seat in room.seats:
        if not seat.present:
            room = leave(change, room, seat.player_id)
    rules, ready = change.rules(room), sum(seat.ready for seat in room.seats)
    if ready == rules.max_players:
        return start_quick(change, room)
    enough = ready >= rules.min_players
    if enough != (room.starts_at is not None):
        starts_at = change.now + ms(change.world.policy.quick_start_seconds)
        room = change.edit(room, starts_at=starts_at if enough else None)
    return room


def _turn_house_over(change: Change, room: Room) -> Room:
    """Those who have played stand up, and those who are queued sit down."""
    if room.status != "waiting":
        risen = (
            Spectator(seat.player_id, seat.name, None if seat.present else change.now)
            for seat in room.seats
            if seat.attending
        )
        room = change.edit(room, status="waiting", seats=(), spectators=(*room.spectators, *risen))
    for spectator in room.spectators:
        if spectator.queued and spectator.absent_since is None and has_free_seat(change, room):
            room = sit(change, room, Seat(spectator.player_id, spectator.name, ready=True))
    return room


def _others(room: Room, player_id: str) -> tuple[Spectator, ...]:
    return tuple(each for each in room.spectators if each.player_id != player_id)

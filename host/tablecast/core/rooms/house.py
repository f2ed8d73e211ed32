"""The house table: a quick match that always exists. It is either waiting or playing, and never ended."""

from tablecast.core.change import Change
from tablecast.core.model import HOUSE, Room, Seat, Spectator
from tablecast.core.policy import HOUSE_GAME
from tablecast.core.rooms import quick, seating


def open_table(change: Change) -> Room:
    return quick.open_room(change, change.world.games[HOUSE_GAME], HOUSE, "House table")


def reconcile(change: Change, room: Room) -> Room:
    """Between games, those who have played stand up and those who are in line sit down."""
    if room.status == "playing":
        return room
    if room.status != "waiting":
        risen = (
            Spectator(seat.player_id, seat.name, None if seat.present else change.now)
            for seat in room.seats
            if seat.attending
        )
        room = change.edit(room, status="waiting", seats=(), spectators=(*room.spectators, *risen))
    for spectator in room.spectators:
        if spectator.queued and spectator.absent_since is None and seating.has_free_seat(change, room):
            room = seating.sit(change, room, Seat(spectator.player_id, spectator.name, ready=True))
    return room

"""What follows from a change of a room's people or status: a new owner, a start, an abandoned game.

Every decision ends with `reconcile`, so a handler makes only its own edit.
"""

from tablecast.core.change import Change
from tablecast.core.model import HOUSE, Room
from tablecast.core.rooms import house, owned, play, quick


def reconcile(change: Change) -> None:
    for code, room in [*change.rooms.items()]:
        if room is None or room.dormant:
            continue
        old = change.world.rooms.get(code)
        same_people = old and old.seats is room.seats and old.spectators is room.spectators
        if not (old and same_people and old.status == room.status):
            _reconcile(change, room)


def _reconcile(change: Change, room: Room) -> None:
    if room.running is not None and change.traits(room).bots and not room.humans:
        room = play.end(change, room, room.running, "abandoned")
    if room.code == HOUSE:
        room = house.reconcile(change, room)
    (quick if room.quick else owned).reconcile(change, room)

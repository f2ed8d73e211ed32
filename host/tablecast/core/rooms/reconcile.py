"""What follows from a change of a room's people or status: a new owner, a start, an abandoned game.

Every decision ends with `reconcile`, so a handler makes only its own edit.
"""

from tablecast.core.change import Change
from tablecast.core.model import HOUSE, Room
from tablecast.core.policy import ms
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
    if room.running is not None and change.rules(room).online and not room.humans:
        room = play.end(change, room, room.running, "abandoned")
    if room.code == HOUSE:
        room = house.reconcile(change, room)
    room = (quick if room.quick else owned).reconcile(change, room)
    # The house table never expires, so it must forget those who stopped watching.
    oldest = change.now - ms(change.world.policy.idle_room_seconds)
    watching = tuple(each for each in room.spectators if (each.absent_since or change.now) > oldest)
    if len(watching) != len(room.spectators):
        change.edit(room, spectators=watching)

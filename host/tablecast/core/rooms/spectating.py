"""Spectators coming and going, at a cost that does not grow with their number.

Everyone in a room is sent its events, so an event for each of n spectators would cost n² deliveries. A room
with more than `crowd_size` of them therefore tells none, and publishes their count once a second.
"""

from msgspec.structs import replace

from tablecast.core.audience import Spectator
from tablecast.core.change import Change, event
from tablecast.core.model import Room
from tablecast.core.policy import RECOUNT_MS, ms
from tablecast.kit.game import Event

_SWEEPS = 10  # at most, within the time for which an absent spectator is remembered


def watch(change: Change, room: Room, spectator: Spectator) -> Room:
    return put(change, room, spectator, event("watching", spectator.player_id))


def put(change: Change, room: Room, spectator: Spectator, *told: Event) -> Room:
    after = replace(room, spectators=room.spectators.put(spectator))
    if spectator.absent_since is not None and room.sweep_at is None:
        after = replace(after, sweep_at=spectator.absent_since + ms(change.world.policy.idle_room_seconds))
    return _tell(change, room, after, spectator.player_id, told)


def remove(change: Change, room: Room, player_id: str, *told: Event) -> Room:
    if room.spectator(player_id) is None:
        return room
    return _tell(change, room, replace(room, spectators=room.spectators.without(player_id)), player_id, told)


def sweep(change: Change, room: Room) -> Room:
    """Forgets those who have long been absent. The house table never expires, and would keep them all."""
    remembered, times = ms(change.world.policy.idle_room_seconds), []
    for spectator in room.spectators:
        if spectator.absent_since is None:
            continue
        if spectator.absent_since + remembered <= change.now:
            room = remove(change, room, spectator.player_id)
        else:
            times.append(max(spectator.absent_since + remembered, change.now + remembered // _SWEEPS))
    return change.keep(replace(room, sweep_at=min(times, default=None)))


def _tell(change: Change, before: Room, after: Room, player_id: str, told: tuple[Event, ...]) -> Room:
    change.spectators.setdefault(after.code, {})[player_id] = None
    if max(len(before.spectators), len(after.spectators)) <= change.world.policy.crowd_size:
        return change.edit(after, *told) if told else change.keep(after)
    if after.recount_at is None:
        shown = before.spectators.present
        after = replace(after, recount_at=change.now + RECOUNT_MS, spectators_shown=shown)
    return change.keep(after)

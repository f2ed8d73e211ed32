"""The commands that take a session into a room and out of it."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from tablecast.core.change import Change, event
from tablecast.core.commands.messages import Create, Join, Leave, Ready
from tablecast.core.model import HOUSE, Room, Seat, Session, Spectator
from tablecast.core.policy import EMPTY_ROOM_MS, HOUSE_GAME
from tablecast.core.rooms import seating
from tablecast.kit.game import Game
from tablecast.kit.messages import Refusal
from tablecast.kit.rng import Rng

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # no I, L, O, 0 or 1


def create(change: Change, session: Session, message: Create) -> None:
    rules = _rules(change, message.game)
    options = rules.options.read(message.options or {}, "options")
    _make_room_for_one_more(change, session)
    code = _new_code(change)
    room = Room(
        code,
        rules.name,
        message.name or rules.title,
        options,
        change.now,
        creator=session.id,
        owner=session.id,
        key_hash=_key_hash(code, message.key) if message.key else None,
    )
    _enter(change, session, change.edit(room, event("created", session.id)))


def join(change: Change, session: Session, message: Join) -> None:
    if message.game is not None:
        _enter(change, session, _quick_room(change, session, _rules(change, message.game)))
        return
    room = change.room(code := message.room or "")
    if room is None:
        if code in change.world.unplayable:
            raise Refusal(
                "unknown_game", f"This host cannot open room {code}: {change.world.unplayable[code]}"
            )
        raise Refusal("no_such_room", f'There is no room "{code}".')
    newcomer = not (room.attended_by(session.id) or seating.had_seat(room, session.id))
    if newcomer and room.key_hash not in (None, _key_hash(code, message.key or "")):
        raise Refusal(
            "wrong_key", "That is not this room's key." if message.key else "This room needs a key."
        )
    _enter(change, session, room, spectate=bool(message.spectate))


def ready(change: Change, session: Session, _: Ready) -> None:
    room = change.room_of(session) or change.world.rooms[HOUSE]
    seat = room.seat_of(session.id)
    if room.code == HOUSE and (seat is None or not seat.attending):
        _enter(change, session, room, queue=True)
        return
    if seat is None or not seat.attending:
        # A spectator may ask for a game where nobody else would: among strangers, or in an empty room.
        free_for_all = room.quick or not any(each.attending for each in room.seats)
        if free_for_all and room.status != "playing" and session.id not in room.banned:
            _enter(change, session, room if room.status == "waiting" else seating.reopen(change, room))
            room = attended(change, session)
            if room.quick:
                return
    seat = seated(room, session)
    if room.status == "playing":
        raise Refusal("wrong_phase", "The game has already begun.")
    if room.status != "waiting":
        room = seating.reopen(change, room)
    if not seat.ready:
        seating.settle(change, seating.edit_seat(change, room, seat, event("ready", session.id), ready=True))


def leave(change: Change, session: Session, _: Leave) -> None:
    seating.settle(change, seating.leave(change, attended(change, session), session.id))
    change.session = session._replace(room=None)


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


def open_house(change: Change) -> Room:
    return _open_quick(change, change.world.games[HOUSE_GAME], HOUSE, "House table")


def _enter(
    change: Change, session: Session, room: Room, *, spectate: bool = False, queue: bool = False
) -> None:
    if session.room != room.code:
        if (before := change.room_of(session)) is not None:
            seating.settle(change, seating.step_out(change, before, session.id))
        change.session = session._replace(room=room.code)
    seat, spectator = room.seat_of(session.id), room.spectator(session.id)
    held = seat is not None and seat.kind == "human"
    if (
        room.quick
        and room.status == "waiting"
        and not (held or spectate or seating.has_free_seat(change, room))
    ):
        # Those who have not answered a call for a rematch do not keep a stranger out.
        room = seating.stand_up(change, room, next(each for each in room.seats if not each.ready))
    if held and spectate and room.status != "playing":
        room, held = seating.leave(change, room, session.id), False
    if seat is not None and held:
        if not seat.attending:
            room = seating.sit_again(change, room, session.id, session.name)
        elif room.quick and room.status == "waiting" and not seat.ready:
            room = seating.edit_seat(change, room, seat, event("ready", session.id), ready=True)
    elif not spectate and seating.had_seat(room, session.id):
        room = seating.sit_again(change, room, session.id, session.name)
    elif not spectate and seating.has_free_seat(change, room) and session.id not in room.banned:
        room = seating.sit(change, room, Seat(session.id, session.name, ready=room.quick))
    elif spectator is None or (queue and not spectator.queued) or (spectate and spectator.queued):
        room = seating.watch(change, room, Spectator(session.id, session.name, queued=queue))
    seating.settle(change, room)


def _quick_room(change: Change, session: Session, rules: type[Game]) -> Room:
    if not rules.online:
        raise Refusal("bad_message", f"{rules.title} has no quick match. CREATE a room.")
    # A waiting room is never full of ready players: it would have started.
    rooms = [change.world.rooms[code] for code in change.world.quick_waiting.get(rules.name, ())]
    if not rooms:
        return _open_quick(change, rules, _new_code(change), f"{rules.title} quick match"[:40])

    def appeal(room: Room) -> tuple[object, ...]:
        # Go where others are ready, so that two who wait always meet.
        others = sum(seat.ready for seat in room.seats if seat.player_id != session.id)
        return others, room.seat_of(session.id) is not None, room.code == HOUSE, room.code

    return max(rooms, key=appeal)


def _open_quick(change: Change, rules: type[Game], code: str, name: str) -> Room:
    chosen: Mapping[str, Any] = {"turnSeconds": change.world.policy.quick_turn_seconds}
    room = Room(code, rules.name, name, rules.options.read(chosen, "options"), change.now, quick=True)
    return change.edit(room, event("created"))


def _rules(change: Change, name: str) -> type[Game]:
    games = change.world.games
    if name not in games:
        raise Refusal("unknown_game", f'There is no game "{name}". This host has {", ".join(games)}.')
    return games[name]


def _make_room_for_one_more(change: Change, session: Session) -> None:
    """No command closes a room, so at the limit one that has long stood empty expires early."""
    world, limit = change.world, change.world.policy.max_rooms_per_session
    mine = [world.rooms[code] for code in world.open_rooms.get(session.id, ())]
    if len(mine) < limit:
        return
    empty = [
        (room.active_at, room.code) for room in mine if not (room.running or room.humans or room.spectators)
    ]
    if not empty or min(empty)[0] > change.now - EMPTY_ROOM_MS:
        raise Refusal("server_full", f"You have reached the limit of {limit} open rooms for one player.")
    change.rooms[min(empty)[1]] = None


def _new_code(change: Change) -> str:
    world = change.world
    if len(world.rooms) > world.policy.max_rooms:
        raise Refusal("server_full", f"This host has reached its limit of {world.policy.max_rooms} rooms.")
    rng = Rng(change.entropy())
    while True:
        code = "".join(rng.choice(_CODE_LETTERS) for _ in range(6))
        if code not in world.rooms and code not in world.dormant:
            return code


def _key_hash(code: str, key: str) -> str:
    return sha256(f"{code}/{key}".encode()).hexdigest()

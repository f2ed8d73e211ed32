"""Opening a room: its code, and the limits on how many there may be."""

from tablecast.core.change import Change, event
from tablecast.core.commands.messages import Create
from tablecast.core.model import Room, Seat, Session, key_hash
from tablecast.core.policy import EMPTY_ROOM_MS
from tablecast.core.rooms import seating
from tablecast.kit.game import Game
from tablecast.kit.messages import Refusal
from tablecast.kit.rng import Rng

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # no I, L, O, 0 or 1


def create(change: Change, session: Session, message: Create) -> None:
    rules = game_named(change, message.game)
    options = rules.options.read(message.options or {}, "options")
    _stay_within_limit(change, session)
    code = new_code(change)
    room = Room(
        code,
        rules.name,
        message.name or rules.title,
        options,
        change.now,
        creator=session.id,
        owner=session.id,
        key_hash=key_hash(code, message.key) if message.key else None,
    )
    room = change.edit(room, event("created", session.id))
    seating.go_to(change, session, code)
    seating.sit(change, room, Seat(session.id, session.name))


def game_named(change: Change, name: str) -> type[Game]:
    games = change.world.games
    if name not in games:
        raise Refusal("unknown_game", f'There is no game "{name}". This host has {", ".join(games)}.')
    return games[name]


def new_code(change: Change) -> str:
    world = change.world
    if len(world.rooms) > world.policy.max_rooms:
        raise Refusal("server_full", f"This host has reached its limit of {world.policy.max_rooms} rooms.")
    rng = Rng(change.entropy())
    while True:
        code = "".join(rng.choice(_CODE_LETTERS) for _ in range(6))
        if code not in world.rooms and code not in world.dormant:
            return code


def _stay_within_limit(change: Change, session: Session) -> None:
    """At the limit, a room that has stood empty for long expires early."""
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

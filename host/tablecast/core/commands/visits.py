"""Commands for a room that another shard has.

The session's holder first sends such a command there as a `Visit`. One that would enter the room is only
tried. If the trial passes, the session is handed over to that shard, which then carries the command out.
"""

from collections.abc import Iterable

import orjson
from msgspec.structs import replace

from tablecast.core.change import Change
from tablecast.core.commands.envelope import Command
from tablecast.core.commands.loads import Load, Visit
from tablecast.core.commands.messages import Book, Join, Leave, Ready, Reopen
from tablecast.core.commands.row import Loaded
from tablecast.core.commands.table import COMMANDS
from tablecast.core.model import HOUSE, Session
from tablecast.core.policy import ms
from tablecast.core.rooms.reconcile import reconcile
from tablecast.core.rooms.rewind import sheet_record
from tablecast.core.world import World
from tablecast.kit.messages import Move


def visit_for(
    world: World, session: Session, command: Command, message: Move, loaded: Loaded
) -> Visit | None:
    """None if this shard can decide the command alone. The command's own loads must be in `loaded`."""
    shard = _shard_for(world, session, message, loaded)
    if shard is None or shard == world.shard.number:
        return None
    trial = not isinstance(message, Leave)
    return Visit(shard, session.id, session.name, message.command, command.message, trial)


def _shard_for(world: World, session: Session, message: Move, loaded: Loaded) -> int | None:
    match message:
        case Join(room=str(code)) | Leave(room=str(code)) if code:
            return world.shard.of_room(code)
        case Join(game=str(game)):
            return world.shard.of_game(game)
        case Ready() | Book():
            room = world.rooms.get(session.room or "")
            return None if room and room.attended_by(session.id) else world.shard.of_room(HOUSE)
        case Reopen() if stored := loaded[sheet_record(world, message)]:
            return world.shard.of_room(orjson.loads(stored.header)["room"])
    return None


def loads(world: World, visit: Visit, loaded: Loaded) -> Iterable[Load]:
    row = COMMANDS[visit.command]
    return row.loads(world, *_read(visit), loaded) if row.loads else ()


def decide_visit(change: Change, visit: Visit) -> None:
    """Raises a Refusal. The change of a trial is not for applying."""
    COMMANDS[visit.command].handler(change, *_read(visit))
    reconcile(change)


def pin(change: Change, code: str) -> None:
    """Keeps a room that has long been idle from expiring while a player is on the way to it."""
    room = change.room(code)
    if room and room.active_at < change.now - ms(change.world.policy.idle_room_seconds) // 2:
        change.keep(replace(room, active_at=change.now))


def _read(visit: Visit) -> tuple[Session, Move]:
    message = Command(visit.command, message=visit.message).read(COMMANDS[visit.command].message)
    return Session(visit.session_id, visit.name), message

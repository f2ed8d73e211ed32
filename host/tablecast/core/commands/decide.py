"""From a command to its change or its refusal.

`next_load` says what the store must still supply, and `decide` then runs without waiting. A command's `id`
is an idempotency key: sent again, an accepted command gets the reply in its receipt and has no effect.
"""

import contextlib

from msgspec.structs import replace

from tablecast.core.change import Change
from tablecast.core.commands.envelope import Command
from tablecast.core.commands.loads import DormantRoom, Load, StoredSession, Verdict, is_missing
from tablecast.core.commands.row import HostCommand, Loaded
from tablecast.core.commands.table import COMMANDS
from tablecast.core.commands.visits import visit_for
from tablecast.core.model import ErasedSession, Receipt, Room, Session
from tablecast.core.rooms import play
from tablecast.core.rooms.reconcile import reconcile
from tablecast.core.rooms.seating import attended, go_to, seated
from tablecast.core.world import World
from tablecast.kit.messages import Refusal
from tablecast.kit.steps import moves_of


def next_load(world: World, session_id: str, command: Command, loaded: Loaded, now: int = 0) -> Load | None:
    if refused_unread(command):
        return None
    session = world.sessions.get(session_id)
    if session is None:
        if not is_missing(world, StoredSession(session_id), loaded):  # erased since its command came
            raise Refusal("unavailable", "Another host now serves you. Nothing happened: try again.")
        return StoredSession(session_id)
    if command.fault is not None:
        return None
    if session.room is not None and world.can_wake(session.room):
        return DormantRoom(session.room)
    row = _host_command(world, session, command)
    if row is None or session.ban is not None or world.receipt(session_id, command.id, now):
        return None
    with contextlib.suppress(Refusal):  # `decide` meets it again, and answers with it
        message = command.read(row.message)
        for load in row.loads(world, session, message, loaded) if row.loads else ():
            if is_missing(world, load, loaded):
                return load
        if (visit := visit_for(world, session, command, message, loaded)) and visit not in loaded:
            return visit
    return None


def decide(change: Change, session_id: str, command: Command) -> bytes:
    """Fills in `change` and returns the reply, or raises a Refusal. Empty: another shard will reply."""
    world = change.world
    if type(world.sessions.get(session_id)) is ErasedSession:
        raise Refusal("unavailable", "Your account is being erased. Nothing happened.")
    if not refused_unread(command) and (reply := earlier_reply(world, session_id, command, change.wall)):
        return reply
    if command.fault is not None:
        raise command.fault
    session = world.sessions[session_id]
    if session.ban is not None:
        raise Refusal("banned", "An operator has banned you from this host.")
    room = change.room_of(session)
    if (row := _host_command(world, session, command)) is None:
        _move(change, session, room, command)
    else:
        if row.guarded:
            _guard(attended(change, session), command)
        message = command.read(row.message)
        if visit := visit_for(world, session, command, message, change.loaded):
            _follow_verdict(change, session, change.loaded[visit])
        else:
            row.handler(change, session, message)
    reconcile(change)
    if change.session is not None and not world.shard.holds(change.session):
        change.destination, change.session = change.session.room or "", None
        if change.destination:
            return b""
    acts = row is None or not row.reads_only

    # The reply names the room that the session is now in, or else the one that it has just left.
    code = (change.session and change.session.room) or (room and room.code)
    place = {}
    if room := change.room(code) if code else change.room_of(change.session or session):
        if acts and room.active_at != change.now:
            change.keep(replace(room, active_at=change.now))
        place = {"room": room.code, "seq": room.seq}
    reply = command.accepted({**place, **change.extras})
    if acts and command.id is not None:
        number = world.next_receipt_number(session_id)
        change.receipt = Receipt(session_id, number, command.id, command.fingerprint, reply, change.wall)
    return reply


def earlier_reply(world: World, session_id: str, command: Command, now: int) -> bytes | None:
    """The reply that this very command has already had. Raises a Refusal if another command had its id."""
    receipt = world.receipt(session_id, command.id, now)
    if receipt is not None and receipt.fingerprint != command.fingerprint:
        raise Refusal("id_reused", "That id belongs to another command. Give each command its own.")
    return receipt.reply if receipt else None


def _follow_verdict(change: Change, session: Session, verdict: Verdict) -> None:
    if verdict.refusal is not None:
        raise Refusal(*verdict.refusal)
    if verdict.room is not None:
        go_to(change, session, verdict.room)


def refused_unread(command: Command) -> bool:
    """A rate limit does not apply to a command that was accepted before, so its receipt is looked up."""
    return command.fault is not None and (command.fault.code != "rate_limited" or command.id is None)


def _host_command(world: World, session: Session, command: Command) -> HostCommand | None:
    """A game's own move wins over a host command of the same name, which may be newer than the game."""
    row = COMMANDS.get(command.name or "")
    room = row and world.rooms.get(session.room or "")
    if room and command.name in moves_of(world.games[room.game]) and room.attended_by(session.id):
        return None
    return row


def _move(change: Change, session: Session, room: Room | None, command: Command) -> None:
    kind = None if room is None else moves_of(change.rules(room)).get(command.name or "")
    if kind is None and not any(command.name in moves_of(game) for game in change.world.games.values()):
        raise Refusal("unknown_command", f'There is no command "{command.name}".')
    room = room or attended(change, session)
    _guard(room, command)
    if kind is None:
        rules = change.rules(room)
        known = ", ".join(moves_of(rules))
        raise Refusal("unknown_command", f"{rules.title} has no move {command.name}. Its moves are {known}.")
    match = play.open_match(change, room)
    seated(room, session)
    if (
        command.offer is not None
        and not match.offer(match.players.index(session.id)) <= command.offer <= room.seq
    ):
        raise Refusal("stale", "Your moves have changed since that offer.")
    play.own_move(change, room, match, session.id, command.read(kind))


def _guard(room: Room, command: Command) -> None:
    if command.room not in (None, room.code):
        raise Refusal("stale", f"That move was for room {command.room}, and you are in {room.code}.")
    match = room.match
    if match is not None and command.seq is not None and not match.step_seq <= command.seq <= room.seq:
        raise Refusal("stale", f"That move was for seq {command.seq}, and the game is at {match.step_seq}.")

"""From a command to its change, or its refusal."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import orjson
from msgspec.structs import replace

from tablecast.core.change import Change, event
from tablecast.core.commands import messages as commands
from tablecast.core.commands.envelope import Command
from tablecast.core.model import Receipt, Room, Session
from tablecast.core.rooms import lobby, play, seating
from tablecast.core.rooms import owned as manage
from tablecast.core.world import NeedHistory, World
from tablecast.kit.messages import Move, Refusal
from tablecast.kit.steps import moves_of

HISTORY_PAGE = 20


def decide(
    change: Change, session_id: str, command: Command, history: Sequence[bytes] | None = None
) -> bytes:
    """Fills in `change` and returns the reply, or raises a Refusal or a Need.

    `history` is the page that an earlier NeedHistory asked for.
    """
    # Too many commands is no answer to one that was accepted before.
    if command.fault is not None and (command.fault.code != "rate_limited" or command.id is None):
        raise command.fault
    session = change.world.session(session_id)
    fingerprint = b"" if command.id is None else command.fingerprint()
    if receipt := change.world.receipt(session_id, command.id, change.now):
        if receipt.fingerprint != fingerprint:
            raise Refusal("id_reused", "That id belongs to another command. Give each command its own.")
        return receipt.reply
    if command.fault is not None:
        raise command.fault

    if history is not None:
        change.extras["games"] = [orjson.Fragment(listing) for listing in history]
    room = change.room_of(session)
    _carry_out(change, session, room, command)
    # The reply names the room that the session is now in, or else the one that it has just left.
    code = (change.session and change.session.room) or (room and room.code)
    room = change.room(code) if code else change.room_of(change.session or session)
    place = {}
    if room is not None:
        if room.active_at != change.now:
            change.keep(replace(room, active_at=change.now))
        place = {"room": room.code, "seq": room.seq}
    reply = command.accepted({**place, **change.extras})
    if command.id is not None:
        earlier = change.world.receipts[session_id]
        number = next(reversed(earlier.values())).number + 1 if earlier else 0
        change.receipt = Receipt(session_id, number, command.id, fingerprint, reply, change.now)
    return reply


def confined_to(world: World, session_id: str, command: Command) -> str | None:
    """For a move that needs nothing from the store: the code of the only room that it reads or changes."""
    session = world.sessions.get(session_id)
    if session is None or command.name in COMMANDS or session.room not in world.rooms:
        return None
    return session.room


def _carry_out(change: Change, session: Session, room: Room | None, command: Command) -> None:
    name = command.name or ""
    if name not in COMMANDS:
        _move(change, session, room, command)
        return
    message, handler = COMMANDS[name]
    if message is commands.AddGuest:
        _guard(lobby.attended(change, session), command)
    handler(change, session, command.read(message))


def _move(change: Change, session: Session, room: Room | None, command: Command) -> None:
    kind = None if room is None else moves_of(change.rules(room)).get(command.name or "")
    if kind is None and not any(command.name in moves_of(game) for game in change.world.games.values()):
        raise Refusal("unknown_command", f'There is no command "{command.name}".')
    room = room or lobby.attended(change, session)
    _guard(room, command)
    if kind is None:
        rules = change.rules(room)
        known = ", ".join(moves_of(rules))
        raise Refusal("unknown_command", f"{rules.title} has no move {command.name}. Its moves are {known}.")
    match = room.match
    # A scorekeeper takes corrections after its end.
    if match is None or room.status == "waiting" or (room.status != "playing" and match.position.online):
        raise Refusal("wrong_phase", "No game is running in this room.")
    lobby.seated(room, session)
    room = play.step(change, room, match, match.players.index(session.id), command.read(kind))
    if room.status != "playing":
        seating.settle(change, room)


def _guard(room: Room, command: Command) -> None:
    if command.room not in (None, room.code):
        raise Refusal("stale", f"That move was for room {command.room}, and you are in {room.code}.")
    if (
        command.seq is not None
        and room.match is not None
        and not room.match.step_seq <= command.seq <= room.seq
    ):
        raise Refusal(
            "stale", f"That move was for seq {command.seq}, and the game is at {room.match.step_seq}."
        )


def _hello(change: Change, session: Session, message: commands.Hello) -> None:
    room, name = change.room_of(session), message.name or session.name
    change.greeted = session.id
    change.extras["name"] = name
    if room is not None:
        change.keep(room)
    if name == session.name:
        return
    change.session = session._replace(name=name)
    if room is None:
        return
    told = event("renamed", session.id, name=name)
    if (spectator := room.spectator(session.id)) is not None:
        seating.edit_spectator(change, room, spectator, told, name=name)
    else:
        room = seating.edit_seat(change, room, lobby.seated(room, session), told, name=name)
        seating.rename_in_match(change, room, session.id, name)


def _say(change: Change, session: Session, message: commands.Say) -> None:
    room = lobby.attended(change, session)
    line = orjson.dumps(
        {"playerID": session.id, "name": session.name, "text": message.text, "at": change.now}
    )
    change.chat += [(seat.player_id, line) for seat in room.seats if seat.attending]
    change.chat += [(spectator.player_id, line) for spectator in room.spectators]


def _history(change: Change, _: Session, message: commands.History) -> None:
    if "games" not in change.extras:
        raise NeedHistory(message.before or None, message.limit or HISTORY_PAGE)


Handler = Callable[[Change, Session, Any], None]
_HANDLERS: Mapping[type[Move], Handler] = {
    commands.Hello: _hello,
    commands.Create: lobby.create,
    commands.Join: lobby.join,
    commands.Ready: lobby.ready,
    commands.Start: manage.start,
    commands.Leave: lobby.leave,
    commands.AddBot: manage.add_bot,
    commands.AddGuest: manage.add_guest,
    commands.Kick: manage.kick,
    commands.Transfer: manage.transfer,
    commands.Rename: manage.rename,
    commands.Say: _say,
    commands.History: _history,
    commands.Away: lambda *_: None,  # presence is the runtime's
}
COMMANDS = {message.command: (message, handler) for message, handler in _HANDLERS.items()}

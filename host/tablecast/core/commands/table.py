"""The host's commands. A new one needs a message in `messages.py`, a handler, and a row here."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from tablecast.core.change import Change
from tablecast.core.commands import messages, personal
from tablecast.core.commands.loads import Load
from tablecast.core.model import Session
from tablecast.core.rooms import chat, entering, opening, owned
from tablecast.core.world import World
from tablecast.kit.messages import Move

Loaded = Mapping[Load, Any]


class HostCommand(NamedTuple):
    message: type[Move]
    handler: Callable[[Change, Session, Any], None]
    # Yields what the handler needs from the store. After each yield, that load's answer is in `Loaded`.
    loads: Callable[[World, Session, Any, Loaded], Iterable[Load]] | None = None
    guarded: bool = False  # the envelope's `seq` and `room` apply to it, as to a move


_ROWS = (
    HostCommand(messages.Hello, personal.hello),
    HostCommand(messages.History, personal.history, personal.history_loads),
    HostCommand(messages.Away, lambda *_: None),  # the runtime tracks presence
    HostCommand(messages.Create, opening.create),
    HostCommand(messages.Join, entering.join, entering.join_loads),
    HostCommand(messages.Ready, entering.ready),
    HostCommand(messages.Leave, entering.leave),
    HostCommand(messages.Start, owned.start),
    HostCommand(messages.AddBot, owned.add_bot),
    HostCommand(messages.AddGuest, owned.add_guest, guarded=True),
    HostCommand(messages.Kick, owned.kick),
    HostCommand(messages.Transfer, owned.transfer),
    HostCommand(messages.Rename, owned.rename),
    HostCommand(messages.Say, chat.say),
)
COMMANDS = {row.message.command: row for row in _ROWS}

"""The host's commands. A new one needs a message in `messages.py`, a handler, and a row here.

The commands that depend on an operator's role, KICK and RENAME among them, have their rows in `operators/`.
"""

from tablecast.core.commands import messages as m
from tablecast.core.commands import personal
from tablecast.core.commands.row import HostCommand, Loaded
from tablecast.core.operators.table import ROWS as OPERATORS_ROWS
from tablecast.core.rooms import absence, chat, entering, opening, owned, rewind, scorekeeping

__all__ = ["COMMANDS", "HostCommand", "Loaded"]

_ROWS = (
    HostCommand(m.Hello, personal.hello),
    HostCommand(m.History, personal.history, personal.history_loads),
    HostCommand(m.MyRooms, personal.my_rooms, personal.my_rooms_loads, reads_only=True),
    HostCommand(m.Away, lambda *_: None),  # the runtime tracks presence
    HostCommand(m.Create, opening.create, opening.create_loads),
    HostCommand(m.Join, entering.join, entering.named_room),
    HostCommand(m.Ready, entering.ready),
    HostCommand(m.Book, entering.book),
    HostCommand(m.Leave, entering.leave, entering.named_room),
    HostCommand(m.Start, owned.start),
    HostCommand(m.Order, owned.order),
    HostCommand(m.AddBot, owned.add_bot),
    HostCommand(m.AddGuest, owned.add_guest, guarded=True),
    HostCommand(m.Transfer, owned.transfer),
    HostCommand(m.Lock, owned.lock),
    HostCommand(m.Spectators, owned.spectators, reads_only=True),
    HostCommand(m.Say, chat.say),
    HostCommand(m.Chat, chat.last_lines, reads_only=True),
    HostCommand(m.StandIn, absence.stand_in),
    HostCommand(m.Claim, absence.claim),
    HostCommand(m.Abandon, absence.abandon),
    HostCommand(m.Log, rewind.log, rewind.log_loads, reads_only=True),
    HostCommand(m.Undo, rewind.undo, rewind.undo_loads, guarded=True),
    HostCommand(m.Reopen, rewind.reopen, rewind.reopen_loads),
    HostCommand(m.GoHome, scorekeeping.go_home),
    HostCommand(m.SeatPlayer, scorekeeping.seat),
    HostCommand(m.RemoveGuest, scorekeeping.remove_guest),
)
COMMANDS = {row.message.command: row for row in (*_ROWS, *OPERATORS_ROWS)}

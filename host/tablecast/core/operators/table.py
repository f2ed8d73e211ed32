"""The operators' rows of the table of commands, and the steps that an order may hold."""

import msgspec

from tablecast.core.commands import personal
from tablecast.core.commands.row import HostCommand
from tablecast.core.operators import erasing, lists, members, notices, reports, roles, rooms
from tablecast.core.operators import messages as m
from tablecast.core.operators.steps import Step

_OPERATORS_ROWS = (
    HostCommand(m.Close, rooms.close, rooms.close_loads),
    HostCommand(m.Ban, members.ban, members.ban_loads),
    HostCommand(m.Unban, members.ban, members.ban_loads),
    HostCommand(m.Invite, members.invite, members.player_loads),
    HostCommand(m.Reset, members.reset, members.player_loads),
    HostCommand(m.Announce, notices.announce, notices.announce_loads),
    HostCommand(m.Dismiss, reports.dismiss, reports.dismiss_loads),
    HostCommand(m.Overview, lists.overview, lists.loads, reads_only=True),
    HostCommand(m.Players, lists.players, lists.loads, reads_only=True),
    HostCommand(m.Rooms, lists.rooms, lists.loads, reads_only=True),
    HostCommand(m.Audit, lists.entries, lists.loads, reads_only=True),
    HostCommand(m.Reports, lists.entries, lists.loads, reads_only=True),
)
ROWS = (
    *map(roles.for_operators, _OPERATORS_ROWS),
    HostCommand(m.Role, roles.role, roles.role_loads, reads_only=True),
    HostCommand(m.Report, reports.report, reports.report_loads),
    # Anyone may send these, and an operator may do more with them.
    HostCommand(m.Erase, erasing.erase, erasing.erase_loads),
    HostCommand(m.Kick, rooms.kick, rooms.kick_loads),
    HostCommand(m.Rename, rooms.rename, rooms.rename_loads),
)

_STEPS: msgspec.json.Decoder[Step] = msgspec.json.Decoder(
    rooms.CloseRoom
    | rooms.KickOut
    | rooms.RenameInRoom
    | rooms.RenamePlayer
    | personal.ShowName
    | members.CutOff
    | members.SetBan
    | members.LeaveRooms
    | erasing.EraseAccount
    | erasing.EraseFromRooms
    | erasing.EraseFromRecords
)
read_step = _STEPS.decode

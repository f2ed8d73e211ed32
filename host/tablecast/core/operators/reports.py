"""REPORT and DISMISS. The host quotes the lines of chat itself, so a reporter cannot make any up."""

from collections.abc import Iterator

import orjson

from tablecast.core.change import Change
from tablecast.core.commands.loads import Load
from tablecast.core.commands.row import Loaded
from tablecast.core.model import Session
from tablecast.core.operators.audit import audit, write
from tablecast.core.operators.messages import MAX_REPORTED_LINES, Dismiss, Report
from tablecast.core.operators.model import Dismissal
from tablecast.core.operators.queries import AuditPage, PlayerWithId, ReportCount
from tablecast.core.operators.roles import known_player
from tablecast.core.rooms import chat
from tablecast.core.world import World
from tablecast.kit.messages import Refusal

MAX_OPEN_REPORTS = 10  # from one player


def report_loads(_: World, session: Session, message: Report, __: Loaded) -> Iterator[Load]:
    yield from (PlayerWithId(message.player_id), ReportCount(session.id))


def report(change: Change, session: Session, message: Report) -> None:
    player = known_player(change.loaded, message.player_id)
    if player.id == session.id:
        raise Refusal("bad_message", "You cannot report yourself.")
    if change.loaded[ReportCount(session.id)] >= MAX_OPEN_REPORTS:
        raise Refusal("rate_limited", f"{MAX_OPEN_REPORTS} of your reports still wait for an operator.")
    room = change.room(session.room or "")  # also one that the sender was kicked from
    lines = [
        {"at": line.at, "text": orjson.loads(line.payload)["text"]}
        for line in (chat.lines_for(room, session.id) if room else ())
        if line.player_id == player.id and (message.lines is None or line.at in message.lines)
    ][-MAX_REPORTED_LINES:]
    audit(
        change,
        session.id,
        message.command,
        player.id,
        room=room and room.code,
        reason=message.reason,
        lines=lines,
    )
    change.extras["quoted"] = len(lines)


def dismiss_loads(_: World, __: Session, message: Dismiss, ___: Loaded) -> Iterator[Load]:
    yield _starting_at(message.report)


def dismiss(change: Change, session: Session, message: Dismiss) -> None:
    found, _ = change.loaded[_starting_at(message.report)]
    if not found or found[0].id != message.report:
        raise Refusal("bad_message", "There is no such report. Another operator may have dismissed it.")
    write(change, Dismissal(message.report))
    audit(change, session.id, message.command, found[0].player)


def _starting_at(report_id: str) -> AuditPage:
    return AuditPage(reports=True, before=f"{report_id}~", limit=1)

"""What the operators' commands read from the store, and what they write to it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tablecast.core.records.games import GameEntry, LogEntry


class Player(NamedTuple):
    """An account and its session. On a broker that keeps its own logins, a player may have no account."""

    id: str
    name: str
    room: str | None = None  # where the session went last
    ban: str | None = None  # the reason, which may be empty; None if not banned
    operator: bool = False
    created_at: int | None = None  # None: it has no account
    seen_at: int | None = None


class AuditEntry(NamedTuple):
    """An operator's command, or a player's report. It holds ids, and names are looked up when it is read."""

    id: str  # sorts by time
    report: bool
    by: str
    player: str | None  # whom it concerns
    at: int
    command: str
    detail: bytes  # a JSON object, emptied when `player` is erased


class Dismissal(NamedTuple):
    """Deletes a report."""

    id: str


class NewSecret(NamedTuple):
    """Sets an account's secret, and makes the account if there is none."""

    player: str
    secret_hash: str
    at: int


class Notice(NamedTuple):
    text: str = ""  # empty: there is none
    at: int = 0


class Rewritten(NamedTuple):
    entry: GameEntry
    log: Sequence[LogEntry]  # only the entries that changed


class Erasure(NamedTuple):
    """Removes all that is stored under a player's id, after the other writes of its transaction."""

    player: str
    alias: str  # the id that takes its place in games and in the audit log
    rewrite: Callable[[GameEntry, Sequence[LogEntry]], Rewritten]  # for each game that the player was ever in


ClubWrite = AuditEntry | Dismissal | NewSecret | Notice | Erasure

"""What the operators' commands read from the store, and what they write to it."""

from collections.abc import Sequence
from typing import NamedTuple

from tablecast.core.effects import Notice
from tablecast.core.records.games import LogEntry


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
    name: str | None = None  # for a new account


class NewRole(NamedTuple):
    player: str
    operator: bool


class Erasure(NamedTuple):
    """Removes a player's account, session and reports."""

    player: str
    alias: str  # the id that takes the player's place in the audit log


class Unrating(NamedTuple):
    """Removes a player's ratings."""

    player: str


class Redaction(NamedTuple):
    """Takes a game out of a player's history, and replaces some entries of its log."""

    player: str
    game_id: str
    log: Sequence[LogEntry]


class Order(NamedTuple):
    """A step that waits in the store for the host of a shard: see `steps.py`."""

    id: str  # sorts by time
    shard: int
    step: bytes  # JSON


class OrderDone(NamedTuple):
    id: str


ClubWrite = (
    AuditEntry | Dismissal | NewSecret | NewRole | Notice | Erasure | Unrating | Redaction | Order | OrderDone
)

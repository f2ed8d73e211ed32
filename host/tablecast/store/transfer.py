"""Copies a whole store into an empty one, of either kind, and checks the copy."""

import hashlib
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any, NamedTuple, Protocol

from tablecast.core.records.games import GameEntry
from tablecast.errors import UserError

# Their rows: AccountRow, Session, Receipt, Snapshot, (room, playerID, bytes), GameRow, LogEntry, Rating,
# AuditEntry, Notice and Order.
KINDS = (
    *("accounts", "sessions", "receipts", "rooms", "spectators", "games", "moves", "ratings"),
    *("audit", "notices", "orders"),
)
CHUNK = 1000

Rows = Sequence[Any]


class AccountRow(NamedTuple):
    id: str
    secret_hash: str
    created_at: int
    operator: bool
    seen_at: int | None


class GameRow(NamedTuple):
    entry: GameEntry  # with its players sorted
    former: list[str]  # those who were in it and are no longer, sorted


class Source(Protocol):
    location: str

    async def count(self, kind: str) -> int: ...

    def rows(self, kind: str) -> AsyncIterator[Rows]:
        """In chunks, in any order."""


class Target(Source, Protocol):
    async def insert(self, kind: str, rows: Rows) -> None: ...

    async def finish(self) -> None:
        """Until this is called, no host will serve from the copy."""


async def copy(source: Source, target: Target, advance: Callable[[str, int], None]) -> dict[str, int]:
    """Returns how many rows each kind has. `advance` counts a row as it is copied, and read at each end."""
    for kind in KINDS:
        async for rows in source.rows(kind):
            await target.insert(kind, rows)
            advance(f"Copying {kind}", len(rows))
    counts = {}
    for kind in KINDS:
        original, copied = await _digest(source, kind, advance), await _digest(target, kind, advance)
        if original != copied:
            raise UserError(
                f"The copy's {kind} differ from those in {source.location}, so it was not finished. "
                "Stop every host, standbys too, and run this again."
            )
        counts[kind] = original[0]
    await target.finish()
    return counts


async def _digest(store: Source, kind: str, advance: Callable[[str, int], None]) -> tuple[int, int]:
    """The count, and a sum of hashes, which does not depend on the order."""
    count = total = 0
    async for rows in store.rows(kind):
        count += len(rows)
        total += sum(int.from_bytes(hashlib.sha256(repr(row).encode()).digest()) for row in rows)
        advance(f"Verifying {kind}", len(rows))
    return count, total


def in_use(location: str) -> UserError:
    return UserError(
        f"A host is serving from {location}. Stop every host first, so that no move is left behind."
    )


def not_empty(location: str) -> UserError:
    return UserError(f"{location} is not empty. It was left untouched: give a new one.")

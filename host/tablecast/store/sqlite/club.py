"""What operators read and write in SQLite, apart from batches."""

import sqlite3
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from tablecast.core.effects import Notice
from tablecast.core.operators.model import AuditEntry, ClubWrite, Order, Player
from tablecast.core.shards import Shard
from tablecast.core.snapshot import Snapshot
from tablecast.store.interface import ClubStore, IdTaken
from tablecast.store.sqlite.file import log_of
from tablecast.store.sqlite.sql import Worker, chunks, for_rows, marks
from tablecast.store.sqlite.tables import PERSONAL, write_club

_SEARCHES = {
    None: """SELECT id FROM accounts WHERE id > ?1 AND id GLOB ?2
        UNION SELECT id FROM sessions WHERE id > ?1 AND (id GLOB ?2 OR name GLOB ?2)""",
    "banned": "SELECT id FROM sessions WHERE id > ?1 AND ban NOT NULL AND (id GLOB ?2 OR name GLOB ?2)",
    "operators": """SELECT id FROM accounts LEFT JOIN sessions USING (id)
        WHERE id > ?1 AND operator AND (id GLOB ?2 OR name GLOB ?2)""",
}
_UNUSED = """SELECT id FROM accounts LEFT JOIN sessions USING (id)
    WHERE coalesce(seen_at, created_at) < ? AND NOT operator AND ban IS NULL
    AND NOT EXISTS (SELECT 1 FROM played WHERE player = id)"""


class SqliteClub(ClubStore):
    def __init__(
        self, path: Path, writer: Worker, reader: Worker, fold: Callable[[], Awaitable[None]]
    ) -> None:
        self._path, self._writer, self._reader, self._fold = path, writer, reader, fold

    async def players(self, ids: Collection[str]) -> dict[str, Player]:
        found = {}
        for some in chunks([*ids]):
            query = f"""WITH asked (id) AS (VALUES {", ".join(["(?)"] * len(some))})
                SELECT id, coalesce(name, id), room, ban, operator, created_at, seen_at FROM asked
                LEFT JOIN accounts USING (id) LEFT JOIN sessions USING (id)
                WHERE name NOT NULL OR created_at NOT NULL"""
            for player, name, room, ban, operator, *times in await self._reader.rows(query, *some):
                found[player] = Player(player, name, room, ban, bool(operator), *times)
        return found

    async def search(
        self, text: str, only: Literal["banned", "operators"] | None, after: str, limit: int
    ) -> list[str]:
        rows = await self._reader.rows(f"{_SEARCHES[only]} ORDER BY id LIMIT ?3", after, _glob(text), limit)
        return [player for (player,) in rows]

    async def rooms(self, after: str, limit: int) -> list[Snapshot]:
        if not after:
            await self._fold()
        rows = await self._reader.rows(
            "SELECT * FROM rooms WHERE code > ? ORDER BY code LIMIT ?", after, limit
        )
        return [Snapshot(code, bool(dormant), text) for code, dormant, text in rows]

    async def games_of(self, player_id: str) -> list[bytes]:
        query = "SELECT listing FROM played JOIN games ON id = game_id WHERE player = ?"
        return [listing for (listing,) in await self._reader.rows(query, player_id)]

    async def audit(self, *, reports: bool, before: str | None, limit: int) -> list[AuditEntry]:
        query = "SELECT * FROM audit WHERE report = ? AND id < ? ORDER BY id DESC LIMIT ?"
        rows = await self._reader.rows(query, reports, before or "\U0010ffff", limit)
        return [AuditEntry(*row)._replace(report=reports) for row in rows]

    async def count_reports(self, by: str | None = None) -> int:
        query = "SELECT count(*) FROM audit WHERE report = 1 AND (?1 IS NULL OR by = ?1)"
        return int((await self._reader.rows(query, by))[0][0])

    async def notice(self) -> Notice:
        rows = await self._reader.rows("SELECT text, at FROM notices")
        return Notice(*rows[0]) if rows else Notice("", 0)

    async def size(self) -> int:
        return sum(each.stat().st_size for each in (self._path, log_of(self._path)) if each.exists())

    async def enrol(self, members: Sequence[tuple[str, str, str]], now: int) -> None:
        accounts = [(player, secret_hash, now) for player, _, secret_hash in members]

        def write(db: sqlite3.Connection) -> None:
            try:
                for_rows(db, "INSERT INTO accounts (id, secret_hash, created_at) VALUES {}", accounts)
            except sqlite3.IntegrityError:
                raise IdTaken from None
            named = [(player, name) for player, name, _ in members if name != player]
            for_rows(db, "INSERT OR IGNORE INTO sessions (id, name) VALUES {}", named)

        await self._writer.write(write)

    async def write(self, writes: Sequence[ClubWrite]) -> None:
        await self._writer.write(lambda db: write_club(db, writes))

    async def mark_seen(self, ids: Collection[str], at: int) -> None:
        def write(db: sqlite3.Connection) -> None:
            for some in chunks(sorted(ids)):
                db.execute(f"UPDATE accounts SET seen_at = ? WHERE id IN ({marks(len(some))})", (at, *some))

        await self._writer.write(write)

    async def unused_accounts(self, before: int) -> list[str]:
        return [player for (player,) in await self._reader.rows(f"{_UNUSED} ORDER BY id", before)]

    async def remove_unused(self, ids: Sequence[str], before: int) -> list[str]:
        def remove(some: Sequence[str], db: sqlite3.Connection) -> list[str]:
            unused = db.execute(f"{_UNUSED} AND id IN ({marks(len(some))})", (before, *some)).fetchall()
            for table, column in PERSONAL.items():
                for_rows(db, f"DELETE FROM {table} WHERE {column} IN (VALUES {{}})", unused)
            return [player for (player,) in unused]

        return [player for some in chunks(ids) for player in await self._writer.write(partial(remove, some))]

    async def orders(self, shard: Shard, limit: int) -> list[Order]:
        query = "SELECT * FROM orders WHERE shard % ? = ? ORDER BY id LIMIT ?"
        return [*map(Order._make, await self._reader.rows(query, shard.total, shard.number, limit))]


def _glob(text: str) -> str:
    """Matches the text anywhere, in any case. LIKE knows the case of ASCII letters only."""

    def either_case(letter: str) -> str:
        cases = {each for each in (letter, letter.lower(), letter.upper()) if len(each) == 1}
        return f"[{''.join(cases)}]" if len(cases) > 1 or letter in "*?[" else letter

    return f"*{''.join(map(either_case, text))}*"

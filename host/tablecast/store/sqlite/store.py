"""The default store: one SQLite file, with one thread that writes and one that reads."""

import asyncio
import contextlib
import os
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from tablecast.core.model import Receipt, Session
from tablecast.core.records.ratings import LEADERBOARD_SIZE, Leader
from tablecast.core.snapshot import Snapshot
from tablecast.errors import UserError
from tablecast.store.interface import Account, Batch, Store, StoredGame, Unavailable
from tablecast.store.sqlite import file as sqlite_file
from tablecast.store.sqlite.writer import DamagedTail, Writer, moves_in_tail

T = TypeVar("T")

_PROBE_BYTES = 256 * 1024  # a full disk often has room for a page, but not for play


class _Worker:
    """A connection and the one thread that uses it."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite_file.connect(path)
        self._thread = ThreadPoolExecutor(1, "sqlite")

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, job, self._db)
        except sqlite3.Error as error:
            raise Unavailable(str(error)) from error

    async def rows(self, query: str, *values: object) -> list[Any]:
        return await self.run(lambda db: db.execute(query, values).fetchall())

    async def close(self) -> None:
        await self.run(sqlite3.Connection.close)
        self._thread.shutdown()


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.location = str(path)
        self._lock = FileLock(path.with_suffix(".lock"), thread_local=False)
        self._acquired: Writer | None = None

    async def open(self) -> None:
        await asyncio.to_thread(sqlite_file.prepare, self.path)
        self._writer, self._reader = _Worker(self.path), _Worker(self.path)

    async def close(self) -> None:
        with contextlib.suppress(Unavailable):  # the next host folds it
            await self.fold()
        await self._reader.close()
        await self._writer.close()
        self._lock.release()

    def reserve(self) -> None:
        folder = self.path.parent
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise UserError(f"Another server is using the data folder {folder}.") from None
        except OSError as error:
            raise UserError(f"Cannot write to the data folder {folder}: {error.strerror}.") from error
        if not os.access(self.path, os.W_OK):
            raise UserError(f"Cannot write to {self.path}.")

    async def acquire(self) -> None:
        self.reserve()
        try:
            self._acquired = await self._writer.run(Writer)
        except DamagedTail:
            raise sqlite_file.damaged(self.path, "table tail") from None

    def check(self) -> None:
        """The lock is held until the process ends."""

    async def commit(self, batch: Batch) -> None:
        await self._write(lambda writer: writer.commit(batch))

    async def outcome(self) -> bool:
        return await self._write(Writer.outcome)

    async def probe(self) -> None:
        await self._writer.rows("INSERT OR REPLACE INTO probe VALUES (1, randomblob(?))", _PROBE_BYTES)

    async def live_rooms(self) -> list[Snapshot]:
        await self.fold()
        rows = await self._reader.rows("SELECT code, snapshot FROM rooms WHERE NOT dormant")
        return [Snapshot(code, False, text) for code, text in rows]

    async def dormant_codes(self) -> list[str]:
        await self.fold()
        return [code for (code,) in await self._reader.rows("SELECT code FROM rooms WHERE dormant")]

    async def room(self, code: str) -> Snapshot | None:
        await self.fold()
        rows = await self._reader.rows("SELECT dormant, snapshot FROM rooms WHERE code = ?", code)
        return Snapshot(code, bool(rows[0][0]), rows[0][1]) if rows else None

    async def session(self, session_id: str) -> tuple[Session, tuple[Receipt, ...]]:
        def read(db: sqlite3.Connection) -> tuple[Session, tuple[Receipt, ...]]:
            row = db.execute("SELECT id, name, room FROM sessions WHERE id = ?", (session_id,)).fetchone()
            receipts = db.execute(
                """SELECT session, number, id, fingerprint, reply, at FROM receipts
                WHERE session = ? ORDER BY number""",
                (session_id,),
            )
            return Session(*row or (session_id, session_id)), tuple(map(Receipt._make, receipts))

        await self.fold(session_id)
        return await self._reader.run(read)

    async def history(self, player_id: str | None, before: str | None, limit: int) -> list[bytes]:
        below = before or "\U0010ffff"
        if player_id is None:
            rows = await self._reader.rows(
                "SELECT listing FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", below, limit
            )
        else:
            query = """SELECT listing FROM played JOIN games ON games.id = game_id
                WHERE player = ? AND game_id < ? ORDER BY game_id DESC LIMIT ?"""
            rows = await self._reader.rows(query, player_id, below, limit)
        return [listing for (listing,) in rows]

    async def game(self, game_id: str) -> StoredGame | None:
        def read(db: sqlite3.Connection) -> StoredGame | None:
            with db:
                db.execute("BEGIN")  # so that the header and the moves are of one moment
                row = db.execute("SELECT status, header FROM games WHERE id = ?", (game_id,)).fetchone()
                log = db.execute("SELECT step, entry FROM moves WHERE game_id = ?", (game_id,))
                entries = [entry for _, entry in sorted([*log, *moves_in_tail(db, game_id)])]
                return StoredGame(row[0], row[1], entries) if row else None

        return await self._reader.run(read)

    async def leaders(self, game: str) -> list[Leader]:
        query = """SELECT player, coalesce(name, player), rating, played, won FROM ratings
            LEFT JOIN sessions ON sessions.id = player WHERE game = ? ORDER BY rating DESC, player LIMIT ?"""
        return [Leader(*row) for row in await self._reader.rows(query, game, LEADERBOARD_SIZE)]

    async def secret_hash(self, session_id: str) -> str | None:
        rows = await self._reader.rows("SELECT secret_hash FROM accounts WHERE id = ?", session_id)
        return rows[0][0] if rows else None

    async def add_account(self, session_id: str, secret_hash: str, now: int) -> bool:
        return await self._changed(
            "INSERT OR IGNORE INTO accounts VALUES (?, ?, ?)", (session_id, secret_hash, now)
        )

    async def reset_account(self, session_id: str, secret_hash: str) -> bool:
        return await self._changed(
            "UPDATE accounts SET secret_hash = ? WHERE id = ?", (secret_hash, session_id)
        )

    async def accounts(self) -> list[Account]:
        query = """SELECT id, coalesce(name, id), created_at FROM accounts
            LEFT JOIN sessions USING (id) ORDER BY id"""
        return [Account(*row) for row in await self._reader.rows(query)]

    async def _changed(self, statement: str, values: Sequence[object]) -> bool:
        return await self._writer.run(lambda db: db.execute(statement, values).rowcount > 0)

    async def fold(self, session_id: str | None = None) -> None:
        """Brings rooms and receipts out of the tail: all, or at least the receipts of one session."""
        if self._acquired is not None:
            await self._write(
                lambda writer: writer.fold() if session_id is None else writer.fold_for(session_id)
            )

    async def _write(self, job: Callable[[Writer], T]) -> T:
        writer = self._acquired
        assert writer is not None, "not acquired"
        return await self._writer.run(lambda _: job(writer))

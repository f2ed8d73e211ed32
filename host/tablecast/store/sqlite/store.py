"""The default store: one SQLite file, with one thread that writes and others that read."""

import asyncio
import contextlib
import os
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from tablecast.core.model import Receipt, Session
from tablecast.core.records.ratings import LEADERBOARD_SIZE, Leader
from tablecast.core.snapshot import Snapshot
from tablecast.errors import UserError
from tablecast.store.interface import Account, Batch, Login, Store, StoredGame, Unavailable
from tablecast.store.sqlite import file as sqlite_file
from tablecast.store.sqlite.club import SqliteClub
from tablecast.store.sqlite.sql import Worker, chunks, marks
from tablecast.store.sqlite.tail import DamagedTail, moves_in_tail
from tablecast.store.sqlite.writer import Writer

T = TypeVar("T")

_PROBE_BYTES = 256 * 1024  # a full disk often has room for a page, but not for play


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.location = str(path)
        self._lock = sqlite_file.lock_of(path)
        self._acquired: Writer | None = None

    async def open(self) -> None:
        await asyncio.to_thread(sqlite_file.prepare, self.path)
        self._writer, self._reader = Worker(self.path), Worker(self.path)
        self._scanner = Worker(self.path)  # for reads of a whole table, which must not hold up logins
        self.club = SqliteClub(self.path, self._writer, self._scanner, self.fold)

    async def close(self) -> None:
        with contextlib.suppress(Unavailable):  # the next host folds it
            await self.fold()
        for worker in (self._scanner, self._reader, self._writer):
            await worker.close()
        self._lock.release(force=True)

    def reserve(self) -> None:
        if not sqlite_file.try_lock(self._lock, self.path):
            raise UserError(f"Another server is using the data folder {self.path.parent}.")
        if not os.access(self.path, os.W_OK):
            raise UserError(f"Cannot write to {self.path}.")

    async def acquire(self) -> None:
        self.reserve()
        try:
            self._acquired = await self._writer.run(Writer)
        except DamagedTail:
            raise sqlite_file.damaged(self.path, "table tail") from None
        await self._writer.run(lambda db: sqlite_file.stamp(db, self.path))

    async def acquire_if_free(self) -> bool:
        if free := sqlite_file.try_lock(self._lock, self.path):
            await self.acquire()
        return free

    def check(self) -> None:
        """The lock is held until the process ends."""

    async def commit(self, batch: Batch) -> None:
        await self._write(lambda writer: writer.commit(batch))

    async def outcome(self) -> bool:
        return await self._write(Writer.outcome)

    async def probe(self) -> None:
        await self._writer.rows("INSERT OR REPLACE INTO probe VALUES (1, randomblob(?))", _PROBE_BYTES)

    async def drop_receipts(self, before: int) -> None:
        # An index on `at` would cost every move a page, and the table holds only about an hour's receipts.
        await self.fold()
        rows = await self._scanner.rows("SELECT DISTINCT session FROM receipts WHERE at < ?", before)
        for some in chunks([session for (session,) in rows]):
            query = f"DELETE FROM receipts WHERE at < ? AND session IN ({marks(len(some))})"
            await self._writer.rows(query, before, *some)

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

    async def spectators(self, code: str | None) -> list[tuple[str, bytes]]:
        if code is not None:
            return await self._reader.rows("SELECT room, entry FROM spectators WHERE room = ?", code)
        await self.fold()
        return await self._reader.rows(
            "SELECT room, entry FROM spectators CROSS JOIN rooms ON code = room WHERE NOT dormant"
        )

    async def session(self, session_id: str) -> tuple[Session, tuple[Receipt, ...]]:
        def read(db: sqlite3.Connection) -> tuple[Session, tuple[Receipt, ...]]:
            row = db.execute("SELECT * FROM sessions WHERE id = ?", (session_id,)).fetchone()
            receipts = db.execute(
                """SELECT session, number, id, fingerprint, reply, at FROM receipts
                WHERE session = ? ORDER BY number""",
                (session_id,),
            )
            return Session(*row or (session_id, session_id)), tuple(Receipt(*each) for each in receipts)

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
                WHERE player = ? AND NOT former AND game_id < ? ORDER BY game_id DESC LIMIT ?"""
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
            LEFT JOIN sessions ON sessions.id = player
            WHERE game = ? AND ban IS NULL ORDER BY rating DESC, player LIMIT ?"""
        return [Leader(*row) for row in await self._reader.rows(query, game, LEADERBOARD_SIZE)]

    async def login(self, session_id: str) -> Login:
        query = """SELECT (SELECT secret_hash FROM accounts WHERE id = ?1),
            (SELECT ban FROM sessions WHERE id = ?1)"""
        ((secret_hash, ban),) = await self._reader.rows(query, session_id)
        return Login(secret_hash, ban is not None)

    async def add_account(self, session_id: str, secret_hash: str, now: int) -> bool:
        return await self._changed(
            "INSERT OR IGNORE INTO accounts (id, secret_hash, created_at) VALUES (?, ?, ?)",
            (session_id, secret_hash, now),
        )

    async def reset_account(self, session_id: str, secret_hash: str) -> bool:
        return await self._changed(
            "UPDATE accounts SET secret_hash = ? WHERE id = ?", (secret_hash, session_id)
        )

    async def accounts(self) -> list[Account]:
        query = """SELECT id, coalesce(name, id), created_at FROM accounts
            LEFT JOIN sessions USING (id) ORDER BY id"""
        return [Account(*row) for row in await self._scanner.rows(query)]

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

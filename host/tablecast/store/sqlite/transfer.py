"""A SQLite file as either end of `tablecast migrate`."""

import asyncio
import contextlib
import json
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from tablecast.core.effects import Notice
from tablecast.core.model import Receipt, Session
from tablecast.core.operators.model import AuditEntry, Order
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Rating
from tablecast.core.snapshot import Snapshot
from tablecast.errors import UserError
from tablecast.store.sqlite.sql import connect
from tablecast.store.sqlite.store import SqliteStore
from tablecast.store.transfer import CHUNK, KINDS, AccountRow, GameRow, Rows, in_use, not_empty


def _game(game_id: str, status: str, listing: bytes, header: bytes, played: str) -> GameRow:
    rows = sorted(json.loads(played))
    players, former = ([player for player, gone in rows if gone == wanted] for wanted in (0, 1))
    return GameRow(GameEntry(game_id, status, players, listing, header), former)


_TABLES: dict[str, tuple[str, Callable[..., Any]]] = {
    "accounts": (
        "id, secret_hash, created_at, operator, seen_at",
        lambda *row: AccountRow(*row)._replace(operator=bool(row[3])),
    ),
    "sessions": (", ".join(Session._fields), Session),
    "receipts": ("session, number, id, fingerprint, reply, at", Receipt),
    "rooms": ("code, dormant, snapshot", lambda code, dormant, text: Snapshot(code, bool(dormant), text)),
    "spectators": ("room, player, entry", lambda *row: row),
    "games": ("id, status, listing, header", _game),
    "moves": ("game_id, step, entry", LogEntry),
    "ratings": ("game, player, mu, sigma, rating, played, won", Rating),
    "audit": (
        "id, report, by, player, at, command, detail",
        lambda *row: AuditEntry(*row)._replace(report=bool(row[1])),
    ),
    "notices": ("text, at", Notice),
    "orders": ("id, shard, step", Order),
}
_GAMES = """SELECT id, status, listing, header,
    (SELECT json_group_array(json_array(player, former)) FROM played WHERE game_id = id) FROM games"""


class SqliteEnd:
    """It works on a thread, so that the lease of a MongoDB at the other end is renewed meanwhile."""

    def __init__(self, db: sqlite3.Connection, thread: Executor, path: Path) -> None:
        self._db, self._thread, self.location = db, thread, str(path)

    async def count(self, kind: str) -> int:
        return int(await self._run(lambda: self._db.execute(f"SELECT count(*) FROM {kind}").fetchone()[0]))

    async def rows(self, kind: str) -> AsyncIterator[Rows]:
        columns, make = _TABLES[kind]
        query = _GAMES if kind == "games" else f"SELECT {columns} FROM {kind}"
        cursor = await self._run(self._db.execute, query)
        while rows := await self._run(cursor.fetchmany, CHUNK):
            yield [make(*row) for row in rows]

    async def insert(self, kind: str, rows: Rows) -> None:
        columns = _TABLES[kind][0]
        if kind == "receipts":
            columns, rows = f"{columns}, slot", [(*astuple(each), each.number % RECEIPTS) for each in rows]
        elif kind in ("rooms", "moves"):
            rows = [*map(astuple, rows)]
        elif kind == "games":
            played = [(player, game.game_id, 0) for game, _ in rows for player in game.players]
            played += [(player, game.game_id, 1) for game, former in rows for player in former]
            await self._run(self._db.executemany, "INSERT INTO played VALUES (?, ?, ?)", played)
            rows = [(game.game_id, game.status, game.listing, game.header) for game, _ in rows]
        marks = ", ".join("?" * len(rows[0]))
        await self._run(self._db.executemany, f"INSERT INTO {kind} ({columns}) VALUES ({marks})", rows)

    async def begin(self) -> None:
        """The copy is one transaction, so one that fails leaves an empty database."""
        await self._run(self._db.execute, "BEGIN IMMEDIATE")
        if any([await self.count(kind) for kind in KINDS]):
            raise not_empty(self.location)

    async def finish(self) -> None:
        await self._run(self._db.execute, "COMMIT")

    async def _run(self, job: Callable[..., Any], *arguments: object) -> Any:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)
        except sqlite3.Error as error:
            raise UserError(f"Cannot use {self.location}: {error}.") from error


@contextlib.asynccontextmanager
async def _locked(path: Path) -> AsyncIterator[SqliteEnd]:
    async with SqliteStore(path) as store:
        if not await store.acquire_if_free():
            raise in_use(str(path))
        await store.fold()
        with contextlib.closing(connect(path)) as db, ThreadPoolExecutor(1) as thread:
            yield SqliteEnd(db, thread, path)


def source(path: Path) -> contextlib.AbstractAsyncContextManager[SqliteEnd]:
    if not path.is_file():
        raise UserError(f"There is no database at {path}.")
    return _locked(path)


@contextlib.asynccontextmanager
async def target(path: Path) -> AsyncIterator[SqliteEnd]:
    async with _locked(path) as end:
        await end.begin()
        yield end

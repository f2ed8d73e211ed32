"""Commits to SQLite.

A move changes a room, a receipt and a game's log, which lie on three scattered pages. So a large commit
appends these to the table `tail`, as one row. Every so often the tail is folded into the tables proper,
where a page is then written once for many moves, and a room only as it last was.
"""

import io
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

import orjson

from tablecast.core.model import Receipt
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.games import LogEntry
from tablecast.core.records.ratings import Rating, rate
from tablecast.core.snapshot import Snapshot
from tablecast.store.interface import Batch, OutcomeUnknown, Unavailable

_ROOMS_WORTH_A_TAIL = 8  # a host with time to spare writes through, and so is never held up by a fold
# A fold holds up the next commit, so it must stay short.
_FOLD_AFTER_ROWS = 48
_FOLD_AFTER_BYTES = 4 * 2**20
_ROWS_A_STATEMENT = 256
_LAST_COMMIT = "SELECT coalesce((SELECT max(batch) FROM tail), value) FROM meta WHERE key = 'batch'"


class DamagedTail(Unavailable):
    pass


class Writer:
    """For the one process that has acquired the store, on one thread."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._tail, self._rows, self._bytes = Batch(), 0, 0  # what the table holds, merged
        self._read_tail()
        (self._number,) = db.execute(_LAST_COMMIT).fetchone()  # of the last commit that was tried

    def commit(self, batch: Batch) -> None:
        if self._rows >= _FOLD_AFTER_ROWS or self._bytes >= _FOLD_AFTER_BYTES:
            self.fold()
        self._number += 1
        row = _pack(batch) if self._rows or len(batch.rooms) >= _ROOMS_WORTH_A_TAIL else None
        with self._transaction():
            if row is None:
                _write_play(self._db, batch)
                self._db.execute("UPDATE meta SET value = ? WHERE key = 'batch'", (self._number,))
            else:
                self._db.execute("INSERT INTO tail VALUES (?, ?)", (self._number, row))
            _write_the_rest(self._db, batch)
            try:
                self._db.execute("COMMIT")
            except sqlite3.Error as error:
                # A failed write leaves no whole commit frame. Any other fault, such as in fsync, may.
                if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
                    raise
                raise OutcomeUnknown(str(error)) from error
        if row is not None:
            self._remember(batch, len(row))

    def outcome(self) -> bool:
        # A failed fsync can leave frames that a crash would bring back. A new commit overwrites them.
        self._db.execute("INSERT OR REPLACE INTO meta VALUES ('settled', random())")
        self._read_tail()
        return bool(self._db.execute(_LAST_COMMIT).fetchone() == (self._number,))

    def fold(self) -> None:
        """Folding the same writes again is harmless, so it does not matter if a failed fold did happen."""
        if not self._rows:
            return
        with self._transaction():
            _write_play(self._db, self._tail)
            self._db.execute(f"UPDATE meta SET value = ({_LAST_COMMIT}) WHERE key = 'batch'")
            self._db.execute("DELETE FROM tail")
            self._db.execute("COMMIT")
        self._tail, self._rows, self._bytes = Batch(), 0, 0

    def fold_for(self, session_id: str) -> None:
        if any(receipt.session == session_id for receipt in self._tail.receipts):
            self.fold()

    def _read_tail(self) -> None:
        rows = self._db.execute("SELECT writes FROM tail ORDER BY batch").fetchall()
        self._tail, self._rows, self._bytes = Batch(), 0, 0
        for (row,) in rows:
            self._remember(_unpack(row), len(row))

    def _remember(self, batch: Batch, size: int) -> None:
        self._tail.rooms |= batch.rooms
        self._tail.receipts += batch.receipts
        self._tail.log += batch.log
        self._rows += 1
        self._bytes += size

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")


def _pack(batch: Batch) -> bytes:
    """A CRC-32, a line of JSON in which a length stands for each run of bytes, and those bytes in order."""
    rooms = [each for each in batch.rooms.values() if each]
    index = (
        [code for code, snapshot in batch.rooms.items() if not snapshot],
        [(code, dormant, len(text)) for code, dormant, text in rooms],
        [
            (session, n, len(id), len(mark), len(reply), at)
            for session, n, id, mark, reply, at in batch.receipts
        ],
        [(game_id, step, len(entry)) for game_id, step, entry in batch.log],
    )
    runs = [each.text for each in rooms]
    for receipt in batch.receipts:
        runs += receipt.id, receipt.fingerprint, receipt.reply
    body = b"".join([orjson.dumps(index), b"\n", *runs, *[each.entry for each in batch.log]])
    return zlib.crc32(body).to_bytes(4) + body


def _unpack(row: bytes) -> Batch:
    stream = io.BytesIO(row)
    take = stream.read
    if take(4) != zlib.crc32(row[4:]).to_bytes(4):
        raise DamagedTail("the table tail is damaged")
    expired, rooms, receipts, log = orjson.loads(stream.readline())
    return Batch(
        rooms=dict.fromkeys(expired) | {code: Snapshot(code, dormant, take(n)) for code, dormant, n in rooms},
        receipts=[Receipt(who, n, take(a), take(b), take(c), at) for who, n, a, b, c, at in receipts],
        log=[LogEntry(game_id, step, take(n)) for game_id, step, n in log],
    )


def moves_in_tail(db: sqlite3.Connection, game_id: str) -> list[tuple[int, bytes]]:
    """With their steps. Any process may ask."""
    rows = db.execute("SELECT writes FROM tail WHERE instr(writes, ?) ORDER BY batch", (game_id.encode(),))
    return [
        (each.step, each.entry) for (row,) in rows for each in _unpack(row).log if each.game_id == game_id
    ]


def _write_play(db: sqlite3.Connection, batch: Batch) -> None:
    """What an ordinary move touches, and so what the tail holds."""
    _for_rows(
        db,
        """INSERT INTO rooms VALUES {}
        ON CONFLICT (code) DO UPDATE SET dormant = excluded.dormant, snapshot = excluded.snapshot""",
        [snapshot for snapshot in batch.rooms.values() if snapshot],
    )
    expired = [(code,) for code, snapshot in batch.rooms.items() if not snapshot]
    _for_rows(db, "DELETE FROM rooms WHERE code IN (VALUES {})", expired)
    receipts = [(each.session, each.number % RECEIPTS, *each[1:]) for each in batch.receipts]
    _for_rows(db, "INSERT OR REPLACE INTO receipts VALUES {}", receipts)
    _for_rows(db, "INSERT OR REPLACE INTO moves VALUES {}", batch.log)


def _write_the_rest(db: sqlite3.Connection, batch: Batch) -> None:
    """What an ordinary move does not touch goes straight to its table."""
    _for_rows(db, "INSERT OR REPLACE INTO sessions VALUES {}", [*batch.sessions.values()])
    games = batch.games.values()
    entries = [(game.game_id, game.status, game.listing, game.header) for game in games]
    _for_rows(db, "INSERT OR REPLACE INTO games VALUES {}", entries)
    played = [(player, game.game_id) for game in games for player in game.players]
    _for_rows(db, "INSERT OR IGNORE INTO played VALUES {}", played)
    for result in batch.results:
        query = f"SELECT * FROM ratings WHERE game = ? AND player IN ({_marks(len(result.ranks))})"
        known = map(Rating._make, db.execute(query, (result.game, *result.ranks)))
        _for_rows(db, "INSERT OR REPLACE INTO ratings VALUES {}", rate(result, known))


def _for_rows(db: sqlite3.Connection, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """Many rows a statement: `executemany` would wait for the interpreter's lock again after each."""
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        values = ", ".join([f"({_marks(len(some[0]))})"] * len(some))
        db.execute(statement.format(values), [*chain.from_iterable(some)])


def _marks(count: int) -> str:
    return ", ".join("?" * count)

"""Writes a batch into the tables, inside a transaction that the caller has begun."""

import sqlite3
from collections.abc import Collection

from tablecast.core.operators.model import AuditEntry, ClubWrite, Dismissal, Erasure, NewSecret, Notice
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Rating, rate
from tablecast.store.interface import Batch
from tablecast.store.sqlite.sql import for_rows, marks

# Each table that has rows under a player's id, with the column.
PERSONAL = {"accounts": "id", "sessions": "id", "receipts": "session", "spectators": "player"}


def write_play(db: sqlite3.Connection, batch: Batch) -> None:
    """What an ordinary move touches, and so what the tail holds."""
    for_rows(
        db,
        """INSERT INTO rooms VALUES {}
        ON CONFLICT (code) DO UPDATE SET dormant = excluded.dormant, snapshot = excluded.snapshot""",
        [snapshot for snapshot in batch.rooms.values() if snapshot],
    )
    for_rows(db, "DELETE FROM rooms WHERE code IN (VALUES {})", _deleted_rooms(batch))
    receipts = [(each.session, each.number % RECEIPTS, *each[1:]) for each in batch.receipts]
    for_rows(db, "INSERT OR REPLACE INTO receipts VALUES {}", receipts)
    for_rows(db, "INSERT OR REPLACE INTO moves VALUES {}", batch.log)


def write_the_rest(db: sqlite3.Connection, batch: Batch) -> None:
    """What an ordinary move does not touch. It never goes through the tail."""
    for_rows(
        db,
        "INSERT OR REPLACE INTO sessions VALUES {}",
        [(*each, None)[:4] for each in batch.sessions.values()],
    )
    _write_spectators(db, batch)
    _write_games(db, batch.games.values())
    for result in batch.results:
        query = f"SELECT * FROM ratings WHERE game = ? AND player IN ({marks(len(result.players))})"
        known = map(Rating._make, db.execute(query, (result.game, *result.players)))
        for_rows(db, "INSERT OR REPLACE INTO ratings VALUES {}", rate(result, known))
    for write in batch.club:
        write_club(db, write)


def write_club(db: sqlite3.Connection, write: ClubWrite) -> None:
    match write:
        case AuditEntry():
            for_rows(db, "INSERT OR REPLACE INTO audit VALUES {}", [write])
        case Dismissal():
            db.execute("DELETE FROM audit WHERE id = ? AND report", write)
        case NewSecret():
            db.execute(
                """INSERT INTO accounts (id, secret_hash, created_at) VALUES (?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET secret_hash = excluded.secret_hash""",
                write,
            )
        case Notice():
            db.execute("INSERT OR REPLACE INTO notices VALUES (1, ?, ?)", write)
        case Erasure():
            _erase(db, write)


def _deleted_rooms(batch: Batch) -> list[tuple[str]]:
    return [(code,) for code, snapshot in batch.rooms.items() if not snapshot]


def _write_spectators(db: sqlite3.Connection, batch: Batch) -> None:
    watching = [(*key, entry) for key, entry in batch.spectators.items() if entry is not None]
    for_rows(db, "INSERT OR REPLACE INTO spectators VALUES {}", watching)
    # The inner SELECT makes SQLite use the primary key. With bare VALUES it scans the table.
    gone = [key for key, entry in batch.spectators.items() if entry is None]
    for_rows(db, "DELETE FROM spectators WHERE (room, player) IN (SELECT * FROM (VALUES {}))", gone)
    for_rows(db, "DELETE FROM spectators WHERE room IN (VALUES {})", _deleted_rooms(batch))


def _write_games(db: sqlite3.Connection, games: Collection[GameEntry]) -> None:
    entries = [(game.game_id, game.status, game.listing, game.header) for game in games]
    for_rows(db, "INSERT OR REPLACE INTO games VALUES {}", entries)
    for_rows(db, "UPDATE played SET former = 1 WHERE game_id IN (VALUES {})", [each[:1] for each in entries])
    played = [(player, game.game_id, 0) for game in games for player in game.players]
    for_rows(db, "INSERT OR REPLACE INTO played VALUES {}", played)


def _erase(db: sqlite3.Connection, erasure: Erasure) -> None:
    """The tail must be empty."""
    player, alias = erasure.player, erasure.alias
    query = "SELECT id, status, listing, header FROM played JOIN games ON id = game_id WHERE player = ?"
    for game_id, status, listing, header in db.execute(query, (player,)).fetchall():
        moves = db.execute("SELECT * FROM moves WHERE game_id = ? ORDER BY step", (game_id,)).fetchall()
        entry, log = erasure.rewrite(
            GameEntry(game_id, status, (), listing, header), [*map(LogEntry._make, moves)]
        )
        db.execute(
            "UPDATE games SET listing = ?, header = ? WHERE id = ?", (entry.listing, entry.header, game_id)
        )
        for_rows(db, "INSERT OR REPLACE INTO moves VALUES {}", log)
    for table, column in {**PERSONAL, "played": "player", "ratings": "player"}.items():
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (player,))
    db.execute("DELETE FROM audit WHERE report AND ? IN (by, player)", (player,))
    db.execute("UPDATE audit SET by = ? WHERE by = ?", (alias, player))
    db.execute("UPDATE audit SET player = ?, detail = ? WHERE player = ?", (alias, b"{}", player))

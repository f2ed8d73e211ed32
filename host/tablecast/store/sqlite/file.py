"""The SQLite file: its schema, its migrations, and the checks before it is trusted."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tablecast.errors import UserError

APPLICATION_ID = 0x5442_4C43  # "TBLC"

# Step n takes a file from format n to n + 1. A released step never changes.
MIGRATIONS = (
    (
        "CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
        "INSERT INTO meta VALUES ('batch', 0)",
        "CREATE TABLE tail (batch INTEGER PRIMARY KEY, writes BLOB NOT NULL)",
        "CREATE TABLE probe (id INTEGER PRIMARY KEY, padding BLOB)",
        """CREATE TABLE accounts (
            id TEXT PRIMARY KEY, secret_hash TEXT NOT NULL, created_at INTEGER NOT NULL) WITHOUT ROWID""",
        "CREATE TABLE sessions (id TEXT PRIMARY KEY, name TEXT NOT NULL, room TEXT) WITHOUT ROWID",
        """CREATE TABLE receipts (
            session TEXT, slot INTEGER, number INTEGER NOT NULL, id BLOB NOT NULL, fingerprint BLOB NOT NULL,
            reply BLOB NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (session, slot)) WITHOUT ROWID""",
        "CREATE TABLE rooms (code TEXT PRIMARY KEY, dormant INTEGER NOT NULL, snapshot BLOB NOT NULL)",
        """CREATE TABLE games (
            id TEXT PRIMARY KEY, status TEXT NOT NULL, listing BLOB NOT NULL, header BLOB NOT NULL)""",
        "CREATE TABLE played (player TEXT, game_id TEXT, PRIMARY KEY (player, game_id)) WITHOUT ROWID",
        """CREATE TABLE moves (
            game_id TEXT, step INTEGER, entry BLOB NOT NULL, PRIMARY KEY (game_id, step)) WITHOUT ROWID""",
        """CREATE TABLE ratings (
            game TEXT, player TEXT, mu REAL NOT NULL, sigma REAL NOT NULL, rating INTEGER NOT NULL,
            played INTEGER NOT NULL, won INTEGER NOT NULL, PRIMARY KEY (game, player)) WITHOUT ROWID""",
        "CREATE INDEX leaders ON ratings (game, rating DESC, player)",
    ),
)


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(
        path, timeout=5, isolation_level=None, check_same_thread=False, cached_statements=512
    )
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # macOS does not flush the drive otherwise
    db.execute("PRAGMA cache_size = -16384")  # KiB
    db.execute("PRAGMA secure_delete = FAST")  # some builds would write every freed page again, as zeros
    return db


def prepare(path: Path) -> None:
    """Makes the file one of today's format. One that cannot be trusted is only read."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds every hand
        if _format(path) < len(MIGRATIONS):
            with closing(connect(path)) as db:
                _migrate(db)
    except OSError as error:
        raise UserError(f"Cannot use the data folder {path.parent}: {error.strerror}.") from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path, str(error)) from error
        hint = " Is the disk full?" if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL) else ""
        raise UserError(f"Cannot use {path}: {error}.{hint}") from error


def back_up(source: Path, target: Path) -> None:
    """Copies one committed state, while a server may be writing."""
    if not source.is_file():
        raise UserError(f"There is no database at {source}.")
    if target.exists():
        raise UserError(f"{target} exists. Give the name of a new file.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(_read_only(source)) as db, closing(connect(partial)) as copy:
            db.backup(copy)
            (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise UserError(f"{source} is damaged, so no backup was written.")
        partial.rename(target)
    except OSError as error:
        raise UserError(f"Cannot write {target}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise UserError(f"Cannot copy {source} to {target}: {error}.") from error
    finally:
        if partial.is_file():
            partial.unlink()


def damaged(path: Path, detail: str) -> UserError:
    return UserError(
        f"{path} is damaged ({detail}). It was left untouched: restore a backup, or move it away."
    )


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=5)


def _format(path: Path) -> int:
    with closing(_read_only(path)) as db:
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        (tables,) = db.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        if tables and application != APPLICATION_ID:
            raise UserError(f"{path} is not a tablecast database. It was left untouched.")
        if version > len(MIGRATIONS):
            raise UserError(
                f"{path} has format {version}, from a newer release; this one reads up to {len(MIGRATIONS)}. "
                "It was left untouched: upgrade tablecast."
            )
        if version == len(MIGRATIONS):
            _check(db, path)
        elif version and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path, "it fails SQLite's check")  # all of it, once, before a migration writes
        return int(version)


def _check(db: sqlite3.Connection, path: Path) -> None:
    """Checks all that play depends on. Reading every past game too would make start-up grow with history."""
    live = ("meta", "tail", "accounts", "sessions", "receipts", "rooms", "ratings")
    names = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
    for table in (*live, "games", "played", "moves"):
        if table not in names:
            raise damaged(path, f"table {table} is missing")
        if table not in live:
            db.execute(f"SELECT * FROM {table} LIMIT 1").fetchall()
        elif db.execute(f"PRAGMA quick_check({table})").fetchone() != ("ok",):
            raise damaged(path, f"table {table}")


def _migrate(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    with db:
        db.execute("BEGIN IMMEDIATE")
        (version,) = db.execute("PRAGMA user_version").fetchone()  # another process may have been quicker
        for step in MIGRATIONS[version:]:
            for statement in step:
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

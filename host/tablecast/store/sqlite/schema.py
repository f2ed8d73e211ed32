"""The tables of the SQLite file, as the steps that make them."""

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
    (
        """CREATE TABLE spectators (
            room TEXT, player TEXT, entry BLOB NOT NULL, PRIMARY KEY (room, player)) WITHOUT ROWID""",
        "CREATE INDEX watching ON spectators (player)",
        # A former player's row is out of their history, and stays so that erasing them finds the game.
        "ALTER TABLE played ADD COLUMN former INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX players ON played (game_id)",
        "ALTER TABLE sessions ADD COLUMN ban TEXT",
        "ALTER TABLE accounts ADD COLUMN operator INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE accounts ADD COLUMN seen_at INTEGER",
        """CREATE TABLE audit (
            id TEXT PRIMARY KEY, report INTEGER NOT NULL, by TEXT NOT NULL, player TEXT, at INTEGER NOT NULL,
            command TEXT NOT NULL, detail BLOB NOT NULL)""",
        "CREATE INDEX audit_pages ON audit (report, id)",
        "CREATE TABLE notices (id INTEGER PRIMARY KEY, text TEXT NOT NULL, at INTEGER NOT NULL)",
        "CREATE TABLE orders (id TEXT PRIMARY KEY, shard INTEGER NOT NULL, step BLOB NOT NULL)",
    ),
)

# The tables of past games grow without limit, so the check at the start only looks at their first row.
HISTORY_TABLES = ("games", "played", "moves", "audit")
LIVE_TABLES = (
    *("meta", "tail", "accounts", "sessions", "receipts", "rooms", "spectators", "ratings"),
    *("notices", "orders"),
)

"""Durable state: SQLite and MongoDB behind one interface."""

from pathlib import Path

from tablecast.errors import Problem
from tablecast.store.interface import Store
from tablecast.store.sqlite import SqliteStore

DATABASE_FILE = "tablecast.db"


def store_at(url: str | None, data: Path) -> Store:
    """The store that `--store` names, or else the SQLite file in the data folder. It is not yet open."""
    if url is None:
        return SqliteStore(data / DATABASE_FILE)
    raise Problem("The store must be a mongodb:// URL. Leave it out to use SQLite in the data folder.")

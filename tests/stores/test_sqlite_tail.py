import shutil
import sqlite3
from contextlib import closing

import pytest

from tablecast.core.records.games import LogEntry
from tablecast.core.snapshot import Snapshot
from tablecast.store.interface import Batch, OutcomeUnknown
from tablecast.store.sqlite.sql import connect
from tablecast.store.sqlite.store import SqliteStore
from tablecast.store.sqlite.writer import Writer
from tests.stores.samples import contents, everything


@pytest.mark.parametrize("commits", [0, 47, 48, 100])
async def test_a_crash_before_or_after_a_fold_loses_nothing(tmp_path, commits):
    async with SqliteStore(tmp_path / "live/t.db") as live:
        await live.acquire()
        large = everything()
        large.rooms |= dict.fromkeys(f"GONE{number}" for number in range(8))
        await live.commit(large)
        for number in range(commits):
            rooms = {f"R{number}": Snapshot(f"R{number}", False, b"%d" % number), f"R{number - 1}": None}
            await live.commit(Batch(rooms=rooms, log=[LogEntry("a1", 12 + number, b"%d" % (12 + number))]))
        shutil.copytree(tmp_path / "live", tmp_path / "crashed")
        expected = await contents(live)

    with closing(sqlite3.connect(tmp_path / "crashed/t.db")) as db:
        # Small commits follow a large one into the tail, and are written through once it is folded.
        assert db.execute("SELECT count(*) FROM tail").fetchone() == (commits + 1 if commits < 48 else 0,)
    async with SqliteStore(tmp_path / "crashed/t.db") as crashed:
        assert (await crashed.game("a1")).log == [b"%d" % step for step in range(12 + commits)]
        await crashed.acquire()
        assert await contents(crashed) == expected
        assert {room.code for room in await crashed.live_rooms()} == {"AWAKE", f"R{commits - 1}"} - {"R-1"}


@pytest.mark.parametrize(
    ("fault", "error"),
    [("PRAGMA max_page_count = 1", sqlite3.OperationalError), ("PRAGMA query_only = ON", OutcomeUnknown)],
    ids=["full", "any other"],
)
async def test_a_failed_append_to_the_tail_leaves_nothing(tmp_path, fault, error):
    def moves(prefix):
        return Batch(rooms={f"{prefix}{n}": Snapshot(f"{prefix}{n}", False, bytes(9000)) for n in range(8)})

    async with SqliteStore(tmp_path / "t.db"):
        pass
    with closing(connect(tmp_path / "t.db")) as db:
        writer = Writer(db)
        db.execute(fault)
        with pytest.raises(error):
            writer.commit(moves("LOST"))
        db.executescript("PRAGMA max_page_count = 1000; PRAGMA query_only = OFF")
        assert not writer.outcome()
        writer.commit(moves("KEPT"))
        assert writer.outcome()
        writer.fold()
        assert {code for (code,) in db.execute("SELECT code FROM rooms")} == {*moves("KEPT").rooms}

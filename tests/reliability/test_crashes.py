"""Real servers that are killed, run out of disk, and are copied while they play."""

import json
import random
import resource
import subprocess
import sys
import time

import pytest

from tablecast.store import DATABASE_FILE
from tests.reliability.load import Load
from tests.support.programs import missing
from tests.support.server import until
from tests.support.wire import SECRET, Wire

# Five players are too few for the commits that a loaded host appends to SQLite's tail.
AS_UNDER_LOAD = """
from tablecast.cli import main
from tablecast.store.sqlite import writer as sqlite_writer
assert sqlite_writer._ROOMS_WORTH_A_TAIL > 1
sqlite_writer._ROOMS_WORTH_A_TAIL = 1
main()
"""


@pytest.mark.parametrize("kills", [5, pytest.param(200, marks=pytest.mark.soak)])
def test_kill_9_loses_and_doubles_nothing(serve, kills):
    rng, load, server = random.Random(kills), Load(), serve(command_rate=0)
    commands = server.command, [sys.executable, "-c", AS_UNDER_LOAD, "serve"]
    for number in range(1, kills + 1):
        with load.on(server):
            load.until_each_has_moved()
            time.sleep(rng.uniform(0, 0.2))
            server.kill()
        began, server.command = time.monotonic(), commands[number % 3 > 0]
        server.start()
        if number % 20 == 0:  # and while it starts, which is when SQLite recovers its log
            took = time.monotonic() - began
            server.kill()
            server.start(health=None)
            time.sleep(took * rng.uniform(0.7, 1))
            server.restart()
    with load.on(server):
        load.until_each_has_moved()
    server.kill()
    assert load.stored(server.data / DATABASE_FILE) == load.acknowledged()
    assert load.counts["sent again"] >= kills
    print(f"\n{kills} kills under load: {dict(load.counts)}")


def limit_files(server, size):
    """From now on the server's writes fail beyond this offset, in any file."""
    if not hasattr(resource, "prlimit"):
        missing("prlimit", "run this on Linux")
    _, hard = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))


def ask(wire, command):
    wire.command(command)
    return wire.wait(f"sessions/{wire.username}/reply").json


def test_a_full_disk_answers_unavailable_and_recovers_by_itself(serve):
    server, create = serve(command_rate=0), {"command": "CREATE", "message": {"game": "punto"}, "id": "c"}
    with Wire(server.mqtt_port).login("ann") as ann:
        ann.subscribe("sessions/ann/#")
        assert ask(ann, "HELLO")["ok"]

        # There is room for a page and a half, so the transaction is torn.
        limit_files(server, (server.data / f"{DATABASE_FILE}-wal").stat().st_size + 6000)
        ann.command(create)
        refused = ann.message()  # and nothing of the room before it
        assert refused.topic == "sessions/ann/reply" and refused.json["error"]["code"] == "unavailable"
        assert server.health() == 503
        with Wire(server.mqtt_port) as known:
            assert known.connect("ann") == 0

        limit_files(server, 0)
        newcomer = json.dumps({"id": "bob", "secret": SECRET.decode()}).encode()
        assert server.request("/api/sessions", newcomer)[0] == 503
        with Wire(server.mqtt_port) as bob:
            assert bob.connect("bob") == 3  # server unavailable

        limit_files(server, None)
        until(lambda: server.health() == 200, "health to come back with no command sent")
        assert ask(ann, create)["seq"] == 1
        assert server.request("/api/sessions", newcomer)[0] == 201

    load = Load()
    with load.on(server):
        load.until_each_has_moved()
        limit_files(server, 0)
        load.until(lambda: load.counts["unavailable"] > 50, "refusals")
        assert server.health() == 503
        limit_files(server, None)
        load.until_each_has_moved()
        assert server.health() == 200
    server.kill()
    assert load.stored(server.data / DATABASE_FILE) == load.acknowledged()


def test_a_backup_under_load_holds_all_that_was_acknowledged_before_it(serve, tmp_path):
    load, server, restored = Load(pause=0.01), serve(command_rate=0), tmp_path / "restored"
    restored.mkdir()
    with load.on(server):
        load.until_each_has_moved()
        before = load.acknowledged()
        backup = [
            sys.executable,
            "-m",
            "tablecast",
            "backup",
            restored / DATABASE_FILE,
            "--data",
            server.data,
        ]
        subprocess.run(backup, check=True, timeout=120)
        load.until_each_has_moved()
    assert [path.name for path in restored.iterdir()] == [DATABASE_FILE]
    assert "unavailable" not in load.counts
    server.kill()
    for player, moves in load.stored(restored / DATABASE_FILE).items():
        assert len(moves) >= len(before[player]) and moves == load.acknowledged()[player][: len(moves)]

    with Wire(serve(data=restored).mqtt_port).login(load.players[-1].name) as keeper:
        keeper.subscribe(f"sessions/{keeper.username}/reply")
        assert ask(keeper, "FINISH")["ok"]

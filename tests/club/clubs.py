"""A running host with its operator, and the command line that goes with it."""

import asyncio
import contextlib
import io
import json
import sqlite3
from typing import NamedTuple

from pymongo import MongoClient

from tablecast.cli.app import app
from tablecast.core.records.replay import Record, replay
from tablecast.registry import load_games
from tablecast.store import store_at
from tests.support.programs import ROOT
from tests.support.wire import Wire

EXAMPLES = [ROOT / "examples" / name for name in ("hearts.py", "tictactoe.py")]


class Printed(NamedTuple):
    out: str
    err: str


def run(*arguments):
    """`tablecast`, in this process: starting Python costs more than most of these commands."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        app([*map(str, arguments)], standalone_mode=False)
    return Printed(out.getvalue(), err.getvalue())


def shell(server, *arguments):
    """A command that opens the server's store."""
    url = server.settings.get("store")
    return run(*arguments, *(("--store", url) if url else ("--data", server.data)))


def in_store(server, job):
    async def use():
        async with store_at(server.settings.get("store"), server.data) as store:
            return await job(store)

    return asyncio.run(use())


def everything_stored(server):
    """Each table or collection as text."""
    if url := server.settings.get("store"):
        with MongoClient(url) as client:
            db = client.get_default_database()
            return {name: repr([*db[name].find()]) for name in db.list_collection_names()}
    with contextlib.closing(sqlite3.connect(server.data / "tablecast.db")) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return {name: repr(db.execute(f"SELECT * FROM {name}").fetchall()) for name in names}


def admits(server, session, secret):
    """Whether a client that does as the project's own do gets in."""
    config = json.loads(server.request("/api/config")[1])
    if config["register"]:
        server.request("/api/sessions", json.dumps({"id": session, "secret": secret}).encode())
    with Wire(config["mqttPort"]) as wire:
        return wire.connect(session, secret) == 0


def refusal(player, command, **message):
    reply = player.send(command, message)
    assert not reply["ok"], reply
    return reply["error"]["code"]


def notice_of(player):
    return player.wait(lambda: player.mine("notice"), "a notice")


def stay_out(player):
    """Returns a function that waits for the player's connection to be cut. It then does not come back."""
    cuts = []

    def cut(client, *_):
        client.loop_stop()
        with player._changed:
            cuts.append(True)
            player._changed.notify_all()

    player.mqtt.on_disconnect = cut
    return lambda: player.wait(lambda: cuts, "the cut")


def begin(guests, game, *names, **options):
    """A running game's room, id and players."""
    code, players = guests.table(game, *names, **options)
    players[0].do("START")
    return code, players[0].wait(lambda: players[0].get(f"rooms/{code}")["gameID"]), players


def play_out(code, players):
    for player in players:
        player.play_on(lambda moves: moves[0])
    players[0].wait(lambda: players[0].get(f"rooms/{code}")["status"] == "finished", "the game's end")
    for player in players:
        player.on_message = None


def replayed_record(server, game_id):
    status, body = server.request(f"/api/games/{game_id}")
    assert status == 200
    record = json.loads(body)
    replay(Record.read(record, "The record"), load_games(EXAMPLES)[record["game"]])
    return record

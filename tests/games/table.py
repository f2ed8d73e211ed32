"""A position set up by a test, and played through the host's own `advance`."""

import importlib.util
import sys
from dataclasses import replace
from pathlib import Path

import orjson
import pytest

from tablecast.kit.messages import Refusal
from tablecast.kit.steps import Arrive, Remove, Retire, TimeOut, TimerEnded, advance, table_for

ROOT = Path(__file__).parents[2]
PLAYERS = ["ann", "bob", "cy", "di", "ed", "flo", "gus", "hal"]


def plain(value):
    return orjson.loads(orjson.dumps(value))


def load_module(path):
    spec = importlib.util.spec_from_file_location(f"loaded_{path.stem}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


TicTacToe = load_module(ROOT / "examples/tictactoe.py").TicTacToe


class Sitting:
    def __init__(self, rules, seats=2, seed=0, **options):
        self.rules, self.players, self.seed, self.steps = rules, PLAYERS[:seats], b"%d/" % seed, 0
        self.options = rules.options.read(options, "options")
        table = self._table()
        self.game, self.events, self.reply = rules.start(table), table.events, {}

    def _table(self):
        names = [player.title() for player in self.players]
        return table_for(self.seed, self.steps, self.players, names, self.options, self.rules.rules_version)

    def arrange(self, **fields):
        self.game = replace(self.game, **fields)
        return self

    def take(self, seat, move):
        self.steps += 1
        table = self._table()
        self.game = advance(self.game, seat, move, table)
        self.events, self.reply = table.events, table.reply
        self.pause = table.pause_seconds

    def send(self, seat, command, **message):
        (move,) = (move for move in self.rules.commands if move.command == command)
        self.take(seat, move.read(message, command))

    def refused(self, seat, command, **message):
        """The refusal's code and message."""
        before = orjson.dumps(self.game)
        with pytest.raises(Refusal) as refusal:
            self.send(seat, command, **message)
        assert orjson.dumps(self.game) == before
        return refusal.value.code, refusal.value.message

    def time_out(self):
        self.take(self.game.turn(), TimeOut())

    def wait(self):
        self.take(None, TimerEnded())

    def arrive(self):
        self.players = PLAYERS[: len(self.players) + 1]
        self.take(len(self.players) - 1, Arrive())

    def kick(self, seat):
        self.take(seat, Retire())

    def remove(self, seat):
        self.take(seat, Remove())
        self.players = self.players[:seat] + self.players[seat + 1 :]

    def topic(self, name):
        return plain(self.game.public(self.players)[name])

    def private(self, seat, name):
        return plain(self.game.private(seat)[name])

    def row(self, seat):
        return plain(self.game.columns(seat))

    @property
    def scores(self):
        return list(self.game.scores())

    @property
    def told(self):
        return [event["type"] for event in self.events]

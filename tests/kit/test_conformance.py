import itertools
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest
from pydantic import Field

from tablecast import Move, Options, Timer
from tablecast.core.commands.decide import COMMANDS
from tablecast.games.punto.rules import Punto
from tablecast.games.resnappt.rules import PASS, ReSnappt
from tablecast.kit import playout
from tablecast.kit.conformance import CHECKS, HOST_COMMANDS, Fault, Tally, check_definition, check_playout
from tablecast.kit.steps import HOST_STEPS
from tablecast.registry import load_games
from tests.games.table import ROOT, TicTacToe

GAMES = [*load_games().values(), TicTacToe]
TABLES = [
    pytest.param(rules, seats, id=f"{rules.name}-{seats}")
    for rules in GAMES
    for seats in range(rules.min_players, rules.max_players + 1)
]
SECRETIVE = {"resnappt", "punto", "threes"}
Mark = TicTacToe.commands[0]


def conform(rules, seats=2, seeds=range(3), options=None):
    tally = Tally()
    check_definition(rules)
    for seed in seeds:
        check_playout(rules, seats, seed, tally, options)
    return tally


@pytest.mark.parametrize(("rules", "seats"), TABLES)
def test_every_game_conforms(rules, seats):
    # All eleven rounds of Threes take seconds at a large table, so those are left to the soak.
    options = rules.options(rounds=2) if rules.name == "threes" and seats > 2 else None
    tally = conform(rules, seats, range(8 if rules.name == "resnappt" else 1), options)
    assert tally.examined > 5
    assert tally.reshuffled or rules.name not in SECRETIVE


@pytest.mark.soak
@pytest.mark.parametrize(("rules", "seats"), TABLES)
def test_every_game_conforms_at_length(rules, seats):
    assert conform(rules, seats, range(100, 104 if rules.name == "threes" else 140)).examined


def planted(base, **members):
    """`base` with members replaced. The example names its own class, so its positions are converted."""
    if base is TicTacToe:
        members.setdefault("apply", lambda self, *step: replace(self, board=base.apply(self, *step).board))
    return dataclass(frozen=True)(type("Planted", (base,), members))


class Say(Move):
    pass


class Needy(Options):
    size: int


class Shifty(Move):
    cell: int = Field(exclude=True)


def overwrites(self, seat, move, table):
    return replace(self, board=self.board[: move.cell] + "XO"[seat] + self.board[move.cell + 1 :])


def mutates(self, seat, move, table):
    object.__setattr__(self, "board", TicTacToe.apply(self, seat, move, table).board)
    return self


def tells(facts):
    def apply(self, seat, move, table):
        table.tell("noted", note=facts())
        return ReSnappt.apply(self, seat, move, table)

    return apply


def peeks(self, seat, rng, out_of_time):
    moves = self.moves(seat)
    return moves[sum(card.value for card in self.deck) % len(moves)]


FAULTS = [
    ("definition", "lower-case", planted(TicTacToe, name="Tic/Tac")),
    ("definition", "needs `title`", planted(TicTacToe, title=None)),
    ("definition", "min_players", planted(TicTacToe, min_players=3)),
    ("definition", "the host's SAY", planted(TicTacToe, commands=(Mark, Say))),
    ("definition", "two commands", planted(TicTacToe, commands=(Mark, Mark))),
    ("definition", "default for the option size", planted(TicTacToe, options=Needy)),
    ("moves", "listed but refused", planted(Punto, moves=lambda s, seat: Punto.moves(s, s.seat))),
    ("moves", "not one of `commands`", planted(ReSnappt, commands=ReSnappt.commands[:1])),
    ("moves", '"cell" is missing', planted(TicTacToe, commands=(Shifty,), moves=lambda *_: [Shifty(cell=0)])),
    ("moves", "has no move", planted(TicTacToe, moves=lambda s, seat: [])),
    ("moves", "ZeroDivisionError", planted(TicTacToe, apply=lambda *_: 1 / 0)),
    ("moves", "NotImplementedError", planted(TicTacToe, timer=lambda s: Timer(1), over=lambda s: False)),
    ("refusals", "not listed but is accepted", planted(TicTacToe, apply=overwrites)),
    ("ending", "has not ended", planted(TicTacToe, apply=lambda s, *_: s)),
    ("ending", "no seat has a move", planted(TicTacToe, turn=lambda s: None, moves=lambda s, seat: [])),
    ("ending", "does not rank", planted(TicTacToe, ranks=lambda s: [0, 1])),
    ("seed", "table.rng", planted(ReSnappt, apply=tells(itertools.count().__next__))),
    ("purity", "changed the position", planted(TicTacToe, apply=mutates)),
    (
        "json",
        "not JSON serializable",
        planted(TicTacToe, __annotations__={"used": frozenset}, used=frozenset()),
    ),
    ("json", "`used` comes back", planted(TicTacToe, __annotations__={"used": list[int]}, used=(1,))),
    ("topics", "not JSON serializable", planted(ReSnappt, apply=tells(set))),
    ("topics", "not JSON serializable", planted(TicTacToe, public=lambda *_: {"cells": {1}})),
    *(
        ("topics", "not a valid topic", planted(TicTacToe, public=lambda *_, topic=topic: {topic: 1}))
        for topic in ("", "a/#", "+", "/a", "a\0")
    ),
    ("topics", "is the host's", planted(TicTacToe, public=lambda *_: {"turn": 1})),
    ("topics", "is the host's", planted(TicTacToe, public=lambda *_: {"players/0": 1})),
    ("topics", "is the host's", planted(TicTacToe, private=lambda *_: {"command": "LEAVE"})),
    ("topics", "column 'score'", planted(TicTacToe, columns=lambda *_: {"score": 1})),
    ("topics", "one int for each seat", planted(TicTacToe, scores=lambda s: [0])),
    ("topics", "countdown 'snap/timer'", planted(ReSnappt, public=lambda *_: {})),
    ("bot", "not listed", planted(TicTacToe, think=lambda *_: Mark(cell=4))),
    ("bot", "no move", planted(ReSnappt, think=lambda s, seat, rng, late: None if late() else PASS)),
    (
        "hidden",
        "topic 'next' tells an observer",
        planted(Punto, public=lambda s, _: {"next": s.decks[1][:1]}),
    ),
    ("hidden", "topic 'hand' tells seat 0", planted(ReSnappt, private=lambda s, _: {"hand": s.hands})),
    ("hidden", "scoreboard", planted(ReSnappt, columns=lambda s, seat: {"holds": s.hands[seat]})),
    ("hidden", "hard bot in seat 0 looks", planted(ReSnappt, think=peeks)),
]


@pytest.mark.parametrize(("check", "reason", "rules"), FAULTS)
def test_a_planted_fault_is_caught(check, reason, rules, monkeypatch):
    monkeypatch.setattr(playout, "MOST_STEPS", 200)
    with pytest.raises(Fault) as fault:
        conform(rules)
    assert reason in str(fault.value)
    assert fault.value.check == check


def test_every_check_has_a_planted_fault_and_planting_alone_breaks_nothing():
    assert {check for check, _, _ in FAULTS} == set(CHECKS)
    assert all(conform(planted(base), seeds=[0]).steps for base in (TicTacToe, ReSnappt, Punto))


def test_the_commands_that_a_game_may_not_take_are_the_hosts():
    assert {*COMMANDS, *HOST_STEPS} == HOST_COMMANDS


def tablecast(*arguments):
    command = [sys.executable, "-m", "tablecast", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=120)


def test_check_says_when_reshuffle_hides_nothing():
    done = tablecast("check", "examples/tictactoe.py")
    assert done.returncode == 0
    assert "`reshuffle` hides nothing" in done.stdout
    assert "Tic-tac-toe passes: 5 games" in done.stdout


@pytest.mark.parametrize("command", ["check", "arena"])
def test_a_game_that_raises_is_reported_in_one_line_with_the_place(command, tmp_path):
    source = (ROOT / "examples/tictactoe.py").read_text().replace('"XO"[seat]', '"X"[seat]')
    line = next(number for number, text in enumerate(source.splitlines(), 1) if '"X"[seat]' in text)
    (tmp_path / "broken.py").write_text(source)
    done = tablecast(command, tmp_path / "broken.py")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "IndexError" in done.stderr
    assert f"apply, broken.py line {line}." in done.stderr

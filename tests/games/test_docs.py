"""docs/rules.md and docs/your-game.md against the code."""

import inspect
import re
import shlex
import subprocess
import sys
import tomllib
from collections import defaultdict

import orjson
import pytest

from tablecast import Game, Options
from tablecast.games.builtin import BUILTIN
from tablecast.games.resnappt.cards import DURATIONS
from tablecast.games.threes.melds import arrange
from tablecast.games.threes.scorekeeper import Finish, Record
from tablecast.games.threes.sheet import hand_size
from tablecast.games.threes.typed import read_hand
from tablecast.kit.conformance import CHECKS
from tablecast.kit.playout import Playout
from tablecast.kit.rng import Rng
from tablecast.registry import load_games
from tests.games.table import ROOT

RULES = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
GUIDE = (ROOT / "docs/your-game.md").read_text(encoding="utf-8")

every_game = pytest.mark.parametrize("rules", BUILTIN, ids=lambda rules: rules.name)


def section(rules):
    (text,) = (part for part in RULES.split("\n## ") if f"(`{rules.name}`)" in part.partition("\n")[0])
    return text


def rows(text, heading):
    """The cells of the table whose first column has that heading."""
    table = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [
        [cell.strip() for cell in row.split("|")[1:-1]] for row in (table[1] if table else "").splitlines()
    ]


def names(cell):
    return re.findall(r"`([^`]+)`", cell)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


@every_game
def test_moves(rules):
    documented = {names(row[0])[0]: names(row[1]) for row in rows(section(rules), "Move")}
    assert documented == {
        move.command: [
            field.alias + ("" if field.is_required() else "?") for field in move.model_fields.values()
        ]
        for move in rules.commands
    }


@every_game
def test_options(rules):
    shared = rows(RULES.partition("\n## ")[0], "Option") if issubclass(rules.options, Options) else []
    documented = {names(row[0])[0]: row[1:3] for row in shared + rows(section(rules), "Option")}
    assert documented == {
        name: [
            orjson.dumps(option["default"]).decode(),
            "true or false" if option["type"] == "boolean" else f"{option['minimum']} to {option['maximum']}",
        ]
        for name, option in rules.options.model_json_schema()["properties"].items()
    }


@every_game
def test_topics(rules):
    playout = Playout(rules, 2, b"")
    published = [f"`{topic}`" for topic in playout.game.public(playout.players)]
    published += [f"`{topic}` (private)" for topic in playout.game.private(0)]
    assert sorted(row[0] for row in rows(section(rules), "Topic")) == sorted(published)


def sample_events(rules):
    for seed in range(40):
        playout = Playout(rules, 2, b"%d/" % seed)
        yield from playout.events
        if not rules.online:
            for move in (Finish(), Record(cards="5H QS KD")):
                yield from playout.attempt(playout.game, 0, move)[1].events
    for seats, seed in [(2, b"a"), (4, b"b"), (4, b"c")]:
        playout, rng = Playout(rules, seats, seed), Rng(seed)
        while playout.running():
            playout.take(*playout.random_step(rng))
            yield from playout.events


@every_game
def test_events(rules):
    shapes = defaultdict(list)
    for event in sample_events(rules):
        shapes[event["type"]].append(set(event) - {"type"})
    shapes.pop("timeout", None)  # the host's
    documented = {names(row[0])[0]: set(names(row[1])) for row in rows(section(rules), "Event")}
    assert documented == {
        event: {key if key in set.intersection(*keys) else f"{key}?" for key in set.union(*keys)}
        for event, keys in shapes.items()
    }
    assert set(documented) == set(re.findall(r'\.tell\(\s*"(\w+)"', inspect.getsource(rules)))


def test_effects():
    documented = {row[0]: row[1].split(" to ") for row in rows(RULES, "Effect")}
    assert {name: (int(turns[0]), int(turns[-1])) for name, turns in documented.items()} == DURATIONS


def test_the_example_hands():
    examples = rows(RULES, "Round")
    assert examples
    for number, hand, points in examples:
        cards, size = read_hand(hand.strip("`")), hand_size(int(number))
        assert (len(cards), arrange(cards, size).points) == (size, int(points))


def test_the_guide_lists_every_member_and_check():
    members = {name for name in (*vars(Game), *Game.__annotations__) if not name.startswith("_")}
    documented = [names(row[0])[0] for row in rows(GUIDE, "Member")]
    assert {member.partition("(")[0] for member in documented} == members
    for name, arguments in re.findall(r"(\w+)\((.*?)\)", " ".join(documented)):
        parameters = [p for p in inspect.signature(getattr(Game, name)).parameters if p != "self"]
        assert ", ".join(parameters) == arguments
    assert [names(row[0])[0] for row in rows(GUIDE, "Check")] == list(CHECKS)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "duel.py").write_text(blocks("python")[0])
    return tmp_path


def test_the_guides_commands_run_on_its_game(folder):
    checked, played = (
        subprocess.run(
            [sys.executable, "-m", *shlex.split(line)], cwd=folder, capture_output=True, text=True, check=True
        ).stdout
        for line in blocks("sh")[0].splitlines()
    )
    assert re.findall(r"^ok  (\w+)", checked, re.MULTILINE) == list(CHECKS)
    assert int(re.search(r"won (\d+) of 100", played)[1]) > 50


def test_the_guides_entry_point_registers_its_game(folder):
    ((group, entries),) = tomllib.loads(blocks("toml")[0])["project"]["entry-points"].items()
    (info := folder / "duel-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: duel\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\nduel = {entries['duel']}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        assert load_games()["duel"].title == "Duel"
    del sys.modules["duel"]


def test_tic_tac_toe_takes_fifty_lines_at_most():
    assert len((ROOT / "examples/tictactoe.py").read_text().splitlines()) <= 50

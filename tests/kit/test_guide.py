"""docs/your-game.md against the code."""

import inspect
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

from tablecast import Game
from tablecast.kit.conformance import CHECKS
from tablecast.registry import load_games
from tests.games.table import ROOT

GUIDE = (ROOT / "docs/your-game.md").read_text(encoding="utf-8")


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

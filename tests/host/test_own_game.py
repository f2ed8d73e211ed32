import json
from pathlib import Path

import pytest

from tablecast.errors import UserError
from tablecast.registry import load_games
from tests.support.cli import output
from tests.support.player import Guests
from tests.support.programs import ROOT

EXAMPLE = ROOT / "examples/tictactoe.py"
FAULTY = Path(__file__).with_name("faulty.py")


def test_one_file_gets_quick_match_timers_persistence_replay_and_a_leaderboard(serve):
    server = serve("--game", EXAMPLE, quick_turn_seconds=1)
    with Guests(server) as guests:
        ann, bob = guests("ann", "#"), guests("bob")
        (code,) = {player.do("JOIN", game="tictactoe")["room"] for player in (ann, bob)}
        ann.wait(lambda: "X" in (ann.get(f"rooms/{code}/board") or ""), "Ann's turn to time out")
        cell = ann.get(f"rooms/{code}/board").index("X")
        ann.reconnected(lambda: bob.reconnected(server.restart))
        for player in (ann, bob):
            player.play_on(lambda moves: moves[0])
        ann.wait(lambda: ann.mine("status") == "OVER")
        assert ann.get(f"rooms/{code}/board")[cell] == "X"
        assert [row["played"] for row in ann.get("games/tictactoe/leaderboard")] == [1, 1]
        game_id = bob.do("HISTORY")["games"][0]["gameID"]
    assert "the result agrees" in output("replay", f"{server.url}/api/games/{game_id}", "--game", EXAMPLE)


def test_a_fault_in_a_game_harms_only_its_command(serve):
    server = serve("--game", FAULTY, think_seconds=0.1)
    with Guests(server) as guests:
        code, (ann,) = guests.table("faulty", "ann", botSeconds=0)
        ann.do("ADD_BOT", level="hard")
        seq = ann.do("START")["seq"]
        for fault in ("apply", "view", "topic", "snapshot"):
            reply = ann.send("COUNT", {"fault": fault})
            assert reply["error"]["code"] == "internal"
            assert "hidden" not in json.dumps(reply)
        assert ann.do("COUNT")["seq"] == seq + 1
        ann.play_on(lambda moves: moves[0])
        ann.wait(lambda: ann.mine("status") == "OVER", "the bot's default moves")
        assert ann.get(f"rooms/{code}/count") == 4
    assert server.stop() == 0  # though two bots are still thinking
    assert "KeyError: 'the hidden card'" in server.log.read_text()


def test_a_package_registers_a_game_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "noughts.py").write_text(EXAMPLE.read_text())
    (info := tmp_path / "noughts-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: noughts\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tablecast.games]\ntictactoe = noughts:TicTacToe\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert load_games()["tictactoe"].__module__ == "noughts"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("class Mark", "klass Mark", "SyntaxError"),
        ("TicTacToe(TableGame)", "TicTacToe", "no subclass of tablecast.Game"),
        ("def over", "def ended", "lacks over"),
        ('"tictactoe"', '"tic/tac"', "needs a name of 1 to 40"),
        ('"tictactoe"', '"punto"', 'Two games are named "punto"'),
        ("Mark", "Ready", "takes the host's READY"),
        ("@dataclass(frozen=True)", "", "must be a @dataclass"),
        ("@dataclass(frozen=True)", "@dataclass", "must be a @dataclass"),
    ],
)
def test_a_bad_game_file_is_refused_with_its_cause(tmp_path, old, new, cause):
    (tmp_path / "game.py").write_text(EXAMPLE.read_text().replace(old, new))
    with pytest.raises(UserError, match=cause):
        load_games([tmp_path / "game.py"])

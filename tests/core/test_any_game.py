"""What the host does for a game that it does not know: whispers, undo, moves at once, and clashing names."""

import json
from dataclasses import dataclass, replace

import pytest

from tablecast import Move
from tablecast.core import snapshot
from tablecast.core.commands.table import COMMANDS
from tablecast.kit.topics import HOST_COMMANDS
from tests.core.games import Race, Step
from tests.support.decisions import Hall

TEAMS = ("ann", "bob", "cat", "dan")


def words(log):
    return [each["word"] for step in log for each in step["events"][: step.get("secrets", 0)]]


def test_a_whisper_reaches_its_seat_alone_until_the_record_is_public(hall):
    code = hall.begin("relay", *TEAMS)
    hall.do("ann", "STEP", size=2)
    assert [topic for topic, text in hall.published if "word0" in text or "long" in text] == [
        "sessions/ann/events"
    ] * 2
    hall.do("eve", "JOIN", room=code)
    assert [words(hall.do(each, "LOG")["log"]) for each in ("ann", "bob", "eve")] == [
        ["word0", "long"],
        ["word1"],
        [],
    ]
    hall.do("ann", "JOIN", room=hall.do("ann", "LEAVE")["room"], spectate=True)
    assert words(hall.do("ann", "LOG")["log"]) == []
    assert hall.record(code)["moves"][0]["secrets"] == [
        {"to": ["ann"], "event": {"type": "word", "word": "long"}}
    ]


def test_i_can_undo_my_own_last_move_until_someone_moves(hall):
    code = hall.begin("relay", *TEAMS)
    hall.move("ann")
    assert hall.refusal("bob", "UNDO") == "wrong_phase"
    hall.do("ann", "UNDO")
    assert (hall.get(f"rooms/{code}/places"), hall.get(f"rooms/{code}/turn")) == ([0] * 4, "ann")
    assert (hall.get("sessions/ann/status"), hall.get("sessions/bob/moves")["moves"]) == ("TURN", [])
    hall.move("ann", "bob")
    assert hall.refusal("ann", "UNDO") == "wrong_phase"
    hall.do("bob", "UNDO")
    assert hall.refusal("ann", "UNDO") == hall.refusal("bob", "UNDO") == "wrong_phase"
    hall.play_out(code)
    assert hall.record(code)["status"] == "finished" and hall.refusal("ann", "UNDO") == "wrong_phase"


def test_a_move_that_revealed_something_or_was_a_timeout_cannot_be_undone(hall):
    hall.begin("relay", *TEAMS, turnSeconds=5)
    hall.do("ann", "STEP", size=2)
    assert hall.refusal("ann", "UNDO") == "wrong_phase"
    hall.wait(5)
    assert hall.refusal("bob", "UNDO") == "wrong_phase"
    hall.begin("race", "eve", "fay")
    hall.move("eve")
    assert hall.refusal("eve", "UNDO") == "unknown_command"


def test_moving_and_undoing_buys_no_time(hall):
    code = hall.begin("relay", *TEAMS, turnSeconds=30)
    hall.wait(25)
    hall.move("ann")
    hall.do("ann", "UNDO")
    assert hall.get(f"rooms/{code}/deadline") == hall.now + 5000


def test_where_seats_move_at_once_each_offer_and_the_deadline_stand(hall):
    def vote(player, guard):
        reply = hall.send(player, "VOTE", {"yes": True}, **{guard: offers[player][guard]})
        return reply["ok"] or reply["error"]["code"]

    code = hall.begin("ballot", "ann", "bob", "cat", turnSeconds=30)
    offers = {player: hall.get(f"sessions/{player}/moves") for player in ("ann", "bob", "cat")}
    deadline = hall.get(f"rooms/{code}/deadline")
    hall.wait(10)
    assert (vote("ann", "offer"), vote("bob", "seq"), vote("bob", "offer")) == (True, "stale", True)
    assert hall.get(f"rooms/{code}/deadline") == deadline
    assert hall.get("sessions/cat/moves")["offer"] == offers["cat"]["offer"]
    hall.wait(20)
    assert (hall.get(f"rooms/{code}/round"), hall.get(f"rooms/{code}/deadline")) == (2, deadline + 30_000)
    assert (vote("cat", "offer"), vote("ann", "offer")) == ("stale", "stale")


def test_a_secret_move_or_timeout_names_nobody(hall):
    code = hall.begin("ballot", "ann", "bob", turnSeconds=30)
    hall.move("bob")
    assert hall.events(code) == [{"type": "moved"}]
    hall.wait(30)
    assert hall.events(code) == [{"type": "timeout"}]
    log = json.dumps(hall.do("bob", "LOG")["log"])
    assert "ann" not in log and "bob" not in log


def test_the_mover_is_named_only_if_the_turn_was_publicly_theirs():
    @dataclass(frozen=True)
    class Sabotage(Race):
        def admit(self, seat, move, table):
            pass

    hall = Hall(Sabotage)
    code = hall.begin("race", "ann", "bob", "cat")
    hall.do("ann", "STEP")
    assert hall.events(code) == [{"type": "moved", "playerID": "ann"}]
    hall.do("cat", "STEP")
    assert hall.events(code) == [{"type": "moved"}]


def test_a_game_cannot_overwrite_the_replys_own_keys_and_may_publish_bytes():
    @dataclass(frozen=True)
    class Greedy(Race):
        def apply(self, seat, move, table):
            table.reply.update(id=1, command="X", ok=False, error=1, room="X", seq=1, mine=1)
            return super().apply(seat, move, table)

        def public(self, players):
            return {"raw": b"as it is"}

    hall = Hall(Greedy)
    code = hall.begin("race", "ann", "bob")
    reply = hall.send("ann", "STEP", id="a")
    assert reply == {"id": "a", "command": "STEP", "ok": True, "room": code, "seq": 4, "mine": 1}
    assert hall.get(f"rooms/{code}/raw") == "as it is"


def test_a_move_that_the_rules_change_is_not_shared_with_other_rooms_or_the_record():
    class Leap(Move):
        sizes: list[int]

    @dataclass(frozen=True)
    class Emptying(Race):
        commands = (Leap,)

        def apply(self, seat, move, table):
            return super().apply(seat, Step(size=move.sizes.pop()), table)

    hall = Hall(Emptying)
    for players in (("ann", "bob"), ("cat", "dan")):
        code = hall.begin("race", *players)
        hall.do(players[0], "LEAP", sizes=[1, 2])
        assert hall.get(f"rooms/{code}/places") == [2, 0]
        assert hall.record(code)["moves"][0]["message"] == {"sizes": [1, 2]}


@pytest.mark.parametrize(
    "name", [*sorted(COMMANDS.keys() - HOST_COMMANDS), "TAKE_ROW", "REMOVE", "COME_BACK"]
)
def test_a_games_move_wins_over_a_newer_host_command_of_its_name(name):
    class Namesake(Step):
        command = name

    @dataclass(frozen=True)
    class Older(Race):
        commands = (Namesake,)

        def moves(self, seat):
            return [Namesake() for _ in super().moves(seat)]

        def public(self, players):
            return {"undo": self.steps, "view": "mine"}

    hall = Hall(Older)
    code = hall.begin("race", "ann", "bob")
    hall.play_out(code)
    assert [move["command"] for move in hall.record(code)["moves"]] == [name] * 5
    assert (hall.get(f"rooms/{code}/undo"), hall.get(f"rooms/{code}/view")) == (5, "mine")


def test_a_stored_game_whose_field_was_renamed_is_not_opened_with_its_default(hall):
    @dataclass(frozen=True)
    class Added(Race):
        laps: int = 0

    code = hall.begin("race", "ann", "bob")
    hall.move("ann")
    text = hall.disk.rooms[code].text
    assert snapshot.load(text, {"race": Added}).match.position == replace(Added((1, 0)), steps=1)
    with pytest.raises(snapshot.Unplayable):
        snapshot.load(text.replace(b'"steps"', b'"paces"'), {"race": Race})

"""Nobody who has vanished or left can hold up a room."""

import pytest


def marks(hall, code):
    rows = hall.get(f"rooms/{code}/summary")
    usual = {"playerID", "name", "score", "team"}
    return {row["playerID"]: {key: row[key] for key in row.keys() - usual} for row in rows}


def test_a_player_is_gone_a_minute_after_their_presence_ends(hall):
    code = hall.room("race", "ann", "bob")
    hall.presence("bob", False)
    hall.wait(59.999)
    assert hall.seats(code, "gone") == [None, None]
    hall.wait(0.001)
    assert (hall.seats(code, "gone"), hall.events(code)) == (
        [None, True],
        [{"type": "gone", "playerID": "bob"}],
    )
    hall.presence("bob", True)
    assert hall.seats(code, "gone") == [None, None]


def test_with_the_owner_gone_a_seated_player_can_start_and_the_owner_keeps_the_room(hall):
    code = hall.room("race", "ann", "bob", "cat", "dan")
    hall.do("eve", "JOIN", room=code)
    hall.presence("ann", False)
    assert hall.refusal("bob", "START") == "not_owner"
    hall.vanish("cat")
    assert hall.refusal("eve", "START") == "not_owner"
    assert hall.refusal("bob", "KICK", playerID="dan") == "not_gone"
    assert hall.refusal("bob", "KICK", playerID="ann") == hall.refusal("bob", "LOCK", key="k") == "not_owner"
    hall.do("bob", "KICK", playerID="cat")
    hall.do("bob", "ADD_BOT")
    hall.do("bob", "START")
    room = hall.get(f"rooms/{code}")
    assert (room["owner"], hall.seats(code), "kicked" in room) == (
        "ann",
        ["ann", "bob", "dan", "bot.1"],
        False,
    )


def test_a_stand_in_plays_only_for_one_who_is_gone_and_only_until_they_return(hall):
    code = hall.begin("race", "ann", "bob")
    hall.do("eve", "JOIN", room=code)
    assert hall.refusal("ann", "STAND_IN", playerID="bob") == "not_gone"
    hall.presence("bob", False)
    hall.wait(45)
    assert "15 s" in hall.send("ann", "STAND_IN", {"playerID": "bob"})["error"]["message"]
    hall.wait(15)
    assert hall.refusal("eve", "STAND_IN", playerID="bob") == "not_seated"
    seq = hall.do("ann", "STAND_IN", playerID="bob")["seq"]
    assert hall.do("ann", "STAND_IN", playerID="bob")["seq"] == seq
    assert (hall.seats(code, "standIn"), hall.seats(code, "kind")) == ([None, True], ["human", "human"])
    hall.presence("bob", True)
    assert hall.seats(code, "standIn") == [None, None]
    assert {"type": "returned", "playerID": "bob"} in hall.events(code)


def test_one_who_went_to_another_room_is_gone_too_and_has_the_seat_back_by_join(hall):
    code = hall.begin("race", "ann", "bob")
    hall.room("race", "bob")
    hall.wait(60)
    hall.do("ann", "STAND_IN", playerID="bob")
    hall.do("bob", "JOIN", room=code)
    assert (hall.seats(code, "standIn"), hall.seats(code, "present")) == ([None, None], [True, True])


def test_a_quick_match_seats_a_stand_in_unasked(hall):
    (code,) = {hall.do(player, "JOIN", game="punto")["room"] for player in ("ann", "bob")}
    hall.wait(3)
    hall.vanish("bob")
    assert hall.seats(code, "standIn") == [None, True]


@pytest.mark.parametrize(("turn_seconds", "rated"), [(0, False), (600, True)])
def test_a_stand_in_leaves_its_player_unrated_only_where_turns_have_no_limit(hall, turn_seconds, rated):
    code = hall.begin("race", "ann", "bob", turnSeconds=turn_seconds)
    hall.move("ann", "bob")
    hall.vanish("bob")
    hall.do("ann", "STAND_IN", playerID="bob")
    hall.presence("bob", True)
    hall.play_out(code)
    assert bool(hall.results) == rated
    assert marks(hall, code)["bob"] == {"rank": 2} | ({} if rated else {"unrated": "stand_in"})


def test_a_claim_is_a_rated_win_once_every_human_opponent_has_left(hall):
    code = hall.begin("race", "ann", "bob", "cat")
    hall.move("ann", "bob", "cat")
    hall.do("ann", "LEAVE")
    assert hall.refusal("cat", "CLAIM") == "not_gone"
    hall.do("bob", "LEAVE")
    hall.do("cat", "CLAIM")
    left = {"rank": 2, "left": True}
    assert marks(hall, code) == {"cat": {"rank": 1, "claimed": True}, "ann": left, "bob": left}
    assert {each.player_id: each.won for each in hall.disk.leaders("race")} == {"cat": 1, "ann": 0, "bob": 0}
    assert hall.record(code)["summary"] == hall.get(f"rooms/{code}/summary")
    assert hall.refusal("cat", "CLAIM") == "wrong_phase"


@pytest.mark.parametrize("turn_seconds", [0, 600])
def test_a_claim_against_one_who_is_gone_needs_a_turn_limit(hall, turn_seconds):
    code = hall.begin("race", "ann", "bob", turnSeconds=turn_seconds)
    hall.move("ann", "bob", "ann")
    hall.presence("ann", False)
    assert hall.refusal("bob", "CLAIM") == "not_gone"
    hall.wait(60)
    if not turn_seconds:
        assert hall.refusal("bob", "CLAIM") == "not_gone"
        return
    hall.do("bob", "CLAIM")
    assert marks(hall, code) == {"bob": {"rank": 1, "claimed": True}, "ann": {"rank": 2, "gone": True}}
    assert [result.ranks for result in hall.results] == [{"ann": 2, "bob": 1}]


def test_there_is_nothing_to_claim_from_bots_or_at_a_scorekeeper(hall):
    hall.room("race", "ann")
    hall.do("ann", "ADD_BOT")
    hall.do("ann", "START")
    hall.begin("threes-scorekeeper", "bob", "cat")
    hall.do("cat", "LEAVE")
    assert hall.refusal("ann", "CLAIM") == hall.refusal("bob", "CLAIM") == "wrong_phase"
    assert hall.refusal("ann", "ABANDON") == "wrong_phase"


def test_a_team_claims_together(hall):
    code = hall.begin("relay", "ann", "bob", "cat", "dan")
    hall.move("ann", "bob", "cat", "dan")
    hall.do("bob", "LEAVE")
    hall.do("dan", "LEAVE")
    hall.do("ann", "CLAIM")
    assert {player: row["rank"] for player, row in marks(hall, code).items()} == {
        "ann": 1,
        "cat": 1,
        "bob": 3,
        "dan": 3,
    }

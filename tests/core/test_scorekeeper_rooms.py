import pytest


@pytest.fixture
def code(hall):
    return hall.room("threes-scorekeeper", "ann", "bob")


def test_only_start_starts_it_and_it_has_no_turns(hall, code):
    hall.do("ann", "READY")
    hall.do("bob", "READY")
    assert hall.refusal("ann", "RECORD", points=1) == "wrong_phase"
    assert hall.refusal("ann", "ADD_BOT") == "unknown_command"
    hall.do("ann", "START")
    absent = (f"rooms/{code}/turn", f"rooms/{code}/deadline", "sessions/ann/hand", "sessions/ann/moves")
    assert [topic for topic in absent if topic in hall.topics] == []


def test_guests_are_for_scorekeepers_and_eight_is_full(hall, code):
    assert [hall.do("bob", "ADD_GUEST", name="Gran")["playerID"] for _ in range(6)][-1] == "guest.6"
    assert hall.refusal("bob", "ADD_GUEST", name="Gran") == "room_full"
    hall.room("punto", "cat")
    assert hall.refusal("cat", "ADD_GUEST", name="Gran") == "unknown_command"


def test_leavers_become_guests_and_it_is_never_abandoned(hall, code):
    hall.do("ann", "START")
    hall.do("ann", "LEAVE")
    hall.do("bob", "RECORD", playerID="ann", points=7)
    hall.do("bob", "LEAVE")
    assert (hall.status(code), hall.seats(code, "kind")) == ("playing", ["guest", "guest"])
    hall.do("bob", "JOIN", room=code)
    assert (hall.get(f"rooms/{code}")["owner"], hall.get(f"rooms/{code}/players/0")["score"]) == ("bob", 7)


def test_a_kick_retires_a_row(hall, code):
    hall.do("ann", "START")
    guest = hall.do("ann", "ADD_GUEST", name="Gran")["playerID"]
    hall.do("ann", "KICK", playerID="bob")
    hall.do("ann", "RECORD", points=30)
    hall.do("ann", "RECORD", playerID=guest, points=3)
    hall.do("ann", "FINISH")
    assert hall.get(f"rooms/{code}/scoreboard")[1]["retired"]
    assert [row["playerID"] for row in hall.get(f"rooms/{code}/summary")] == [guest, "ann", "bob"]
    assert hall.results == []


def test_a_player_who_left_a_finished_game_can_come_back_to_correct_it(hall, code):
    hall.do("ann", "START")
    hall.do("ann", "RECORD", points=30)
    hall.do("bob", "RECORD", points=5)
    hall.do("bob", "FINISH")
    hall.do("ann", "LEAVE")
    hall.do("bob", "RECORD", round=1, points=6)
    hall.do("eve", "JOIN", room=code)
    assert hall.refusal("eve", "RECORD", playerID="ann", round=1, points=0) == "not_seated"
    hall.do("ann", "JOIN", room=code)
    hall.do("ann", "RECORD", round=1, points=3)
    assert [(row["playerID"], row["score"]) for row in hall.get(f"rooms/{code}/summary")] == [
        ("ann", 3),
        ("bob", 6),
    ]
    assert hall.seats(code) == ["ann", "bob"]


def test_a_kicked_guest_misses_the_rematch(hall, code):
    hall.do("ann", "ADD_GUEST", name="Gran")
    hall.do("ann", "START")
    hall.do("ann", "KICK", playerID="guest.1")
    hall.do("ann", "FINISH")
    hall.do("ann", "START")
    assert hall.seats(code) == ["ann", "bob"]


def test_taking_a_perfect_cut_back_gives_the_deal_back(hall, code):
    hall.do("ann", "START")
    hall.do("bob", "RECORD", perfectCut=True)
    hall.do("bob", "RECORD", perfectCut=False)
    assert hall.get(f"rooms/{code}/round")["dealer"] == "ann"


def test_a_record_is_read_as_a_form_sends_it(hall, code):
    hall.do("ann", "START")
    hall.do("ann", "RECORD", playerID=" bob ", round="", points=3, cards=[])
    rest = hall.do("ann", "RECORD", points="", cards="5h qs kd")["rest"]
    assert hall.do("ann", "RECORD", cards=rest)["points"] == 30
    assert [row["score"] for row in hall.get(f"rooms/{code}/scoreboard")] == [30, 3]
    assert hall.refusal("ann", "RECORD", points="", cards="") == "bad_message"

"""Kicks, keys, chat and names."""

import pytest


def heard(hall, session):
    return [text for topic, text in hall.published if topic == f"sessions/{session}/chat"]


def test_the_kicked_watch_without_chat_and_cannot_talk_by_their_name(hall):
    code = hall.begin("race", "ann", "bob", "pest")
    hall.do("ann", "KICK", playerID="pest")
    hall.do("pest", "JOIN", room=code)
    assert (hall.get("sessions/pest/status"), hall.get(f"rooms/{code}")["kicked"]) == ("WATCH", ["pest"])
    assert hall.refusal("pest", "SAY", text="Boo") == hall.refusal("pest", "CHAT") == "kicked"
    assert hall.refusal("pest", "BOOK") == "kicked"
    hall.do("ann", "SAY", text="At last")
    assert (len(heard(hall, "bob")), heard(hall, "pest")) == (1, [])
    hall.do("pest", "HELLO", name="Boo")
    assert not [topic for topic, text in hall.published if "Boo" in text]


def test_the_owner_lists_the_spectators_and_removes_them(hall):
    code = hall.begin("race", "ann", "bob")
    for session in ("eve", "fay"):
        hall.do(session, "HELLO", name="Eve")
        hall.do(session, "JOIN", room=code)
    hall.presence("fay", False)
    assert hall.refusal("bob", "SPECTATORS") == "not_owner"
    assert hall.do("ann", "SPECTATORS")["spectators"] == [
        {"playerID": "eve", "name": "Eve", "present": True},
        {"playerID": "fay", "name": "Eve", "present": False, "label": "Eve (2)"},
    ]
    hall.do("ann", "KICK", playerID="eve")
    assert (hall.get("sessions/eve"), hall.get(f"rooms/{code}")["spectators"]) == (None, 0)


def test_spectators_come_in_pages(hall):
    code = hall.begin("race", "ann", "bob")
    watchers = [f"w{number:03}" for number in range(130)]
    for session in reversed(watchers):
        hall.do(session, "JOIN", room=code)
    first = hall.do("ann", "SPECTATORS")
    second = hall.do("ann", "SPECTATORS", after=first["spectators"][-1]["playerID"])
    assert [each["playerID"] for each in first["spectators"] + second["spectators"]] == watchers
    assert (first["more"], second["more"]) == (True, False)


def test_the_owner_can_kick_someone_who_has_just_left(hall):
    code = hall.room("race", "ann", "pest")
    hall.do("pest", "LEAVE")
    assert hall.do("ann", "SPECTATORS")["departed"] == [{"playerID": "pest", "name": "pest"}]
    hall.do("ann", "KICK", playerID="pest")
    hall.do("pest", "JOIN", room=code)
    assert (hall.seats(code), hall.do("ann", "SPECTATORS")["departed"]) == (["ann"], [])


def test_the_owner_alone_sets_sees_changes_and_removes_the_key(hall):
    code = hall.room("race", "ann", "bob")
    assert hall.refusal("bob", "LOCK", key="mine") == "not_owner"
    hall.do("ann", "LOCK", key="first")
    hall.do("ann", "LOCK", key="second")
    assert [topic for topic, text in hall.topics.items() if "second" in text] == ["sessions/ann"]
    assert hall.refusal("eve", "JOIN", room=code, key="first") == "wrong_key"
    hall.do("ann", "TRANSFER", playerID="bob")
    assert (hall.get("sessions/ann").get("key"), hall.get("sessions/bob")["key"]) == (None, "second")
    hall.do("bob", "LOCK")
    hall.do("eve", "JOIN", room=code)
    assert not hall.get(f"rooms/{code}")["locked"]


def test_a_member_who_returns_gets_the_last_lines_and_a_newcomer_does_not(hall):
    code = hall.room("race", "ann", "bob")
    hall.presence("bob", False)
    for number in range(60):
        hall.do("ann", "SAY", text=f"{number}")
    hall.do("eve", "JOIN", room=code, spectate=True)
    hall.do("ann", "SAY", text="Hello, Eve")
    lines = hall.do("bob", "CHAT")["lines"]
    assert [line["text"] for line in lines] == [*map(str, range(11, 60)), "Hello, Eve"]
    assert len({line["at"] for line in lines}) == 50
    assert hall.do("eve", "CHAT")["lines"] == lines[-1:]
    for _ in range(20):
        hall.do("ann", "SAY", text="x" * 3900)
    assert len(hall.do("bob", "CHAT")["lines"]) == 8


@pytest.mark.parametrize(
    "name",
    [
        "\u3164",
        "\u2800",
        "\u115f\u1160",
        "\uffa0",
        "\u200d\ufe0f",
        "\u0301",
        "\u3000",
        "\U000e0041",
        "\u2800 \u3164",
    ],
)
def test_a_name_that_shows_as_nothing_is_refused(hall, name):
    assert hall.refusal("ann", "HELLO", name=name) == "bad_message"


@pytest.mark.parametrize(
    "name",
    [
        "李",
        "한글",
        "محمد",
        "می\u200cخواهم",
        "שרה\u200f",
        "क्\u200dष",
        "👩\u200d👩\u200d👧",
        "❤\ufe0f",
        "⠁⠝⠝",
        "🇫🇮",
        ".",
    ],
)
def test_a_name_in_any_script_is_kept_as_it_is(hall, name):
    assert hall.do("ann", "HELLO", name=name)["name"] == name


@pytest.mark.parametrize("twin", ["Ann", "ann", "Ann\u200b", "Ａｎｎ"])
def test_two_players_with_one_name_are_told_apart_wherever_they_are_shown(hall, twin):
    hall.do("a", "HELLO", name="Ann")
    hall.do("b", "HELLO", name=twin)
    code, labels = hall.begin("race", "a", "b"), [None, f"{twin} (2)"]
    hall.move("a")
    assert hall.send("a", "STEP")["error"]["message"] == f"It is {twin} (2)'s turn."
    hall.play_out(code)
    for session in "ab":
        hall.do(session, "SAY", text="Good game")
    lists = (
        hall.get(f"rooms/{code}")["players"],
        hall.get(f"rooms/{code}/scoreboard"),
        hall.get(f"rooms/{code}/summary"),
        hall.do("a", "CHAT")["lines"],
    )
    assert [[row.get("label") for row in rows] for rows in lists] == [labels] * 4

"""One ranking serves everything, and a result cannot be made or dodged."""

import csv
import io

from tablecast.core.records.ratings import Result, rate
from tablecast.core.records.spreadsheet import score_sheet


def won(hall, game="race"):
    return {each.player_id: each.won for each in hall.disk.leaders(game)}


def unrated(hall, code):
    return {row["playerID"]: row["unrated"] for row in hall.get(f"rooms/{code}/summary") if "unrated" in row}


def test_a_leaver_whose_bot_wins_is_last_everywhere(hall):
    code = hall.begin("race", "ann", "bob", turnSeconds=5)
    hall.move("ann", "bob")
    hall.do("ann", "LEAVE")
    hall.play_out(code)
    summary, record = hall.get(f"rooms/{code}/summary"), hall.record(code)
    assert summary == [
        {"playerID": "bob", "score": 2, "name": "bob", "rank": 1},
        {"playerID": "ann", "score": 3, "name": "ann", "rank": 2, "left": True},
    ]
    assert record["summary"] == hall.do("ann", "HISTORY")["games"][0]["summary"] == summary
    sheet = score_sheet(hall.disk.games[record["gameID"]].header, [], hall.world.games)
    rows = [*csv.reader(io.StringIO(sheet.decode("utf-8-sig")))]
    assert [(row[0], row[-1]) for row in rows[1:]] == [("ann", "2"), ("bob", "1")]
    assert won(hall) == {"bob": 1, "ann": 0}


def test_one_who_left_and_came_back_is_ranked_by_the_game(hall):
    code = hall.begin("race", "ann", "bob")
    hall.do("ann", "LEAVE")
    hall.do("ann", "JOIN", room=code)
    hall.play_out(code)
    assert won(hall) == {"ann": 1, "bob": 0}


def test_an_owner_who_kicks_the_leader_gains_nothing(hall):
    code = hall.begin("race", "ann", "bob")
    hall.move("ann", "bob")
    hall.do("ann", "KICK", playerID="bob")
    hall.do("ann", "CLAIM")
    assert (hall.results, unrated(hall, code)) == ([], {"ann": "kick", "bob": "kick"})
    assert hall.record(code)["summary"][1]["kicked"]


def test_after_a_kick_each_of_the_two_is_rated_against_the_others_alone(hall):
    code = hall.begin("race", "ann", "bob", "cat", turnSeconds=5)
    hall.move("ann", "bob", "cat")
    hall.do("ann", "KICK", playerID="bob")
    hall.play_out(code)
    (result,) = hall.results
    assert [result.sides(player) for player in ("ann", "bob", "cat")] == [
        (("ann",), ("cat",)),
        (("bob",), ("cat",)),
        (("ann",), ("bob",), ("cat",)),
    ]


def test_kicking_one_who_has_left_does_not_spare_them_the_loss(hall):
    hall.begin("race", "ann", "bob")
    hall.move("ann", "bob")
    hall.do("bob", "LEAVE")
    hall.do("ann", "KICK", playerID="bob")
    hall.do("ann", "CLAIM")
    assert won(hall) == {"ann": 1, "bob": 0}


def test_nobody_gains_from_a_player_who_made_no_move_of_their_own(hall):
    code = hall.begin("race", "ann", "bob", turnSeconds=5)
    for _ in range(2):
        hall.move("ann")
        hall.wait(5)
    hall.move("ann")
    assert (hall.status(code), hall.results, unrated(hall, code)) == ("finished", [], {"bob": "no_move"})


def test_the_owner_arranges_teams_and_they_are_ranked_and_rated_together(hall):
    code = hall.room("relay", "ann", "bob", "cat", "dan", "eve")
    assert "4 or 6" in hall.send("ann", "START")["error"]["message"]
    hall.do("eve", "LEAVE")
    hall.do("ann", "ORDER", order=["ann", "cat", "bob", "dan"])
    assert hall.seats(code, "team") == ["Red", "Blue", "Red", "Blue"]
    hall.do("ann", "START")
    hall.play_out(code)
    rows = hall.record(code)["summary"]
    assert [(row["playerID"], row["team"], row["rank"]) for row in rows] == [
        ("ann", "Red", 1),
        ("bob", "Red", 1),
        ("cat", "Blue", 3),
        ("dan", "Blue", 3),
    ]
    assert won(hall, "relay") == {"ann": 1, "bob": 1, "cat": 0, "dan": 0}
    assert len({each.rating for each in hall.disk.leaders("relay")}) == 2


def test_five_who_are_ready_for_a_game_of_four_or_six_wait_in_a_room_and_start_in_a_quick_match(hall):
    players = ["ann", "bob", "cat", "dan", "eve"]
    code = hall.room("relay", *players)
    for player in players:
        hall.do(player, "READY")
    assert hall.status(code) == "waiting"
    (code,) = {hall.do(player, "JOIN", game="relay")["room"] for player in reversed(players)}
    hall.wait(3)
    assert (hall.status(code), hall.get("sessions/ann/status")) == ("playing", "WATCH")


def test_an_operator_who_kicked_themselves_is_rated_like_any_other_loser():
    ranks = {"ann": 1, "bob": 2, "olga": 3}
    rated = rate(Result("threes", ranks, apart=[("olga", "olga")]), [])
    assert rated == rate(Result("threes", ranks), [])
    assert [each.player_id for each in rated] == [*ranks]

import json

from tests.support.server import until

ROOT = ("turn", "deck", "pile/score", "pile/effect", "snap/timer", "snap/winner", "summary")
OWN = ("hand", "score", "status", "reply")


def know_only_play_and_snap(player):
    """Plays its first card at each turn, and snaps at every window on another's card."""

    def act(topic, text):
        mine = player.get("turn") == player.id
        if topic == "turn" and mine:
            card = player.mine("hand")[0]["index"]
            player.publish(json.dumps({"command": "PLAY", "message": {"card": card, "pile": "SCORE"}}))
        elif (topic, text) == ("snap/timer", "5") and not mine:
            player.publish(json.dumps({"command": "SNAP"}))

    player.on_message = act


def test_four_simple_clients_finish_a_game_and_a_fifth_watches(guests):
    filters = ("sessions/{me}", *(f"sessions/{{me}}/{name}" for name in OWN), *ROOT)
    players = [guests(name, *filters) for name in ("ann", "bob", "cat", "dan")]
    eve, room = guests("eve", *filters), guests(None, "rooms/HOUSE/#")
    for player in players:
        player.publish('{"command":"READY"}')  # all at once, within the wait for more players
    until(lambda: all(player.mine("hand") for player in players), "the deal")
    assert sorted(player.get(f"sessions/{player.id}")["turn"] for player in players) == [0, 1, 2, 3]
    eve.raw("READY")
    assert eve.get(f"sessions/{eve.id}") == {
        "type": "SPECTATOR",
        "room": "HOUSE",
        "game": "resnappt",
        "booked": True,
    }

    for player in players:
        know_only_play_and_snap(player)
    first = next(player for player in players if player.get(f"sessions/{player.id}")["turn"] == 0)
    first.wait(lambda: first.get("turn"))
    first.on_message("turn", first.id)
    summary = eve.wait(lambda: eve.get("summary"), "the end")

    assert {row["playerID"] for row in summary} == {player.id for player in players}
    assert eve.get("deck") == 0
    room.wait(lambda: room.get("rooms/HOUSE")["status"] == "waiting" and room.get("rooms/HOUSE/summary"))
    assert all(room.get(f"rooms/HOUSE/{name}") == eve.get(name) for name in ROOT)
    eve.wait(lambda: eve.get(f"sessions/{eve.id}")["type"] == "PLAYER", "a seat at the next game")
    for player in players:
        # The status comes last in a change, so the final score is there by then.
        player.wait(lambda player=player: player.mine("status") == "WATCH")
        assert player.get(f"sessions/{player.id}")["type"] == "SPECTATOR"
        score = next(row["score"] for row in summary if row["playerID"] == player.id)
        assert player.mine("score") == score

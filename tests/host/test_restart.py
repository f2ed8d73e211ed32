import time

from tests.support.player import Guests


def state(player):
    """All that it can read, but for what is about the process or starts afresh with it."""
    return {
        topic: text
        for topic, text in player.topics.items()
        if not topic.startswith(("hosts/", "rooms/_lobby/"))
        and not topic.endswith(("/deadline", "/snap/timer"))
    }


def test_a_restart_brings_back_every_topic_and_receipt_and_the_game_goes_on(serve):
    server = serve(presence_seconds=120)
    with Guests(server) as guests:
        guests("cat").do("CREATE", game="punto", key="k")
        ann, bob = guests("ann", "#"), guests("bob")
        code = ann.do("CREATE", game="resnappt", options={"turnSeconds": 600, "snapSeconds": 1})["room"]
        bob.do("JOIN", room=code)
        ann.do("START")
        first = ann.send("PASS", id="once")
        before = state(ann)

        killed = time.time() * 1000
        ann.reconnected(lambda: bob.reconnected(server.restart))
        ann.wait(lambda: state(ann) == before and ann.get(f"rooms/{code}/deadline"), "the same state")
        assert ann.get(f"rooms/{code}/deadline") > killed + 600_000
        assert ann.send("PASS", id="once") == first

        for player in (ann, bob):
            player.play_on(lambda moves: moves[0])
        ann.wait(lambda: ann.mine("status") == "OVER")


def test_bots_play_a_left_seat_and_go_on_after_a_restart(serve):
    server = serve(command_rate=0)
    with Guests(server) as guests:
        code, (ann, bob) = guests.table("threes", "ann", "bob", botSeconds=0.01, rounds=1)
        ann.do("ADD_BOT", level="hard")
        ann.do("START")
        bob.do("LEAVE")
        ann.reconnected(server.restart)
        ann.play_on(lambda moves: moves[0])
        assert len(ann.wait(lambda: ann.get(f"rooms/{code}/summary"))) == 3

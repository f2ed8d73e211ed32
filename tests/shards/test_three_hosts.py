"""Three active hosts and a standby, on MongoDB and Mosquitto. One test, since starting them is the cost."""

import contextlib
import json
import signal

from tablecast.core.model import HOUSE
from tests.support.server import until


def test_rooms_and_players_cross_shards(hosts):
    hosts.add(4)
    hosts.serving()
    assert sorted(server.health() for server in hosts.servers) == [200, 200, 200, 503]
    for check in (
        five_joins_without_waiting,
        a_refusal_elsewhere_leaves_me_where_i_am,
        a_resent_command_counts_once,
        strangers_meet_in_a_quick_match_and_at_the_house_table,
        my_games_and_my_name_reach_every_shard,
        the_limit_on_rooms_counts_them_all,
        the_public_topics_show_the_whole,
        only_a_killed_hosts_shard_pauses,
    ):
        check(hosts)
        hosts.close_players()
    for server in hosts.servers:
        assert "Traceback" not in server.log.read_text()


def seats(watcher, code):
    return [each["playerID"] for each in (watcher.get(f"rooms/{code}") or {}).get("players", ())]


def five_joins_without_waiting(hosts):
    rooms = [hosts.room(shard) for shard in (1, 2, 0, 2, 1)]
    assert [hosts.shard.of_room(code) for code, _ in rooms] == [1, 2, 0, 2, 1]
    ann = hosts.player(0)
    for number, (code, _) in enumerate(rooms):
        ann.publish(json.dumps({"command": "JOIN", "id": number, "message": {"room": code}}))
    ann.publish("not JSON")
    ann.do("HELLO")
    joins = [(number, True, code) for number, (code, _) in enumerate(rooms)]
    assert [(each["id"], each["ok"], each.get("room")) for each in ann.replies[:-1]] == [
        *joins,
        (None, False, None),
    ]
    assert ann.get(f"sessions/{ann.id}")["room"] == rooms[-1][0]
    watcher = hosts.observer(*(f"rooms/{code}" for code, _ in rooms))
    watcher.wait(lambda: len(watcher.topics) == 5)
    assert [ann.id in seats(watcher, code) for code, _ in rooms] == [False] * 4 + [True]


def a_refusal_elsewhere_leaves_me_where_i_am(hosts):
    locked, _ = hosts.room(1, key="open sesame")
    mine, ann = hosts.room(0)
    missing = next(code for n in range(99) if hosts.shard.of_room(code := f"ZZZZ{n}") == 2)
    assert ann.send("JOIN", {"room": locked})["error"]["code"] == "wrong_key"
    assert ann.send("JOIN", {"room": missing})["error"]["code"] == "no_such_room"
    assert ann.get(f"sessions/{ann.id}")["room"] == mine
    assert ann.do("JOIN", room=locked, key="open sesame")["room"] == locked


def a_resent_command_counts_once(hosts):
    (first, _), (second, _) = hosts.room(1), hosts.room(2)
    ann = hosts.player(0)
    reply = ann.send("JOIN", {"room": first}, id="once")
    ann.do("JOIN", room=second)
    assert ann.send("JOIN", {"room": first}, id="once") == reply
    assert ann.get(f"sessions/{ann.id}")["room"] == second
    ann.do("LEAVE")
    assert [topic for topic in ann.topics if topic.startswith("sessions/")] == []
    assert hosts.shard.of_room(ann.do("CREATE", game="punto")["room"]) == 0


def strangers_meet_in_a_quick_match_and_at_the_house_table(hosts):
    players = [hosts.player(shard) for shard in range(3)]
    assert len({player.do("JOIN", game="threes")["room"] for player in players[:2]}) == 1
    players[0].wait(lambda: players[0].mine("hand"), "the deal")
    assert {player.do("READY")["room"] for player in players[2:]} == {HOUSE}
    players[0].do("LEAVE")
    assert players[0].do("READY")["room"] == HOUSE
    watcher = hosts.observer("turn")
    assert watcher.wait(lambda: watcher.get("turn")) in (players[0].id, players[2].id)


def my_games_and_my_name_reach_every_shard(hosts):
    ann, codes = hosts.player(0), []
    for shard in range(3):
        code, owner = hosts.room(shard, "threes")
        ann.do("JOIN", room=code)
        owner.do("START")
        codes.append(code)
    assert [each["code"] for each in ann.do("MY_ROOMS")["rooms"]] == codes[::-1]
    ann.do("JOIN", room=hosts.room(1)[0])
    assert ann.mine("hand") is None

    watcher = hosts.observer(*(f"rooms/{code}" for code in codes))
    ann.do("HELLO", name="Annie")
    watcher.wait(lambda: sum('"Annie"' in text for text in watcher.topics.values()) == 3, "the new name")
    ann.do("LEAVE", room=codes[0])
    assert codes[0] not in [each["code"] for each in ann.do("MY_ROOMS")["rooms"]]
    assert len(ann.do("HISTORY")["games"]) == 3


def the_limit_on_rooms_counts_them_all(hosts):
    ann = hosts.player(0)
    for shard in (1, 2):
        for _ in range(10):
            ann.do("CREATE", game="punto")
        ann.do("JOIN", room=hosts.room(shard)[0])
    assert ann.send("CREATE", {"game": "punto"})["error"]["code"] == "server_full"


def the_public_topics_show_the_whole(hosts):
    rooms = [hosts.room(shard) for shard in range(3)]
    watcher = hosts.observer("games/+", "rooms/_lobby/+", "games/punto/leaderboard")
    for shard, (code, _) in enumerate(rooms):
        watcher.wait(lambda shard=shard, code=code: code in watcher.topics.get(f"rooms/_lobby/{shard}", ""))
    assert {
        "games/punto",
        "games/resnappt",
        "games/threes",
        "games/threes-scorekeeper",
    } <= watcher.topics.keys()

    # A rated game, on another shard than the one that publishes Punto's leaderboard
    code, ann = rooms[(hosts.shard.of_game("punto") + 1) % 3]
    bob = hosts.player(0)
    bob.do("JOIN", room=code)
    ann.do("START")
    for player in ann, bob:
        player.play_on(lambda moves: moves[0])
    ann.wait(lambda: ann.mine("status") == "OVER", "the end", 120)
    watcher.wait(
        lambda: {each["playerID"] for each in watcher.get("games/punto/leaderboard")} == {ann.id, bob.id}
    )


def only_a_killed_hosts_shard_pauses(hosts):
    victim = hosts.host_of(1)
    tables = {}
    for shard, homes in (0, (0, 2)), (1, (0, 2)), (2, (1, 1)):
        code, owner = hosts.room(shard, options={"turnSeconds": 0})
        players = [hosts.player(home) for home in homes]
        for player in players:
            player.do("JOIN", room=code)
        owner.do("LEAVE")
        players[0].do("START")
        tables[shard] = code, players, []

    def move(shard):
        """Sends one move until it is acknowledged."""
        _, players, made = tables[shard]
        mover = until(
            lambda: next((each for each in players if (each.mine("moves") or {}).get("moves")), None)
        )
        offer, number = mover.mine("moves"), f"move {len(made)}"
        command = json.dumps({**offer["moves"][0], "seq": offer["seq"], "id": number})

        def acknowledged():
            mover.publish(command)
            with contextlib.suppress(AssertionError):
                return mover.wait(
                    lambda: [it for it in mover.replies if it["id"] == number and it["ok"]], timeout=0.5
                )
            return False

        until(acknowledged, f"a move on shard {shard}", 90)
        made.append((mover.id, offer["moves"][0]["message"]))

    for shard in tables:
        move(shard)
    standby = next(server for server in hosts.servers if server.health() == 503)
    standby.process.send_signal(signal.SIGSTOP)  # so that the pause lasts as long as the test needs
    victim.kill()
    move(0)
    move(0)
    standby.process.send_signal(signal.SIGCONT)
    for shard in (1, 2, 0, 1, 2):
        move(shard)

    assert hosts.host_of(1) is standby
    watcher = hosts.observer("rooms/+")
    for code, _, made in tables.values():
        game_id = watcher.wait(lambda code=code: watcher.get(f"rooms/{code}"))["gameID"]
        players = tables[hosts.shard.of_room(code)][1]
        steps = players[0].do("LOG")["log"]
        assert steps[-1]["step"] == len(made), game_id

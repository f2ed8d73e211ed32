"""An operator's command reaches rooms and players that other hosts hold."""

from tests.club.clubs import everything_stored, notice_of, refusal, shell, stay_out
from tests.shards.conftest import Hosts
from tests.support.mosquitto import Mosquitto
from tests.support.server import until


def test_commands_reach_the_other_shard(tmp_path, mongo):
    with Mosquitto(tmp_path / "broker") as broker, Hosts(tmp_path, mongo.url(), broker, 2) as hosts:
        server = hosts.add(2, lease_seconds=60)
        olga, screen = hosts.serving().player(0), hosts.observer("rooms/+", "hosts/+")
        shell(server, "sessions", "grant", olga.id)
        (near, ann), (far, bob) = hosts.room(0), hosts.room(1)
        kicked, banned, erased = (hosts.player(home) for home in (0, 0, 1))
        erased.do("HELLO", name="Evelyn")
        for code, owner, players in ((near, ann, (banned, erased)), (far, bob, (kicked, banned, erased))):
            for player in players:
                player.do("JOIN", room=code)
            owner.do("START")
        assert {room["code"] for room in olga.do("ROOMS", search="evelyn")["rooms"]} == {near, far}
        assert (
            refusal(olga, "CLOSE", room=next(c for c in "ABCDEFGH" if hosts.shard.of_room(c)))
            == "no_such_room"
        )

        cuts = [stay_out(banned), stay_out(erased)]
        olga.do("KICK", playerID=kicked.id)
        olga.do("BAN", playerID=banned.id)
        olga.do("ERASE", playerID=erased.id)
        olga.do("RENAME", room=far, name="Far")
        olga.do("RENAME", playerID=bob.id, name="Robert")
        olga.do("ANNOUNCE", text="Soon")
        for cut in cuts:
            cut()

        def shown(code):
            room = screen.get(f"rooms/{code}")
            return room["name"], [seat["name"] for seat in room["players"] if seat["kind"] == "human"]

        screen.wait(lambda: [shown(near), shown(far)] == [("Punto", [ann.id]), ("Far", ["Robert"])])
        screen.wait(lambda: sum("Soon" in text for text in screen.topics.values()) == 2)
        until(lambda: "Evelyn" not in repr(everything_stored(server)), "the name to go")
        olga.do("CLOSE", room=far)
        assert notice_of(bob)["room"] == far
        screen.wait(lambda: not screen.get(f"rooms/{far}"))

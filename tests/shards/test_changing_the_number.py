"""A database of the first release is served by three hosts, and then by two."""

import json
import shutil

from tablecast.core.shards import Shard
from tests.reliability.test_kept import KEPT
from tests.support.cli import output
from tests.support.player import Player
from tests.support.server import until

A_CENTURY = 100 * 365 * 86_400  # so that its rooms do not expire, however long ago it was made


def test_a_released_database_opens_with_any_number(hosts, tmp_path):
    facts = json.loads((KEPT / "format-1.json").read_text())
    shutil.copyfile(KEPT / "format-1.db", tmp_path / "old.db")
    output("migrate", "--from", tmp_path / "old.db", "--to", hosts.settings["store"])
    hosts.settings |= {"idle_room_seconds": A_CENTURY, "dormant_room_seconds": A_CENTURY}
    rooms = {topic for topic in facts["topics"] if topic.startswith("rooms/") and topic.count("/") == 1}
    hands = {topic: text for topic, text in facts["topics"].items() if topic.endswith("/hand")}
    topic = next(each for each in hands if facts["rooms"]["threes"] in facts["topics"][each[: -len("/hand")]])

    for shards in 3, 2:
        hosts.shard, hosts.settings["shards"] = Shard(0, shards), shards
        hosts.add(shards)
        hosts.serving()
        watcher = hosts.observer("rooms/+", "rooms/_lobby/+", "hosts/+")
        expected = rooms | {f"rooms/_lobby/{shard}" for shard in range(shards)}
        watcher.wait(lambda: {topic for topic in watcher.topics if topic.startswith("rooms/")} == expected)  # noqa: B023
        player = Player(hosts.running()[0], topic.split("/")[1], secret=facts["secret"])
        assert player.do("HELLO")["room"] == facts["rooms"]["threes"]
        assert player.topics[topic] == hands[topic]
        player.close()
        if shards == 3:
            other = hosts.add(shards=2)
            assert other.process.wait(90) == 1
            assert "The running hosts have --shards 3" in other.log.read_text()
            for server in hosts.running():
                server.kill()  # their leases stay behind
    until(lambda: sum('"online":true' in text for text in [*watcher.topics.values()]) == 2)

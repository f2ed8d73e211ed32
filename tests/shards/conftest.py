import itertools
import json

import pytest

from tablecast.core.shards import Shard
from tests.support.mongo import mongo  # noqa: F401
from tests.support.mosquitto import Mosquitto
from tests.support.player import Player
from tests.support.server import Server, until


class Hosts:
    """Hosts that share a database and a Mosquitto, and players whose home shard a test can choose."""

    def __init__(self, folder, mongo_url, broker, shards):
        self.folder, self.shard, self.servers, self._players = folder, Shard(0, shards), [], []
        self.settings = {"store": mongo_url, "broker": broker.url, "shards": shards, "lease_seconds": 8}
        self.settings |= {"command_rate": 0, "stats_seconds": 0.5, "quick_start_seconds": 0.2}
        self._numbers = itertools.count()

    def add(self, count=1, *flags, **settings):
        """Launches hosts, and returns the last without waiting for it."""
        for _ in range(count):
            name = f"h{len(self.servers)}"
            server = Server(self.folder / name, *flags, name=name, **self.settings | settings)
            self.servers.append(server.start(None))
        return server

    def running(self):
        return [server for server in self.servers if server.process.poll() is None]

    def serving(self):
        """Waits until every shard has its host, and every other host stands by."""

        def settled():
            health = [server.health() for server in self.running()]
            return None not in health and health.count(200) == self.shard.total

        until(settled, "every shard to be served", 120)
        return self

    def host_of(self, shard):
        watcher = self.observer("hosts/+")

        def name():
            statuses = {topic: json.loads(text) for topic, text in watcher.topics.items()}
            return next((t for t, it in statuses.items() if it["online"] and it.get("shard") == shard), None)

        topic = watcher.wait(name, f"the host of shard {shard}")
        return next(server for server in self.servers if topic == f"hosts/{server.settings['name']}-{shard}")

    def observer(self, *filters):
        self._players.append(Player(self.running()[0], None, *filters))
        return self._players[-1]

    def player(self, home):
        name = next(name for n in self._numbers if self.shard.home(name := f"p{n}") == home)
        self._players.append(Player(self.running()[0], name))
        return self._players[-1]

    def room(self, shard, game="punto", **message):
        """A new room on that shard, and its owner."""
        owner = self.player(shard)
        return owner.do("CREATE", game=game, **message)["room"], owner

    def close_players(self):
        for player in self._players:
            player.mqtt.disconnect()
        while self._players:
            self._players.pop().mqtt.loop_stop()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close_players()
        for server in self.servers:
            server.kill()


@pytest.fixture
def hosts(tmp_path, mongo):  # noqa: F811
    """Makes a set of hosts for one test. None is started yet."""
    with Mosquitto(tmp_path / "broker") as broker, Hosts(tmp_path, mongo.url(), broker, 3) as made:
        yield made

"""A game of Punto between two Python clients, played across some trouble and then audited."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

from tablecast.core.records.replay import Record, replay
from tablecast.registry import load_games
from tablecast_clients import Client, Refused
from tests.support.server import until

PATIENCE = 120


def active(*hosts):
    def serving():
        running = [host for host in hosts if host.process.poll() is None]
        return next((host for host in running if host.health() == 200), None)

    return until(serving, "a host to serve", PATIENCE)


def choose(player, moves):
    """For a short game, Ann lays each of her colours in a row of its own, and Bob keeps out of her way."""
    green = "green" in str(player.public("card"))
    board = player.public("board") or {"rows": []}
    rows = enumerate(board["rows"])
    taken = {(board["x"] + x, board["y"] + y) for y, row in rows for x, card in enumerate(row) if card}

    def distaste(move):
        x, y = move["message"]["x"], move["message"]["y"]
        astray = y != green if player.session == "ann" else y >= 0
        return astray, (x, y) in taken, abs(x), abs(y)

    return min(moves, key=distaste)


class Match:
    def __init__(self, server):
        self.players = [
            Client(server.url, name, f"the secret of {name}", timeout=PATIENCE) for name in ("ann", "bob")
        ]
        ann, bob = self.players
        self.code = ann.send("CREATE", game="punto")["room"]
        bob.send("JOIN", room=self.code)
        ann.send("START")
        self.acknowledged = {}  # by seq
        self._limit = 0
        self._allowed = threading.Condition()
        self._threads = ThreadPoolExecutor(2)
        self._playing = [self._threads.submit(self._play, player) for player in self.players]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for player in self.players:
            player.close()
        self._allow(10**6)
        self._threads.shutdown()

    def across(self, trouble):
        """Runs `trouble` while moves are on their way, and returns once some have been made after it."""
        start = len(self.acknowledged)
        self._allow(start + 5)
        self._reach(start + 2)
        result = trouble()
        self._allow(start + 7)
        self._reach(start + 7)
        return result

    def finish(self, *hosts):
        """Plays to the end. The stored game must have exactly the acknowledged moves, in their order."""
        self._allow(10**6)
        for each in self._playing:
            each.result(PATIENCE)
        game_id = self.players[0].public()["gameID"]
        record = json.loads(active(*hosts).request(f"/api/games/{game_id}")[1])
        stored = [(each["playerID"], each["message"]) for each in record["moves"] if each["playerID"]]
        assert stored == [move for _, move in sorted(self.acknowledged.items())]
        assert record["status"] == "finished"
        assert replay(Record.read(record, "record"), load_games()["punto"]).over()
        assert all(player.public("summary") == record["summary"] for player in self.players)

    def _allow(self, moves):
        with self._allowed:
            self._limit = moves
            self._allowed.notify_all()

    def _reach(self, moves):
        def reached():
            assert not any(each.done() and not each.result() for each in self._playing), "The game is over"
            return len(self.acknowledged) >= moves

        until(reached, f"move {moves}", PATIENCE)

    def _play(self, player):
        while (moves := player.wait(lambda: player.moves or player.status == "OVER")) is not True:
            with self._allowed:
                self._allowed.wait_for(lambda: len(self.acknowledged) < self._limit)
            move = choose(player, moves)
            try:
                seq = player.play(move)["seq"]
            except Refused as refusal:  # a broker may hold an offer that has since been used
                assert refusal.code == "stale"
                continue
            assert seq not in self.acknowledged
            self.acknowledged[seq] = (player.session, move["message"])

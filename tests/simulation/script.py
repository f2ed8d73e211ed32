"""A rig for tests that choose each command and its moment."""

import itertools
from collections import defaultdict

import orjson

from tests.simulation.rig import Rig


def code_of(reply):
    return "ok" if reply["ok"] else reply["error"]["code"]


class Script(Rig):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.replies, self.changes = defaultdict(list), defaultdict(list)  # by session, and by room
        self._ids = itertools.count()

    def published(self, publications, shard):
        super().published(publications, shard)
        for topic, payload, _ in publications:
            if topic.endswith("/reply"):
                self.replies[topic.split("/")[1]].append(orjson.loads(payload))
            elif topic.startswith("rooms/") and topic.endswith("/events") and payload:
                change, earlier = orjson.loads(payload), self.changes[topic.split("/")[1]]
                if change not in earlier[-1:]:
                    earlier.append(change)

    def post(self, session, command, /, **message):
        """Sends without waiting, and returns what was sent. `command` is a name or a whole command."""
        if isinstance(command, str):
            command = {"command": command, "message": message}
        command = {"id": f"id{next(self._ids)}", **command}
        self.send(session, orjson.dumps(command), command["id"])
        return command

    async def ask(self, session, command, /, **message):
        count = len(self.replies[session])
        sent = self.post(session, command, **message)
        for _ in range(10_000):
            await self.sleep(0.001)
            for reply in self.replies[session][count:]:
                if reply["id"] == sent["id"]:
                    return reply
        raise TimeoutError(f"{session} has no reply to {sent}")

    async def do(self, session, command, /, **message):
        reply = await self.ask(session, command, **message)
        assert reply["ok"], reply
        return reply

    async def begin(self, game, *players, **options):
        """Starts a game among the players, of whom the first owns the room, and returns its code."""
        code = (await self.do(players[0], "CREATE", game=game, options=options))["room"]
        for player in players[1:]:
            await self.do(player, "JOIN", room=code)
        await self.do(players[0], "START")
        return code

    def move(self, session):
        """The first move that the session is offered, with its guard."""
        offer = self.json(f"sessions/{session}/moves")
        return {**offer["moves"][0], "seq": offer["seq"]}

    def events(self, code, since=0):
        return [each for change in self.changes[code] if change["seq"] > since for each in change["events"]]

    def seats(self, code):
        return {seat["playerID"]: seat for seat in self.json(f"rooms/{code}")["players"]}

    def topics(self, code):
        return [topic for topic in self.retained if topic.startswith(f"rooms/{code}")]

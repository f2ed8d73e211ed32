"""The real host on a real SQLite file, in this process, on a date of the caller's choice."""

import asyncio
import contextlib
import itertools
import random
import time

import orjson

from tablecast.clock import Clock
from tablecast.core.policy import Policy
from tablecast.runtime.host import Host
from tablecast.runtime.metrics import Metrics
from tablecast.runtime.watchdog import Watchdog
from tablecast.store.sqlite.store import SqliteStore
from tests.simulation.fakes import FakeLink
from tests.simulation.rig import GAMES


class Local:
    embedded = True

    def __init__(self, store, date):
        began = time.monotonic()
        self.store, self.retained = store, {}
        self._replies, self._ids, self._changed = {}, itertools.count(), asyncio.Event()
        self._rng = random.Random(date)
        self.host = Host(
            "local",
            GAMES,
            Policy(command_rate=0, presence_seconds=600),
            store,
            FakeLink(self),
            Metrics(),
            clock=Clock(lambda: date + int(1000 * (time.monotonic() - began))),
            watchdog=Watchdog(None),
            entropy=lambda: self._rng.randbytes(32),
        )

    def published(self, publications, _):
        for topic, payload, _ in publications:
            if topic.endswith("/reply"):
                self._replies[orjson.loads(payload)["id"]] = orjson.loads(payload)
        self._changed.set()

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                self._changed.clear()
                await self._changed.wait()

    def json(self, topic):
        return orjson.loads(self.retained.get(topic, b"null"))

    async def send(self, session, command):
        command = {"id": f"{id(self)}-{next(self._ids)}", **command}
        self.host.command(session, orjson.dumps(command))
        await self.until(lambda: command["id"] in self._replies)
        return self._replies.pop(command["id"])

    async def do(self, session, command, /, **message):
        reply = await self.send(session, {"command": command, "message": message})
        assert reply["ok"], reply
        return reply

    async def play(self, code, moves=10_000):
        """The humans make that many of the moves that they are offered, or fewer if the game ends."""
        humans = [
            seat["playerID"] for seat in self.json(f"rooms/{code}")["players"] if seat["kind"] == "human"
        ]

        def offers():
            offered = ((each, self.json(f"sessions/{each}/moves")) for each in humans)
            return [(each, offer) for each, offer in offered if offer["moves"]]

        for _ in range(moves):
            await self.until(lambda: offers() or self.json(f"rooms/{code}")["status"] != "playing")
            if not offers():
                return
            player, offer = offers()[0]
            move = self._rng.choice(offer["moves"])
            if (
                (melds := self.json(f"sessions/{player}/melds"))
                and melds["rest"]
                and move["command"] == "PLAY"
            ):
                move["message"]["card"] = self._rng.choice(melds["rest"])
            reply = await self.send(player, {**move, "seq": offer["seq"]})
            assert reply["ok"] or reply["error"]["code"] == "stale", reply


@contextlib.asynccontextmanager
async def hosting(database, date):
    async with SqliteStore(database) as store:
        await store.acquire()
        local = Local(store, date)
        running = asyncio.create_task(local.host.run())
        started = asyncio.create_task(local.host.started.wait())
        await asyncio.wait([running, started], return_when=asyncio.FIRST_COMPLETED)
        try:
            yield local
        finally:
            started.cancel()
            local.host.stop()
            await running

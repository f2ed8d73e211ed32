"""The `crowd` load: spectators come to one room all at once, watch its game, and all leave."""

import asyncio
import gc
import itertools
import secrets
import threading
from collections.abc import Awaitable, Callable
from functools import partial
from time import perf_counter

from tablecast_clients.bench.rooms import HouseTable, Member, Room
from tablecast_clients.bench.run import Figures, Run, milliseconds, ratio
from tablecast_clients.client import Client

_PROBE_SECONDS = 0.02
_SETTLE_SECONDS = 1.2  # a large room publishes its count of spectators once a second
_GAMES = "games/#"  # each game's end sends every page the leaderboard


async def _unsubscribe(pattern: str, member: Member) -> None:
    await member.connection.unsubscribe(pattern)


class Crowd(Run):
    async def measure(self) -> Figures:
        at, session = self.load.endpoint, f"bench-{secrets.token_hex(5)}"
        scheme = ("mqtt" if at.path is None else "ws") + ("s" if at.tls else "")
        host = f"[{at.host}]" if ":" in at.host else at.host
        address = at.origin or f"{scheme}://{host}:{at.port}{at.path or ''}"
        with await asyncio.to_thread(
            Client, address, session, prefix=at.prefix, tls=at.tls
        ) as self.bystander:
            await asyncio.to_thread(self.bystander.send, "CREATE", game=self.plan.game)
            figures = await self._measure()
            await asyncio.to_thread(self.bystander.send, "LEAVE")
        return figures

    async def _measure(self) -> Figures:
        plan = self.plan
        self.room = (HouseTable if plan.house else Room)(self.load, plan.players)
        self.waits = list[float]()
        self.spectators = [Member(self.load) for _ in range(plan.spectators)]
        await self.register()
        await self.each("Seating players", [partial(self.room.open, plan.game)])
        code, topics = self.room.code, f"rooms/{self.room.code}/#"

        gc.disable()  # a pause here would be taken for the host's
        await self._moves("Warming up", plan.warmup)
        alone = await self._moves("Playing alone", plan.seconds)
        await self._all("Connecting spectators", lambda each: each.open_page(topics))
        join = await self._wave("JOIN", room=code, spectate=True)
        hello = await self._wave("HELLO")
        watched = await self._moves("Playing for the crowd", plan.seconds)
        for pattern in topics, _GAMES:
            await self._all("Unsubscribing", partial(_unsubscribe, pattern))
        undelivered = await self._moves("Playing undelivered", plan.seconds)
        await self._all("Subscribing", lambda each: each.connection.catch_up(topics, _GAMES))
        leave = await self._wave("LEAVE")

        def seconds(cpu: float) -> float | None:
            return round(cpu, 2) if self.processes else None

        return {
            "crowdCpuSeconds": seconds(join + hello + leave),
            "joinCpuSeconds": seconds(join),
            "helloCpuSeconds": seconds(hello),
            "leaveCpuSeconds": seconds(leave),
            "longestWaitElsewhereMs": milliseconds(max(self.waits)),
            "moveAloneCpuMs": alone,
            "moveUndeliveredCpuMs": undelivered,
            "moveWatchedCpuMs": watched,
            "moves": len(self.load.latencies),
        }

    async def _all(self, phase: str, job: Callable[[Member], Awaitable[object]]) -> None:
        await self.each(phase, [partial(job, each) for each in self.spectators])

    async def _wave(self, command: str, **message: object) -> float:
        """The server's CPU time when every spectator sends this command at the same moment."""
        jobs = [partial(each.ask, command, **message) for each in self.spectators]
        before, over = self.cpu(), threading.Event()
        probing = asyncio.create_task(asyncio.to_thread(self._probe, over))
        try:
            await self.each(f"Everyone sends {command}", jobs, at_once=len(jobs))
        finally:
            over.set()
        await probing
        await asyncio.sleep(_SETTLE_SECONDS)
        return self.cpu() - before

    def _probe(self, over: threading.Event) -> None:
        """Times a command in another room. On the crowd's event loop it would time the generator too."""
        for number in itertools.count(len(self.waits)):
            sent = perf_counter()
            self.bystander.send("RENAME", name=f"Elsewhere {number}")
            self.waits.append(perf_counter() - sent)
            if over.wait(_PROBE_SECONDS):
                return

    async def _moves(self, phase: str, seconds: float) -> float | None:
        """Lets the room play for that long, and returns the server's CPU milliseconds a move."""
        load = self.load
        first, before = len(load.latencies), self.cpu()
        load.running = True
        self.room.start()
        await self.play(phase, seconds)
        load.running = False
        await self.each("Pausing", [self.room.rest])
        return ratio(milliseconds(self.cpu_since(before)), len(load.latencies) - first)

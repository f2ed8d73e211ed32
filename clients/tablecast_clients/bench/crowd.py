"""The `crowd` load: spectators come to one room all at once, watch its game, and all leave."""

import asyncio
import gc
import itertools
from collections.abc import Awaitable, Callable
from functools import partial
from time import perf_counter

from tablecast_clients.bench.rooms import HouseTable, Member, Room
from tablecast_clients.bench.run import Figures, Run, milliseconds, ratio

_PROBE_SECONDS = 0.02
_SETTLE_SECONDS = 1.2  # a large room publishes its count of spectators once a second


class Crowd(Run):
    async def measure(self) -> Figures:
        plan = self.plan
        self.room = (HouseTable if plan.house else Room)(self.load, plan.players)
        self.bystander, self.waits = Member(self.load), list[float]()
        self.spectators = [Member(self.load) for _ in range(plan.spectators)]
        await self.register()
        await self.each("Seating players", [partial(self.room.open, plan.game), self._open_elsewhere])
        code, topics = self.room.code, f"rooms/{self.room.code}/#"

        gc.disable()  # a pause here would be taken for the host's
        await self._moves("Warming up", plan.warmup)
        alone = await self._moves("Playing alone", plan.seconds)
        await self._all("Connecting spectators", lambda each: each.open_page(topics))
        join = await self._wave("JOIN", room=code, spectate=True)
        hello = await self._wave("HELLO")
        watched = await self._moves("Playing for the crowd", plan.seconds)
        await self._all("Unsubscribing", lambda each: each.connection.unsubscribe(topics))
        undelivered = await self._moves("Playing undelivered", plan.seconds)
        await self._all("Subscribing", lambda each: each.connection.catch_up(topics))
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

    async def _open_elsewhere(self) -> None:
        await self.bystander.open()
        await self.bystander.ask("CREATE", game=self.plan.game)

    async def _all(self, phase: str, job: Callable[[Member], Awaitable[object]]) -> None:
        await self.each(phase, [partial(job, each) for each in self.spectators])

    async def _wave(self, command: str, **message: object) -> float:
        """The server's CPU time when every spectator sends this command at the same moment."""
        jobs = [partial(each.ask, command, **message) for each in self.spectators]
        before, over = self.cpu(), asyncio.Event()
        probing = asyncio.create_task(self._probe(over))
        try:
            await self.each(f"Everyone sends {command}", jobs, at_once=len(jobs))
        finally:
            over.set()
        await probing
        await asyncio.sleep(_SETTLE_SECONDS)
        return self.cpu() - before

    async def _probe(self, over: asyncio.Event) -> None:
        """Times the replies to a player in another room, whose command is stored and published."""
        for number in itertools.count(len(self.waits)):
            sent = perf_counter()
            await self.bystander.ask("RENAME", name=f"Elsewhere {number}")
            self.waits.append(perf_counter() - sent)
            if over.is_set():
                return
            await asyncio.sleep(_PROBE_SECONDS)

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

"""One run: connect, warm up, measure, and work out the figures."""

import asyncio
import contextlib
import gc
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from time import perf_counter, process_time
from typing import Any

import psutil

from tablecast_clients.address import Endpoint, locate
from tablecast_clients.bench.rooms import Audience, Load, Room
from tablecast_clients.client import Client

Progress = Callable[[str, float, str], None]  # the phase, the share of it that is done, and a remark

_AT_ONCE = 32
_SETUP_SECONDS = 60
_STALL_SECONDS = 5
_DRAIN_SECONDS = 15
_MIB = 1 << 20


@dataclass(frozen=True)
class Plan:
    game: str = "punto"
    rooms: int = 50
    players: int = 4
    pace: float = 0  # moves a second in each room; 0 is as fast as the host answers
    seconds: float = 10
    warmup: float = 3
    transport: str = "ws"
    observers: int = 0

    @property
    def connections(self) -> int:
        return self.rooms * self.players + self.observers


def run(
    plan: Plan, address: str, pids: Sequence[int], progress: Progress, *, prefix: str = "", leave: bool = True
) -> dict[str, Any]:
    """The figures of one run. `pids` are the server's; with `leave`, players give up their seats."""
    _check_game(plan, address, prefix)
    endpoint = locate(address, prefix=prefix, tcp=plan.transport == "tcp")
    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(_Run(plan, endpoint, pids, progress).go(leave))
    except psutil.NoSuchProcess as error:
        raise ProcessLookupError(f"The server's process {error.pid} is not running.") from error
    except psutil.AccessDenied as error:
        raise PermissionError(f"This user may not measure process {error.pid}.") from error


def percentile(values: Sequence[float], share: float) -> float | None:
    return sorted(values)[math.floor(len(values) * share)] if values else None


def _check_game(plan: Plan, address: str, prefix: str) -> None:
    with Client(address, prefix=prefix) as observer:
        observer.follow("games/+")
        games = {game["game"]: game for game in observer.topics("games/+").values() if game["online"]}
    if plan.game not in games:
        raise ValueError(f"The host has no online game {plan.game!r}. It has: {', '.join(games) or 'none'}.")
    game = games[plan.game]
    if not game["minPlayers"] <= plan.players <= game["maxPlayers"]:
        raise ValueError(f"{game['title']} takes {game['minPlayers']} to {game['maxPlayers']} players.")


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def _ratio(amount: float | None, per: float | None) -> float | None:
    return round(amount / per, 2) if amount is not None and per else None


class _Run:
    def __init__(self, plan: Plan, endpoint: Endpoint, pids: Sequence[int], progress: Progress) -> None:
        self.plan, self.progress = plan, progress
        self.processes = [psutil.Process(pid) for pid in set(pids)]
        self.load = Load(endpoint, plan.pace)
        self.rooms = [Room(self.load, plan.players) for _ in range(plan.rooms)]
        self.audience = Audience(self.rooms[0], plan.observers) if plan.observers else None

    async def go(self, leave: bool) -> dict[str, Any]:
        try:
            figures = await self._measure()
            if leave:
                leavers = [partial(player.ask, "LEAVE") for room in self.rooms for player in room.players]
                if not self.load.traffic.dropped:
                    with contextlib.suppress(
                        OSError
                    ):  # the figures stand, and the host will expire the rooms
                        await self._each("Leaving", leavers)
            return figures
        finally:
            gc.enable()
            for connection in self.load.connections:
                connection.close()
            await asyncio.sleep(0)

    async def _measure(self) -> dict[str, Any]:
        plan, load = self.plan, self.load
        idle = self._memory()
        await self._each("Seating players", [partial(room.open, plan.game) for room in self.rooms])
        if self.audience:
            await self._each("Connecting observers", [self.audience.add] * plan.observers)
        connected = self._memory()

        gc.disable()  # a pause here would be taken for the host's
        load.running = True
        for room in self.rooms:
            room.start()
        await self._play("Warming up", plan.warmup)
        before = self._counters()
        await self._play("Measuring", plan.seconds)
        after = self._counters()
        load.running = False

        spent = {name: after[name] - before[name] for name in after}
        moves, wall = spent["moves"], spent["wall"]
        latencies = load.latencies[int(before["moves"]) :]
        patience = after["wall"] - min(_STALL_SECONDS, wall)
        server_cpu = spent["server"] if self.processes else None
        growth = None if idle is None or connected is None else connected - idle
        return {
            **asdict(plan),
            "transport": "ws" if load.endpoint.path else "tcp",
            "connections": plan.connections,
            "moves": moves,
            "games": spent["games"],
            "movesPerSecond": _ratio(moves, wall),
            "movesPerCpuSecond": _ratio(moves, server_cpu),
            "p50Ms": _ratio(percentile(latencies, 0.5), 0.001),
            "p99Ms": _ratio(percentile(latencies, 0.99), 0.001),
            "bytesInPerMove": _ratio(spent["sent"], moves),
            "bytesOutPerMove": _ratio(spent["received"], moves),
            "rssIdleMiB": _ratio(idle, _MIB),
            "rssConnectedMiB": _ratio(connected, _MIB),
            "rssEndMiB": _ratio(self._memory(), _MIB),
            "rssPerConnectionKiB": _ratio(growth, plan.connections * 1024),
            "serverCores": _ratio(server_cpu, wall),
            "generatorCores": _ratio(spent["generator"], wall),
            "generatorMovesPerCpuSecond": _ratio(moves, spent["generator"]),
            "stalledRooms": sum((room.waiting_since or math.inf) <= patience for room in self.rooms),
            "droppedConnections": load.traffic.dropped,
            "refused": dict(load.refusals),
            **(await self._observed(self.audience, before["wall"]) if self.audience else {}),
        }

    async def _observed(self, audience: Audience, since: float) -> dict[str, Any]:
        deadline = perf_counter() + _DRAIN_SECONDS
        while None in (delays := audience.delays(since)) and perf_counter() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        seen = [delay for delay in delays if delay is not None]
        return {
            "observedMoves": len(seen),
            "missedMoves": len(delays) - len(seen),
            "lastObserverP50Ms": _ratio(percentile(seen, 0.5), 0.001),
            "lastObserverP99Ms": _ratio(percentile(seen, 0.99), 0.001),
        }

    async def _each(self, phase: str, jobs: Sequence[Callable[[], Awaitable[object]]]) -> None:
        todo, done = iter(jobs), 0

        async def work() -> None:
            nonlocal done
            for job in todo:
                try:
                    await asyncio.wait_for(job(), _SETUP_SECONDS)
                except TimeoutError:
                    raise TimeoutError(f"{phase}: no answer from the host in {_SETUP_SECONDS} s.") from None
                done += 1
                if done % max(1, len(jobs) // 50) == 0:
                    self.progress(phase, done / len(jobs), "")

        self.progress(phase, 0, "")
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(_AT_ONCE):
                    group.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _play(self, phase: str, seconds: float) -> None:
        start, first = perf_counter(), len(self.load.latencies)
        self.progress(phase, 0, "")
        while (left := start + seconds - perf_counter()) > 0:
            await asyncio.sleep(min(left, 0.5))
            passed = perf_counter() - start
            rate = (len(self.load.latencies) - first) / passed
            self.progress(phase, passed / seconds, f"{rate:,.0f} moves a second")

    def _counters(self) -> dict[str, float]:
        return {
            "server": sum(sum(process.cpu_times()[:2]) for process in self.processes),
            "generator": process_time(),
            "wall": perf_counter(),
            "moves": len(self.load.latencies),
            "games": self.load.games,
            "sent": self.load.traffic.sent,
            "received": self.load.traffic.received,
        }

    def _memory(self) -> int | None:
        return sum(process.memory_info().rss for process in self.processes) if self.processes else None

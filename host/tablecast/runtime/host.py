"""The active host, from loading the store to its last publication."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version

import orjson

from tablecast import clock
from tablecast.accounts import SESSION_ID
from tablecast.core.change import Entropy
from tablecast.core.commands.envelope import Command
from tablecast.core.commands.messages import Away
from tablecast.core.policy import PROTOCOL, Policy
from tablecast.core.topics.views import Publication, catalogue
from tablecast.core.world import World
from tablecast.kit.game import Game
from tablecast.link.interface import Link
from tablecast.runtime.alarms import Alarms
from tablecast.runtime.bots import Bots, Thinker, ThreadThinker
from tablecast.runtime.engine import Engine
from tablecast.runtime.inbox import Inbox
from tablecast.runtime.intake import Intake
from tablecast.runtime.journal import Entry, Journal
from tablecast.runtime.leaderboards import Leaderboards
from tablecast.runtime.loader import Loader
from tablecast.runtime.metrics import Metrics
from tablecast.runtime.presence import Presence
from tablecast.store.interface import LeaseLost, Store

VERSION = version("tablecast")

_DRAIN_SECONDS = 5


class Host:
    """The store must be acquired. Time, entropy and thinking are arguments, for a simulation to fix."""

    def __init__(
        self,
        name: str,
        games: Mapping[str, type[Game]],
        policy: Policy,
        store: Store,
        link: Link,
        metrics: Metrics,
        *,
        now: Callable[[], int] = clock.now,
        entropy: Entropy = lambda: secrets.token_bytes(32),
        thinker: Thinker | None = None,
    ) -> None:
        self._name, self._link, self._metrics = name, link, metrics
        self.world = World(games, policy)
        self._leaderboards = Leaderboards(store)
        self._journal = Journal(store, link, self._leaderboards, metrics)
        self._engine = Engine(self.world, self._journal, now, entropy)
        self._loader = Loader(store, self._engine, self._journal)
        self._intake = Intake(self._engine, self._journal, self._loader, metrics)
        self._inbox = Inbox(policy, self._take)
        self._presence = Presence(self.world, link.sees_connections, self._intake.presence)
        self._alarms = Alarms(self._engine, self._journal)
        self._bots = Bots(self._engine, thinker or ThreadThinker())
        self.started = asyncio.Event()
        self._stopping = asyncio.Event()
        self._roll_call: asyncio.Task[None] | None = None

    @property
    def serving(self) -> bool:
        return (
            self.started.is_set() and not self._stopping.is_set() and self._journal.healthy and self._link.up
        )

    def stop(self) -> None:
        """Makes `run` answer what it has taken in, and return."""
        self._stopping.set()

    async def run(self) -> None:
        """Serves until `stop`. Raises LeaseLost, or at the start Unavailable, OutcomeUnknown or UserError."""
        await self._loader.restore()
        await self._leaderboards.load(name for name, game in self.world.games.items() if game.online)
        self._metrics.world = self.world
        journal, serve = asyncio.create_task(self._journal.run()), asyncio.create_task(self._serve())
        try:
            done, _ = await asyncio.wait([journal, serve], return_when=asyncio.FIRST_COMPLETED)
            (journal if journal in done else serve).result()
        finally:
            journal.cancel()
            serve.cancel()
            self._halt()
            self._inbox.stop()
            self._intake.stop()
            self._metrics.world = None
            await self._link.close()

    async def _serve(self) -> None:
        self._engine.watchers = [self._alarms.watch, self._bots.watch]
        self._presence.restore()
        await self._link.open(self, self._online(False))
        for code in self.world.rooms:
            self._alarms.watch(code)
            self._bots.watch(code)
        await self._journal.settled()
        self._roll_call = asyncio.create_task(self._presence.call_roll(self._engine, self._journal))
        self.started.set()
        while not self._stopping.is_set():
            self._journal.announce([self._stats()])
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), self.world.policy.stats_seconds)
        self._halt()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                await self._intake.drained()
                await self._journal.settled()
        self._journal.announce([self._stats(), self._online(False)])

    def _halt(self) -> None:
        self._stopping.set()
        self._engine.watchers = []
        if self._roll_call is not None:
            self._roll_call.cancel()
        for part in (self._alarms, self._bots, self._presence):
            part.stop()

    # What the link reports. Once the host is stopping, a command gets no reply and its sender tries again.

    def command(self, session_id: str, payload: bytes) -> None:
        if not self._stopping.is_set() and (
            session_id in self.world.present or SESSION_ID.fullmatch(session_id)
        ):
            self._inbox.add(session_id, payload)

    def connected(self, session_id: str) -> None:
        if not self._stopping.is_set():
            self._presence.connected(session_id)

    def disconnected(self, session_id: str) -> None:
        if not self._stopping.is_set():
            self._presence.disconnected(session_id)

    def resync(self, leftovers: Iterable[str]) -> None:
        current = [(topic, payload, True) for topic, payload in catalogue(self.world.games.values()).items()]
        current += [*self._engine.retained(), self._online(True)]
        orphans = sorted(
            {*leftovers}.difference(self._leaderboards.resend(), (topic for topic, _, _ in current))
        )

        def again() -> list[Publication]:
            self.resync([*orphans, *(topic for topic, _, _ in current)])
            return []

        self._journal.record(Entry([*((topic, b"", True) for topic in orphans), *current], dropped=again))

    def _take(self, commands: Mapping[str, Command]) -> None:
        try:
            for session_id, command in commands.items():
                self._presence.heard(session_id, command.name == Away.command)
                self._intake.command(session_id, command)
        except LeaseLost:  # the journal finds that out too, and ends the run
            return
        finally:
            self._intake.catch_up()

    def _online(self, online: bool) -> Publication:
        return (
            f"hosts/{self._name}",
            orjson.dumps({"online": online, "version": VERSION, "protocol": PROTOCOL}),
            True,
        )

    def _stats(self) -> Publication:
        stats = self._metrics.stats(self.serving, self.world.policy.stats_seconds)
        return f"hosts/{self._name}/stats", orjson.dumps(stats), True

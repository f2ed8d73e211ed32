"""The active host. It connects the runtime's parts, and runs them from loading the store to a stop.

Everything runs on one event loop, without locks. The link calls `command`, `connected`, `disconnected` and
`resync`. Once the host is stopping it ignores them: a command gets no reply, and its sender tries again.
"""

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
from tablecast.core.topics import names
from tablecast.core.topics.names import Publication
from tablecast.core.world import World
from tablecast.kit.game import Game
from tablecast.link.interface import Link
from tablecast.runtime.bots import Bots, Thinker, ThreadThinker
from tablecast.runtime.dispatcher import Dispatcher, PresenceUpdate, Request
from tablecast.runtime.engine import Engine
from tablecast.runtime.group_commit import GroupCommit, Outcome
from tablecast.runtime.inbox import Inbox
from tablecast.runtime.leaderboards import Leaderboards
from tablecast.runtime.loader import Loader
from tablecast.runtime.metrics import Metrics
from tablecast.runtime.presence import Presence
from tablecast.runtime.retained import RetainedState
from tablecast.runtime.timers import Timers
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
        self._retained = RetainedState(self.world)
        self._commits = GroupCommit(store, link, self._leaderboards.refresh, metrics)
        self._engine = Engine(self.world, self._retained, self._commits, now, entropy)
        self._loader = Loader(store, self._engine, self._commits)
        self._dispatcher = dispatcher = Dispatcher(self._engine, self._commits, self._loader, metrics)
        self._inbox = Inbox(policy, self._take)
        self._presence = Presence(
            self.world,
            link.sees_connections,
            lambda session: dispatcher.update_presence(PresenceUpdate(session)),
        )
        self._timers = Timers(self._engine, self._commits)
        self._bots = Bots(self._engine, thinker or ThreadThinker())
        self.started = asyncio.Event()
        self._stopping = asyncio.Event()
        self._absentees: asyncio.Task[None] | None = None

    @property
    def serving(self) -> bool:
        return (
            self.started.is_set() and not self._stopping.is_set() and self._commits.healthy and self._link.up
        )

    def stop(self) -> None:
        """Makes `run` answer what it has taken in, and return."""
        self._stopping.set()

    async def run(self) -> None:
        """Serves until `stop`. Raises LeaseLost, or at the start Unavailable, OutcomeUnknown or UserError."""
        await self._loader.restore()
        await self._leaderboards.load(name for name, game in self.world.games.items() if game.online)
        self._metrics.world = self.world
        commits, serve = asyncio.create_task(self._commits.run()), asyncio.create_task(self._serve())
        try:
            done, _ = await asyncio.wait([commits, serve], return_when=asyncio.FIRST_COMPLETED)
            (commits if commits in done else serve).result()
        finally:
            commits.cancel()
            serve.cancel()
            self._halt()
            self._inbox.stop()
            self._dispatcher.queues.stop()
            self._metrics.world = None
            await self._link.close()

    async def _serve(self) -> None:
        self._engine.watchers = [self._timers.watch, self._bots.watch]
        self._presence.restore()
        await self._link.open(self, self._online(False))
        for code in self.world.rooms:
            self._timers.watch(code)
            self._bots.watch(code)
        await self._commits.flushed()
        self._absentees = asyncio.create_task(self._presence.mark_absentees(self._engine, self._commits))
        self.started.set()
        while not self._stopping.is_set():
            self._commits.publish_now([self._stats()])
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), self.world.policy.stats_seconds)
        self._halt()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                await self._dispatcher.queues.drained()
                await self._commits.flushed()
        self._commits.publish_now([self._stats(), self._online(False)])

    def _halt(self) -> None:
        self._stopping.set()
        self._engine.watchers = []
        if self._absentees is not None:
            self._absentees.cancel()
        for part in (self._timers, self._bots, self._presence):
            part.stop()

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
        current = [*self._retained.everything(), self._online(True)]
        topics = [topic for topic, _, _ in current]
        stale = sorted({*leftovers}.difference(self._leaderboards.resend(), topics))

        def again() -> list[Publication]:
            self.resync([*stale, *topics])
            return []

        cleared: list[Publication] = [(topic, b"", True) for topic in stale]
        self._commits.submit(Outcome(publications=cleared + current, instead=again))

    def _take(self, commands: Mapping[str, Command]) -> None:
        received = asyncio.get_running_loop().time()
        with contextlib.suppress(LeaseLost):  # the group commit finds that out too, and ends the run
            for session_id, command in commands.items():
                self._presence.heard(session_id, command.name == Away.command)
                self._dispatcher.handle(Request(session_id, command=command, received=received))

    def _online(self, online: bool) -> Publication:
        return (
            names.host(self._name),
            orjson.dumps({"online": online, "version": VERSION, "protocol": PROTOCOL}),
            True,
        )

    def _stats(self) -> Publication:
        stats = self._metrics.stats(self.serving, self.world.policy.stats_seconds)
        return names.stats(self._name), orjson.dumps(stats), True

"""The place of one shard's host. One host after another runs in it, as on a machine with a supervisor."""

import asyncio
import contextlib

from tablecast.clock import Clock
from tablecast.runtime.host import Host
from tablecast.runtime.metrics import Metrics
from tablecast.runtime.watchdog import Watchdog
from tablecast.store.interface import LeaseLost, OutcomeUnknown, Unavailable
from tests.simulation.fakes import FakeLink, FakeStore, ShardLink, thinker
from tests.simulation.promises import Promise
from tests.simulation.secrecy import SEED_MARK


class Node:
    def __init__(self, rig, shard):
        self._rig, self.shard, self._metrics = rig, shard, Metrics()
        self.host = self.store = self.link = self.task = None

    async def start(self):
        """Tries until a host serves, as the server does."""
        rig = self._rig
        while self.host is None:
            if rig.embedded:
                rig.retained.clear()
            self.store = FakeStore(rig, self)
            self.link = (FakeLink if self.shard.total == 1 else ShardLink)(rig, self.shard)
            host = self.host = Host(
                "sim",
                rig.games,
                rig.policy,
                self.store,
                self.link,
                self._metrics,
                clock=Clock(lambda: rig.now() + rig.clock_error, rig.now),
                watchdog=Watchdog(None),  # pytest-timeout has the signal
                entropy=lambda: rig.rng.randbytes(32 - len(SEED_MARK)) + SEED_MARK,
                thinker=thinker(rig.rng),
            )
            self.task = asyncio.create_task(self._run(host))
            while self.host is host and not host.started.is_set():
                await rig.sleep(0.05)
                if self.shard.total > 1:  # it waits for the store before it serves
                    rig.weather.down = False
            if self.host is None:
                rig.weather.down = False

    async def _run(self, host):
        try:
            with contextlib.suppress(LeaseLost, Unavailable, OutcomeUnknown):
                await host.run()
        except Exception as error:
            self._rig.failed("The host ended", error)
        finally:
            if self.host is host:
                self._ended()

    def _ended(self):
        self.host = None
        self._rig.host_ended(self.shard)

    def crash(self):
        if self.host is not None:
            self.store.crashed = True
            self.link.crash()
            self.task.cancel()
            self._ended()

    def depose(self):
        """The store is another host's from now on, and this one runs until it notices."""
        self.store.deposed = True
        self.link.crash()
        self.link.publish = lambda _: self._rig.failed("A deposed host published", None, Promise.COMMITTED)
        self._ended()

    async def stop(self):
        self.host.stop()
        await asyncio.wait([self.task])

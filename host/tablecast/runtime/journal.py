"""Commits changes in batches, and publishes each only once it is on disk.

One transaction is in flight, and what arrives meanwhile forms the next. Whatever rests on an uncommitted
change, such as a refusal or a repeated reply, waits in the same queue.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence

from msgspec import Struct

from tablecast.core.topics.views import Publication
from tablecast.link.interface import Link
from tablecast.runtime.leaderboards import Leaderboards
from tablecast.runtime.metrics import Metrics
from tablecast.store.interface import Batch, OutcomeUnknown, Store, Unavailable

RETRY_SECONDS = 1.0
_CROWD = 8  # entries in a commit, after which more commands are probably waiting
_GATHER_ROUNDS = 3
_TURNS_TO_A_DECISION = 3  # of the event loop: for the socket, for its reader, and for the inbox

log = logging.getLogger(__name__)


class Entry(Struct, frozen=True):
    publications: Sequence[Publication]
    undo: Callable[[], None] | None = None  # takes its change back
    dropped: Callable[[], Sequence[Publication]] | None = None  # what to publish instead, after every undo
    received: float | None = None  # when its command came, by the loop's clock


class Journal:
    def __init__(self, store: Store, link: Link, leaderboards: Leaderboards, metrics: Metrics) -> None:
        self._store, self._link, self._leaderboards, self._metrics = store, link, leaderboards, metrics
        self.batch = Batch()  # an entry's writes go here before it is recorded
        self.healthy = True
        self.failures = 0  # how many times uncommitted changes were dropped
        self._entries: list[Entry] = []
        self._free = 0  # how many of the entries came before the batch's first write
        self._waiters: list[asyncio.Future[None]] = []
        self._busy = False
        self._wake = asyncio.Event()

    @property
    def backlog(self) -> int:
        return len(self._entries)

    def record(self, entry: Entry) -> None:
        if self._free == len(self._entries) and not self.batch:
            self._free += 1
        self._entries.append(entry)
        self._wake.set()

    def announce(self, publications: Sequence[Publication]) -> None:
        """Publishes at once what rests on no state."""
        self._store.check()
        if publications:
            self._link.publish(publications)

    async def settled(self) -> None:
        """Returns once all that is recorded by now has been published or dropped."""
        if self._busy or self._entries:
            self._waiters.append(waiter := asyncio.get_running_loop().create_future())
            self._wake.set()
            await waiter

    async def run(self) -> None:
        """Ends only by raising, as when this host is deposed."""
        nudge, crowded = asyncio.create_task(self._nudge()), False
        try:
            while True:
                await self._wake.wait()
                if crowded:
                    await self._gather()
                crowded = self.backlog >= _CROWD
                self._wake.clear()
                waiters, self._waiters, self._busy = self._waiters, [], True
                await self._flush()
                self._busy = False
                for waiter in waiters:
                    if not waiter.done():
                        waiter.set_result(None)
        finally:
            nudge.cancel()

    async def _gather(self) -> None:
        """Lets the commands that are already at the sockets share this commit. It waits for no others."""
        seen = 0
        for _ in range(_GATHER_ROUNDS):
            if self.backlog == seen:
                return
            seen = self.backlog
            for _ in range(_TURNS_TO_A_DECISION):
                await asyncio.sleep(0)

    async def _nudge(self) -> None:
        """So that an idle host notices that it is deposed, or that its store is back."""
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            self._wake.set()

    async def _flush(self) -> None:
        entries, batch, free = self._take()
        self._publish(entries[:free])
        if not batch:
            if not self.healthy:
                await self._probe()
            self.announce(await self._leaderboards.refresh(batch))
        elif await self._commit(batch):
            self._publish(entries[free:], await self._leaderboards.refresh(batch))
        else:
            self._drop(entries[free:] + self._take()[0])

    def _take(self) -> tuple[list[Entry], Batch, int]:
        taken = self._entries, self.batch, self._free
        self._entries, self.batch, self._free = [], Batch(), 0
        return taken

    async def _commit(self, batch: Batch) -> bool:
        try:
            await self._store.commit(batch)
        except Unavailable as error:
            self._mark(error)
            return False
        except OutcomeUnknown as error:
            self._mark(error)
            if not await self._outcome():
                return False
        self._mark(None)
        self._metrics.commits.inc()
        return True

    async def _outcome(self) -> bool:
        """Either answer could be a lie until the store gives one, so everything waits."""
        while True:
            try:
                return await self._store.outcome()
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS / 4)

    async def _probe(self) -> None:
        try:
            await self._store.probe()
        except (Unavailable, OutcomeUnknown):
            return
        self._mark(None)

    def _mark(self, error: Exception | None) -> None:
        if error is not None:
            self._metrics.failed_commits.inc()
            if self.healthy:
                log.error("The store is unavailable", extra={"cause": str(error)})
        elif not self.healthy:
            log.info("The store is back")
        self.healthy = error is None

    def _publish(self, entries: Sequence[Entry], first: Sequence[Publication] = ()) -> None:
        publications = [*first]
        for entry in entries:
            publications += entry.publications
        self.announce(publications)
        self._metrics.answered([entry.received for entry in entries if entry.received is not None])

    def _drop(self, entries: Sequence[Entry]) -> None:
        self.failures += 1
        for entry in reversed(entries):
            if entry.undo is not None:
                entry.undo()
        self.announce([each for entry in entries if entry.dropped is not None for each in entry.dropped()])

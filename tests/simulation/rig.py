"""The real host in virtual time, between a fake store and a fake link, with every promise checked."""

import asyncio
import contextlib
import functools
import hashlib
import inspect
import logging
import random
from collections import Counter

import orjson

from tablecast.clock import Clock
from tablecast.core.policy import Policy
from tablecast.games.builtin import BUILTIN
from tablecast.runtime.host import Host
from tablecast.runtime.metrics import Metrics
from tablecast.runtime.watchdog import Watchdog
from tablecast.store.interface import LeaseLost, OutcomeUnknown, Unavailable
from tests.simulation import timeline
from tests.simulation.audit import Audit
from tests.simulation.fakes import Disk, FakeLink, FakeStore, Weather, thinker
from tests.simulation.promises import Broken, Promise
from tests.simulation.secrecy import SEED_MARK

GAMES = {game.name: game for game in BUILTIN}

# Long enough for a retry and a bot's move, and a time at which none of the host's timers rings.
CALM_SECONDS = 3.500_371


def virtual(test):
    """Runs an async test in virtual time."""

    @functools.wraps(test)
    def run(*arguments, **options):
        timeline.run(test(*arguments, **options))

    run.__signature__ = inspect.signature(test)
    del run.__wrapped__  # or pytest-asyncio would take it for its own
    return run


class _Errors(logging.Handler):
    def __init__(self, report):
        super().__init__(logging.WARNING)
        self._report = report

    def emit(self, record):
        if record.exc_info:
            self._report(record.getMessage(), record.exc_info[1])


class Rig:
    """`async with Rig(...) as rig` starts a host, and checks everything at the end.

    Keyword arguments are the policy. A broken promise is raised by the next `sleep`.
    """

    def __init__(self, seed=0, *, embedded=True, audited=True, **policy):
        self._loop = asyncio.get_running_loop()
        self.now = self._loop.now
        self.clock_error = 0  # how far the host's wall clock is off, in milliseconds
        self.rng, self.embedded, self.policy = random.Random(f"rig {seed}"), embedded, Policy(**policy)
        self.disk, self.weather, self.retained = Disk(), Weather(), {}
        self.seen = Counter()  # how often each thing of interest has happened
        self.trace = hashlib.sha256()  # of every publication and its time
        self.audit = Audit(self.disk, GAMES, self.policy, self.seen, self.now) if audited else None
        self.host = self.store = self.link = self._task = self._broken = None
        self.games, self.connected = GAMES, {}
        self._metrics, self._errors = Metrics(), _Errors(self._failed) if audited else logging.NullHandler()
        self._presence, self._started_at = {}, 0  # what this host last heard of each session, and when

    async def __aenter__(self):
        self._loop.set_exception_handler(lambda _, told: self._failed(told["message"], told.get("exception")))
        logger = logging.getLogger("tablecast")
        logger.addHandler(self._errors)
        self._propagated, logger.propagate = logger.propagate, False
        await self.start()
        return self

    async def __aexit__(self, kind, *_):
        try:
            if kind is None:
                await self.check_everything()
        finally:
            self.crash()
            await asyncio.wait([self._task])
            logger = logging.getLogger("tablecast")
            logger.removeHandler(self._errors)
            logger.propagate = self._propagated

    async def sleep(self, seconds):
        await asyncio.sleep(seconds)
        if self._broken is not None:
            raise self._broken

    # The host's life

    async def start(self, games=GAMES):
        """Tries until a host serves, as the server does."""
        self.games = games
        while self.host is None:
            if self.embedded:
                self.retained.clear()
            self.store, self.link = FakeStore(self), FakeLink(self)
            host = self.host = Host(
                "sim",
                games,
                self.policy,
                self.store,
                self.link,
                self._metrics,
                clock=Clock(lambda: self.now() + self.clock_error, self.now),
                watchdog=Watchdog(None),  # pytest-timeout has the signal
                entropy=lambda: self.rng.randbytes(32 - len(SEED_MARK)) + SEED_MARK,
                thinker=thinker(self.rng),
            )
            self._task = asyncio.create_task(self._run(host))
            while self.host is host and not host.started.is_set():
                await self.sleep(0.05)
            if self.host is None:
                self.weather.down = False
        self._started_at = self.now()

    async def _run(self, host):
        try:
            with contextlib.suppress(LeaseLost, Unavailable, OutcomeUnknown):
                await host.run()
        except Exception as error:
            self._failed("The host ended", error)
        finally:
            if self.host is host:
                self._ended()

    def _ended(self):
        self.host = None
        self.connected.clear()
        self._presence.clear()
        if self.audit:
            self.audit.host_ended()

    def crash(self):
        if self.host is not None:
            self.store.crashed = self.link.crashed = True
            self._task.cancel()
            self._ended()

    def depose(self):
        """The store is another host's from now on, and this one runs until it notices."""
        self.store.deposed = True
        self.link.publish = lambda _: self._failed("A deposed host published", None, Promise.COMMITTED)
        self._ended()

    async def stop(self):
        self.host.stop()
        await asyncio.wait([self._task])

    async def restart(self, downtime=0, games=GAMES):
        self.crash()
        await self.sleep(downtime)
        await self.start(games)

    # What clients do

    def connect(self, session):
        if self.embedded and session not in self.connected:
            self.connected[session] = True
            self._presence[session] = True, self.now()
            self.host.connected(session)

    def disconnect(self, session):
        if not self.embedded:
            self.send(session, b"AWAY")
        elif self.connected.pop(session, False):
            self._presence[session] = False, self.now()
            self.host.disconnected(session)

    def send(self, session, payload, command_id=None):
        """`command_id` is the one that the reply should have. While the link is down, the command is lost."""
        if self.host is None or not self.link.up:
            return
        self.connect(session)
        if not self.embedded:
            self._presence[session] = payload != b"AWAY", self.now()
        self.seen["commands"] += 1
        if self.audit:
            self.audit.ledger.sent(session, command_id, payload, self.now())
        self.host.command(session, payload)

    def text(self, topic):
        return self.retained.get(topic, b"").decode()

    def json(self, topic):
        return orjson.loads(self.retained.get(topic, b"null"))

    # What the fakes report

    def restoring(self):
        if self.audit:
            self.audit.restoring()

    def committing(self):
        if self.audit:
            self._check(self.audit.committing)

    def write(self, batch):
        self.disk.write(batch)
        if self.audit:
            self._check(self.audit.committed, batch)

    def published(self, publications):
        if self.audit:
            self.trace.update(b"%d" % self.now())
            self.trace.update(b"".join([topic.encode() + payload for topic, payload, _ in publications]))
            self._check(self.audit.published, publications, self.games)

    def _check(self, check, *arguments):
        """Keeps the exception from the host, which would handle it."""
        if self._broken is None:
            try:
                check(*arguments)
            except Exception as error:
                self._broken = error

    def _failed(self, what, cause, promise=Promise.ANSWERED):
        if self._broken is None:
            self._broken = Broken(promise, f"{what}: {cause!r}")
            self._broken.__cause__ = cause

    # Checks that need quiet

    async def check_everything(self):
        """Mends the store and the link, and waits until the host has caught up."""
        weather, self.weather = self.weather, Weather()
        while self.host is None or self.store.busy:
            await self.start(self.games)
            await self.sleep(0.010_137)
        if self.link.down:
            self.link.resync()
        await self.sleep(0.3)  # the host asks again for an unknown outcome
        calm_since = self.now()
        await self.sleep(CALM_SECONDS)
        if not self.host.serving:
            raise Broken(Promise.TIMELY, "the host does not serve, though its store is back")
        if self.audit:
            self.audit.check_everything(self.host.world, self.retained, self._should_be_present, calm_since)
        self.weather = weather

    def _should_be_present(self, session):
        here, since = self._presence.get(session, (None, self._started_at))
        if here and self.embedded:
            return True
        # On an external broker a client may go without a word.
        patient = not self.embedded and here is not False
        lapse = since + 1000 * (self.policy.idle_room_seconds if patient else self.policy.presence_seconds)
        if self.now() > lapse + 5:
            return False
        return True if here and self.now() < lapse - 5 else None

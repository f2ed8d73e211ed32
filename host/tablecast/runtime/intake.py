"""Takes each session's commands in order, and sees that each gets one reply."""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tablecast.core.commands.decide import confined_to, decide
from tablecast.core.commands.envelope import Command
from tablecast.core.rooms import upkeep
from tablecast.core.throttle import Throttle
from tablecast.core.topics.views import Publication
from tablecast.core.world import Need
from tablecast.kit.messages import Refusal
from tablecast.runtime.engine import Engine
from tablecast.runtime.journal import RETRY_SECONDS, Entry, Journal
from tablecast.runtime.loader import Loader
from tablecast.runtime.metrics import Metrics
from tablecast.runtime.stages import Stages, run_abreast
from tablecast.store.interface import Unavailable

# While the store is slow, these bound what waits for it: in all, and for one session that is being loaded.
MAX_BACKLOG = 20_000
MAX_LANE = 1_000

log = logging.getLogger(__name__)

_UNAVAILABLE = Refusal("unavailable", "The host cannot save just now. Nothing happened: try again.")
_INTERNAL = Refusal(
    "internal", "The host or the game has a fault. Nothing happened, and the cause is in its log."
)

# A command and when it came. None brings the session's presence up to date.
Job = tuple[Command, float] | None


class Intake:
    def __init__(self, engine: Engine, journal: Journal, loader: Loader, metrics: Metrics) -> None:
        self._engine, self._world, self._journal = engine, engine.world, journal
        self._loader, self._metrics = loader, metrics
        self._loop = asyncio.get_running_loop()
        rate, burst = engine.world.policy.command_rate, engine.world.policy.command_burst
        self._throttle = Throttle(rate, burst)
        self._too_fast = Refusal(
            "rate_limited", f"The limit is {rate:g} commands a second, in bursts of {burst}."
        )
        self._lanes: dict[str, tuple[deque[Job], asyncio.Task[None]]] = {}  # sessions that wait for the store
        self._moves: dict[str, Stages] = {}  # not yet begun; one for each room, so they are independent
        self._stopped = False

    def command(self, session: str, command: Command) -> None:
        self._metrics.received()
        received, lane = self._loop.time(), self._lanes.get(session)
        backlog = self._journal.backlog + len(self._moves)
        swamped = backlog >= MAX_BACKLOG or (lane is not None and len(lane[0]) >= MAX_LANE)
        if not swamped and self._throttle.allows(session, received):
            self._submit(session, (command, received))
            return
        command = replace(command, fault=command.fault or (_UNAVAILABLE if swamped else self._too_fast))
        if not swamped and backlog < MAX_BACKLOG // 20:  # a flood must not crowd others out
            self._submit(session, (command, received))
        elif command.id is None or not (
            lane or session not in self._world.sessions or command.id in self._world.receipts[session]
        ):  # else it may have been accepted before, and a refusal would be a lie; its sender asks again
            self._journal.announce(self._refusal(session, command, command.fault or _UNAVAILABLE))

    def catch_up(self) -> None:
        """Carries out the moves that `command` has gathered. Call it before the loop runs anything else."""
        if self._moves:
            moves, self._moves = self._moves, {}
            run_abreast(*moves.values())

    def presence(self, session: str) -> None:
        if not self._stopped:
            self._submit(session, None)

    def stop(self) -> None:
        self._stopped = True
        for _, task in self._lanes.values():
            task.cancel()

    async def drained(self) -> None:
        while self._lanes:
            await asyncio.wait([task for _, task in self._lanes.values()])

    def _submit(self, session: str, job: Job) -> None:
        if lane := self._lanes.get(session):
            lane[0].append(job)
        elif job is not None and (code := confined_to(self._world, session, job[0])):
            if code in self._moves:
                self.catch_up()
            self._moves[code] = self._stages(session, job)
        elif (need := self._run(session, job)) is not None:
            jobs = deque([job])
            self._lanes[session] = jobs, asyncio.create_task(self._drain(session, jobs, need))

    async def _drain(self, session: str, jobs: deque[Job], need: Need | None) -> None:
        try:
            while jobs:
                try:
                    history = None if need is None else await self._loader.fetch(session, need)
                    need = self._run(session, jobs[0], history)
                except (Unavailable, Refusal) as error:
                    need = None
                    self._give_up(session, jobs[0], error if isinstance(error, Refusal) else _UNAVAILABLE)
                if need is None:
                    jobs.popleft()
        finally:
            del self._lanes[session]

    def _run(self, session: str, job: Job, history: Sequence[bytes] | None = None) -> Need | None:
        self.catch_up()
        try:
            run_abreast(self._stages(session, job, history))
        except Need as need:
            return need
        return None

    def _stages(self, session: str, job: Job, history: Sequence[bytes] | None = None) -> Stages:
        change, instead = self._engine.begin(), partial(self._instead, session, job)
        try:
            try:
                if job is None:
                    upkeep.presence(change, session)
                    # Even with nothing to change: a failed commit may bring back a seat that needs it.
                    yield from self._engine.enacting(change, dropped=instead)
                    if session not in self._world.present:
                        self._world.forget(session)
                else:
                    reply = _reply(session, decide(change, session, job[0], history))
                    yield
                    yield from self._engine.enacting(change, reply, instead, job[1])
            except Refusal as refusal:
                self._give_up(session, job, refusal.with_traceback(None))  # a shared one would gather frames
        except Need:
            raise
        except Exception:  # also a game's Refusal that cannot be encoded
            log.exception("A command failed", extra={"session": session, "command": job and job[0].name})
            self._give_up(session, job, _INTERNAL)

    def _give_up(self, session: str, job: Job, refusal: Refusal) -> None:
        if job is not None:
            reply = self._refusal(session, job[0], refusal)
            self._journal.record(Entry(reply, None, lambda: self._instead(session, job), job[1]))
        elif refusal is _UNAVAILABLE:
            self._instead(session, job)

    def _instead(self, session: str, job: Job) -> list[Publication]:
        """The answer to a job whose outcome was dropped with a failed commit."""
        if job is None:
            self._loop.call_later(RETRY_SECONDS, self.presence, session)
            return []
        receipt = self._world.receipt(session, job[0].id, self._engine.now())
        if receipt is not None and receipt.fingerprint == job[0].fingerprint():
            return _reply(session, receipt.reply)
        return self._refusal(session, job[0], job[0].fault or _UNAVAILABLE)

    def _refusal(self, session: str, command: Command, refusal: Refusal) -> list[Publication]:
        self._metrics.refused(refusal.code)
        log.debug("Refused", extra={"session": session, "command": command.name, "code": refusal.code})
        return _reply(session, command.refused(refusal))


def _reply(session: str, payload: bytes) -> list[Publication]:
    return [(f"sessions/{session}/reply", payload, False)]

"""Plays the bots' seats, by the same steps as a player's moves."""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

from tablecast.core.model import Match, Room
from tablecast.core.rooms import upkeep
from tablecast.kit.messages import Move, Options
from tablecast.kit.rng import Rng
from tablecast.kit.steps import easy_move
from tablecast.runtime.engine import FAULT_SECONDS, Engine

log = logging.getLogger(__name__)

Thought = Callable[[Callable[[], bool]], Move | None]  # is given `out_of_time`
Thinker = Callable[[Thought, float], Awaitable[Move | None]]  # and its seconds; raises if they run out


class ThreadThinker:
    """Thinks off the event loop. Daemon threads, so that a bot that never returns cannot hold up an exit."""

    def __init__(self) -> None:
        self._free = asyncio.Semaphore(2)

    async def __call__(self, thought: Thought, seconds: float) -> Move | None:
        loop, answer = asyncio.get_running_loop(), Future[Move | None]()
        soft_limit = time.monotonic() + 0.8 * seconds  # leaves time to hand the answer over

        def think() -> None:
            try:
                answer.set_result(thought(lambda: time.monotonic() > soft_limit))
            except Exception as error:
                answer.set_exception(error)
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._free.release)

        async with asyncio.timeout(seconds):
            await self._free.acquire()
            answer.set_running_or_notify_cancel()
            threading.Thread(target=think, name="bot", daemon=True).start()
            return await asyncio.wrap_future(answer)


class Bots:
    def __init__(self, engine: Engine, thinker: Thinker) -> None:
        self._engine, self._world, self._thinker = engine, engine.world, thinker
        self._turns: dict[str, tuple[object, list[asyncio.Task[None]]]] = {}

    def watch(self, code: str, rest: float = 0) -> None:
        """Gives each bot that has a move its turn, and calls off those for an earlier position."""
        room = self._world.rooms.get(code)
        match = room and room.running
        seats = []
        if room and match:
            seats = [
                number
                for number, seat in enumerate(room.seats)
                if seat.level and not match.idle_since[number]
            ]
        situation = match and (match.game_id, match.step, seats)
        if code in self._turns:
            if self._turns[code][0] == situation and not rest:
                return
            for task in self._turns.pop(code)[1]:
                task.cancel()
        if room and match and seats:
            self._turns[code] = (
                situation,
                [asyncio.create_task(self._play(room, match, seat, rest)) for seat in seats],
            )

    def stop(self) -> None:
        for _, tasks in self._turns.values():
            for task in tasks:
                task.cancel()
        self._turns.clear()

    async def _play(self, room: Room, match: Match, seat: int, rest: float) -> None:
        position, rng = match.position, Rng(bytes.fromhex(match.seed), f"bot/{match.step}/{seat}")
        hurried = match.timer_ends is not None
        assert isinstance(room.options, Options)
        await asyncio.sleep(rest + room.options.bot_seconds * (rng.between(100, 300) / 100 if hurried else 1))
        try:
            if room.seats[seat].level == "hard":
                move = await self._thinker(
                    partial(position.think, seat, rng), self._world.policy.think_seconds
                )
            else:
                move = easy_move(position, seat, rng)
            if (move is None and hurried) or (move is not None and self._make(room.code, seat, lambda: move)):
                return
        except TimeoutError:
            log.warning("A bot ran out of time", extra={"room": room.code, "game": room.game})
        except Exception:
            log.exception("A bot failed", extra={"room": room.code, "game": room.game})
        if not hurried and not self._make(room.code, seat, lambda: position.default_move(seat, rng)):
            self.watch(room.code, FAULT_SECONDS)

    def _make(self, code: str, seat: int, choose: Callable[[], Move]) -> bool:
        room = self._world.rooms[code]  # at the same step: any other would have cancelled this turn
        return self._engine.attempt(room, lambda change: upkeep.bot_move(change, room, seat, choose()))

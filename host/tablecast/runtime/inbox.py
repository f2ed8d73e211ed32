"""Holds commands until the event loop's next turn.

Reading all sockets first and then deciding all commands is faster than alternating between the two. But a
commit takes several turns, so each must stay short: what a crowd sends at once is spread over many.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Mapping

from tablecast.core.commands.envelope import Command, parse
from tablecast.core.world import World

A_TURN = 40  # with this many commands in a turn, those of a crowd wait for the next


class Inbox:
    def __init__(self, world: World, take: Callable[[Mapping[str, Command]], None]) -> None:
        self._world, self._take = world, take
        self._loop = asyncio.get_running_loop()
        self._next: dict[str, bytes] = {}  # by session, in the order of arrival
        self._later: OrderedDict[str, bytes] = OrderedDict()
        self._due = False

    def add(self, session: str, payload: bytes) -> None:
        # One for each session, so that a flood is worked off in its sender's time, which the broker paces.
        if session in self._later:
            self._next[session] = self._later.pop(session)
        if session in self._next:
            self._hand_over()
        waits = (self._later or len(self._next) >= A_TURN) and self._may_be_in_a_crowd(session)
        (self._later if waits else self._next)[session] = payload
        if not self._due:
            self._due = True
            self._loop.call_soon(self._turn)

    def empty(self) -> None:
        """Hands over all that waits."""
        self._next |= self._later
        self._later.clear()
        self._hand_over()

    def stop(self) -> None:
        self._next.clear()
        self._later.clear()

    def _may_be_in_a_crowd(self, session_id: str) -> bool:
        """One who is in no room may be about to join a crowd."""
        session = self._world.sessions.get(session_id)
        room = session and self._world.rooms.get(session.room or "")
        return not room or (len(room.spectators) > A_TURN and room.seat_of(session_id) is None)

    def _turn(self) -> None:
        self._next.update(self._later.popitem(last=False) for _ in range(min(len(self._later), A_TURN)))
        self._due = bool(self._later)
        if self._due:
            self._loop.call_soon(self._turn)
        self._hand_over()

    def _hand_over(self) -> None:
        payloads, self._next, policy = self._next, {}, self._world.policy
        self._take({session: parse(payload, policy) for session, payload in payloads.items()})

"""Holds commands until the event loop's next turn.

Reading all sockets first and then deciding all commands is faster than alternating between the two.
"""

import asyncio
from collections.abc import Callable, Mapping

from tablecast.core.commands.envelope import Command, parse
from tablecast.core.policy import Policy


class Inbox:
    def __init__(self, policy: Policy, take: Callable[[Mapping[str, Command]], None]) -> None:
        self._policy, self._take = policy, take
        self._loop = asyncio.get_running_loop()
        self._payloads: dict[str, bytes] = {}  # by session, in the order of arrival

    def add(self, session: str, payload: bytes) -> None:
        # One for each session, so that a flood is worked off in its sender's time, which the broker paces.
        if session in self._payloads:
            self._hand_over()
        if not self._payloads:
            self._loop.call_soon(self._hand_over)
        self._payloads[session] = payload

    def stop(self) -> None:
        self._payloads.clear()

    def _hand_over(self) -> None:
        payloads, self._payloads = self._payloads, {}
        self._take({session: parse(payload, self._policy) for session, payload in payloads.items()})

"""Gives each client a budget of CPU time, so that a flood cannot take over the event loop.

A client beyond its budget must sleep, not merely yield. A loop that is never idle keeps Python's interpreter
lock from the thread that commits, and then a move can wait for seconds.
"""

import time

PACKETS_A_TURN = 32
TURN_SECONDS = 0.001
BURST_SECONDS = 0.01  # of work, which a client may have at once
EARNED_SHARE = 0.1  # of its idle time, which comes back to it as work
FLOOD_SHARE = 1 / 3  # of the time, for all clients beyond their budget together
MAX_CHARGE_SECONDS = 0.05  # anything longer was a pause of the whole process


class FloodQueue:
    """The queue in which clients beyond their budget wait for their next turn."""

    def __init__(self) -> None:
        self._free_at = self._cpu_charged = 0.0

    def cpu_since_last_charge(self) -> float:
        """No charge is higher, since a busy machine is not the client's doing. It costs a system call."""
        before, self._cpu_charged = self._cpu_charged, time.thread_time()
        return self._cpu_charged - before

    def rest(self, worked: float, now: float) -> float:
        self._free_at = max(self._free_at, now - worked) + worked / FLOOD_SHARE
        return self._free_at - now


class CpuBudget:
    def __init__(self, floods: FloodQueue) -> None:
        self._floods = floods
        self._credit = BURST_SECONDS
        self._packets, self._worked = 0, 0.0

    def earn(self, idle: float) -> None:
        """Only time with nothing to read earns credit, or the budgets of many floods would add up."""
        self._credit = min(self._credit + idle * EARNED_SHARE, BURST_SECONDS)

    def charge(self, worked: float, now: float) -> float | None:
        """Counts a step of work. Returns how long to sleep (0 only yields), or None to go straight on."""
        self._packets += 1
        self._worked += worked
        if self._packets < PACKETS_A_TURN and self._worked < TURN_SECONDS:
            return None
        self._credit -= min(self._worked, self._floods.cpu_since_last_charge(), MAX_CHARGE_SECONDS)
        self._packets, self._worked = 0, 0.0
        if self._credit > -TURN_SECONDS:
            return 0
        debt, self._credit = -self._credit, 0
        return self._floods.rest(debt, now)

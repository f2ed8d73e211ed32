"""A token bucket for each sender."""


class Throttle:
    def __init__(self, per_second: float, burst: int) -> None:
        self._cost = 1 / per_second if per_second else 0.0
        self._credit = self._cost * (burst - 1)
        self._full_at: dict[str, float] = {}  # when each bucket will be full again
        self._prune_at = 1024

    def allows(self, sender: str, now: float) -> bool:
        """`now` is in seconds, by a clock that is never set back."""
        if not self._cost:
            return True
        full_at = max(self._full_at.get(sender, 0.0), now)
        if full_at - now > self._credit + 1e-6:
            return False
        self._full_at[sender] = full_at + self._cost
        if len(self._full_at) > self._prune_at:
            self._full_at = {key: time for key, time in self._full_at.items() if time > now}
            self._prune_at = 1024 + 2 * len(self._full_at)
        return True

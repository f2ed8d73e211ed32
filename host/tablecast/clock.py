"""The time of day, as the wire contract gives it."""

import time


def now() -> int:
    """Unix milliseconds."""
    return time.time_ns() // 1_000_000

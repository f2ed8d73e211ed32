"""The names that the host keeps from games, and how values become payloads."""

import re

import orjson

# These lists never grow, since a released game may use any other name.
HOST_COMMANDS = frozenset(
    {"HELLO", "CREATE", "JOIN", "READY", "START", "LEAVE", "ADD_BOT", "ADD_GUEST", "KICK", "TRANSFER"}
    | {"RENAME", "SAY", "HISTORY", "AWAY", "TIME_OUT", "TIMER_ENDED", "ARRIVE", "RETIRE"}
)
NAME = re.compile(r"[\w.-]+(/[\w.-]+)*")
HOSTS_PUBLIC = re.compile(r"turn|deadline|scoreboard|summary|events|players(/.*)?")
HOSTS_PRIVATE = re.compile(r"score|status|moves|reply|chat|command")


def name_fault(name: str, hosts: re.Pattern[str]) -> str | None:
    if not NAME.fullmatch(name):
        return f"{name!r} is not a valid topic name"
    return f"The topic {name!r} is the host's" if hosts.fullmatch(name) else None


def to_json(value: object, option: int | None = None) -> bytes:
    """For JSON that is kept. orjson's own result holds on to 4 KiB however short it is, so this copies it."""
    return b"%b" % orjson.dumps(value, None, option)


def topic_payload(value: object) -> bytes:
    if value is None:
        return b""
    if type(value) is bytes:
        return value
    return value.encode() if isinstance(value, str) else to_json(value)

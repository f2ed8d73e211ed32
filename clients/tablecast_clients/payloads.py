"""Decodes payloads, and tells the host's from those of other programs that share its broker."""

import json
import re
from typing import Any

_CODE = re.compile(r"[A-Z0-9]{6}|HOUSE")
# These carry bare text, which may look like JSON: a player can be called 42.
_TEXT_TOPICS = ("/status", "/turn", "/out", "/snap/winner")


def decode(topic: str, payload: bytes | bytearray) -> Any:
    """The payload's JSON, or else its text; None for an empty one."""
    text = payload.decode(errors="replace")
    if (topic.count("/") > 1 and topic.endswith(_TEXT_TOPICS)) or topic in ("turn", "snap/winner"):
        return text or None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text or None


def is_foreign(topic: str, value: Any) -> bool:
    """Whether a value lies in the host's tree of topics, and is not what the host publishes there."""
    match topic.split("/"):
        case ["rooms", "_lobby", _]:
            return not _has(value, "open", "live")
        case ["rooms", code]:
            return not (_has(value, "code", "game", "players") and value["code"] == code)
        case ["rooms", code, *rest]:
            return not _CODE.fullmatch(code) or (rest == ["events"] and not _has(value, "seq", "events"))
        case ["games", game]:
            return not (_has(value, "game", "minPlayers") and value["game"] == game)
        case ["games", _, "leaderboard"]:
            return not (isinstance(value, list) and all(_has(row, "playerID", "rating") for row in value))
        case ["hosts", _]:
            return not _has(value, "online", "protocol")
        case ["hosts", _, "stats"]:
            return not _has(value, "up")
        case ["games" | "hosts", *_]:
            return True
        case ["sessions", _]:
            return not _has(value, "type", "room")
        case ["sessions", _, "reply"]:
            return not _has(value, "command", "ok")
        case ["sessions", _, "chat"]:
            return not _has(value, "playerID", "text", "at")
        case ["sessions", _, "moves"]:
            return not _has(value, "seq", "moves")
    return False


def _has(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and all(key in value for key in keys)

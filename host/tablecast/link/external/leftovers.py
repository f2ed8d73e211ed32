"""Tells tablecast's retained topics from other programs', on a broker that may be shared.

The host clears what an earlier host left behind, and nothing else. A name such as `rooms/kitchen` proves
nothing, so a room, session or game counts as ours only if one of its payloads has our shape. All topics under
it are then ours too.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import orjson

from tablecast.core.model import HOUSE
from tablecast.core.topics.names import ROOT_TOPICS, Publication


def sender(topic: str) -> str | None:
    """The session whose command topic this is."""
    match topic.split("/"):
        case ["sessions", session_id, "command"]:
            return session_id
    return None


async def own_topics(
    retained: Mapping[str, bytes], has_account: Callable[[str], Awaitable[bool]]
) -> set[str]:
    """`retained` has the broker's topics, without the prefix."""
    ours = {_parent(topic) for topic, payload in retained.items() if _has_our_shape(topic, payload)}
    own = {topic for topic in retained if _parent(topic) in ours}
    # A root topic repeats one of the house table's.
    own |= {name for name in ROOT_TOPICS if retained.get(name) == retained.get(f"rooms/{HOUSE}/{name}", b"")}
    # Any word may be a command, so only its sender shows whose it is.
    commands = {topic: session for topic in retained.keys() - own if (session := sender(topic))}
    known = await asyncio.gather(*map(has_account, commands.values()))
    return own | {topic for topic, is_known in zip(commands, known, strict=True) if is_known}


def dead_hosts(retained: Mapping[str, bytes], own: str) -> list[Publication]:
    """Marks every other host as down. One is active at a time, and one that was killed still says it is."""
    marks: list[Publication] = []
    for topic, payload in retained.items():
        if topic.startswith("hosts/") and _parent(topic) != own:
            match value := _json(payload):
                case {"online": True, "protocol": _}:
                    marks.append((topic, orjson.dumps(value | {"online": False}), True))
                case {"up": 1, "commandsPerSecond": _}:
                    marks.append((topic, orjson.dumps(value | {"up": 0}), True))
    return marks


def _parent(topic: str) -> str:
    """The room, session, game or host that a topic is under. Each shard's lobby stands alone."""
    return topic if topic.startswith("rooms/_lobby/") else "/".join(topic.split("/", 2)[:2])


def _has_our_shape(topic: str, payload: bytes) -> bool:
    match topic.split("/"):
        case ["rooms", "_lobby", _]:
            keys = {"open", "live", "waiting", "playing"}
        case ["rooms", _]:
            keys = {"code", "game", "players", "gameID", "commitment"}
        case ["rooms", _, "events"]:
            keys = {"seq", "at", "events"}
        case ["sessions", _]:
            keys = {"type", "room", "game"}
        case ["sessions", _, "moves"]:
            keys = {"seq", "moves"}
        case ["games", _]:
            keys = {"game", "minPlayers", "maxPlayers", "online", "options"}
        case ["games", _, "leaderboard"]:
            keys = {"playerID", "name", "rating", "played", "won"}
        case _:
            return False
    match _json(payload):
        case dict(value) | [dict(value), *_]:
            return keys <= value.keys()
    return False


def _json(payload: bytes) -> Any:
    try:
        return orjson.loads(payload)
    except ValueError:
        return None

"""Retained topics that remember what they show, so that only what changes is encoded and published."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

import orjson

from tablecast.core.topics.names import Publication
from tablecast.kit.topics import name_fault, topic_payload

_JSON = frozenset((dict, list, tuple, int))


class Topic:
    __slots__ = ("name", "payload", "value")

    def __init__(self, name: str) -> None:
        self.name = name
        self.value: object = None
        self.payload = b""

    def show(self, value: object, out: list[Publication]) -> None:
        """Values are immutable, so the same object as before has the same payload."""
        if value is not self.value:
            if type(value) is bytes:  # these two cases are nearly all of a move's, and save it a dozen calls
                payload = value
            elif type(value) in _JSON:
                payload = b"%b" % orjson.dumps(value)
            else:
                payload = topic_payload(value)
            self.value = value
            if payload != self.payload:
                self.payload = payload
                out.append((self.name, payload, True))


class TopicGroup:
    """Topics under one prefix that come and go by name. `reserved` keeps a game off the host's own."""

    __slots__ = ("_prefix", "_reserved", "_topics", "_values")

    def __init__(self, prefix: str, reserved: re.Pattern[str] | None = None) -> None:
        self._prefix, self._reserved = prefix, reserved
        self._topics: dict[str, Topic] = {}
        self._values: object = None

    @property
    def topics(self) -> Iterable[Topic]:
        return self._topics.values()

    def show(self, values: Mapping[str, object], out: list[Publication]) -> None:
        if values is self._values:
            return
        self._values, topics = values, self._topics
        for name, value in values.items():
            topic = topics.get(name)
            if topic is None:
                topic = topics[name] = Topic(self._prefix + _checked(name, self._reserved))
            if value is not topic.value:
                topic.show(value, out)
        if len(topics) > len(values):
            for name in [name for name in topics if name not in values]:
                topics.pop(name).show(None, out)


@lru_cache(maxsize=1024)
def _checked(name: str, reserved: re.Pattern[str] | None) -> str:
    if reserved and (fault := name_fault(name, reserved)):
        raise ValueError(fault)
    return name

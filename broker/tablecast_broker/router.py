"""Finds the subscribers of a topic, in a trie of filters, and caches the answer as a route.

A cached route is never out of date. It refers to the trie's own sets of subscribers, and a filter that nobody
had before drops the routes that it could match.
"""

from collections import OrderedDict
from typing import Generic, NamedTuple, TypeVar

from tablecast_broker.access import Owner, owner_of
from tablecast_broker.encoding import encode_topic
from tablecast_broker.filters import WILDCARDS

MAX_ROUTES = 100_000

Subscriber = TypeVar("Subscriber")


class Readers(NamedTuple, Generic[Subscriber]):
    owner: Owner
    audiences: tuple[dict[Subscriber, int], ...]  # for each matching filter, its subscribers and their forms


Route = tuple[bytes, Readers[Subscriber]]  # with the topic as MQTT encodes it


class _Node(Generic[Subscriber]):
    __slots__ = ("audience", "children")

    def __init__(self) -> None:
        self.audience: dict[Subscriber, int] = {}
        self.children: dict[str, _Node[Subscriber]] = {}


class Router(Generic[Subscriber]):
    def __init__(self, max_routes: int = MAX_ROUTES) -> None:
        self.routes: dict[str, Route[Subscriber]] = {}
        self._root: _Node[Subscriber] = _Node()
        self._max_routes = max_routes
        # The cached topics, grouped by their first two levels, oldest group first.
        self._groups: OrderedDict[tuple[str, ...], list[str]] = OrderedDict()

    def __bool__(self) -> bool:
        return bool(self._root.children)

    def add(self, pattern: str, subscriber: Subscriber, form: int) -> None:
        levels = pattern.split("/")
        node = self._root
        for level in levels:
            if level not in node.children:
                node.children[level] = _Node()
            node = node.children[level]
        if not node.audience:
            self._forget_routes(tuple(levels[:2]))
        node.audience[subscriber] = form

    def remove(self, pattern: str, subscriber: Subscriber) -> None:
        levels = pattern.split("/")
        path = [self._root]
        for level in levels:
            path.append(path[-1].children[level])
        del path[-1].audience[subscriber]
        while levels and not path[-1].audience and not path[-1].children:
            path.pop()
            del path[-1].children[levels.pop()]

    def find(self, topic: str) -> Route[Subscriber]:
        """Works out a route that is not in `routes`, and puts it there."""
        levels = topic.split("/")
        route = encode_topic(topic), Readers(owner_of(topic), self._audiences(levels))
        if len(self.routes) >= self._max_routes:
            self._forget_group(next(iter(self._groups)))
        self.routes[topic] = route
        self._groups.setdefault(tuple(levels[:2]), []).append(topic)
        return route

    def _audiences(self, levels: list[str]) -> tuple[dict[Subscriber, int], ...]:
        found = []
        nodes = [self._root]
        if levels[0].startswith("$"):  # which no leading wildcard matches
            first = self._root.children.get(levels[0])
            nodes, levels = [first] if first else [], levels[1:]
        for level in levels:
            found += [node.children["#"] for node in nodes if "#" in node.children]
            nodes = [node.children[key] for node in nodes for key in (level, "+") if key in node.children]
        found += nodes + [node.children["#"] for node in nodes if "#" in node.children]
        return tuple(node.audience for node in found if node.audience)

    def _forget_routes(self, group: tuple[str, ...]) -> None:
        if any(level in WILDCARDS for level in group):
            self.routes.clear()
            self._groups.clear()
        else:
            self._forget_group(group)

    def _forget_group(self, group: tuple[str, ...]) -> None:
        for topic in self._groups.pop(group, ()):
            del self.routes[topic]

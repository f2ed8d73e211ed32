"""The retained messages, shelved by the first two levels of their topics: a shelf is a room or a session."""

from collections.abc import Iterable, Iterator

from tablecast_broker.access import PRIVATE, may_read
from tablecast_broker.filters import WILDCARDS, matches

Shelf = dict[str, bytes]


class Retained:
    def __init__(self) -> None:
        self._shelves: dict[str, dict[str, Shelf]] = {}
        self._shelf_of: dict[str, Shelf] = {}  # by topic, since most messages replace one

    def keep(self, messages: Iterable[tuple[str, bytes, bool]]) -> None:
        """Takes in those that are to be retained. An empty payload clears its topic."""
        shelf_of = self._shelf_of
        for topic, payload, retain in messages:
            if retain and payload and (shelf := shelf_of.get(topic)):
                # Taken off first, so a shelf stays in the order of publishing: the state, then the moves.
                del shelf[topic]
                shelf[topic] = payload
            elif retain:
                self._add_or_clear(topic, payload)

    def _add_or_clear(self, topic: str, payload: bytes) -> None:
        levels = topic.split("/", 2)
        first, second = levels[0], levels[1] if len(levels) > 1 else ""
        try:
            shelf = self._shelves[first][second]
        except KeyError:
            shelf = self._shelves.setdefault(first, {})[second] = {}
        if payload:
            shelf[topic], self._shelf_of[topic] = payload, shelf
            return
        shelf.pop(topic, None)
        self._shelf_of.pop(topic, None)
        if not shelf:
            del self._shelves[first][second]
            if not self._shelves[first]:
                del self._shelves[first]

    def scan(self, pattern: str, username: str) -> Iterator[tuple[str, bytes] | None]:
        """The messages that match and that this user may read, public ones first, each as it is now.

        None comes for each one passed over, so that the caller can pause anywhere in a long search.
        """
        wanted = pattern.split("/")
        for first, second in self._places(wanted, username):
            found = False
            for topic in self._candidates(wanted, first, second):
                payload = self._shelf(first, second).get(topic)
                if payload and matches(wanted, topic) and may_read(username, topic):
                    found = True
                    yield topic, payload
                else:
                    yield None
            if not found:
                yield None

    def _shelf(self, first: str, second: str) -> Shelf:
        return self._shelves.get(first, {}).get(second, {})

    def _places(self, wanted: list[str], username: str) -> Iterator[tuple[str, str]]:
        first, second, *_ = (*wanted, "#" if wanted[0] == "#" else "")
        for name in sorted(self._shelves, key=PRIVATE.__eq__) if first in WILDCARDS else [first]:
            if second not in WILDCARDS:
                seconds = [second]
            elif name == PRIVATE:
                seconds = sorted({"", username})
            else:
                seconds = list(self._shelves.get(name, ()))
            yield from ((name, each) for each in seconds)

    def _candidates(self, wanted: list[str], first: str, second: str) -> list[str]:
        if "#" in wanted or "+" in wanted[2:]:
            return list(self._shelf(first, second))
        # The place settles every wildcard, as in the lobby's `rooms/+`.
        return ["/".join([first, second, *wanted[2:]][: len(wanted)])]

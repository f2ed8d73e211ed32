"""The retained messages, indexed so that a subscription looks only at topics that it might match.

The index has three levels: the topic's owner, then its first and second level. So a bucket holds the topics
of one room or one session, in the order in which they were last published. No bucket or index is left empty.
"""

from collections.abc import Iterable, Iterator

from tablecast_broker.access import Owner, owner_of
from tablecast_broker.filters import WILDCARDS, matches

Bucket = dict[str, bytes]


class Retained:
    def __init__(self) -> None:
        self._index: dict[Owner, dict[str, dict[str, Bucket]]] = {}
        self._bucket_of: dict[str, Bucket] = {}  # by topic, since most messages replace one

    def keep(self, messages: Iterable[tuple[str, bytes, bool]]) -> None:
        """Takes in those that are to be retained. An empty payload clears its topic."""
        bucket_of = self._bucket_of
        for topic, payload, retain in messages:
            if retain and payload and (bucket := bucket_of.get(topic)):
                del bucket[topic]  # so that it moves to the end
                bucket[topic] = payload
            elif retain and (payload or topic in bucket_of):
                self._add_or_clear(topic, payload)

    def _add_or_clear(self, topic: str, payload: bytes) -> None:
        owner, (first, second, *_) = owner_of(topic), f"{topic}/".split("/", 2)
        firsts = self._index.setdefault(owner, {})
        bucket = firsts.setdefault(first, {}).setdefault(second, {})
        if payload:
            bucket[topic], self._bucket_of[topic] = payload, bucket
            return
        del bucket[topic], self._bucket_of[topic]
        if not bucket:
            del firsts[first][second]
            if not firsts[first]:
                del firsts[first]
            if not firsts:
                del self._index[owner]

    def scan(self, pattern: str, owners: Iterable[Owner]) -> Iterator[tuple[str, bytes] | None]:
        """The messages of these owners that match, each with the value that it has when it is yielded.

        It yields None for each topic that it passes over, so the caller can pause anywhere in a long search.
        """
        wanted = pattern.split("/")
        for owner in owners:
            for first, second in self._places(wanted, owner):
                for topic in self._candidates(wanted, owner, first, second) or [""]:
                    payload = self._bucket(owner, first, second).get(topic)
                    yield (topic, payload) if payload and matches(wanted, topic) else None

    def _bucket(self, owner: Owner, first: str, second: str) -> Bucket:
        return self._index.get(owner, {}).get(first, {}).get(second, {})

    def _places(self, wanted: list[str], owner: Owner) -> Iterator[tuple[str, str]]:
        first, second, *_ = (*wanted, "#" if wanted[0] == "#" else "")
        firsts = self._index.get(owner, {})
        for name in list(firsts) if first in WILDCARDS else [first]:
            for each in list(firsts.get(name, ())) if second in WILDCARDS else [second]:
                yield name, each

    def _candidates(self, wanted: list[str], owner: Owner, first: str, second: str) -> list[str]:
        if "#" in wanted or "+" in wanted[2:]:
            return list(self._bucket(owner, first, second))
        # With no wildcard below the second level, as in `rooms/+`, only one topic of a bucket can match.
        return ["/".join([first, second, *wanted[2:]][: len(wanted)])]

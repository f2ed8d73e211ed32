"""Takes the host's messages to the outboxes of those who subscribe to them and may read them."""

from collections.abc import Iterable, Sequence

from tablecast_broker.access import PUBLIC
from tablecast_broker.encoding import FLAGGED5, PLAIN, encode_topic, plain_header, publish
from tablecast_broker.outbox import Outbox, WriteScheduler
from tablecast_broker.router import Readers, Router

Message = tuple[str, bytes, bool]  # a topic, a payload, and whether it is retained


def deliver(messages: Sequence[Message], router: Router[Outbox], scheduler: WriteScheduler) -> None:
    """Each client gets all that is for it in one write."""
    private: set[Outbox] = set()  # those that get a private message, such as a reply
    public: set[Outbox] = set()
    end = 0
    for (owner, audiences), plain in _runs(messages, router):
        start, end, packets = end, end + len(plain), {PLAIN: plain}
        audience = audiences[0] if len(audiences) == 1 else _merge(audiences)
        for outbox, form in audience.items():
            if form not in packets:
                packets[form] = _in_version5(messages[start:end], form)
            outbox.pending += packets[form]
        (public if owner is PUBLIC else private).update(audience)
    for outbox in private:  # a reply does not wait for the writes to a crowd
        outbox.flush()
    scheduler.flush_in_turns(public - private)


def _runs(messages: Iterable[Message], router: Router[Outbox]) -> list[tuple[Readers[Outbox], list[bytes]]]:
    """The packets in the form PLAIN. Neighbours that have the same readers make one run."""
    routes, runs, last = router.routes, [], None
    run: list[bytes] = []
    for topic, payload, _ in messages:
        name, readers = routes.get(topic) or router.find(topic)
        if readers != last:
            last, run = readers, []
            runs.append((readers, run))
        body = name + payload
        run.append(plain_header(len(body)) + body)
    return runs


def _in_version5(messages: Iterable[Message], form: int) -> list[bytes]:
    flagged = form == FLAGGED5
    return [publish(encode_topic(topic), data, True, retain and flagged) for topic, data, retain in messages]


def _merge(audiences: tuple[dict[Outbox, int], ...]) -> dict[Outbox, int]:
    """A client with overlapping filters gets a message once."""
    merged: dict[Outbox, int] = {}
    for audience in audiences:
        merged |= audience
    return merged

"""Takes the host's messages to the outboxes of those who subscribe to them and may read them."""

from collections.abc import Iterable
from functools import lru_cache

from tablecast_broker import encoding
from tablecast_broker.access import PUBLIC
from tablecast_broker.encoding import FLAGGED5, PLAIN, plain_header
from tablecast_broker.outbox import Outbox, WriteScheduler
from tablecast_broker.router import Router

_publish = lru_cache(maxsize=2)(encoding.publish)  # a message's readers share each form of it


def deliver(
    messages: Iterable[tuple[str, bytes, bool]], router: Router[Outbox], scheduler: WriteScheduler
) -> None:
    """Each client gets all that is for it in one write."""
    routes = router.routes
    private: set[Outbox] = set()  # those that get a private message, such as a reply
    public: set[Outbox] = set()
    for topic, payload, retain in messages:
        name, owner, audiences = routes.get(topic) or router.find(topic)
        audience = audiences[0] if len(audiences) == 1 else _merge(audiences)
        plain = plain_header(len(name) + len(payload)) + name + payload
        for outbox, form in audience.items():
            outbox.pending.append(
                plain if form == PLAIN else _publish(name, payload, True, retain and form == FLAGGED5)
            )
        (public if owner is PUBLIC else private).update(audience)
    for outbox in private:  # a reply does not wait for the writes to a crowd
        outbox.flush()
    scheduler.flush_in_turns(public - private)


def _merge(audiences: tuple[dict[Outbox, int], ...]) -> dict[Outbox, int]:
    """A client with overlapping filters gets a message once."""
    merged: dict[Outbox, int] = {}
    for audience in audiences:
        merged |= audience
    return merged

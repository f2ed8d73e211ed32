"""Takes the host's messages to the outboxes of those who subscribe to them and may read them."""

from collections.abc import Iterable

from tablecast_broker import encoding
from tablecast_broker.access import PUBLIC, Owner
from tablecast_broker.client import Client
from tablecast_broker.encoding import FLAGGED5, PLAIN, plain_header
from tablecast_broker.outbox import Outbox
from tablecast_broker.router import Router

_UNLISTED: tuple[None, list[Outbox], dict[int, list[Outbox]]] = None, [], {}


def deliver(messages: Iterable[tuple[str, bytes, bool]], router: Router[Client]) -> None:
    """Each client gets all that is for it in one write."""
    routes = router.routes
    private: set[Outbox] = set()  # those that get a private message, such as a reply
    public: set[Outbox] = set()
    # One owner's topics mostly have the same subscribers, whose outboxes are then listed only once.
    listed: dict[Owner, tuple[object, list[Outbox], dict[int, list[Outbox]]]] = {}
    for topic, payload, retain in messages:
        name, (owner, audiences) = routes.get(topic) or router.find(topic)
        last, plain, version5 = listed.get(owner, _UNLISTED)
        if audiences != last:
            plain, version5 = [], {}  # the second by form
            listed[owner] = audiences, plain, version5
            outboxes = public if owner is PUBLIC else private
            for client, form in (audiences[0] if len(audiences) == 1 else _merge(audiences)).items():
                if owner in client.readable:
                    outboxes.add(client.outbox)
                    (plain if form == PLAIN else version5.setdefault(form, [])).append(client.outbox)
        if plain:  # the common form, without the cost of calling `publish`
            packet = plain_header(len(name) + len(payload)) + name + payload
            for outbox in plain:
                outbox.pending.append(packet)
        for form in version5:
            packet = encoding.publish(name, payload, True, retain and form == FLAGGED5)
            for outbox in version5[form]:
                outbox.pending.append(packet)
    for outbox in (*private, *(public - private)):  # a reply does not wait for the writes to a crowd
        outbox.flush()


def _merge(audiences: tuple[dict[Client, int], ...]) -> dict[Client, int]:
    """A client with overlapping filters gets a message once."""
    merged: dict[Client, int] = {}
    for audience in audiences:
        merged |= audience
    return merged

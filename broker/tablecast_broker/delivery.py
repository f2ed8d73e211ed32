"""Takes the host's messages to the outboxes of those who subscribe to them and may read them."""

from collections.abc import Iterable

from tablecast_broker import encoding
from tablecast_broker.client import Client
from tablecast_broker.encoding import FLAGGED5, PLAIN, plain_header
from tablecast_broker.outbox import Outbox
from tablecast_broker.router import Router


def deliver(messages: Iterable[tuple[str, bytes, bool]], router: Router[Client]) -> None:
    """Each client gets all that is for it in one write."""
    routes, last = router.routes, None
    outboxes: set[Outbox] = set()
    for topic, payload, retain in messages:
        name, readers = routes.get(topic) or router.find(topic)
        # Consecutive messages often have the same readers, so their outboxes are listed only once.
        if readers != last:
            last = owner, audiences = readers
            plain: list[Outbox] = []
            version5: dict[int, list[Outbox]] = {}  # by form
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
    for outbox in outboxes:
        outbox.flush()


def _merge(audiences: tuple[dict[Client, int], ...]) -> dict[Client, int]:
    """A client with overlapping filters gets a message once."""
    merged: dict[Client, int] = {}
    for audience in audiences:
        merged |= audience
    return merged

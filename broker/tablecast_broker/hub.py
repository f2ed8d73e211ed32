"""What connections share: who is here, their subscriptions, and the retained messages."""

import asyncio
import logging
import secrets
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tablecast_broker import encoding, filters
from tablecast_broker.client import Client
from tablecast_broker.decoding import V5, Connect
from tablecast_broker.delivery import deliver
from tablecast_broker.encoding import FLAGGED5, PLAIN, PLAIN5
from tablecast_broker.framing import Reason, Refusal
from tablecast_broker.interface import Hooks, Limits, Login
from tablecast_broker.kept import Kept, client_key
from tablecast_broker.retained import Retained
from tablecast_broker.router import Router

MAX_WAITING_LOGINS = 10_000  # they outlast their sockets, so a slow store could gather them without end

_REFUSALS = {
    Login.BAD_CREDENTIALS: (
        Reason.BAD_USER_NAME_OR_PASSWORD,
        "The session id is not valid or has another secret, or the secret is under 16 bytes.",
    ),
    Login.NOT_AUTHORIZED: (Reason.NOT_AUTHORIZED, "This session is not admitted here."),
    Login.RATE_LIMITED: (
        Reason.CONNECTION_RATE_EXCEEDED,
        "Too many new sessions came from this address (registrations_per_minute).",
    ),
    Login.UNAVAILABLE: (Reason.SERVER_UNAVAILABLE, "Logins cannot be checked now. Try again."),
}

log = logging.getLogger(__package__)


class Hub:
    def __init__(self, hooks: Hooks, limits: Limits, kept: Path | None) -> None:
        self.kept = Kept(kept, limits)
        self.connections = 0
        self.stopping = False
        self._hooks = hooks
        self._limits = limits
        self._waiting_logins = 0
        self._router: Router[Client] = Router()
        self._retained = Retained()
        self._users: dict[str, set[Client]] = {}
        self._echoing: dict[str, set[Client]] = {}  # those that subscribe to their own command topic
        self._holders: dict[bytes, Client] = {}  # by client key; players only
        self._wills: OrderedDict[bytes, tuple[asyncio.TimerHandle, str, bytes]] = OrderedDict()

    # Coming and going

    async def log_in(self, client: Client, connect: Connect) -> None:
        """Makes way for the client, or raises a Refusal having touched nothing."""
        login = await self._authenticate(client, connect) if connect.username else Login.ACCEPTED
        if login is not Login.ACCEPTED:
            raise Refusal(*_REFUSALS[login])
        if self.stopping:
            raise Refusal(Reason.SERVER_UNAVAILABLE, "The server is stopping.")
        client.log_in(connect)
        if connect.username:
            # Counted before its predecessor leaves, so that the session is present throughout.
            others = self._users.setdefault(connect.username, set())
            others.add(client)
            if len(others) == 1:
                _call(self._hooks.connected, connect.username)
            while older := self._holders.get(client_key(connect.username, connect.client_id)):
                refusal = Refusal(Reason.SESSION_TAKEN_OVER, "Another connection took this client id.")
                older.close(refusal, patience=0.1)
                await asyncio.shield(older.left)

    async def _authenticate(self, client: Client, connect: Connect) -> Login:
        if self._waiting_logins >= MAX_WAITING_LOGINS:
            return Login.UNAVAILABLE
        self._waiting_logins += 1
        try:
            return await self._hooks.authenticate(connect.username, connect.password, client.address)
        except Exception:
            log.exception("A login could not be checked.")
            return Login.UNAVAILABLE
        finally:
            self._waiting_logins -= 1

    def accept(self, client: Client, connect: Connect) -> None:
        """Sends the CONNACK, then the present state of any subscriptions that were kept."""
        client_id = connect.client_id or secrets.token_hex(11)
        key = client.key = client_key(client.username, client_id)
        if client.username:
            self._holders[key] = client
        entry = None if connect.clean_start else self.kept.find(key)
        self._settle_will(key, send=entry is None)
        if entry is None:
            self.kept.discard(key)
        client.kept = entry is not None or connect.session_expiry > 0
        if client.kept:
            self.kept.hold(key, connect.session_expiry)
        self.connections += 1
        client.accept(connect, encoding.accept(client.version, connect, client_id, bool(entry), self._limits))
        if entry:
            client.inherited = entry.unreleased
            for pattern, options in entry.filters.items():
                self.subscribe(client, pattern, options)
            client.outbox.wake()

    def leave(self, client: Client) -> None:
        username = client.username
        for pattern in list(client.filters):
            self.unsubscribe(client, pattern)
        if client.accepted:
            self.connections -= 1
            self._holders.pop(client.key, None)
            if client.kept:
                self.kept.release(client.key, client.session_expiry, tuple(client.unreleased))
            self._execute_will(client)
        if username:
            self._users[username].remove(client)
            if not self._users[username]:
                del self._users[username]
                _call(self._hooks.disconnected, username)
        client.left.set_result(None)

    def stop(self) -> None:
        """The server's own end is not the players' doing, so no Will is sent."""
        self.stopping = True
        for key in list(self._wills):
            self._settle_will(key, send=False)

    def _execute_will(self, client: Client) -> None:
        if client.will is None or self.stopping:
            return
        delay = min(client.will.delay, client.session_expiry, self._limits.kept_seconds)
        if not delay:
            self.command(client, client.will.payload)
            return
        timer = asyncio.get_running_loop().call_later(delay, self._settle_will, client.key, True)
        self._wills[client.key] = timer, client.username, client.will.payload
        if len(self._wills) > self._limits.max_absent_clients:
            self._settle_will(next(iter(self._wills)), send=True)

    def _settle_will(self, key: bytes, send: bool) -> None:
        """Ends the wait of a delayed Will."""
        if key in self._wills:
            timer, username, payload = self._wills.pop(key)
            timer.cancel()
            if send:
                _call(self._hooks.command, username, payload)

    # Subscriptions

    def subscribe(self, client: Client, pattern: str, options: int) -> Reason:
        """Its retained messages wait in the backlog until the outbox is woken."""
        new = pattern not in client.filters
        if filters.is_too_long(pattern) or (new and len(client.filters) >= self._limits.max_subscriptions):
            return Reason.QUOTA_EXCEEDED
        if not filters.is_valid(pattern):
            return Reason.TOPIC_FILTER_INVALID
        if client.version == V5 and pattern.startswith("$share/"):
            return Reason.SHARED_SUBSCRIPTIONS_NOT_SUPPORTED
        client.filters[pattern] = options
        form = (
            PLAIN if client.version != V5 else FLAGGED5 if options & filters.RETAIN_AS_PUBLISHED else PLAIN5
        )
        self._router.add(pattern, client, form)
        if pattern == client.command_topic:
            self._echoing.setdefault(client.username, set()).add(client)
        if not options & filters.RETAINED_NEVER and (new or not options & filters.RETAINED_IF_NEW):
            client.outbox.backlog[pattern] = self._backlog(pattern, client.username, client.version == V5)
        return Reason.SUCCESS

    def unsubscribe(self, client: Client, pattern: str) -> Reason:
        if client.filters.pop(pattern, None) is None:
            return Reason.NO_SUBSCRIPTION_EXISTED
        self._router.remove(pattern, client)
        client.outbox.backlog.pop(pattern, None)
        if pattern == client.command_topic:
            self._echoing[client.username].remove(client)
            if not self._echoing[client.username]:
                del self._echoing[client.username]
        return Reason.SUCCESS

    def keep(self, client: Client) -> None:
        if client.kept:
            self.kept.update(client.key, client.filters)

    def _backlog(self, pattern: str, username: str, version5: bool) -> Iterator[bytes]:
        for message in self._retained.scan(pattern, username):
            yield (
                encoding.publish(encoding.encode_topic(message[0]), message[1], version5, True)
                if message
                else b""
            )

    # Messages

    def command(self, sender: Client, payload: bytes) -> None:
        if self.stopping:
            return
        for client in self._echoing.get(sender.username, ()):
            topic = client.command_topic or ""
            if client is not sender or not client.filters[topic] & filters.NO_LOCAL:
                client.outbox.send(
                    encoding.publish(encoding.encode_topic(topic), payload, client.version == V5, False)
                )
        _call(self._hooks.command, sender.username, payload)

    def publish(self, messages: Sequence[tuple[str, bytes, bool]]) -> None:
        self._retained.keep(messages)
        if self._router:
            deliver(messages, self._router)


def _call(hook: Callable[..., None], *arguments: object) -> None:
    try:
        hook(*arguments)
    except Exception:
        log.exception("The host failed in a call from the broker.")

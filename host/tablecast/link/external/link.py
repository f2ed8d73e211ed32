"""A broker that runs elsewhere, such as Mosquitto."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Sequence

import orjson

from tablecast.core.policy import ROOT_TOPICS
from tablecast.core.topics.views import Publication
from tablecast.errors import UserError
from tablecast.link.external.address import BrokerAddress
from tablecast.link.external.canary import check_privacy, unowned_session
from tablecast.link.external.connection import Connection, LoginRefused
from tablecast.link.external.logins import Logins
from tablecast.link.interface import Link, Listener
from tablecast.store.interface import LeaseLost, Unavailable

PUBLIC_TOPICS = ("rooms/#", "games/+", "games/+/leaderboard", "hosts/+", "hosts/+/stats", *ROOT_TOPICS)

_RETRY_SECONDS = 0.5
_START_SECONDS = 3  # for a broker that was started together with the host
_CLOSE_SECONDS = 1

log = logging.getLogger(__name__)


class ExternalLink(Link):
    sees_connections = False

    def __init__(self, address: BrokerAddress, guard: Callable[[], None]) -> None:
        """`guard` raises LeaseLost when this host may no longer speak as the active one."""
        self.address, self._prefix, self._guard = address, address.prefix, guard
        self.logins = Logins(address)
        self._connection: Connection | None = None
        self._keeping: asyncio.Task[None] | None = None
        self._announced = b""  # what this host last published on its Will's topic

    @property
    def location(self) -> str:
        return self.address.location

    @property
    def up(self) -> bool:
        return self._connection is not None and self._connection.alive

    async def inspect(self) -> None:
        """Raises a UserError if the broker will not do. So a standby finds out before it is needed."""
        deadline = asyncio.get_running_loop().time() + _START_SECONDS
        while True:
            try:
                async with Connection(self.address) as connection:
                    observers = await check_privacy(connection, self.address)
                managed = await self.logins.connect()
                break
            except Unavailable as error:
                if isinstance(error, LoginRefused) or asyncio.get_running_loop().time() > deadline:
                    raise UserError(f"Cannot use the broker at {self.location}: {error}.") from error
                await asyncio.sleep(_RETRY_SECONDS)
        if not observers:
            log.warning("The broker admits no anonymous client, so observers and /tv cannot connect")
        if not managed:
            log.warning("The broker offers no dynamic security, so each player's login must be made there")

    async def reachable(self) -> None:
        """Returns once the broker admits this host. It evicts nobody."""
        while True:
            with contextlib.suppress(Unavailable):
                async with Connection(self.address):
                    return
            await asyncio.sleep(_RETRY_SECONDS)

    async def register(self, session_id: str, secret: str) -> None:
        await self.logins.register(session_id, secret)

    async def open(self, listener: Listener, will: Publication) -> None:
        self._listener, self._will = listener, will
        self._keeping = asyncio.create_task(self._stay_connected(await self._connect()))

    def publish(self, publications: Sequence[Publication]) -> None:
        """While the broker is away they are dropped: a resync follows, and clients ask again for replies."""
        if self._connection is None:
            return
        for topic, payload, _ in publications:
            if topic == self._will[0]:
                self._announced = payload
        if prefix := self._prefix:
            publications = [(prefix + topic, payload, retain) for topic, payload, retain in publications]
        self._connection.publish(publications)

    async def close(self) -> None:
        if self._keeping is not None:
            self._keeping.cancel()
        connection, self._connection, self._keeping = self._connection, None, None
        if connection is None:
            return
        try:
            if self._announced == self._will[1]:
                with contextlib.suppress(Unavailable, TimeoutError):
                    await asyncio.wait_for(connection.round_trip(), _CLOSE_SECONDS)
                    connection.leave()
        finally:
            connection.abort("this host has stopped")  # without a goodbye, the broker publishes the Will

    async def _stay_connected(self, connection: Connection) -> None:
        with contextlib.suppress(LeaseLost):
            while True:
                cause = await connection.ended()
                self._guard()
                log.error("The broker is away", extra={"cause": cause})
                while not connection.alive:
                    await asyncio.sleep(_RETRY_SECONDS)
                    try:
                        connection = await self._connect()
                    except (Unavailable, UserError) as error:
                        if str(error) != cause:
                            log.error("Cannot use the broker", extra={"cause": (cause := str(error))})
                log.info("The broker is back")

    async def _connect(self) -> Connection:
        self._guard()
        async with Connection(self.address, guard=self._guard) as scout:
            await check_privacy(scout, self.address)  # it may be back with other rules
        # Version 3.1.1, since 5 would bring the properties that players put on their commands. paho takes
        # some valid ones for a broken stream, so any player could cut the host off.
        topic, payload, retain = self._will
        connection = await Connection(
            self.address,
            client_id=self.address.active_client_id,
            will=(self._prefix + topic, payload, retain),
            guard=self._guard,
            version5=False,
        ).open()
        connection.max_packet_bytes = scout.max_packet_bytes
        early: list[tuple[str, bytes, bool]] = []  # what comes with the SUBACK, before it can be answered
        try:
            retained, hosts = await self._retained(connection)
            # Cleared before subscribing, or the clearing would come back as an empty command.
            commands = {name for name in retained if _sender(name)}
            connection.publish((self._prefix + name, b"", True) for name in commands)
            await connection.round_trip()
            connection.on_message = lambda *message: early.append(message)
            if not await connection.subscribe([self._prefix + topic, f"{self._prefix}sessions/+/command"]):
                raise UserError(
                    f"The broker at {self.location} does not let this login subscribe to commands."
                )
        except BaseException:
            connection.abort("it was not opened")
            raise
        self._connection, self._announced, connection.on_message = connection, b"", self._heard
        self.publish([gone for name, value in hosts.items() if (gone := _gone(name, value, topic))])
        self._listener.resync(retained - commands)
        for message in early:
            self._heard(*message)
        return connection

    async def _retained(self, connection: Connection) -> tuple[set[str], dict[str, bytes]]:
        """The topics that the broker holds in this tree, and apart from them the payloads under `hosts/`."""
        topics: set[str] = set()
        hosts: dict[str, bytes] = {}
        end, ended = unowned_session(self._prefix), asyncio.get_running_loop().create_future()

        def heard(topic: str, payload: bytes, retain: bool) -> None:
            name = topic.removeprefix(self._prefix)
            if topic == end and not ended.done():
                ended.set_result(None)
            elif retain and name.startswith("hosts/"):
                hosts[name] = payload
            elif retain:
                topics.add(name)

        connection.on_message = heard
        filters = [self._prefix + each for each in ("sessions/#", *PUBLIC_TOPICS)]
        await connection.subscribe(filters)
        # MQTT marks no end of the retained messages, but this one queues behind them.
        connection.publish([(end, b"end", False)])
        await connection.wait(ended)
        await connection.unsubscribe(filters)
        return topics, hosts

    def _heard(self, topic: str, payload: bytes, retained: bool) -> None:
        if retained:  # a command is never replayed
            return
        name = topic.removeprefix(self._prefix)
        if session_id := _sender(name):
            self._listener.command(session_id, payload)
        elif name == self._will[0] and self._announced not in (b"", payload):
            self.publish([(name, self._announced, True)])  # it was the late Will of a host with the same name


def _sender(topic: str) -> str | None:
    match topic.split("/"):
        case ["sessions", session_id, "command"]:
            return session_id
    return None


def _gone(topic: str, payload: bytes, own: str) -> Publication | None:
    """One host is active at a time, and one that was killed has left its topics saying that it is."""
    if topic in (own, f"{own}/stats"):
        return None
    with contextlib.suppress(ValueError):
        match value := orjson.loads(payload):
            case {"online": True, "protocol": _}:
                return topic, orjson.dumps(value | {"online": False}), True
            case {"up": 1, "commandsPerSecond": _}:
                return topic, orjson.dumps(value | {"up": 0}), True
    return None

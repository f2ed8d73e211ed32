"""Every subclass of amqtt's broker, handler and session, and every use of their private members.

docs/broker.md says what each override mends. tests/broker/test_stock_amqtt.py shows the faults.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import amqtt.broker
from amqtt.adapters import BufferReader, ReaderAdapter, WriterAdapter
from amqtt.contexts import BrokerConfig, ListenerConfig, ListenerType
from amqtt.errors import MQTTError
from amqtt.mqtt.disconnect import DisconnectPacket
from amqtt.mqtt.pingreq import PingReqPacket
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.mqtt.pubcomp import PubcompPacket
from amqtt.mqtt.pubrel import PubrelPacket
from amqtt.mqtt.subscribe import SubscribePacket
from amqtt.mqtt.unsubscribe import UnsubscribePacket
from amqtt.plugins.manager import PluginManager
from amqtt.session import Session

from tablecast_broker import encoding
from tablecast_broker.client import Client
from tablecast_broker.decoding import V5, Connect, Disconnect, read_control
from tablecast_broker.framing import CloseConnection, Reason
from tablecast_broker.hub import Hub

FILTERS_A_TURN = 250

_LISTENER = "default"
_FAILURE = 0x80
# Stands in for the four queues of each connection, which nothing fills here and which take 3 KiB each.
_UNUSED: asyncio.Queue[Any] = asyncio.Queue()

# amqtt logs each connection and each cause, without bound. Client.close logs what matters.
_log = logging.getLogger(f"{__package__}.amqtt")
_log.setLevel(logging.ERROR)
logging.getLogger("transitions").setLevel(logging.WARNING)  # amqtt's state machine narrates at INFO

Wanted = TypeVar("Wanted")


class AmqttBroker(amqtt.broker.Broker):
    def __init__(self, hub: Hub) -> None:
        listener = ListenerConfig(type=ListenerType.EXTERNAL)
        super().__init__(BrokerConfig(listeners={_LISTENER: listener}, plugins={}))
        self.logger = self.plugins_manager.logger = _log
        self._hub = hub

    async def serve(self, client: Client) -> None:
        """Runs a connection to its end. Packets come whole from the client, so the reader is empty."""
        await self.external_connected(BufferReader(b""), _Writer(client), _LISTENER)

    async def _initialize_client_session(
        self, reader: ReaderAdapter, writer: WriterAdapter, remote_address: str, remote_port: int
    ) -> tuple[BrokerProtocolHandler, Session]:
        """Authenticates first. amqtt gets a clean session with a random id and no Will or keep-alive."""
        assert isinstance(writer, _Writer)
        connect = await writer.client.read_connect()
        if connect is None:
            raise MQTTError("The connection ended before its CONNECT.")
        await self._hub.log_in(writer.client, connect)
        return _Handler(self.plugins_manager, self._hub, writer.client, connect), _Session()

    async def _authenticate(self, session: Session, _: ListenerConfig) -> bool:
        """`_initialize_client_session` has checked the login."""
        return True

    async def _client_message_loop(self, client_session: Session, handler: BrokerProtocolHandler) -> None:
        """Runs one reading task in place of amqtt's six, and then removes the session."""
        assert isinstance(handler, _Handler)
        try:
            await asyncio.create_task(handler.run())  # so that a packet does not wake every caller too
        finally:
            self._sessions.pop(client_session.client_id or "", None)

    async def _session_monitor(self) -> None:
        """amqtt scans all sessions every second. Here each connection removes its own."""


class _Session(Session):
    def __init__(self) -> None:
        super().__init__()
        self.client_id = secrets.token_hex(16)
        self.clean_session = True
        self.retained_messages = self.delivered_message_queue = _UNUSED

    def _init_states(self) -> None:
        """A session that is used once needs no state machine, which is the larger part of its memory."""
        self.transitions: Any = _NoStates()


class _NoStates:
    def connect(self) -> None:
        pass


class _Handler(BrokerProtocolHandler):
    def __init__(self, plugins: PluginManager[Any], hub: Hub, client: Client, connect: Connect) -> None:
        super().__init__(plugins)
        self._pending_subscriptions = self._pending_unsubscriptions = _UNUSED
        self._hub = hub
        self._client = client
        self._connect = connect

    async def mqtt_connack_authorize(self, authorize: bool) -> None:
        self._hub.accept(self._client, self._connect)

    async def start(self) -> None:
        """No reader task: it would start a task for each packet, and those finish in any order."""

    async def run(self) -> None:
        """Finishes with each packet before it reads the next."""
        client = self._client
        while (raw := await client.read(self._hub.command)) is not None:
            match packet := await read_control(client.version, raw):
                case PingReqPacket():
                    client.answer_ping()
                case SubscribePacket():
                    await self.handle_subscribe(packet)
                case UnsubscribePacket():
                    await self.handle_unsubscribe(packet)
                case PubrelPacket():
                    await self.handle_pubrel(packet)
                case Disconnect():
                    await self.handle_disconnect(packet)
                    return

    async def handle_subscribe(self, subscribe: SubscribePacket) -> None:
        assert subscribe.variable_header and subscribe.payload
        client, packet_id = self._client, subscribe.variable_header.packet_id
        reasons = await self._change(
            subscribe.payload.topics, lambda each: self._hub.subscribe(client, *each)
        )
        if client.version == V5:
            client.outbox.answer(encoding.suback5(packet_id, reasons))
        else:
            await self.mqtt_acknowledge_subscription(packet_id, [min(each, _FAILURE) for each in reasons])

    async def handle_unsubscribe(self, unsubscribe: UnsubscribePacket) -> None:
        assert unsubscribe.variable_header and unsubscribe.payload
        client, packet_id = self._client, unsubscribe.variable_header.packet_id
        reasons = await self._change(
            unsubscribe.payload.topics, lambda each: self._hub.unsubscribe(client, each)
        )
        if client.version == V5:
            client.outbox.answer(encoding.unsuback5(packet_id, reasons))
        else:
            await self.mqtt_acknowledge_unsubscription(packet_id)

    async def _change(self, wanted: list[Wanted], change: Callable[[Wanted], Reason]) -> list[Reason]:
        reasons = []
        for count, each in enumerate(wanted, 1):
            reasons.append(change(each))
            if count % FILTERS_A_TURN == 0:
                await asyncio.sleep(0)
        self._hub.save_subscriptions(self._client)
        return reasons

    async def handle_pubrel(self, pubrel: PubrelPacket) -> None:
        self._client.release(pubrel.packet_id.to_bytes(2))
        self._client.outbox.send(PubcompPacket.build(pubrel.packet_id).to_bytes())

    async def handle_disconnect(self, disconnect: DisconnectPacket | None) -> None:
        if not isinstance(disconnect, Disconnect):
            return
        client = self._client
        if disconnect.session_expiry is not None:
            if disconnect.session_expiry and not client.session_expiry:
                raise CloseConnection(
                    Reason.PROTOCOL_ERROR, "A DISCONNECT cannot keep a session that CONNECT did not."
                )
            client.session_expiry = disconnect.session_expiry
        if not disconnect.with_will:
            client.will = None


class _Writer(WriterAdapter):
    def __init__(self, client: Client) -> None:
        self.client = client

    def write(self, data: bytes) -> None:
        """amqtt writes only SUBACK and UNSUBACK here."""
        self.client.outbox.answer(data)

    async def drain(self) -> None:
        """The outbox bounds what is unsent, so nobody waits for a slow reader."""

    def get_peer_info(self) -> tuple[str, int]:
        return self.client.address, 0

    def get_ssl_info(self) -> None:
        return None

    async def close(self) -> None:
        self.client.close()

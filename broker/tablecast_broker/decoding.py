"""Reads whole packets of MQTT 3.1, 3.1.1 and 5 into one form. A bad packet raises CloseConnection.

Without its properties a version 5 packet is laid out as in 3.1.1, which amqtt decodes. Only PUBLISH is
read without amqtt, for speed.
"""

import asyncio
from dataclasses import dataclass

from amqtt.adapters import ReaderAdapter
from amqtt.codecs_amqtt import decode_data_with_length
from amqtt.mqtt import packet_class
from amqtt.mqtt.connect import ConnectVariableHeader
from amqtt.mqtt.disconnect import DisconnectPacket
from amqtt.mqtt.packet import CONNECT, DISCONNECT, PINGREQ, PUBREL, SUBSCRIBE, UNSUBSCRIBE, MQTTFixedHeader
from amqtt.mqtt.pingreq import PingReqPacket
from amqtt.mqtt.pubrel import PubrelPacket
from amqtt.mqtt.subscribe import SubscribePacket
from amqtt.mqtt.unsubscribe import UnsubscribePacket

from tablecast_broker import properties
from tablecast_broker.filters import RETAINED_IF_NEW, RETAINED_NEVER
from tablecast_broker.framing import CloseConnection, Reason, body_start, malformed
from tablecast_broker.properties import read_properties

V31, V311, V5 = 3, 4, 5
FOREVER = 0xFFFF_FFFF  # as a session expiry

_VERSIONS = {b"\0\6MQIsdp\3": V31, b"\0\4MQTT\4": V311, b"\0\4MQTT\5": V5}
# What a connected client may send besides PUBLISH, with the flags that each must carry. Nothing is
# delivered above QoS 0, so it has nothing to acknowledge.
_FLAGS = {SUBSCRIBE: 2, UNSUBSCRIBE: 2, PUBREL: 2, PINGREQ: 0, DISCONNECT: 0}
_DUP = 0x08
_READS_A_TURN = 600


@dataclass(frozen=True, slots=True)
class Will:
    topic: str
    payload: bytes
    delay: int = 0


@dataclass(frozen=True, slots=True)
class Connect:
    client_id: str
    username: str
    password: bytes
    keep_alive: int
    clean_start: bool
    session_expiry: int
    will: Will | None
    max_packet_size: int | None = None
    fault: CloseConnection | None = None  # not raised here, since the refusal must fit `max_packet_size`


class Disconnect(DisconnectPacket):
    """With what version 5 adds."""

    def __init__(self, with_will: bool = False, session_expiry: int | None = None) -> None:
        super().__init__()
        self.with_will = with_will
        self.session_expiry = session_expiry


Control = SubscribePacket | UnsubscribePacket | PubrelPacket | PingReqPacket | Disconnect


class _Body(ReaderAdapter):
    """One packet's body, so that amqtt cannot read on into the next. A long one yields to other clients."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = self._reads = 0

    @property
    def unread(self) -> int:
        return len(self._data) - self._at

    async def read(self, n: int = -1) -> bytes:
        self._reads += 1
        if self._reads % _READS_A_TURN == 0:
            await asyncio.sleep(0)
        if n > self.unread:
            raise malformed("A packet ends before its last field.")
        self._at += n
        return self._data[self._at - n : self._at]

    def read_properties(self) -> dict[int, int]:
        found, self._at = read_properties(self._data, self._at)
        return found

    def feed_eof(self) -> None:
        pass


def read_version(packet: bytes) -> int:
    """The protocol level of a CONNECT."""
    start = body_start(packet)
    for opening, version in _VERSIONS.items():
        if packet.startswith(opening, start):
            return version
    raise CloseConnection(Reason.UNSUPPORTED_PROTOCOL_VERSION, "The protocol is not MQTT 3.1, 3.1.1 or 5.")


async def read_connect(version: int, packet: bytes) -> Connect:
    """Field by field, since amqtt's ConnectPacket turns a binary password into longer text."""
    body = _Body(packet[body_start(packet) :])

    async def field(present: bool = True) -> bytes:
        return await decode_data_with_length(body) if present else b""

    header = await ConnectVariableHeader.from_stream(body, MQTTFixedHeader(CONNECT))
    found = body.read_properties() if version == V5 else {}
    client_id = _text(await field())
    will = None
    if header.will_flag:
        delay = body.read_properties().get(properties.WILL_DELAY, 0) if version == V5 else 0
        will = Will(_text(await field()), await field(), delay)
    username = _text(await field(header.username_flag))
    password = await field(header.password_flag)
    clean, max_packet_size = header.clean_session_flag, found.get(properties.MAX_PACKET_SIZE)
    expiry = found.get(properties.SESSION_EXPIRY, 0) if version == V5 or clean else FOREVER

    fault = None
    if body.unread or header.reserved_flag or header.will_qos == 3:
        fault = malformed("A CONNECT has stray bytes or flags.")
    elif 0 in (max_packet_size, found.get(properties.RECEIVE_MAXIMUM)):
        fault = CloseConnection(Reason.PROTOCOL_ERROR, "The maximum packet size or the receive maximum is 0.")
    elif properties.AUTHENTICATION_METHOD in found:
        fault = CloseConnection(Reason.BAD_AUTHENTICATION_METHOD, "Log in with a username and a password.")
    elif version != V5 and not client_id and not clean:
        fault = CloseConnection(Reason.CLIENT_ID_NOT_VALID, "An empty client id needs a clean session.")
    return Connect(
        client_id, username, password, header.keep_alive, clean, expiry, will, max_packet_size or None, fault
    )


def read_publish(version: int, packet: bytes) -> tuple[bytes, int, bytes, bytes]:
    """The topic, QoS, packet id (empty at QoS 0) and payload. See also `check_topic`."""
    qos = packet[0] >> 1 & 3
    topic_at = body_start(packet) + 2
    id_at = topic_at + int.from_bytes(packet[topic_at - 2 : topic_at])
    rest = id_at + 2 if qos else id_at
    packet_id = packet[id_at:rest]
    if qos == 3 or rest > len(packet) or packet_id == b"\0\0":
        raise malformed("A PUBLISH has a bad QoS, topic length or packet id.")
    if version == V5:
        found, rest = read_properties(packet, rest)
        if properties.TOPIC_ALIAS in found:
            raise CloseConnection(Reason.TOPIC_ALIAS_INVALID, "Topic aliases are not offered.")
    return packet[topic_at:id_at], qos, packet_id, packet[rest:]


def check_topic(topic: bytes) -> None:
    if not _text(topic) or b"+" in topic or b"#" in topic:
        raise CloseConnection(
            Reason.TOPIC_NAME_INVALID, "A PUBLISH has an empty topic, or one with a wildcard."
        )


def is_resent(packet: bytes) -> bool:
    return bool(packet[0] & _DUP)


async def read_control(version: int, packet: bytes) -> Control:
    """Any packet after CONNECT but PUBLISH, as amqtt's. A filter's options take the place of its QoS."""
    kind, flags = packet[0] >> 4, packet[0] & 0x0F
    if kind not in _FLAGS:
        raise CloseConnection(Reason.PROTOCOL_ERROR, f"A packet of type {kind} is out of place.")
    if version == V31:
        flags = _FLAGS[kind]  # 3.1 leaves them open, and sets DUP on any packet that is sent again
    if flags != _FLAGS[kind]:
        raise malformed(f"A packet of type {kind} has the wrong flags.")
    data = packet[body_start(packet) :]
    if kind == DISCONNECT:
        return _read_disconnect(version, data)
    if version == V5 and kind != PINGREQ:
        data = _without_properties(kind, data)
    body, header = _Body(data), MQTTFixedHeader(kind, flags, len(data))
    control = await packet_class(header).from_stream(body, fixed_header=header)
    # amqtt turns bad UTF-8 into longer text, and then the sizes do not add up.
    match control:
        case SubscribePacket(payload=payload) if payload and payload.topics:
            size = 2 + sum(3 + len(pattern.encode()) for pattern, _ in payload.topics)
            if size == len(data) and all(_are_options(version, byte) for _, byte in payload.topics):
                return control
        case UnsubscribePacket(payload=payload) if payload and payload.topics:
            if 2 + sum(2 + len(pattern.encode()) for pattern in payload.topics) == len(data):
                return control
        case PubrelPacket() | PingReqPacket() if not body.unread:
            return control
    raise malformed(f"A packet of type {kind} has a bad body.")


def _without_properties(kind: int, data: bytes) -> bytes:
    packet_id = data[:2]
    if kind == PUBREL:  # its reason code changes nothing
        return packet_id
    found, end = read_properties(data, 2)
    if properties.SUBSCRIPTION_ID in found:
        raise CloseConnection(
            Reason.SUBSCRIPTION_IDS_NOT_SUPPORTED, "Subscription identifiers are not offered."
        )
    return packet_id + data[end:]


def _read_disconnect(version: int, data: bytes) -> Disconnect:
    found, end = read_properties(data, 1) if len(data) > 1 else ({}, len(data))
    if end != len(data) or (data and version != V5):
        raise malformed("A DISCONNECT has stray bytes.")
    # Only a normal disconnection, code 0, takes back the Will.
    return Disconnect(any(data[:1]), found.get(properties.SESSION_EXPIRY))


def _are_options(version: int, byte: int) -> bool:
    return byte & 3 != 3 and byte < (RETAINED_NEVER + RETAINED_IF_NEW if version == V5 else 3)


def _text(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise malformed("A string is not UTF-8.") from None
    if "\0" in text:
        raise malformed("A string holds a NUL.")
    return text

"""Reads whole packets of MQTT 3.1, 3.1.1 and 5 into one form. Each gives a result or a Refusal.

amqtt decodes the first two and the mqtt5 package the third. Only PUBLISH is read here, for speed.
"""

import asyncio
from dataclasses import dataclass

import mqtt5
from amqtt.adapters import BufferReader
from amqtt.codecs_amqtt import decode_data_with_length
from amqtt.errors import AMQTTError, MQTTError, NoDataError
from amqtt.mqtt import packet_class
from amqtt.mqtt.connect import ConnectVariableHeader
from amqtt.mqtt.disconnect import DisconnectPacket
from amqtt.mqtt.packet import CONNECT, DISCONNECT, PINGREQ, PUBREL, SUBSCRIBE, UNSUBSCRIBE, MQTTFixedHeader
from amqtt.mqtt.pingreq import PingReqPacket
from amqtt.mqtt.pubrel import PubrelPacket
from amqtt.mqtt.subscribe import SubscribePacket
from amqtt.mqtt.unsubscribe import UnsubscribePacket

from tablecast_broker.filters import NO_LOCAL, RETAIN_AS_PUBLISHED
from tablecast_broker.framing import Reason, Refusal, body_start, malformed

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


class Disconnect(DisconnectPacket):
    """With what version 5 adds."""

    def __init__(self, with_will: bool = False, session_expiry: int | None = None) -> None:
        super().__init__()
        self.with_will = with_will
        self.session_expiry = session_expiry


Control = SubscribePacket | UnsubscribePacket | PubrelPacket | PingReqPacket | Disconnect


class _Body(BufferReader):
    """One packet's body, so that amqtt cannot read on into the next. A long one yields to other clients."""

    def __init__(self, packet: bytes) -> None:
        start = body_start(packet)
        super().__init__(packet[start:])
        self.length = self.unread = len(packet) - start
        self._reads = 0

    async def read(self, n: int = -1) -> bytes:
        self._reads += 1
        if self._reads % _READS_A_TURN == 0:
            await asyncio.sleep(0)
        self.unread -= n
        return await super().read(n)


def read_version(packet: bytes) -> int:
    """The protocol level of a CONNECT."""
    start = body_start(packet)
    for opening, version in _VERSIONS.items():
        if packet.startswith(opening, start):
            return version
    raise Refusal(Reason.UNSUPPORTED_PROTOCOL_VERSION, "The protocol is not MQTT 3.1, 3.1.1 or 5.")


async def read_connect(version: int, packet: bytes) -> Connect:
    if version == V5:
        return _read_connect5(packet)
    body = _Body(packet)

    async def field(present: bool) -> bytes:
        return await decode_data_with_length(body) if present else b""

    # Field by field, since amqtt's ConnectPacket turns a binary password into longer text.
    try:
        header = await ConnectVariableHeader.from_stream(body, MQTTFixedHeader(CONNECT))
        client_id = _text(await field(True))
        will = Will(_text(await field(True)), await field(True)) if header.will_flag else None
        username = _text(await field(header.username_flag))
        password = await field(header.password_flag)
    except NoDataError:
        raise malformed("A CONNECT ends before its last field.") from None
    if body.unread or header.reserved_flag or header.will_qos == 3:
        raise malformed("A CONNECT has stray bytes or flags.")
    clean = header.clean_session_flag
    if not client_id and not clean:
        raise Refusal(Reason.CLIENT_ID_NOT_VALID, "An empty client id needs a clean session.")
    return Connect(client_id, username, password, header.keep_alive, clean, 0 if clean else FOREVER, will)


def _read_connect5(packet: bytes) -> Connect:
    connect = _read5(packet)
    assert isinstance(connect, mqtt5.ConnectPacket)
    if connect.authentication_method is not None:
        raise Refusal(Reason.BAD_AUTHENTICATION_METHOD, "Log in with a username and a password.")
    will = connect.will
    return Connect(
        connect.client_id,
        connect.username or "",
        connect.password or b"",
        connect.keep_alive,
        connect.clean_start,
        connect.session_expiry_interval,
        Will(will.topic, will.payload or b"", will.will_delay_interval) if will else None,
        connect.max_packet_size,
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
    if version != V5:
        payload = packet[rest:]
    elif packet.startswith(b"\0", rest):  # no properties
        payload = packet[rest + 1 :]
    else:
        publish = _read5(packet)
        assert isinstance(publish, mqtt5.PublishPacket)
        if publish.topic_alias is not None:
            raise Refusal(Reason.TOPIC_ALIAS_INVALID, "Topic aliases are not offered.")
        payload = publish.payload
    return packet[topic_at:id_at], qos, packet_id, payload


def check_topic(topic: bytes) -> None:
    if not _text(topic) or b"+" in topic or b"#" in topic:
        raise Refusal(Reason.TOPIC_NAME_INVALID, "A PUBLISH has an empty topic, or one with a wildcard.")


def is_resent(packet: bytes) -> bool:
    return bool(packet[0] & _DUP)


async def read_control(version: int, packet: bytes) -> Control:
    """Any packet after CONNECT but PUBLISH, as amqtt's. A filter's options take the place of its QoS."""
    kind, flags = packet[0] >> 4, packet[0] & 0x0F
    if kind not in _FLAGS:
        raise Refusal(Reason.PROTOCOL_ERROR, f"A packet of type {kind} is out of place.")
    if version == V31:
        flags = _FLAGS[kind]  # 3.1 leaves them open, and sets DUP on any packet that is sent again
    if flags != _FLAGS[kind]:
        raise malformed(f"A packet of type {kind} has the wrong flags.")
    if version == V5:
        return _translate(_read5(packet))
    body = _Body(packet)
    header = MQTTFixedHeader(kind, flags, body.length)
    try:
        control = await packet_class(header).from_stream(body, fixed_header=header)
    except (AMQTTError, MQTTError, NoDataError):
        control = None
    # amqtt passes over bad UTF-8 and a filter that is cut short. Then the sizes do not add up.
    match control:
        case SubscribePacket(payload=payload) if payload and payload.topics:
            size = 2 + sum(3 + len(pattern.encode()) for pattern, _ in payload.topics)
            if size == body.length and all(qos < 3 for _, qos in payload.topics):
                return control
        case UnsubscribePacket(payload=payload) if payload and payload.topics:
            if 2 + sum(2 + len(pattern.encode()) for pattern in payload.topics) == body.length:
                return control
        case PubrelPacket() | PingReqPacket() if not body.unread:
            return control
        case DisconnectPacket() if not body.unread:
            return Disconnect()
    raise malformed(f"A packet of type {kind} has a bad body.")


def _translate(packet: mqtt5.Packet) -> Control:
    match packet:
        case mqtt5.SubscribePacket(subscription_id=int()):
            raise Refusal(Reason.SUBSCRIPTION_IDS_NOT_SUPPORTED, "Subscription identifiers are not offered.")
        case mqtt5.SubscribePacket(topic_filters=wanted) if wanted:
            return SubscribePacket.build(
                [(each.pattern, _options(each)) for each in wanted], packet.packet_id
            )
        case mqtt5.UnsubscribePacket(patterns=patterns) if patterns:
            return UnsubscribePacket.build(patterns, packet.packet_id)
        case mqtt5.PubRelPacket():
            return PubrelPacket.build(packet.packet_id)
        case mqtt5.PingReqPacket():
            return PingReqPacket()
        case mqtt5.DisconnectPacket():
            normal = packet.reason_code == mqtt5.DisconnectReasonCode.NORMAL_DISCONNECTION
            return Disconnect(not normal, packet.session_expiry_interval)
    raise Refusal(Reason.PROTOCOL_ERROR, "A SUBSCRIBE or UNSUBSCRIBE names no filter.")


def _options(wanted: mqtt5.TopicFilter) -> int:
    flags = NO_LOCAL * wanted.no_local | RETAIN_AS_PUBLISHED * wanted.retain_as_published
    return int(wanted.max_qos) | flags | int(wanted.retain_handling) << 4


def _read5(packet: bytes) -> mqtt5.Packet:
    try:
        result, length = mqtt5.read(memoryview(packet))
    except (ValueError, IndexError):
        raise malformed(f"A packet of type {packet[0] >> 4} is not valid MQTT 5.") from None
    if length != len(packet):
        raise malformed(f"A packet of type {packet[0] >> 4} has stray bytes.")
    return result


def _text(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise malformed("A string is not UTF-8.") from None
    if "\0" in text:
        raise malformed("A string holds a NUL.")
    return text

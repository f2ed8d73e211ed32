"""The packets to a client that differ between versions of MQTT."""

import math
from functools import lru_cache

import mqtt5
from amqtt.mqtt import connack

from tablecast_broker.decoding import V5, V311, Connect
from tablecast_broker.framing import Reason, encode_length
from tablecast_broker.interface import Limits

# The forms in which a message is sent: before version 5, in version 5, and in version 5 with its retain flag
# as published. Each is encoded at most once for all its readers.
PLAIN, PLAIN5, FLAGGED5 = range(3)

_RETURN_CODES = {
    Reason.UNSUPPORTED_PROTOCOL_VERSION: connack.UNACCEPTABLE_PROTOCOL_VERSION,
    Reason.CLIENT_ID_NOT_VALID: connack.IDENTIFIER_REJECTED,
    Reason.SERVER_UNAVAILABLE: connack.SERVER_UNAVAILABLE,
    Reason.CONNECTION_RATE_EXCEEDED: connack.SERVER_UNAVAILABLE,
    Reason.BAD_USER_NAME_OR_PASSWORD: connack.BAD_USERNAME_PASSWORD,
    Reason.NOT_AUTHORIZED: connack.NOT_AUTHORIZED,
}


def encode_topic(topic: str) -> bytes:
    data = topic.encode()
    return len(data).to_bytes(2) + data


def publish(topic: bytes, payload: bytes, version5: bool, retain: bool) -> bytes:
    """A PUBLISH at QoS 0, on a topic from `encode_topic`."""
    if version5:
        topic += b"\0"  # no properties
    length = len(topic) + len(payload)
    return b"".join((b"\x31" if retain else b"\x30", encode_length(length), topic, payload))


@lru_cache(maxsize=4096)
def plain_header(length: int) -> bytes:
    """What `publish` puts before the topic in the form PLAIN."""
    return b"\x30" + encode_length(length)


def accept(version: int, connect: Connect, client_id: str, resumed: bool, limits: Limits) -> bytes:
    if version != V5:
        present = resumed and version == V311  # 3.1 has no such flag
        return connack.ConnackPacket.build(present, connack.CONNECTION_ACCEPTED).to_bytes()
    shortened = connect.session_expiry > limits.kept_seconds
    return mqtt5.ConnAckPacket(
        session_present=resumed,
        assigned_client_id=None if connect.client_id else client_id,
        session_expiry_interval=math.ceil(limits.kept_seconds) if shortened else None,
        max_packet_size=min(limits.max_packet_bytes, 2**28),
        topic_alias_max=0,
        subscription_id_available=False,
        shared_subscription_available=False,
    ).write()


def refuse(version: int, reason: Reason, text: str | None) -> bytes:
    """The CONNACK for a refusal; nothing where the version has no code for it."""
    if version == V5:
        shutting_down = reason is Reason.SERVER_SHUTTING_DOWN
        code = mqtt5.ConnAckReasonCode(Reason.SERVER_UNAVAILABLE if shutting_down else reason)
        return mqtt5.ConnAckPacket(reason_code=code, reason_str=text).write()
    if reason in _RETURN_CODES:
        return connack.ConnackPacket.build(0, _RETURN_CODES[reason]).to_bytes()
    return b""


def disconnect(version: int, reason: Reason, text: str | None) -> bytes:
    """Only version 5 lets a server send one."""
    if version != V5:
        return b""
    return mqtt5.DisconnectPacket(reason_code=mqtt5.DisconnectReasonCode(reason), reason_str=text).write()


def suback5(packet_id: int, reasons: list[Reason]) -> bytes:
    codes = {reason: mqtt5.SubAckReasonCode(reason) for reason in set(reasons)}
    return mqtt5.SubAckPacket(packet_id, [codes[reason] for reason in reasons]).write()


def unsuback5(packet_id: int, reasons: list[Reason]) -> bytes:
    codes = {reason: mqtt5.UnsubAckReasonCode(reason) for reason in set(reasons)}
    return mqtt5.UnsubAckPacket(packet_id, [codes[reason] for reason in reasons]).write()

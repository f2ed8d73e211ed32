"""Cuts a byte stream into whole MQTT packets, and names the reasons to refuse one."""

from enum import IntEnum

from amqtt.mqtt.packet import CONNECT


class Reason(IntEnum):
    """The reason codes of MQTT 5 that this broker sends."""

    SUCCESS = 0x00
    NO_SUBSCRIPTION_EXISTED = 0x11
    MALFORMED_PACKET = 0x81
    PROTOCOL_ERROR = 0x82
    UNSUPPORTED_PROTOCOL_VERSION = 0x84
    CLIENT_ID_NOT_VALID = 0x85
    BAD_USER_NAME_OR_PASSWORD = 0x86
    NOT_AUTHORIZED = 0x87
    SERVER_UNAVAILABLE = 0x88
    SERVER_SHUTTING_DOWN = 0x8B
    BAD_AUTHENTICATION_METHOD = 0x8C
    KEEP_ALIVE_TIMEOUT = 0x8D
    SESSION_TAKEN_OVER = 0x8E
    TOPIC_FILTER_INVALID = 0x8F
    TOPIC_NAME_INVALID = 0x90
    TOPIC_ALIAS_INVALID = 0x94
    PACKET_TOO_LARGE = 0x95
    QUOTA_EXCEEDED = 0x97
    SHARED_SUBSCRIPTIONS_NOT_SUPPORTED = 0x9E
    CONNECTION_RATE_EXCEEDED = 0x9F
    SUBSCRIPTION_IDS_NOT_SUPPORTED = 0xA1


class CloseConnection(Exception):
    """Raised to close a connection. The text never quotes the client, so it is safe in a log."""

    def __init__(self, reason: Reason, text: str) -> None:
        super().__init__(text)
        self.reason = reason


class LoginFailed(CloseConnection):
    """The host has refused a login. It knows the exact cause, so logging it is left to the host."""


def malformed(text: str) -> CloseConnection:
    return CloseConnection(Reason.MALFORMED_PACKET, text)


def encode_length(length: int) -> bytes:
    """The remaining length of a fixed header: seven bits a byte, the lowest first."""
    if length < 0x80:
        return length.to_bytes()
    return (length & 0x7F | 0x80).to_bytes() + encode_length(length >> 7)


def body_start(packet: bytes) -> int:
    """Where the fixed header of a whole packet ends."""
    at = 1
    while packet[at] & 0x80:
        at += 1
    return at + 1


class Framer:
    def __init__(self, max_packet_bytes: int, expects_connect: bool = True) -> None:
        self._limit = max_packet_bytes
        self._data = b""
        self._at = 0
        self._expects_connect = expects_connect

    def feed(self, data: bytes) -> None:
        self._data = self._data[self._at :] + data
        self._at = 0

    def take(self) -> bytes | None:
        """The next whole packet, if it is here. One that is too large is refused from its header."""
        data, start = self._data, self._at
        if start == len(data):
            return None
        if self._expects_connect and data[start] != CONNECT << 4:
            raise CloseConnection(Reason.PROTOCOL_ERROR, "The first packet is not an MQTT CONNECT.")
        at, length = start + 1, 0
        for shift in (0, 7, 14, 21):
            if at == len(data):
                return None
            byte = data[at]
            at += 1
            length |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        else:
            raise malformed("A packet's length takes more than four bytes.")
        end = at + length
        if end - start > self._limit:
            raise CloseConnection(
                Reason.PACKET_TOO_LARGE, f"A packet is over {self._limit} bytes (max_packet_bytes)."
            )
        if end > len(data):
            return None
        self._expects_connect = False
        if end == len(data):
            self._data, self._at = b"", 0
        else:
            self._at = end
        return data[start:end]

"""Reads the properties that MQTT 5 adds to a client's packets.

The mqtt5 package, which writes them, will not do here: a string that is not UTF-8 makes it panic.
"""

from tablecast_broker.framing import CloseConnection, Reason, malformed

SUBSCRIPTION_ID = 0x0B
SESSION_EXPIRY = 0x11
AUTHENTICATION_METHOD = 0x15
WILL_DELAY = 0x18
RECEIVE_MAXIMUM = 0x21
TOPIC_ALIAS = 0x23
USER_PROPERTY = 0x26
MAX_PACKET_SIZE = 0x27

MAX_PROPERTIES = 100

_INTEGER_BYTES = {
    **dict.fromkeys((0x01, 0x17, 0x19), 1),
    **dict.fromkeys((RECEIVE_MAXIMUM, 0x22, TOPIC_ALIAS), 2),
    **dict.fromkeys((0x02, SESSION_EXPIRY, WILL_DELAY, MAX_PACKET_SIZE), 4),
}
_STRINGS = {**dict.fromkeys((0x03, 0x08, 0x09, AUTHENTICATION_METHOD, 0x16, 0x1C, 0x1F), 1), USER_PROPERTY: 2}


def read_properties(packet: bytes, at: int) -> tuple[dict[int, int], int]:
    """The properties that start at `at`, and where they end. No string is of use here, so each reads as 0."""
    length, at = _variable_integer(packet, at)
    end = at + length
    found: dict[int, int] = {}
    for _ in range(MAX_PROPERTIES + 1):
        if at == end <= len(packet):
            return found, end
        if at > end or end > len(packet):
            raise malformed("A packet's properties do not fit their length.")
        name, at = packet[at], at + 1
        if name in found and name != USER_PROPERTY:
            raise CloseConnection(Reason.PROTOCOL_ERROR, f"Property {name} is given twice.")
        if name in _INTEGER_BYTES:
            found[name] = int.from_bytes(packet[at : at + _INTEGER_BYTES[name]])
            at += _INTEGER_BYTES[name]
        elif name in _STRINGS:
            found[name] = 0
            for _ in range(_STRINGS[name]):
                at += 2 + int.from_bytes(packet[at : at + 2])
        elif name == SUBSCRIPTION_ID:
            found[name], at = _variable_integer(packet, at)
        else:
            raise malformed(f"Property {name} is not one that a client sends.")
    raise CloseConnection(Reason.QUOTA_EXCEEDED, f"A packet has over {MAX_PROPERTIES} properties.")


def _variable_integer(packet: bytes, at: int) -> tuple[int, int]:
    value = 0
    for count, byte in enumerate(packet[at : at + 4]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, at + count + 1
    raise malformed("A variable-length integer does not end.")

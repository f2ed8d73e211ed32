"""Subscriptions, live and retained messages, and what version 5 adds."""

import mqtt5
import pytest

from tablecast_broker import outbox
from tests.support import wire
from tests.support.server import until

WILL = ("sessions/ann/command", "AWAY")
KEEP = b"\x11\0\0\1\0"  # a session expiry of 256 seconds


def read5(kind, body):
    return mqtt5.read(memoryview(wire.packet(kind << 4, body)))[0]


def test_subscriptions_are_granted_at_qos_0_and_bad_filters_one_by_one(rig, version):
    client = rig.wire(version=version).login()
    bad = 0x8F if version == 5 else 0x80
    codes = client.subscribe("a/#/b", "a/+", "", "a+", "a/b#", "a\0", "/", options=2)
    assert codes == [bad, 0, bad, bad, bad, bad, 0]
    rig.publish("a/b", b"x")
    assert client.read() == (wire.PUBLISH, 0, b"\0\3a/b" + b"\0" * (version == 5) + b"x")


def test_retained_messages_are_replaced_and_cleared(rig):
    live = rig.wire().login()
    live.subscribe("#", "a/+")
    messages = [("a/b", b"1", True), ("a/c", b"2", True), ("a/b", b"3", True), ("a/c", b"", True)]
    rig.publish_all([*messages, ("a/d", b"4", False)])
    assert [message.payload for message in live.drain()] == [b"1", b"2", b"3", b"", b"4"]
    late = rig.wire().login()
    late.subscribe("#")
    assert late.drain() == [("a/b", b"3", True)]


def test_retained_state_comes_before_the_moves_that_go_with_it(rig):
    order = ["sessions/ann/moves", "rooms/A/turn", "sessions/ann/hand", "sessions/ann/moves"]
    rig.publish_all([(topic, b"x", True) for topic in order])
    ann = rig.wire().login("ann")
    ann.subscribe("#")
    assert [message.topic for message in ann.drain()] == order[1:]


@pytest.mark.parametrize("size", [0, 120, 123, 124, 16_379, 65_530, 65_536, 2_097_152])
def test_a_message_of_any_size_arrives_whole(rig, size):
    clients = [rig.wire(websocket=True).login(), rig.wire(version=5).login()]
    for client in clients:
        client.subscribe("é")
    rig.publish("é", b"x" * size)
    assert [client.message() for client in clients] == [("é", b"x" * size, False)] * 2


def test_a_crowd_is_written_to_over_several_turns_and_after_the_reply(rig, monkeypatch):
    monkeypatch.setattr(outbox, "FLUSHES_A_TURN", 2)
    crowd = [rig.wire().login() for _ in range(5)]
    player = rig.wire().login("ann")
    for client in (*crowd, player):
        client.subscribe("#")
        client.drain()

    def publish_twice():
        rig.broker.publish([("rooms/A/turn", b"1", False), ("sessions/ann/reply", b"ok", False)])
        waiting = [client.username for client in rig.broker._clients if client.outbox.pending]
        rig.broker.publish([("rooms/A/turn", b"2", False)])
        return waiting

    assert rig.call(publish_twice) == [""] * 3
    for client in crowd:
        assert [client.message().payload for _ in range(2)] == [b"1", b"2"]
    assert [player.message().payload for _ in range(3)] == [b"1", b"ok", b"2"]


def test_a_batch_is_one_write_and_takes_the_acknowledgement_along(rig):
    ann = rig.wire(websocket=True).login("ann")
    ann.subscribe("#")
    ann.frames.clear()
    rig.publish_all([(f"rooms/{n}", b"x", True) for n in range(20)])
    ann.wait("rooms/19")
    assert len(ann.frames) == 1

    def command(username, payload):
        rig.broker.publish([("sessions/ann/reply", payload, False)])

    rig.host.command = command
    ann.command("PASS", 1)
    assert [ann.read().kind, ann.read().kind] == [wire.PUBACK, wire.PUBLISH]
    assert len(ann.frames) == 2


def test_a_version_5_connack_declares_what_is_not_offered(start):
    rig = start(max_packet_bytes=5000, kept_seconds=100)
    connack = read5(wire.CONNACK, rig.wire(version=5).login("ann", client_id="a", properties=KEEP).connack)
    assert not connack.shared_subscription_available
    assert not connack.subscription_id_available
    assert connack.topic_alias_max == 0
    assert (connack.max_packet_size, connack.session_expiry_interval) == (5000, 100)
    assert connack.assigned_client_id is None


def test_an_assigned_client_id_resumes_its_session(rig):
    with rig.wire(version=5).login("ann", properties=KEEP) as first:
        assigned = read5(wire.CONNACK, first.connack).assigned_client_id
    assert rig.wire(version=5).login("ann", client_id=assigned, clean=False).session_present


@pytest.mark.parametrize(
    ("packet", "code"),
    [
        (wire.publish("sessions/ann/command", "x", version=5, properties=b"\x23\0\1"), 0x94),
        (wire.subscribe("#", version=5, properties=b"\x0b\1"), 0xA1),
        (wire.subscribe(b"\xff", version=5), 0x81),
        (wire.subscribe("#", version=5, options=0x30), 0x81),
        (wire.publish("a", "x", version=5, properties=b"\x26\0\0\0\0" * 101), 0x97),
        (wire.packet(0xE0, b"\0\5" + KEEP), 0x82),
    ],
    ids=["alias", "identifier", "utf-8", "options", "properties", "expiry"],
)
def test_version_5_is_told_why_it_is_disconnected(rig, packet, code, capfd):
    ann = rig.wire(version=5).login("ann")
    ann.send(packet)
    disconnect = read5(wire.DISCONNECTED, ann.expect(wire.DISCONNECTED))
    assert disconnect.reason_code == code
    assert disconnect.reason_str.endswith(".")
    assert ann.until_closed() == rig.host.commands == []
    assert capfd.readouterr().err == ""


def test_version_5_refusals_that_keep_the_connection(rig):
    client = rig.wire(version=5).login()
    assert client.subscribe("$share/group/rooms/+", "a") == [0x9E, 0]
    assert client.unsubscribe("a", "a") == [0, 0x11]


def test_enhanced_authentication_is_refused(rig):
    assert rig.wire(version=5).connect("ann", properties=b"\x15" + wire.string("SCRAM-SHA-1")) == 0x8C


def test_a_commands_properties_are_passed_over(rig):
    ann = rig.wire(version=5).login("ann")
    properties = (
        b"\x01\1\x08" + wire.string("reply/here") + b"\x26" + wire.string("k") + wire.string("v" * 200)
    )
    ann.command("READY", 1, properties=properties)
    ann.expect(wire.PUBACK)
    assert rig.host.commands == [("ann", b"READY")]


@pytest.mark.parametrize(("options", "counts"), [(0x00, [1, 1]), (0x10, [1, 0]), (0x20, [0, 0])])
def test_retain_handling(rig, options, counts):
    rig.publish("a", b"x")
    client = rig.wire(version=5).login()
    for count in counts:
        client.subscribe("a", options=options)
        assert len(client.drain()) == count


def test_retain_as_published(rig):
    flagged, plain, old = rig.wire(version=5).login(), rig.wire(version=5).login(), rig.wire().login()
    for client, options in [(flagged, 0x08), (plain, 0), (old, 0)]:
        client.subscribe("#", options=options)
    rig.publish_all([("state", b"x", True), ("reply", b"x", False)])
    flags = [[message.retain for message in client.drain()] for client in (flagged, plain, old)]
    assert flags == [[True, False], [False, False], [False, False]]


def test_a_message_over_the_clients_maximum_packet_size_is_left_out(rig):
    messages = [("a", b"x" * 94, True), ("b", b"x" * 95, True), ("c", b"x", True)]
    rig.publish_all(messages)
    client = rig.wire(version=5).login(properties=b"\x27\0\0\0\x64")
    client.subscribe("#")
    rig.publish_all(messages)
    assert sorted(message.topic for message in client.drain()) == ["a", "a", "c", "c"]


@pytest.mark.parametrize(("body", "sent"), [(b"", 0), (b"\0", 0), (b"\0\0", 0), (b"\4", 1), (b"\x80\0", 1)])
def test_disconnect_with_will(rig, body, sent):
    ann = rig.wire(version=5).login("ann", will=WILL)
    ann.send(wire.packet(0xE0, body))
    assert ann.until_closed() == []
    assert rig.host.commands == [("ann", b"AWAY")] * sent


def test_a_delayed_will_waits_for_the_client_to_return(start):
    rig = start()
    delayed = {"will": WILL, "will_properties": b"\x18\0\0\0\x64", "properties": KEEP, "client_id": "phone"}
    rig.wire(version=5).login("ann", **delayed).close()
    rig.settle(0)
    rig.wire(version=5).login("ann", clean=False, **delayed).close()
    rig.settle(0)
    assert rig.host.commands == []
    rig.wire(version=5).login("ann", client_id="phone")  # a clean start ends the session, and so the wait
    assert rig.host.commands == [("ann", b"AWAY")]

    brief = start(kept_seconds=0.05)
    brief.wire(version=5).login("ann", **delayed).close()
    until(lambda: brief.host.commands == [("ann", b"AWAY")])

"""Who may read and write what. Each fault that these guard against is shown in test_stock_amqtt.py."""

import socket

import pytest

from tests.support import wire
from tests.support.server import until

STATE = [
    ("sessions/ann", b"seat", True),
    ("sessions/ann/hand", b"ann's", True),
    ("sessions/anna/hand", b"anna's", True),
    ("sessions/bob/hand", b"bob's", True),
    ("sessions//hand", b"nobody's", True),
    ("rooms/A/turn", b"ann", True),
]


def topics(messages):
    return [message.topic for message in messages]


@pytest.mark.parametrize("username", [None, "", "ann"])
@pytest.mark.parametrize(
    ("pattern", "public", "own"),
    [
        ("#", ["rooms/A/turn"], ["sessions/ann", "sessions/ann/hand"]),
        ("+/+/+", ["rooms/A/turn"], ["sessions/ann/hand"]),
        ("sessions/#", [], ["sessions/ann", "sessions/ann/hand"]),
        ("sessions/+/hand", [], ["sessions/ann/hand"]),
        ("sessions/bob/hand", [], []),
        ("+/bob/#", [], []),
        ("sessions//hand", [], []),
        ("$SYS/#", [], []),
    ],
)
def test_any_filter_is_granted_and_delivers_only_what_may_be_read(rig, username, pattern, public, own):
    readable = sorted(public + own if username else public)
    before, after = rig.wire().login(username), rig.wire().login(username)
    assert before.subscribe(pattern) == [0]
    rig.publish_all(STATE)
    assert after.subscribe(pattern) == [0]
    assert sorted(topics(before.drain())) == sorted(topics(after.drain())) == readable


def test_the_rule_holds_on_every_version_and_transport(any_rig, version):
    any_rig.publish_all(STATE)
    bob = any_rig.wire(version=version).login("bob")
    bob.subscribe("#")
    any_rig.publish_all(STATE)
    assert bob.drain() == [
        ("rooms/A/turn", b"ann", True),
        ("sessions/bob/hand", b"bob's", True),
        ("sessions/bob/hand", b"bob's", False),
        ("rooms/A/turn", b"ann", False),
    ]


def test_a_new_connection_gets_nothing_for_the_filters_of_others(rig):
    rig.publish_all(STATE)
    rig.wire().login("ann").subscribe("#")
    assert rig.wire().login().drain() == []


@pytest.mark.parametrize("username", [None, "ann"])
def test_a_forbidden_publish_is_acknowledged_and_dropped(rig, version, username):
    reader = rig.wire().login("bob")
    reader.subscribe("#", "$SYS/#", "sessions/bob/command")
    sender = rig.wire(version=version).login(username)
    forbidden = ["rooms/A/turn", "sessions/bob/command", "sessions/ann/hand", "sessions//command", "$SYS/x"]
    for topic in [*forbidden, "sessions/ann/command/more", "sessions/None/command"]:
        for qos, answer in enumerate([None, wire.PUBACK, wire.PUBREC]):
            sender.publish(topic, "forged", qos, retain=True, packet_id=7)
            assert answer is None or sender.expect(answer) == b"\0\7"
    sender.subscribe("#")
    assert sender.drain() == reader.drain() == rig.host.commands == []


@pytest.mark.parametrize("username", [None, "ann"])
@pytest.mark.parametrize("topic", ["rooms/A/turn", "sessions/bob/command", "sessions//command"])
def test_a_forbidden_will_is_ignored(rig, version, username, topic):
    bob = rig.wire().login("bob")
    bob.subscribe("#", "sessions/bob/command")
    rig.wire(version=version).login(username, will=(topic, "forged")).close()
    rig.settle(1)
    bob.subscribe("#")
    assert bob.drain() == rig.host.commands == []


def test_a_will_on_the_command_topic_is_a_command_unless_the_client_says_goodbye(any_rig, version):
    for payload, goodbye in [("unsent", wire.DISCONNECT), ("AWAY", b"")]:
        with any_rig.wire(version=version).login("ann", will=("sessions/ann/command", payload)) as ann:
            ann.send(goodbye)
        any_rig.settle(0)
    assert any_rig.host.commands == [("ann", b"AWAY")]


def test_a_command_is_never_retained_or_replayed(rig):
    rig.host.replies = False
    with rig.wire().login("ann", will=("sessions/ann/command", "AWAY")) as ann:
        ann.command("READY", retain=True)
    rig.settle(0)
    ann = rig.wire().login("ann")
    ann.subscribe("#", "sessions/ann/command")
    assert ann.drain() == []
    assert rig.host.commands == [("ann", b"READY"), ("ann", b"AWAY")]


def test_a_command_is_echoed_only_to_those_who_name_its_topic(rig):
    rig.host.replies = False
    sender, tab, monitor = rig.wire(version=5).login("ann"), rig.wire().login("ann"), rig.wire().login("ann")
    tab.subscribe("sessions/ann/#")
    monitor.subscribe("sessions/ann/command")
    sender.subscribe("sessions/ann/command", options=0x04)  # no local
    bob = rig.wire().login("bob")
    bob.subscribe("sessions/ann/command")
    sender.command("SNAP", retain=True)
    assert sender.drain() == tab.drain() == bob.drain() == []
    assert monitor.drain() == [("sessions/ann/command", b"SNAP", False)]
    monitor.unsubscribe("sessions/ann/command")
    sender.subscribe("sessions/ann/command")
    sender.command("PASS")
    assert [message.payload for message in sender.drain() + monitor.drain()] == [b"PASS"]


@pytest.mark.parametrize("qos", [0, 1, 2])
def test_commands_count_when_the_client_writes_everything_at_once_and_closes(any_rig, version, qos):
    commands = [
        wire.publish("sessions/ann/command", str(n), qos, packet_id=n + 1, version=version)
        for n in range(100)
    ]
    with any_rig.wire() as ann:
        ann.send(wire.connect("ann", version=version), *commands, wire.DISCONNECT)
    until(lambda: "-ann" in any_rig.host.presence)
    assert any_rig.host.commands == [("ann", b"%d" % n) for n in range(100)]


def test_a_subscription_and_a_command_in_one_write_are_taken_in_order(any_rig, version):
    any_rig.publish("sessions/ann/hand", b"[]")
    ann = any_rig.wire(version=version).login("ann")
    ann.send(
        wire.subscribe("sessions/ann/#", version=version),
        wire.publish("sessions/ann/command", "seen", version=version),
        wire.unsubscribe("sessions/ann/#", version=version),
        wire.publish("sessions/ann/command", "unseen", version=version),
    )
    ann.expect(wire.SUBACK)
    ann.expect(wire.UNSUBACK)
    assert [message.payload for message in ann.drain()] == [b"[]", b"seen"]


def test_a_client_that_has_shut_its_sending_side_is_answered(start):
    ann = start().wire()
    ann.send(wire.connect("ann"), wire.subscribe("#"), wire.publish("sessions/ann/command", "HELLO"))
    ann.socket.shutdown(socket.SHUT_WR)
    assert [packet.kind for packet in ann.until_closed()] == [wire.CONNACK, wire.SUBACK, wire.PUBLISH]


def test_a_qos_2_command_counts_once(rig, version):
    ann = rig.wire(version=version).login("ann")
    for payload in ("first", "the same id, released"):
        for dup in (False, True):
            ann.command(payload, 2, packet_id=9, dup=dup)
            assert ann.expect(wire.PUBREC) == b"\0\x09"
        ann.send(wire.packet(0x62, b"\0\x09"))
        assert ann.expect(wire.PUBCOMP) == b"\0\x09"
    assert rig.host.commands == [("ann", b"first"), ("ann", b"the same id, released")]


def test_a_qos_2_command_counts_once_across_connections(rig):
    for payload, dup in [("first", False), ("first", True), ("a new program's first", False)]:
        with rig.wire().login("ann", client_id="button", clean=False) as ann:
            ann.command(payload, 2, dup=dup)
            ann.expect(wire.PUBREC)
    assert rig.host.commands == [("ann", b"first"), ("ann", b"a new program's first")]

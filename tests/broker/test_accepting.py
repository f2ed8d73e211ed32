"""Many clients at once, and taking a login back."""

import asyncio
import socket

import pytest

from tablecast_broker import Login
from tablecast_broker.acceptor import Acceptor
from tests.support import wire
from tests.support.server import until


def test_a_crowd_is_accepted_in_a_few_turns_of_the_loop(rig):
    made = []

    async def turns_for(count):
        acceptor = Acceptor(lambda: made.append(asyncio.Protocol()) or made[-1], None, 1)
        port, turns = await acceptor.listen("127.0.0.1", 0), 0
        crowd = [socket.create_connection(("127.0.0.1", port)) for _ in range(count)]
        while len(made) < count:
            turns += 1
            await asyncio.sleep(0)
        await acceptor.close()
        for each in crowd:
            each.close()
        return turns

    assert rig.run(turns_for(120)) < 10


def test_disconnecting_a_user_delivers_what_was_published_and_sends_no_will(any_rig):
    will = ("sessions/ann/command", "LEAVE")
    tabs = [any_rig.wire(version=5).login("ann", will=will) for _ in range(2)]
    bob = any_rig.wire().login("bob")
    for tab in tabs:
        tab.subscribe("sessions/ann/#")
    any_rig.publish("sessions/ann/reply", b"why", retain=False)
    any_rig.call(any_rig.broker.disconnect, "ann")
    for tab in tabs:
        assert (tab.expect(wire.DISCONNECTED)[0], tab.message().payload) == (0x87, b"why")
    any_rig.settle(1)
    assert (any_rig.host.commands, any_rig.host.presence[-1], bob.drain()) == ([], "-ann", [])


def test_disconnecting_a_user_ends_a_login_that_is_being_checked(rig):
    checking, checked = [], asyncio.Event()

    async def authenticate(*_):
        checking.append(True)
        await checked.wait()
        return Login.ACCEPTED

    rig.host.authenticate = authenticate
    ann = rig.wire()
    ann.send(wire.connect("ann"), wire.publish("sessions/ann/command", "HELLO"))
    until(lambda: checking)
    rig.call(rig.broker.disconnect, "ann")
    rig.call(checked.set)
    assert ann.expect(wire.CONNACK)[1] == 5
    until(lambda: not rig.broker._clients)
    assert rig.host.presence == rig.host.commands == []


@pytest.mark.parametrize(
    ("password", "properties", "code"),
    [
        (b"wrong", b"", 0x86),
        (wire.SECRET, b"\x15" + wire.string("SCRAM"), 0x8C),
        (wire.SECRET, b"\x21\0\0", 0x82),  # a Receive Maximum of 0
        (wire.SECRET, b"", 0x95),  # an assigned client id does not fit
    ],
)
def test_a_connack_that_is_too_large_loses_only_its_sentence(rig, password, properties, code):
    client = rig.wire(version=5)
    assert client.connect("ann", password, properties=b"\x27\0\0\0\x1e" + properties) == code
    assert len(client.connack) <= 28


def test_so_does_a_disconnect(rig):
    client = rig.wire(version=5).login(client_id="a", properties=b"\x27\0\0\0\x1e")
    client.publish("#", "")
    assert client.expect(wire.DISCONNECTED)[0] == 0x90


def test_a_shared_subscription_is_refused_before_version_5_too(rig):
    assert rig.wire().login().subscribe("$share/group/rooms/+", "rooms/+") == [0x80, 0]

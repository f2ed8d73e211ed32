"""Answers never overtake the retained messages that were asked for before them."""

import time

import pytest

from tablecast_broker import client as client_module
from tablecast_broker import outbox
from tests.support import wire
from tests.support.server import until

ROOMS = [f"rooms/{n}" for n in range(1200)]


def fill(rig, size=200):
    rig.publish_all([*((room, bytes(size), True) for room in ROOMS), ("games/punto", b"x", True)])


def test_each_answer_follows_the_backlog_before_it(any_rig, version):
    fill(any_rig)
    client = any_rig.wire(version=version).login()
    client.send(
        wire.subscribe("rooms/+", version=version),
        wire.PINGREQ,
        wire.subscribe("games/+", packet_id=2, version=version),
        wire.unsubscribe("hosts/+", packet_id=3, version=version),
    )
    counts = []
    for kind in (wire.SUBACK, wire.PINGRESP, wire.SUBACK, wire.UNSUBACK):
        client.expect(kind)
        counts.append(len(client.messages))
    assert counts == [0, 1200, 1200, 1201]


def test_a_ping_follows_the_state_of_a_resumed_session(rig):
    rig.wire().login("ann", client_id="a", clean=False).subscribe("rooms/+")
    fill(rig)
    assert len(rig.wire().login("ann", client_id="a", clean=False).drain()) == 1200


@pytest.fixture
def skip_time(monkeypatch):
    """Moves the clock by which the broker judges a client's silence."""

    class Clock:
        skipped = 0
        perf_counter = time.perf_counter

        def monotonic(self):
            return time.monotonic() + self.skipped

    clock = Clock()
    for module in (client_module, outbox):
        monkeypatch.setattr(module, "time", clock)
    return lambda seconds: setattr(clock, "skipped", clock.skipped + seconds)


def test_a_keep_alive_is_answered_during_a_long_backlog(rig, skip_time):
    fill(rig, 20_000)  # more than the kernel buffers
    slow = rig.wire(window=65_536).login(keep_alive=60)
    slow.subscribe("rooms/+")
    (client,) = rig.broker._clients
    until(lambda: client.socket._waiter and not client.socket._waiter.done())  # its silence counts from here
    skip_time(60)
    assert len(slow.drain()) < 1200


def test_a_reader_that_only_reads_is_not_timed_out_and_gets_its_answers_in_order(rig, skip_time):
    fill(rig, 20_000)
    slow = rig.wire(window=65_536).login("ann", keep_alive=60)
    slow.send(wire.subscribe("rooms/+"), wire.PINGREQ)
    slow.expect(wire.SUBACK)
    (client,) = rig.broker._clients
    for _ in range(2):
        skip_time(60)
        for _ in range(400):
            slow.message()
        rig.call(client._watch, 90, "The keep-alive's timer is due.")
    slow.send(wire.PINGREQ)  # a keep-alive, whose answer would be taken for the first ping's
    slow.expect(wire.PINGRESP)
    assert len(slow.messages) == 400
    slow.expect(wire.PINGRESP)


def test_answers_that_wait_are_bounded(start):
    rig = start(max_unsent_bytes=10_000)
    fill(rig, 20_000)
    deaf = rig.wire(window=4096).login("deaf")
    deaf.send(wire.subscribe("rooms/+"), wire.PINGREQ * 100)
    until(lambda: "-deaf" in rig.host.presence, "the disconnection")

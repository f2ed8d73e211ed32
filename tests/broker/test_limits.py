"""Limits, fairness and memory. Work is counted in messages and turns of the loop, never timed."""

import asyncio
import gc
import logging
import threading
import time
import tracemalloc

import pytest

from tablecast_broker import Login, encoding, outbox, overrides, throttle
from tablecast_broker import client as client_module
from tests.support import wire
from tests.support.server import until

PAGE = bytes(1000)


class Turns:
    """The most calls that a function gets in one turn of the event loop."""

    def __init__(self, function):
        self.function = function
        self.total = self.most = self.now = 0

    def __call__(self, *arguments):
        if not self.now:
            asyncio.get_running_loop().call_soon(setattr, self, "now", 0)
        self.total += 1
        self.now += 1
        self.most = max(self.most, self.now)
        return self.function(*arguments)


def alive(*names):
    gc.collect()
    modules = ("tablecast_broker", "amqtt")
    kinds = [kind for kind in map(type, gc.get_objects()) if kind.__name__ in names]
    return sum(kind.__module__.startswith(modules) for kind in kinds)


def test_a_packet_over_the_limit_is_refused_from_its_header(start, way):
    rig = start(max_packet_bytes=1000, **way)
    ann = rig.wire(version=5).login("ann")
    largest = wire.publish("sessions/ann/command", bytes(974), version=5)
    assert len(largest) == 1000
    ann.send(largest, b"\x30" + wire.varint(998))
    body = ann.expect(wire.DISCONNECTED)
    assert body[0] == 0x95
    assert b"1000 bytes (max_packet_bytes)" in body
    assert len(rig.host.commands) == 1

    stranger = rig.wire()
    stranger.send(b"\x10\xff\xff\xff\x7f")
    assert stranger.until_closed() == []


def test_a_huge_websocket_frame_is_refused_from_its_header(rig):
    client = rig.wire(websocket=True).login()
    client.socket.sendall(wire.frame(bytes(2**20))[:20])
    assert client.until_closed() == []


def test_subscriptions_beyond_the_limit_are_refused(start, version):
    client = start(max_subscriptions=2).wire(version=version).login()
    over = 0x97 if version == 5 else 0x80
    assert client.subscribe("a/" * 32, "a" * 257, "a", "b", "c", "a") == [over, over, 0, 0, over, 0]
    client.unsubscribe("a")
    assert client.subscribe("c") == [0]


def test_connect_must_come_in_time(start, way, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(client_module, "_last_logged", {})
    rig = start(connect_seconds=0.1, **way)
    silent, slow = rig.wire(), rig.wire()
    slow.send(wire.connect("ann")[:-1])
    assert silent.until_closed() == slow.until_closed() == []
    assert "(connect_seconds)" in caplog.text


def test_a_reader_that_never_reads_is_disconnected(start, way):
    rig = start(max_unsent_bytes=100_000, **way)
    deaf, ann = rig.wire(window=4096).login("deaf"), rig.wire().login("ann")
    for client in (deaf, ann):
        client.subscribe("rooms/A")
    for _ in range(400):  # the kernel buffers a few megabytes
        rig.publish("rooms/A", bytes(50_000))
        assert len(ann.message().payload) == 50_000
        if "-deaf" in rig.host.presence:
            break
    assert rig.host.presence == ["+deaf", "+ann", "-deaf"]


def test_a_reader_that_falls_behind_within_the_limit_gets_everything_in_order(any_rig):
    slow = any_rig.wire(window=65_536).login()
    slow.subscribe("rooms/A")
    for batch in range(70):
        any_rig.publish_all([("rooms/A", b"%d.%d" % (batch, n) + PAGE * 10, True) for n in range(10)])
    numbers = [message.payload.rstrip(b"\0") for message in slow.drain()]
    assert numbers == [b"%d.%d" % (batch, n) for batch in range(70) for n in range(10)]


def test_a_slow_reader_gets_a_backlog_far_over_the_limit_and_never_an_old_value(start, way):
    rig = start(max_unsent_bytes=100_000, **way)
    rooms = [f"rooms/{n}" for n in range(1000)]
    rig.publish_all([(room, b"old" + PAGE * 10, True) for room in rooms])
    slow = rig.wire(window=65_536).login()
    slow.subscribe("rooms/+")
    rig.publish_all([(rooms[-2], b"new", True), (rooms[-3], b"", True)])
    seen = []
    while not seen or seen[-1].topic != rooms[-1]:
        seen.append(slow.message())
    assert {message.topic for message in seen} == set(rooms)
    late = [(message.payload, message.retain) for message in seen if message.topic in rooms[-3:-1]]
    assert late == [(b"new", False), (b"", False), (b"new", True)]


def test_unsubscribing_ends_a_backlog(rig):
    rig.publish_all([(f"rooms/{n}", PAGE * 10, True) for n in range(2000)])
    client = rig.wire(window=65_536).login()
    client.subscribe("#")
    client.unsubscribe("#")
    assert 0 < len(client.messages) < 2000
    client.messages.clear()
    assert client.drain() == client.drain() == []


def test_20000_rooms_go_out_in_slices_and_wait_in_no_buffer(rig, monkeypatch):
    names = ["", *(f"/topic{n}" for n in range(11))]
    rig.publish_all([(f"rooms/{room:05}{name}", bytes(60), True) for room in range(20_000) for name in names])
    encodings = Turns(encoding.publish)
    monkeypatch.setattr(encoding, "publish", encodings)
    deaf = rig.wire(window=4096).login()
    deaf.subscribe("#")
    reader = rig.wire().login()
    reader.send(wire.subscribe("#"))
    expected = 5 + 20_000 * sum(len(wire.publish(f"rooms/00000{name}", bytes(60))) for name in names)
    while expected > 0:
        expected -= len(reader.socket.recv(2**20))
    assert expected == 0
    assert encodings.most <= 10 * outbox.SLICE_TOPICS
    assert encodings.total < 240_000 + 120_000  # the deaf one's stop when the kernel's buffer is full
    assert rig.broker.connections == 2


def test_a_flood_of_commands_yields_to_others(any_rig):
    commands = any_rig.host.command = Turns(lambda *_: None)
    ann = any_rig.wire().login("ann")
    for _ in range(10):
        ann.send(wire.publish("sessions/ann/command", "SNAP") * 2000)
    ann.drain()
    assert commands.total == 20_000
    assert commands.most <= 2 * throttle.PACKETS_A_TURN


@pytest.mark.parametrize("flooders", [1, 50])
def test_floods_together_leave_the_loop_idle_for_half_the_time(flooders):
    floods, now, worked = throttle.FloodQueue(), 0.0, 0.0
    floods.cpu_since_last_charge = lambda: 1.0  # the work here is only counted
    due = dict.fromkeys((throttle.CpuBudget(floods) for _ in range(flooders)), now)
    while now < 10:
        client = min(due, key=due.get)
        now = max(now, due[client]) + 0.0005
        worked += 0.0005 * (now > 5)
        due[client] = now + (client.charge(0.0005, now) or 0)
    assert 0.25 < worked / 5 < 0.5


def test_a_player_at_full_speed_never_rests_whoever_floods():
    floods = throttle.FloodQueue()
    floods.cpu_since_last_charge = lambda: 1.0
    floods.rest(1000, 0)
    player = throttle.CpuBudget(floods)
    for n in range(1000):
        player.earn(1 / 50)
        assert not player.charge(0.0005, n / 50)


def test_a_flood_is_made_to_rest(rig, monkeypatch):
    rests = []
    monkeypatch.setattr(throttle.FloodQueue, "rest", lambda _, worked, now: rests.append(worked) or 0)

    def work(*_):
        done = time.thread_time() + 0.002
        while time.thread_time() < done:
            pass

    rig.host.command = work
    ann = rig.wire().login("ann")
    ann.send(wire.publish("sessions/ann/command", "SNAP") * 20)
    ann.drain()
    assert len(rests) >= 10


def test_a_client_is_not_charged_for_time_in_which_the_loop_did_not_run(rig, monkeypatch):
    rests = []
    monkeypatch.setattr(throttle.FloodQueue, "rest", lambda _, worked, now: rests.append(worked) or 0)
    rig.host.command = lambda *_: time.sleep(0.02)  # as on a busy machine
    ann = rig.wire().login("ann")
    ann.send(wire.publish("sessions/ann/command", "SNAP") * 3)
    ann.drain()
    assert rests == []


def test_a_flood_is_left_in_the_kernel_while_it_waits(any_rig):
    release = threading.Event()

    async def slowly(*_):
        await asyncio.to_thread(release.wait)
        return await authenticate(*_)

    authenticate, any_rig.host.authenticate = any_rig.host.authenticate, slowly
    ann = any_rig.wire()
    ann.send(wire.connect("ann"))
    ann.socket.settimeout(0.2)
    try:
        with pytest.raises(TimeoutError):
            for _ in range(1000):
                ann.send(wire.publish("forbidden", bytes(60_000)))
    finally:
        release.set()


@pytest.mark.parametrize("version", [4, 5])
def test_a_packet_of_thousands_of_filters_yields_to_others(rig, version, monkeypatch):
    checks = Turns(lambda pattern: False)
    monkeypatch.setattr("tablecast_broker.filters.is_too_long", checks)
    assert rig.wire(version=version).login().subscribe(*["a"] * 5000) == [0] * 5000
    assert checks.most <= 2 * overrides.FILTERS_A_TURN


def test_logins_cannot_gather_behind_a_slow_store(rig, monkeypatch):
    monkeypatch.setattr("tablecast_broker.hub.MAX_WAITING_LOGINS", 2)
    waiting, release = [], asyncio.Event()

    async def slowly(username, *_):
        waiting.append(username)
        await release.wait()
        return Login.ACCEPTED

    rig.host.authenticate = slowly
    for name in ("ann", "bob"):
        rig.wire().send(wire.connect(name))
    until(lambda: len(waiting) == 2)
    assert [rig.wire().connect("cy"), rig.wire().connect(None)] == [3, 0]
    rig.call(release.set)
    assert rig.wire().connect("cy") == 0


def test_nothing_is_left_of_failed_logins_and_past_connections(any_rig, caplog):
    caplog.set_level(logging.INFO)
    names = ("Client", "Outbox", "_Session", "_Handler", "_Node")
    before = alive(*names)
    for n in range(100):
        with any_rig.wire() as stranger:
            assert stranger.connect(f"user{n}", b"wrong", f"id{n}", clean=False) == 4
        with any_rig.wire().login(f"user{n}", keep_alive=60) as visitor:
            visitor.subscribe(f"rooms/{n}/#", f"sessions/user{n}/command")
    any_rig.settle(0)
    until(lambda: alive(*names) <= before, "the connections to be forgotten")
    assert len(caplog.records) < 20


def test_a_connection_has_two_tasks_and_an_idle_broker_none_that_wakes(rig):
    def tasks():
        return rig.call(lambda: [task.get_coro().__name__ for task in asyncio.all_tasks()])

    before = tasks()
    assert "_session_monitor" not in before
    rig.wire().login("ann", keep_alive=60).subscribe("#")
    assert len(tasks()) == len(before) + 2  # one waits for the other, which reads


def test_a_websocket_connection_takes_under_30_kib(rig):
    rig.wire(websocket=True).login("first")
    tracemalloc.start()
    try:
        for n in range(50):
            rig.wire(websocket=True).login(f"user{n}").subscribe(f"rooms/{n}/#", f"sessions/user{n}/#")
        gc.collect()
        used, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert used / 50 < 30 * 1024

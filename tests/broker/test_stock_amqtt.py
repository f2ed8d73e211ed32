"""Each test passes while stock amqtt has a fault. If one fails after an upgrade, an override can go.

docs/broker.md pairs the faults with the overrides.
"""

import asyncio
import socket
import tracemalloc

import mqtt5
import pytest
from amqtt.session import Session

from tests.broker.stock import Stock
from tests.support import wire
from tests.support.server import until

COMMAND = "sessions/ann/command"


@pytest.fixture
def stock():
    stock = Stock()
    yield stock
    stock.end()


def test_retained_messages_skip_the_access_rule(stock):
    stock.retain("sessions/ann/hand", b"secret")
    observer = stock.wire().login()
    observer.subscribe("#")
    assert observer.message().payload == b"secret"


def test_a_new_connection_gets_what_matches_anyones_filter(stock):
    stock.retain("sessions/ann/hand", b"secret")
    stock.wire().login("ann").subscribe("sessions/ann/#")
    assert stock.wire().login().message().payload == b"secret"


def test_a_will_forges_a_retained_topic(stock):
    with stock.wire().login(will=("rooms/A/turn", "forged")) as observer:
        observer.subscribe("a")
    assert until(lambda: stock.broker.retained_messages.get("rooms/A/turn")).data == b"forged"


def test_a_command_is_retained_on_request(stock):
    stock.wire().login("ann").command("READY", retain=True)
    assert until(lambda: stock.broker.retained_messages.get(COMMAND)).data == b"READY"


def test_a_stranger_with_a_wrong_password_takes_a_client_id(stock):
    stock.wire().login("ann", client_id="phone").subscribe("rooms/A")
    assert stock.wire().connect("bob", b"wrong", "phone") != 0
    assert "rooms/A" not in stock.broker.subscriptions


def test_another_user_inherits_kept_subscriptions(stock):
    with stock.wire().login("ann", client_id="phone", clean=False) as ann:
        ann.subscribe("rooms/A")
    until(lambda: stock.broker.sessions["phone"][0].transitions.state == "disconnected")
    assert stock.wire().login("bob", client_id="phone", clean=False).session_present


def test_failed_logins_leak_sessions(stock):
    for n in range(5):
        assert stock.wire().connect("ann", b"wrong", f"id{n}") != 0
    assert [session.transitions.state for session, _ in stock.broker.sessions.values()] == ["connected"] * 5


def test_taking_over_a_kept_session_leaves_it_deaf(stock):
    stock.wire().login("ann", client_id="phone", clean=False).subscribe("rooms/A")
    stock.wire().login("ann", client_id="phone", clean=False)
    # Nothing is sent to a session in this state.
    assert until(lambda: stock.broker.sessions["phone"][0].transitions.state == "disconnected")


def test_commands_are_lost_when_disconnect_follows_at_once(stock):
    host = stock.wire().login("ann")
    host.subscribe(COMMAND)
    sender = stock.wire().login("ann")
    sender.subscribe("a")
    sender.send(wire.publish(COMMAND, "lost") * 3, wire.DISCONNECT)
    sender.until_closed()
    stock.publish(COMMAND, b"end")
    assert len(list(iter(lambda: host.message().payload, b"end"))) < 3


def test_a_command_overtakes_the_subscriptions_before_it(stock):
    ann = stock.wire().login("ann")
    ann.subscribe("end")
    ann.send(*[wire.subscribe("a")] * 5, wire.subscribe(COMMAND), wire.publish(COMMAND, "early"))
    for _ in range(6):
        ann.expect(wire.SUBACK)
    stock.publish("end", b"end")
    assert ann.message().topic == "end"


def test_a_binary_password_becomes_longer_text(stock):
    stock.wire().connect("ann", b"\xff" * 4, "phone")
    assert len(stock.broker.sessions["phone"][0].password) >= 16


def test_a_publish_is_tried_on_every_filter(stock, monkeypatch):
    client = stock.wire().login()
    client.subscribe(*(f"rooms/{n}/#" for n in range(50)))
    tried, matches = [], stock.broker._matches
    monkeypatch.setattr(stock.broker, "_matches", lambda *pair: tried.append(pair) or matches(*pair))
    stock.publish("rooms/49/turn", b"ann")
    client.message()
    assert len(tried) == 50


def test_qos_1_is_granted(stock):
    assert stock.wire().login().subscribe("#", options=1) == [1]


def test_there_is_no_packet_limit(stock):
    ann = stock.wire().login("ann")
    ann.command(bytes(2**21), 1)
    assert ann.expect(wire.PUBACK) == b"\0\1"


def test_neither_keep_alive_nor_a_time_to_connect_is_enforced(stock):
    idle, silent = stock.wire(), stock.wire().login(keep_alive=1)
    silent.socket.settimeout(1.7)
    with pytest.raises(TimeoutError):
        silent.socket.recv(1, socket.MSG_PEEK)
    assert idle.connect() == 0


@pytest.mark.parametrize("version", [3, 5])
def test_only_3_1_1_is_spoken(stock, version):
    client = stock.wire()
    client.send(wire.connect(client_id="phone", version=version))
    assert all(packet.body[1] for packet in client.until_closed())


def test_a_connection_takes_six_tasks_and_all_sessions_are_scanned(stock):
    def tasks():
        return stock.call(lambda: [task.get_coro().__name__ for task in asyncio.all_tasks()])

    before = tasks()
    assert "_session_monitor" in before
    stock.wire().login().subscribe("a")
    until(lambda: len(tasks()) >= len(before) + 6)


def test_a_session_takes_over_20_kib():
    tracemalloc.start()
    try:
        sessions = [Session() for _ in range(10)]
        used, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert used / len(sessions) > 20 * 1024


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_the_mqtt5_package_panics_on_bad_utf_8():
    with pytest.raises(BaseException) as raised:
        mqtt5.read(memoryview(wire.subscribe(b"\xff", version=5)))
    assert raised.typename == "PanicException"

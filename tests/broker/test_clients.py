"""Stock clients: paho and Mosquitto's tools, with and without TLS."""

import queue
import ssl
import subprocess

import paho.mqtt.client as paho
import pytest
import trustme

from tests.support.programs import program
from tests.support.server import until
from tests.support.wire import SECRET


@pytest.fixture(scope="module")
def tls():
    """A server's context and a client's."""
    authority = trustme.CA()
    server, client = (
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert("127.0.0.1").configure_cert(server)
    authority.configure_trust(client)
    return server, client


@pytest.mark.parametrize("secure", [False, True], ids=["plain", "tls"])
def test_paho(start, way, version, tls, secure):
    rig = start(tls=tls[0] if secure else None, **way)
    rig.publish("sessions/ann/hand", b"[]")
    transport = "websockets" if rig.websocket else "tcp"
    client = paho.Client(paho.CallbackAPIVersion.VERSION2, "phone", protocol=version, transport=transport)
    client.username_pw_set("ann", SECRET)
    if secure:
        client.tls_set_context(tls[1])
    received = queue.Queue()
    client.on_message = lambda _, __, message: received.put(message.payload)
    client.connect("127.0.0.1", rig.http_port if rig.websocket else rig.port)
    client.subscribe("sessions/ann/#", 1)
    sent = [client.publish("sessions/ann/command", str(qos), qos) for qos in (0, 1, 2)]
    until(
        lambda: client.loop(0.01) == 0 and received.qsize() == 4 and all(each.is_published() for each in sent)
    )
    client.disconnect()
    assert list(received.queue) == [b"[]", b"0", b"1", b"2"]
    rig.settle(0)


@pytest.mark.parametrize("protocol", ["mqttv31", "mqttv311", "mqttv5"])
def test_mosquitto_pub_and_sub(rig, protocol):
    def run(name, *arguments):
        command = [program(name, "apt install mosquitto-clients"), "-h", "127.0.0.1", "-p", str(rig.port)]
        login = ["-V", protocol, "-u", "ann", "-P", SECRET.decode(), "-i", "shell"]
        return subprocess.run([*command, *login, *arguments], capture_output=True, timeout=30, check=True)

    for qos in "012":
        assert run("mosquitto_pub", "-t", "sessions/ann/command", "-q", qos, "-m", qos).stderr == b""
    assert rig.host.commands == [("ann", b"0"), ("ann", b"1"), ("ann", b"2")]
    rig.publish_all([("sessions/bob/hand", b"[2]", True), ("sessions/ann/hand", b"[1]", True)])
    assert run("mosquitto_sub", "-t", "#", "-v", "-C", "1").stdout == b"sessions/ann/hand [1]\n"


def test_tls_bounds_a_deaf_reader_and_serves_a_slow_one(start, way, tls):
    rig = start(tls=tls[0], max_unsent_bytes=100_000, **way)
    rig.publish_all([(f"rooms/{n}", bytes(10_000), True) for n in range(700)])
    slow = rig.wire(tls=tls[1], window=65_536).login("slow")
    slow.subscribe("rooms/+")
    deaf = rig.wire(tls=tls[1], window=4096).login("deaf")
    deaf.subscribe("noise")
    until(lambda: rig.publish_all([("noise", bytes(2**20), False)]) or "-deaf" in rig.host.presence)
    assert [slow.message().topic for _ in range(700)] == [f"rooms/{n}" for n in range(700)]


@pytest.mark.parametrize("loop", ["uvloop", "asyncio"])
def test_a_tls_handshake_has_the_time_of_a_connect(start, tls, loop):
    assert start(tls=tls[0], connect_seconds=0.1, loop=loop).wire().until_closed() == []


def test_a_tls_client_that_has_gone_silent_can_be_displaced(start, way, tls):
    rig = start(tls=tls[0], **way)
    rig.wire(tls=tls[1]).login("ann", client_id="phone")
    assert rig.wire(tls=tls[1]).login("ann", client_id="phone").drain() == []
    assert rig.host.presence == ["+ann"]

"""Two hosts on one machine, behind the real nginx."""

import signal

from tablecast_clients import Client
from tests.beyond.match import active
from tests.beyond.proxy import Proxy
from tests.support.server import free_port, until
from tests.support.wire import Wire, connect


def hello(wire):
    with wire.login("ann"):
        wire.subscribe("sessions/ann/reply")
        wire.command("HELLO")
        return wire.wait("sessions/ann/reply").json["ok"]


def test_the_first_try_after_a_handover_or_a_freeze_finds_the_new_host(serve, mongo, tmp_path):
    shared = {"store": mongo.url(), "lease_seconds": 3, "mqtt_port": free_port()}
    first = serve(**shared)
    second = serve(health=503, **shared)
    # nginx never forgets a failure here, so the test cannot pass by being slow.
    with Proxy(tmp_path, first, second, {"fail_timeout=5s": "fail_timeout=1h"}) as proxy:

        def through_nginx(times):
            return all(hello(Wire(proxy.port, websocket=True, tls=proxy.tls)) for _ in range(times))

        assert through_nginx(3)  # the standby has now answered 503
        assert first.stop() == 0
        active(second)
        assert through_nginx(3)

        first.start(health=503)
        second.process.send_signal(signal.SIGSTOP)
        active(first)  # although the frozen host holds the MQTT port
        assert through_nginx(2)
        assert proxy.ask("/api/sessions", b'{"id":"bob","secret":"a secret long enough"}')[0] in (200, 201)

        second.process.send_signal(signal.SIGCONT)
        until(lambda: "The MQTT port is served again" in first.log.read_text(), "the port to change hands")
        assert hello(Wire(shared["mqtt_port"]))
        assert (second.health(), second.stop(), first.stop()) == (503, 0, 0)
        assert proxy.ask("/mqtt")[0] == 503


def test_nginx_fronts_two_active_hosts_and_their_mosquitto(serve, mongo, broker, tmp_path):
    port = free_port()
    shared = {"store": mongo.url(), "broker": broker.url, "broker_ws_url": f"wss://{{host}}:{port}/broker"}
    hosts = [serve(health=None, shards=2, **shared) for _ in range(2)]
    until(lambda: [host.health() for host in hosts] == [200, 200], "both shards to be served", 90)
    changes = {"# location = /broker": "location = /broker", "127.0.0.1:9001": f"127.0.0.1:{broker.ws_port}"}
    with Proxy(tmp_path, *hosts, changes, port) as proxy:
        with Client(proxy.url, "ann", tls=proxy.tls) as ann:
            assert ann.send("CREATE", game="punto")["ok"]
        hosts[0].kill()
        assert [proxy.ask(path)[0] for path in ("/", "/api/config", "/healthz")] == [200, 200, 200]


def test_a_host_that_is_stuck_in_a_commit_stands_by_and_stops(serve, mongo):
    host = serve(store=mongo.url() + "&socketTimeoutMS=0&connectTimeoutMS=600000", lease_seconds=2)
    node = mongo.primary()
    with Wire(host.mqtt_port).login("ann") as ann, Wire(host.mqtt_port) as bob:
        ann.subscribe("sessions/ann/reply")
        ann.command("HELLO")
        ann.wait("sessions/ann/reply")
        node.process.send_signal(signal.SIGSTOP)
        try:
            ann.command({"command": "CREATE", "message": {"game": "punto"}})
            bob.send(connect("bob"))
            until(lambda: "stands by" in host.log.read_text(), "the host to stand by")
            assert ann.until_closed() == []
            assert host.stop() == 0
        finally:
            node.process.send_signal(signal.SIGCONT)
    assert "Traceback" not in host.log.read_text()

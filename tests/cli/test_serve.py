import json
import signal
import socket
from importlib.metadata import version

import psutil
import pytest

from tests.support.cli import complaint, output
from tests.support.player import SECRET, Guests, Player
from tests.support.server import free_port, until


def ports():
    return "--mqtt-port", free_port(), "--http-port", free_port()


def test_version():
    assert output("--version") == f"tablecast {version('tablecast')}\n"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_it_says_where_it_is_and_stops_cleanly(serve, how):
    server = serve(name="den")
    with Guests(server) as guests:
        watcher = guests(None, "hosts/#")
        assert watcher.wait(lambda: watcher.get("hosts/den"))["online"]
        assert server.stop(how) == 0
        watcher.wait(lambda: not watcher.get("hosts/den")["online"])
    said = server.log.read_text()
    assert all(
        place in said for place in (server.url, f"mqtt://127.0.0.1:{server.mqtt_port}", str(server.data))
    )
    assert "Traceback" not in said


@pytest.mark.parametrize("flag", ["--mqtt-port", "--http-port"])
def test_a_port_in_use_is_one_line(server, tmp_path, flag):
    line = complaint("serve", "--data", tmp_path, *ports(), flag, server.mqtt_port)
    assert f"Port {server.mqtt_port} is in use" in line
    assert flag in line


def test_a_folder_that_is_held_or_unusable_is_one_line(server, tmp_path):
    assert "Another server is using the data folder" in complaint("serve", "--data", server.data, *ports())
    (tmp_path / "file").touch()
    assert "Cannot use the data folder" in complaint("serve", "--data", tmp_path / "file/data", *ports())


def test_a_misspelt_flag_is_one_line():
    assert "--mqtt-port" in complaint("serve", "--mqt-port", "1")


def test_a_bad_certificate_is_one_line(tmp_path):
    (tmp_path / "cert.pem").write_text("not a certificate")
    assert "PEM" in complaint("serve", "--data", tmp_path, *ports(), "--tls-cert", tmp_path / "cert.pem")


def test_lan_listens_everywhere_and_prints_the_address_for_phones(serve):
    server = serve("--lan")
    listening = [
        each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert {tuple(each.laddr) for each in listening} == {
        ("0.0.0.0", server.mqtt_port),
        ("0.0.0.0", server.http_port),
    }
    address = json.loads(server.request("/api/config")[1])["address"]
    expected = [f"Phones  {address}", "█"] if address else ["on no network"]
    until(lambda: all(text in server.log.read_text() for text in expected), "the greeting")


def test_a_socket_that_asks_nothing_of_the_http_port_is_closed(serve):
    server = serve(connect_seconds=0.5)
    with socket.create_connection(("127.0.0.1", server.http_port), timeout=20) as silent:
        assert silent.recv(1) == b""


def test_json_logs_hold_no_secret_key_or_chat(serve):
    server = serve(log_level="debug", log_format="json")
    with Guests(server) as guests:
        ann = guests("ann")
        ann.do("CREATE", game="punto", key="open-sesame")
        ann.send("SAY", {"txet": "open-sesame"})
    server.stop()
    said = server.log.read_text()
    lines = [json.loads(line) for line in said.splitlines() if line.startswith("{")]
    assert any(
        line.items() >= {"session": ann.id, "command": "SAY", "code": "bad_message"}.items() for line in lines
    )
    assert SECRET not in said
    assert "open-sesame" not in said


def test_sessions_are_added_reset_and_listed_while_the_server_runs(serve):
    server = serve(registration="closed")
    data = ("--data", server.data)

    def login(secret):
        return server.request("/api/sessions", json.dumps({"id": "ann", "secret": secret}).encode())[0]

    assert login(SECRET) == 403
    first = output("sessions", "add", "ann", *data).strip()
    assert "already registered" in complaint("sessions", "add", "ann", *data)
    ann = Player(server, "ann", secret=first)
    ann.do("HELLO", name="[bold]Ann")
    ann.close()
    second = output("sessions", "reset", "ann", *data).strip()
    assert (login(first), login(second)) == (409, 200)
    assert output("sessions", "list", *data).splitlines()[1].split()[:2] == ["ann", "[bold]Ann"]
    assert all(second.encode() not in path.read_bytes() for path in server.data.iterdir())

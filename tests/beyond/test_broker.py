"""The host on Mosquitto, with SQLite."""

import asyncio
import contextlib
import json
import signal
import ssl
import subprocess
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
import trustme

from tablecast.errors import UserError
from tablecast.link.external import link as external
from tablecast.link.external import logins
from tablecast.link.external.address import BrokerAddress
from tablecast.link.external.connection import Connection, LoginRefused
from tablecast.link.interface import LoginTaken
from tablecast.store.interface import LeaseLost
from tablecast_clients import Client
from tests.beyond.linked import WILL, eventually, inspect, linked, retained
from tests.beyond.match import Match
from tests.support.cli import complaint, output
from tests.support.mosquitto import Mosquitto
from tests.support.player import SECRET, Guests
from tests.support.programs import program
from tests.support.server import free_port, until


def edit_logins(broker, change):
    broker.kill()
    path = broker.folder / "logins.json"
    change(config := json.loads(path.read_text()))
    path.write_text(json.dumps(config))
    broker.start()


def test_a_game_goes_on_when_the_broker_restarts_empty(serve, broker):
    fresh = (broker.folder / "logins.json").read_text()
    host = serve(broker=broker.url, presence_seconds=0)
    with Match(host) as match:
        match.across(broker.restart)
        with Guests(host) as guests:
            late = guests(None, "#")
            late.wait(lambda: late.get("games/punto") and late.get(f"rooms/{match.code}/board"))
        match.finish(host)
        ann, bob = match.players
        bob.close()  # it says AWAY
        ann.wait(lambda: [seat["present"] for seat in ann.public()["players"]] == [True, False])

    broker.kill()
    (broker.folder / "logins.json").write_text(fresh)
    broker.start()
    until(lambda: host.log.read_text().count("The broker is back") == 2)
    with Client(host.url, "ann", ann.secret) as again:  # registering again mends a lost login
        assert again.send("HISTORY")["games"][0]["room"] == match.code

    new = output("sessions", "reset", "ann", "--data", host.data, "--broker", broker.url).strip()
    with pytest.raises(PermissionError):
        Client(f"mqtt://127.0.0.1:{broker.port}", "ann", ann.secret)
    with Client(f"mqtt://127.0.0.1:{broker.port}", "ann", new) as again:
        assert again.send("HELLO")["ok"]


async def test_a_broker_that_would_leak_or_forge_is_refused(broker, tmp_path):
    address = BrokerAddress.parse(broker.url)

    async def refusal(address=address):
        with pytest.raises(UserError) as problem:
            await inspect(address)
        return str(problem.value)

    assert "refuses the login" in await refusal(replace(address, password="wrong"))
    assert "same --topic-prefix" in await refusal(replace(address, prefix="other/"))
    edit_logins(broker, lambda config: config["defaultACLAccess"].update(publishClientSend=True))
    assert "commands in a player's name" in await refusal()

    # The plugin's own default
    edit_logins(broker, lambda config: config["defaultACLAccess"].update(publishClientReceive=True))
    with pytest.raises(UserError, match="canary"):
        async with linked(address):
            pass
    line = complaint("serve", "--broker", broker.url, "--data", tmp_path, "--http-port", 0)
    assert "canary message to an anonymous subscriber" in line
    assert urlsplit(broker.url).password not in line
    assert await retained(address, "sessions/#") == {}


async def test_a_broker_that_comes_back_unsafe_is_given_nothing(broker, caplog):
    async with linked(BrokerAddress.parse(broker.url)) as (link, listener):
        edit_logins(broker, lambda config: config["defaultACLAccess"].update(publishClientReceive=True))
        await eventually(lambda: any("canary" in getattr(each, "cause", "") for each in caplog.records))
        assert (link.up, len(listener.resyncs)) == (False, 1)
        edit_logins(broker, lambda config: config["defaultACLAccess"].update(publishClientReceive=False))
        await eventually(lambda: link.up)


def room(code, **keys):
    return json.dumps(
        {"code": code, "game": "punto", "players": [], "gameID": None, "commitment": None, **keys}
    ).encode()


async def test_leftovers_are_all_of_this_tree_and_nothing_else(tmp_path):
    with Mosquitto(tmp_path, "--topic-prefix", "a/b") as broker:
        anywhere = {"acltype": "publishClientSend", "topic": "#", "allow": True}
        edit_logins(broker, lambda config: config["roles"][0]["acls"].append(anywhere))
        address = BrokerAddress.parse(broker.url)
        ours = dict.fromkeys(
            ["deck", "rooms/HOUSE/deck", *(f"rooms/{n}/turn" for n in range(2500))], b"x" * 500
        )
        ours |= {f"rooms/{code}": room(code) for code in ["HOUSE", *range(2500)]}
        ours["sessions/ann"] = b'{"type":"PLAYER","turn":0,"room":"1","game":"punto"}'
        others = ["rooms/1", "a/b/lights", "a/b/games/chess/moves", "a/b/hosts/other", "a/b/turn"]
        async with Connection(address) as planter:
            planter.publish([(f"a/b/{topic}", payload, True) for topic, payload in ours.items()])
            planter.publish([(topic, room(1), True) for topic in others])
            await planter.round_trip()
        async with linked(address) as (_, listener):
            assert listener.resyncs == [set(ours)]


async def test_a_command_is_never_replayed(broker):
    address = BrokerAddress.parse(broker.url)
    async with linked(address) as (link, listener):
        await link.register("ann", SECRET)
        async with Connection(replace(address, username="ann", password=SECRET)) as ann:
            ann.publish([("sessions/ann/command", b"LIVE", True)])
            await eventually(lambda: listener.commands)
            await link.close()
            ann.publish([("sessions/ann/command", b"OLD", True)])
            await ann.round_trip()
            await link.open(listener, WILL)
            ann.publish([("sessions/ann/command", b"NEW", False)])
            await eventually(lambda: listener.commands[1:])
    assert listener.commands == [("ann", b"LIVE"), ("ann", b"NEW")]
    assert await retained(address, "sessions/#") == {}


async def test_a_deposed_link_drops_what_is_unsent_and_never_returns(broker):
    address = BrokerAddress.parse(broker.url)
    async with linked(address) as (link, listener):
        link.publish([(f"rooms/{n}", b"x", True) for n in range(5000)])  # more than is written at once
        listener.deposed = True
        await asyncio.wait_for(link._reconnecting, 30)
        found = await retained(address, "rooms/4999", "hosts/me")
        assert (link.up, found.get("rooms/4999")) == (False, None)
        with pytest.raises(LeaseLost):
            await link.open(listener, WILL)


async def test_a_late_will_and_an_oversized_topic_do_no_lasting_harm(broker, caplog):
    address = BrokerAddress.parse(broker.url)
    async with linked(address) as (link, listener), Connection(address) as other:
        unfit = [("rooms/BIG", bytes(2**20), True), ("rooms/+", b"x", True), ("rooms/\n", b"x", True)]
        link.publish([*unfit, ("hosts/me", b"here", True)])
        await link._connection.round_trip()
        heard = []
        other.on_message = lambda _topic, payload, _retain: heard.append(payload)
        await other.subscribe(["hosts/me"], retained=False)
        other.publish([WILL])
        await eventually(lambda: heard == [b"gone", b"here"])
    assert len(listener.resyncs) == 1
    assert [each.topic for each in caplog.records] == ["rooms/BIG", "rooms/+", "rooms/\n"]


async def test_pings_keep_a_quiet_connection_and_end_one_to_a_frozen_broker(broker, monkeypatch):
    monkeypatch.setattr("tablecast.link.external.connection._PING_SECONDS", 0.01)
    async with Connection(BrokerAddress.parse(broker.url), version5=False) as connection:
        answers = []
        feed = connection._framer.feed
        monkeypatch.setattr(connection._framer, "feed", lambda data: (answers.append(data), feed(data)))
        await eventually(lambda: b"".join(answers).count(b"\xd0\0") > 3)
        assert connection.alive
        broker.process.send_signal(signal.SIGSTOP)
        monkeypatch.setattr("tablecast.link.external.connection.PATIENCE_SECONDS", 0.05)
        assert await connection.ended() == "it does not answer"


async def test_publications_stay_whole_and_in_order_when_the_socket_is_full(broker):
    address, heard = BrokerAddress.parse(broker.url), []
    sent = [(f"rooms/{number}", bytes([number]) * 100_000, False) for number in range(100)]
    async with Connection(address, version5=False) as connection:
        connection.on_message = lambda *message: heard.append(message)
        await connection.subscribe(["rooms/+"], retained=False)
        connection.publish(sent)
        await connection.subscribe(["hosts/+"])  # paho's packet must not land inside one of them
        await eventually(lambda: len(heard) == len(sent))
    assert heard == sent


async def test_registering_again_disconnects_nobody_and_takes_no_strangers_login(broker):
    edit_logins(broker, lambda config: config["clients"].append(config["clients"][0] | {"username": "admin"}))
    address = BrokerAddress.parse(broker.url)
    with contextlib.closing(logins.Logins(address)) as registry:
        await asyncio.gather(*(registry.register("ann", SECRET) for _ in range(3)))
        async with Connection(replace(address, username="ann", password=SECRET)) as ann:
            await registry.register("ann", SECRET)
            await ann.round_trip()
        with pytest.raises(LoginTaken):
            await registry.register("admin", SECRET)
    for username, password in [("admin", SECRET), ("ann", None), ("nobody", None), ("nobody", SECRET)]:
        with pytest.raises(LoginRefused):
            await Connection(replace(address, username=username, password=password)).open()


async def test_a_broker_with_a_password_file_and_no_observers(broker, caplog):
    broker.kill()
    passwords, rules = broker.folder / "passwords", broker.folder / "tablecast.acl"
    tool = program("mosquitto_passwd", "apt-get install mosquitto")
    await asyncio.to_thread(subprocess.run, [tool, "-c", "-b", passwords, "a.host", "p@ss/:"], check=True)
    rules.write_text(f"{rules.read_text()}user a.host\ntopic readwrite #\n")
    kept = [line for line in broker.conf.read_text().splitlines() if not line.startswith(("plugin", "allow"))]
    broker.conf.write_text("\n".join([*kept, f"password_file {passwords}", ""]))
    broker.start()

    async with linked(BrokerAddress.parse(f"mqtt://a.host:p%40ss%2F%3A@127.0.0.1:{broker.port}")) as (
        link,
        _,
    ):
        await link.__aenter__()
        await link.register("ann", SECRET)
    assert "no anonymous client" in caplog.text and "no dynamic security" in caplog.text


async def test_tls_is_verified(tmp_path):
    authority, ca, cert = trustme.CA(), tmp_path / "ca.pem", tmp_path / "cert.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(cert)
    with Mosquitto(tmp_path / "broker", "--tls-cert", cert) as broker:
        with pytest.raises(UserError, match="certificate is not trusted"):
            await inspect(BrokerAddress.parse(broker.url))
        address = BrokerAddress.parse(broker.url, ca=ca)
        many = {f"rooms/{n}" for n in range(3000)}
        async with linked(address) as (link, _):
            link.publish([*((topic, room(topic, name="x" * 900), True) for topic in many), WILL])
            await link._connection.round_trip()
        async with linked(address) as (_, listener):
            assert listener.resyncs == [many]
        url = address.websocket.format(host="127.0.0.1")
        with await asyncio.to_thread(Client, url, tls=ssl.create_default_context(cafile=ca)) as observer:
            assert observer.connected


async def test_no_property_on_a_players_message_upsets_the_link(broker):
    """Mosquitto passes these on to version 5 subscribers, and paho takes some for a broken stream."""
    address = BrokerAddress.parse(broker.url)
    publish = [
        program("mosquitto_pub", "apt-get install mosquitto-clients"),
        "-p",
        str(broker.port),
        "-V",
        "5",
    ]
    publish += ["-u", "ann", "-P", SECRET, "-t", "sessions/ann/command", "-m", "HELLO", "-r", "-q", "1"]
    odd = [("content-type", "\ufeff"), ("user-property", "\ufeff", ""), ("payload-format-indicator", "1")]
    async with linked(address) as (link, listener):
        await link.register("ann", SECRET)
        for each in reversed(odd):
            await asyncio.to_thread(subprocess.run, [*publish, "-D", "publish", *each], check=True)
        await eventually(lambda: len(listener.commands) == len(odd) or not link.up)
        assert (link.up, len(listener.resyncs)) == (True, 1)
    async with linked(address) as (link, _):  # the last is still retained
        assert link.up


async def test_a_port_that_is_closed_or_not_mqtt_is_refused(server, monkeypatch):
    monkeypatch.setattr(external, "_START_SECONDS", 0)
    for port in (free_port(), server.http_port):
        with pytest.raises(UserError, match=f"Cannot use the broker at mqtt://127.0.0.1:{port}"):
            await inspect(BrokerAddress("127.0.0.1", port))

"""Games go on, with no acknowledged move lost or doubled, whichever server fails."""

import json
import signal
from urllib.parse import urlsplit

import pytest

from tests.beyond.match import Match, active
from tests.support.mongo import ReplicaSet
from tests.support.player import Guests
from tests.support.server import until


@pytest.fixture
def pair(serve, mongo, broker):
    """The active host and its standby."""

    def start(*names, lease_seconds=2):
        shared = {"store": mongo.url(), "broker": broker.url, "lease_seconds": lease_seconds}
        hosts = [serve(name=name, health=None, **shared) for name in names]
        until(lambda: {host.health() for host in hosts} == {200, 503}, "one host to serve", 90)
        return sorted(hosts, key=lambda host: host.health())

    return start


def name(host):
    return host.settings["name"]


def test_across_a_kill_and_then_an_upgrade(pair, broker):
    first, second = pair("east", "west")
    assert second.request("/")[0] == 200
    with Guests(second) as guests, Match(second) as match:  # a standby registers players too
        watcher = guests(None, "hosts/#")
        match.across(first.kill)
        watcher.wait(lambda: watcher.get(f"hosts/{name(first)}")["online"] is False)
        watcher.wait(lambda: watcher.get(f"hosts/{name(first)}/stats")["up"] == 0)

        first.start(health=503)
        assert match.across(active(first, second).stop) == 0
        match.finish(first, second)
    password = urlsplit(broker.url).password
    assert password not in first.log.read_text() + second.log.read_text()


def test_a_clean_stop_does_not_wait_out_the_lease(pair):
    first, second = pair("east", "west", lease_seconds=3600)
    assert first.stop() == 0
    assert active(second)


def test_a_host_that_wakes_up_commits_and_publishes_nothing(pair):
    first, second = pair("same", "same")
    with Guests(second) as guests, Match(second) as match:
        watcher, cat = guests(None, "hosts/same", f"rooms/{match.code}/events"), guests("cat")

        def freeze():
            first.process.send_signal(signal.SIGSTOP)
            cat.publish(
                '{"command":"CREATE","message":{"game":"punto"}}'
            )  # it waits in the frozen host's socket
            active(second)

        def wake():
            first.process.send_signal(signal.SIGCONT)
            until(lambda: "another host is active" in first.log.read_text().partition("stands by")[2])

        match.across(freeze)
        match.across(wake)
        match.finish(first, second)

        cat.do("HELLO")
        assert ([reply["command"] for reply in cat.replies], cat.get(f"sessions/{cat.id}")) == (
            ["HELLO"],
            None,
        )
        seqs = [json.loads(text)["seq"] for topic, text in watcher.messages if topic.endswith("events")]
        assert seqs == sorted(seqs)
        watcher.wait(lambda: watcher.get("hosts/same")["online"])
    assert "The broker is away" not in second.log.read_text()


def test_a_host_without_its_broker_gives_way_and_comes_back(pair, broker):
    first, second = pair("east", "west")
    with Match(first) as match:

        def long_outage():
            broker.kill()
            until(lambda: "stands by" in second.log.read_text(), "the standby to have had its try")
            assert (first.health(), second.health()) == (503, 503)
            broker.start()

        match.across(long_outage)
        match.finish(first, second)


def test_across_an_election_and_an_outage_of_mongodb(serve, broker, tmp_path):
    with ReplicaSet(tmp_path, size=3) as mongo:
        host = serve(store=mongo.url(), broker=broker.url)
        with Guests(host) as guests, Match(host) as match:
            cat = guests("cat")
            cat.do("HELLO")
            old = mongo.primary()
            match.across(old.kill)
            primary = mongo.primary()
            assert primary is not old

            def lose_the_majority():
                (last,) = set(mongo.nodes) - {old, primary}
                last.process.send_signal(signal.SIGSTOP)
                cat.publish('{"command":"CREATE","message":{"game":"punto"},"id":"mine"}')
                until(lambda: host.health() == 503, "the host to notice")
                assert {reply["error"]["code"] for reply in cat.replies[1:]} <= {"unavailable"}
                last.process.send_signal(signal.SIGCONT)

            match.across(lose_the_majority)
            match.finish(host)
            code = cat.send("CREATE", {"game": "punto"}, id="mine")["room"]
            lobby = guests(None, "rooms/+")
            lobby.follow("hosts")
            assert set(lobby.topics) == {"rooms/HOUSE", f"rooms/{match.code}", f"rooms/{code}"}


def test_mongodb_with_the_embedded_broker(serve, mongo):
    host = serve(store=mongo.url(), lease_seconds=2)
    assert [path.name for path in host.data.glob("tablecast.*")] == []
    with Match(host) as match:
        match.across(host.restart)
        match.finish(host)

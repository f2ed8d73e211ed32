"""The promised takeover times, at the default settings. They need a quiet machine, so they are in soak."""

import random
import signal
import statistics
import time

import pytest

from tests.beyond.match import Match, active
from tests.support.mongo import ReplicaSet
from tests.support.player import Guests
from tests.support.server import until

pytestmark = pytest.mark.soak

ROUNDS = 5


@pytest.mark.parametrize(
    ("how", "promise"), [(signal.SIGKILL, 10), (signal.SIGSTOP, 10), (signal.SIGTERM, 2)]
)
def test_a_standby_answers_in_time(serve, mongo, broker, how, promise):
    shared = {"store": mongo.url(), "broker": broker.url}
    first, second = serve(name="east", **shared), serve(name="west", health=503, **shared)
    chance, times = random.Random(1), []
    with Guests(first) as guests:
        for number in range(100):
            _, (ann, _) = guests.table("punto", f"ann{number}", f"bob{number}")
            ann.do("START")
        for _ in range(ROUNDS):
            time.sleep(chance.random())  # anywhere between two renewals
            start = time.monotonic()
            first.process.send_signal(how)
            active(second)
            ann.do("HELLO")
            times.append(time.monotonic() - start)
            first.kill()
            first.start(health=503)
            first, second = second, first
    print(f"\n{how.name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s of {ROUNDS}")
    assert max(times) < promise


def test_the_host_comes_back_by_itself_after_mongodb(serve, tmp_path):
    with ReplicaSet(tmp_path) as mongo:
        host, (node,) = serve(store=mongo.url()), mongo.nodes
        with Guests(host) as guests, Match(host) as match:
            cat = guests("cat")
            cat.do("HELLO")

            def outage():
                node.kill()
                assert cat.send("CREATE", {"game": "punto"})["error"]["code"] == "unavailable"
                until(lambda: "Standing by" in host.log.read_text(), "the lease to lapse")
                assert (host.health(), host.request("/")[0]) == (503, 200)
                node.start()

            match.across(outage)
            match.finish(host)
        node.kill()
        assert host.stop() == 0

from playwright.sync_api import expect

from tests.browser.conftest import chromium, two_players, visit  # noqa: F401
from tests.support.mosquitto import Mosquitto


def test_the_page_plays_on_mosquitto_under_a_prefix(serve, two_players, tmp_path):  # noqa: F811
    with Mosquitto(tmp_path / "broker", "--topic-prefix", "games/") as broker:
        host = serve(broker=broker.url)
        ann, bob = two_players(host.url, "Punto")
        ann.move(ann.page.locator(".place"))
        bob.move(bob.page.locator(".place[data-cell='1,1']"))
        expect(ann.page.locator(".place[data-cell='2,2']")).to_be_visible()
        for visitor in (ann, bob):  # before the broker ends, which a page would log
            visitor.page.close()

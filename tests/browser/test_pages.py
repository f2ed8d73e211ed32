"""How the page and its files are served."""

import gzip
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from tablecast.http import pages


def serving(websocket=None):
    app = web.Application()
    pages.add_pages(app, websocket=websocket)
    return TestClient(TestServer(app), auto_decompress=False)


async def addresses(client):
    page = await client.get("/", headers={"Accept-Encoding": "identity"})
    return set(re.findall(r'"(/static/[^"]+)"', await page.text()))


@pytest.mark.parametrize("path", ["/", "/r/K7M2QX", "/tv", "/tv/K7M2QX"])
async def test_every_screen_is_one_page_under_a_strict_policy(path):
    async with serving() as client:
        page = await client.get(path)
        assert b"<title>tablecast</title>" in gzip.decompress(await page.read())
        policy = page.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
        assert "unsafe" not in policy
        again = await client.get(path, headers={"If-None-Match": page.headers["ETag"]})
        assert (again.status, again.headers["Content-Security-Policy"]) == (304, policy)


@pytest.mark.parametrize(
    ("websocket", "host", "allowed"),
    [
        (None, "den.local:8080", "ws://den.local:8080 wss://den.local:8080"),
        (None, "den.local", "ws://den.local wss://den.local"),
        (None, "[::1]:8080", "ws://*:8080 wss://*:8080"),
        ("ws://{host}:9001/mqtt", "den.local:8080", "ws://den.local:9001"),
        ("ws://{host}:9001", "[::1]:8080", "ws://*:9001"),
        ("wss://broker.example/mqtt?a=b", "den.local", "wss://broker.example"),
        ("ws://{host}:9001", "x; script-src *", "ws://*:9001"),
    ],
)
async def test_the_policy_allows_the_broker_alone(websocket, host, allowed):
    async with serving(websocket) as client:
        page = await client.get("/", headers={"Host": host})
        assert f"; connect-src 'self' {allowed};" in page.headers["Content-Security-Policy"]


async def test_an_upgrade_changes_the_address_of_every_file(monkeypatch):
    async with serving() as client:
        before = await addresses(client)
        assert "immutable" in (await client.get(min(before))).headers["Cache-Control"]
        assert (await client.get("/static/any/contract.d.ts")).status == 404
    files = dict(pages._walk(pages.files("tablecast_clients") / "web"))
    monkeypatch.setattr(pages, "_walk", lambda _: (files | {"main.js": b"// changed"}).items())
    async with serving() as client:
        assert not before & await addresses(client)
        assert (await client.get(min(before))).headers["Cache-Control"] == "no-cache"


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"x" * 512, 200), ("é".encode(), 200), (b"x" * 513, 400), (b"", 400), (b"\xff", 400)],
)
async def test_a_qr_code_takes_bounded_text(body, status):
    async with serving() as client:
        response = await client.post("/api/qr", data=body)
        assert response.status == status
        assert (await response.read()).startswith(b"<svg") == (status == 200)

"""Puts a store, a link, the host and the HTTP port together, and runs them until a signal."""

import asyncio
import contextlib
import logging
import signal
import ssl
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from aiohttp import web

from tablecast import clock
from tablecast.accounts import Accounts
from tablecast.core.policy import PROTOCOL
from tablecast.errors import UserError, cannot_listen
from tablecast.http.app import make_app
from tablecast.link.embedded import EmbeddedLink
from tablecast.link.external.link import ExternalLink
from tablecast.link.interface import Link
from tablecast.network import lan_addresses, url_host
from tablecast.registry import load_games
from tablecast.runtime.host import VERSION, Host
from tablecast.runtime.journal import RETRY_SECONDS
from tablecast.runtime.metrics import Metrics
from tablecast.settings import Settings
from tablecast.store import store_at
from tablecast.store.interface import LeaseLost, OutcomeUnknown, Unavailable
from tablecast_broker import Limits

_LOOKS = 10

log = logging.getLogger(__name__)


class Server:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.games = load_games(settings.game)
        self.tls = _tls(settings)
        self.store = store_at(settings.store, settings.data, settings.lease_seconds)
        self.accounts = Accounts(
            self.store,
            open_registration=settings.registration == "open",
            per_minute=settings.registrations_per_minute,
        )
        self.metrics = Metrics()
        self.metrics.up.set_function(self.serving)
        self.link: Link = self._link()
        self.http_port = settings.http_port
        self._host: Host | None = None
        self._stopping = False

    def serving(self) -> bool:
        return self._host is not None and self._host.serving

    def config(self) -> dict[str, Any]:
        """What a client that knows only the HTTP address needs to reach the broker."""
        config: dict[str, Any] = {
            "version": VERSION,
            "protocol": PROTOCOL,
            "prefix": "",
            "websocket": None,
            "mqttPort": self.link.port if isinstance(self.link, EmbeddedLink) else None,
            "register": False,
            "address": next(iter(self.lan_urls()), None),
            "now": clock.now(),
        }
        if not isinstance(self.link, ExternalLink):
            return config
        broker = self.link.address
        # Clients use `mqttPort` with this host's name, and with TLS if this host has it.
        beside = broker.local and broker.secure == bool(self.tls)
        return config | {
            "prefix": broker.prefix,
            "websocket": self.settings.broker_ws_url or broker.websocket,
            "mqttPort": broker.port if beside else None,
            "register": True,
        }

    def url(self, address: str) -> str:
        return f"{'https' if self.tls else 'http'}://{url_host(address)}:{self.http_port}"

    def lan_urls(self) -> list[str]:
        return [self.url(address) for address in lan_addresses()] if self.settings.lan else []

    async def run(self, started: Callable[[], None]) -> None:
        """Serves until SIGINT or SIGTERM. `started` is called whenever this host becomes the active one."""
        hosting = asyncio.create_task(self._run(started))

        def stop() -> None:
            if self._host is not None and self._host.started.is_set():
                self._host.stop()
            elif not self._stopping:
                hosting.cancel()
            self._stopping = True

        for number in (signal.SIGINT, signal.SIGTERM):
            with contextlib.suppress(NotImplementedError):  # Windows has only KeyboardInterrupt
                asyncio.get_running_loop().add_signal_handler(number, stop)
        try:
            await hosting
        except asyncio.CancelledError:
            if not self._stopping:
                raise

    async def _run(self, started: Callable[[], None]) -> None:
        async with contextlib.AsyncExitStack() as stack:
            await stack.enter_async_context(self.store)
            self.store.reserve()
            if isinstance(self.link, ExternalLink):
                stack.callback(self.link.logins.close)
                await self.link.inspect()
            else:
                _make_folder(self.settings.data)
            runner = web.AppRunner(
                make_app(self),
                access_log=None,
                shutdown_timeout=1,
                keepalive_timeout=self.settings.connect_seconds,  # also ends a socket that never asks
            )
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            stack.push_async_callback(self.store.release)  # first, so that a standby need not wait for HTTP
            await self._listen(runner)
            await self._host_whenever_possible(started)

    async def _listen(self, runner: web.AppRunner) -> None:
        bind = self.settings.listen_on
        try:
            await web.TCPSite(runner, bind, self.http_port, ssl_context=self.tls, backlog=1024).start()
        except OSError as error:
            raise cannot_listen(bind, self.http_port, "--http-port", error) from error
        self.http_port = runner.addresses[0][1]

    async def _host_whenever_possible(self, started: Callable[[], None]) -> None:
        while True:
            try:
                await self.store.acquire()
                await self._host_once(started)
                return
            except (LeaseLost, Unavailable, OutcomeUnknown) as error:
                if self._stopping:
                    return
                log.warning("This host stands by", extra={"cause": str(error) or type(error).__name__})
            await self.store.release()
            await asyncio.sleep(RETRY_SECONDS)
            if isinstance(self.link, ExternalLink):
                await self.link.reachable()  # else it would keep the lease from a host that can serve

    async def _host_once(self, started: Callable[[], None]) -> None:
        host = self._host = Host(
            self.settings.name, self.games, self.settings, self.store, self.link, self.metrics
        )

        async def attend() -> None:
            await host.started.wait()
            log.info("Serving", extra={"host": self.settings.name, "rooms": len(host.world.rooms)})
            with contextlib.suppress(OSError):  # a closed stdout
                started()
            await self._give_way_when_cut_off()

        attending = asyncio.create_task(attend())
        try:
            await host.run()
        finally:
            attending.cancel()
            self._host = None

    async def _give_way_when_cut_off(self) -> None:
        """A host that has been without its broker for as long as a lease lets another try."""
        misses = 0
        while True:
            await asyncio.sleep(self.settings.lease_seconds / _LOOKS)
            misses = 0 if self.link.up else misses + 1
            if misses >= _LOOKS:
                await self.store.release()

    def _link(self) -> Link:
        settings = self.settings
        if (broker := settings.external_broker) is not None:
            return ExternalLink(broker, self.store.check)
        limits = Limits(**{limit.name: getattr(settings, limit.name) for limit in fields(Limits)})
        kept = settings.data / "subscriptions.db"
        link = EmbeddedLink(self.accounts, limits, kept, settings.listen_on, settings.mqtt_port, self.tls)
        self.metrics.connections.set_function(lambda: link.connections)
        return link


def _make_folder(folder: Path) -> None:
    """The embedded broker keeps its subscriptions there, whatever the store."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot use the data folder {folder}: {error.strerror}.") from error


def _tls(settings: Settings) -> ssl.SSLContext | None:
    if settings.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")  # never prompt
    except OSError as error:
        files = " and ".join(str(path) for path in (settings.tls_cert, settings.tls_key) if path)
        cause = (
            "it takes a PEM certificate and its unencrypted key"
            if isinstance(error, ssl.SSLError)
            else error.strerror
        )
        raise UserError(f"Cannot set up TLS from {files}: {cause}.") from error
    return context

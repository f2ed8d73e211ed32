"""Puts a store, a link, the host and the HTTP port together, and runs them until a signal."""

import asyncio
import contextlib
import logging
import signal
import ssl
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from aiohttp import web

from tablecast.accounts import Accounts
from tablecast.core.policy import PROTOCOL
from tablecast.errors import Problem, cannot_listen
from tablecast.http.app import make_app
from tablecast.link.embedded import EmbeddedLink
from tablecast.link.interface import Link
from tablecast.network import lan_addresses, url_host
from tablecast.registry import load_games
from tablecast.runtime.figures import Figures
from tablecast.runtime.host import VERSION, Host
from tablecast.runtime.journal import RETRY_SECONDS
from tablecast.settings import Settings
from tablecast.store import store_at
from tablecast.store.interface import Deposed, OutcomeUnknown, Unavailable
from tablecast_broker import Limits

log = logging.getLogger(__name__)


class Server:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.games = load_games(settings.game)
        self.tls = _tls(settings)
        self.store = store_at(settings.store, settings.data)
        self.accounts = Accounts(
            self.store,
            open_registration=settings.registration == "open",
            per_minute=settings.registrations_per_minute,
        )
        self.figures = Figures()
        self.figures.up.set_function(self.serving)
        self.link = self._link()
        self.http_port = settings.http_port
        self._host: Host | None = None

    def serving(self) -> bool:
        return self._host is not None and self._host.serving

    def config(self) -> dict[str, Any]:
        """What a client that knows only the HTTP address needs to reach the broker."""
        return {
            "version": VERSION,
            "protocol": PROTOCOL,
            "prefix": self.settings.topic_prefix,
            "websocket": None,
            "mqttPort": self.link.port if isinstance(self.link, EmbeddedLink) else None,
            "register": False,
            "address": next(iter(self.lan_urls()), None),
        }

    def url(self, address: str) -> str:
        return f"{'https' if self.tls else 'http'}://{url_host(address)}:{self.http_port}"

    def lan_urls(self) -> list[str]:
        return [self.url(address) for address in lan_addresses()] if self.settings.lan else []

    async def run(self, started: Callable[[], None]) -> None:
        """Serves until SIGINT or SIGTERM. `started` is called whenever this host becomes the active one."""
        async with self.store:
            runner = web.AppRunner(make_app(self), access_log=None, shutdown_timeout=1)
            await runner.setup()
            hosting = asyncio.create_task(self._host_whenever_possible(runner, started))
            stopping = False

            def stop() -> None:
                nonlocal stopping
                stopping = True
                if self._host is not None and self._host.started.is_set():
                    self._host.stop()
                else:
                    hosting.cancel()

            for number in (signal.SIGINT, signal.SIGTERM):
                with contextlib.suppress(NotImplementedError):  # Windows has only KeyboardInterrupt
                    asyncio.get_running_loop().add_signal_handler(number, stop)
            try:
                await hosting
            except asyncio.CancelledError:
                if not stopping:
                    raise
            finally:
                await runner.cleanup()

    async def _host_whenever_possible(self, runner: web.AppRunner, started: Callable[[], None]) -> None:
        settings = self.settings
        self.store.reserve()
        try:
            await web.TCPSite(
                runner, settings.listen_on, self.http_port, ssl_context=self.tls, backlog=1024
            ).start()
        except OSError as error:
            raise cannot_listen(settings.listen_on, self.http_port, "--http-port", error) from error
        self.http_port = runner.addresses[0][1]
        while True:
            try:
                await self.store.acquire()
                await self._host_once(started)
                return
            except (Deposed, Unavailable, OutcomeUnknown) as error:
                log.warning("This host stands by", extra={"cause": str(error) or type(error).__name__})
            await asyncio.sleep(RETRY_SECONDS)

    async def _host_once(self, started: Callable[[], None]) -> None:
        host = self._host = Host(
            self.settings.name, self.games, self.settings, self.store, self.link, self.figures
        )

        async def report() -> None:
            await host.started.wait()
            log.info("Serving", extra={"host": self.settings.name, "rooms": len(host.world.rooms)})
            started()

        reporting = asyncio.create_task(report())
        try:
            await host.run()
        finally:
            reporting.cancel()
            self._host = None

    def _link(self) -> Link:
        settings = self.settings
        if settings.broker is not None:
            raise Problem(
                "The broker must be an mqtt:// or mqtts:// URL. Leave it out to use the embedded one."
            )
        limits = Limits(**{limit.name: getattr(settings, limit.name) for limit in fields(Limits)})
        kept = settings.data / "subscriptions.db"
        link = EmbeddedLink(self.accounts, limits, kept, settings.listen_on, settings.mqtt_port, self.tls)
        self.figures.connections.set_function(lambda: link.connections)
        return link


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
        raise Problem(f"Cannot set up TLS from {files}: {cause}.") from error
    return context

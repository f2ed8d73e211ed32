"""The broker in the host's own process."""

import ssl
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from tablecast.accounts import Accounts, Admission
from tablecast.core.topics.views import Publication
from tablecast.errors import cannot_listen
from tablecast.link.interface import Link, Listener
from tablecast.network import url_host
from tablecast_broker import Broker, Limits, Login

_LOGINS = {
    Admission.REGISTERED: Login.ACCEPTED,
    Admission.KNOWN: Login.ACCEPTED,
    Admission.CLOSED: Login.NOT_AUTHORIZED,
    Admission.RATE_LIMITED: Login.RATE_LIMITED,
    Admission.UNAVAILABLE: Login.UNAVAILABLE,
}


class _Hooks:
    def __init__(self, accounts: Accounts, listener: Listener) -> None:
        self._accounts = accounts
        self.command = listener.command
        self.connected, self.disconnected = listener.connected, listener.disconnected

    async def authenticate(self, username: str, password: bytes, address: str) -> Login:
        return _LOGINS.get(await self._accounts.admit(username, password, address), Login.BAD_CREDENTIALS)


class EmbeddedLink(Link):
    sees_connections = True

    def __init__(
        self, accounts: Accounts, limits: Limits, kept: Path, bind: str, port: int, tls: ssl.SSLContext | None
    ) -> None:
        self._accounts, self._limits, self._kept = accounts, limits, kept
        self._bind, self._tls = bind, tls
        self.port = port
        self._broker: Broker | None = None

    async def open(self, listener: Listener, will: Publication) -> None:
        self._broker = broker = Broker(_Hooks(self._accounts, listener), self._limits, self._kept)
        listener.resync(())
        await broker.start()
        try:
            self.port = await broker.listen(self._bind, self.port, self._tls)
        except OSError as error:
            raise cannot_listen(self._bind, self.port, "--mqtt-port", error) from error

    def publish(self, publications: Sequence[Publication]) -> None:
        if self._broker is not None:
            self._broker.publish(publications)

    async def close(self) -> None:
        broker, self._broker = self._broker, None
        if broker is not None:
            await broker.stop()

    async def register(self, session_id: str, secret: str) -> None:
        """This broker asks the store at each login."""

    @property
    def location(self) -> str:
        return f"{'mqtts' if self._tls else 'mqtt'}://{url_host(self._bind)}:{self.port}"

    @property
    def up(self) -> bool:
        return self._broker is not None

    @property
    def connections(self) -> int:
        return self._broker.connections if self._broker else 0

    async def websocket(self, request: web.Request) -> web.StreamResponse:
        if self._broker is None:
            raise web.HTTPServiceUnavailable(text="This host is not serving commands.")
        return await self._broker.websocket(request)

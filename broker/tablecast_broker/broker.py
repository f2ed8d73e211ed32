"""The broker as a host sees it: listeners, publishing, start and stop."""

import asyncio
import logging
import ssl
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from tablecast_broker.client import Client
from tablecast_broker.framing import Reason, Refusal
from tablecast_broker.hub import Hub
from tablecast_broker.interface import Hooks, Limits
from tablecast_broker.outbox import Pump
from tablecast_broker.overrides import Engine
from tablecast_broker.pace import Floods
from tablecast_broker.sockets import CLOSE_SECONDS, Socket, TcpSocket, WebSocket

LISTEN_BACKLOG = 1024
MIN_MESSAGE_BYTES = 2**18  # one WebSocket message may hold many packets

log = logging.getLogger(__package__)


class Broker:
    """`kept` is a file of the broker's own, in which subscriptions outlive a restart."""

    def __init__(self, hooks: Hooks, limits: Limits = Limits(), kept: Path | None = None) -> None:  # noqa: B008
        self._limits = limits
        self._hub = Hub(hooks, limits, kept)
        self._pump = Pump()
        self._floods = Floods()
        self._engine: Engine | None = None
        self._servers: list[asyncio.Server] = []
        self._clients: set[Client] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def connections(self) -> int:
        """How many have been accepted and are open, observers too."""
        return self._hub.connections

    async def start(self) -> None:
        await self._hub.kept.start()
        self._engine = Engine(self._hub)
        await self._engine.start()

    async def listen(self, host: str, port: int, tls: ssl.SSLContext | None = None) -> int:
        """Serves MQTT over TCP and returns the bound port. Raises OSError if it cannot be had."""
        server = await asyncio.get_running_loop().create_server(
            lambda: TcpSocket(self._accepted),
            host,
            port,
            backlog=LISTEN_BACKLOG,
            ssl=tls,
            ssl_handshake_timeout=self._limits.connect_seconds if tls else None,
        )
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    async def websocket(self, request: web.Request) -> web.StreamResponse:
        """An aiohttp handler that serves MQTT over WebSocket."""
        if self._engine is None or self._hub.stopping:
            raise web.HTTPServiceUnavailable(text="The broker is not running.")
        response = web.WebSocketResponse(
            protocols=("mqtt", "mqttv3.1"),
            compress=False,
            autoping=False,
            timeout=CLOSE_SECONDS,
            max_msg_size=max(MIN_MESSAGE_BYTES, 2 * self._limits.max_packet_bytes),
        )
        try:
            await response.prepare(request)
        except ConnectionError:
            return web.Response()  # to nobody: the client has gone
        if request.transport is not None:
            await self._serve(WebSocket(request, response))
        return response

    def publish(self, messages: Sequence[tuple[str, bytes, bool]]) -> None:
        """Sends each (topic, payload, retain) in order, in one write a client. An empty payload clears."""
        self._hub.publish(messages)

    async def stop(self) -> None:
        """What was published still goes to each client that reads it within two seconds."""
        if self._hub.stopping:
            return
        self._hub.stop()
        for server in self._servers:
            server.close()
        clients = list(self._clients)
        for client in clients:
            client.close(Refusal(Reason.SERVER_SHUTTING_DOWN, "The server is stopping."))
        if clients:
            await asyncio.wait([client.left for client in clients], timeout=CLOSE_SECONDS + 0.5)
        for task in self._tasks:  # only those that still wait for a login
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._engine:
            await self._engine.shutdown()
        await self._hub.kept.stop()

    def _accepted(self, socket: Socket) -> None:
        task = asyncio.create_task(self._serve(socket))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, socket: Socket) -> None:
        if self._engine is None or self._hub.stopping:
            socket.close()
            return
        client = Client(socket, self._limits, self._pump, self._floods)
        self._clients.add(client)
        try:
            await self._engine.serve(client)
        except Refusal as refusal:
            client.close(refusal)
        except Exception:
            log.exception("A connection failed.")
        finally:
            self._clients.remove(client)
            self._hub.leave(client)
            client.close()

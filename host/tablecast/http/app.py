"""The HTTP port: MQTT over WebSocket, the API and the pages."""

from aiohttp import web
from aiohttp.typedefs import Handler

from tablecast.accounts import is_loopback
from tablecast.http.api import Service, add_api
from tablecast.http.pages import add_pages
from tablecast.link.embedded import EmbeddedLink


def make_app(service: Service) -> web.Application:
    link = service.link

    @web.middleware
    async def front_door(request: web.Request, handler: Handler) -> web.StreamResponse:
        # Loopback is exempt from limits, so a proxy there must not pass that on to the whole internet.
        forwarded = request.headers.getall("X-Forwarded-For", None)
        if forwarded and is_loopback(request.remote or ""):
            request = request.clone(remote=forwarded[-1].rpartition(",")[2].strip())
        upgrade = request.headers.get("Upgrade", "").lower() == "websocket"
        if upgrade and request.path in ("/", "/mqtt") and isinstance(link, EmbeddedLink):
            return await link.websocket(request)
        return await handler(request)

    tidy = web.normalize_path_middleware(append_slash=False, remove_slash=True)  # a typed link may end in /
    app = web.Application(middlewares=[front_door, tidy], client_max_size=16 * 1024)
    add_api(app, service)
    add_pages(app, websocket=service.config()["websocket"])
    return app

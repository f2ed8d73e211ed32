"""The routes for programs: health, metrics, registration and records."""

import re
from typing import Any, Protocol

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tablecast.accounts import Accounts, Admission
from tablecast.core.records.games import record, score_sheet
from tablecast.link.interface import BrokerUnavailable, Link, LoginTaken
from tablecast.runtime.metrics import Metrics
from tablecast.store.interface import Store, StoredGame, Unavailable

_STATUS = {
    Admission.REGISTERED: 201,
    Admission.KNOWN: 200,
    Admission.BAD_ID: 400,
    Admission.SHORT_SECRET: 400,
    Admission.CLOSED: 403,
    Admission.TAKEN: 409,
    Admission.RATE_LIMITED: 429,
    Admission.UNAVAILABLE: 503,
}


class Service(Protocol):
    """What the routes need of the server."""

    store: Store
    link: Link
    accounts: Accounts
    metrics: Metrics

    def serving(self) -> bool: ...

    def config(self) -> dict[str, Any]: ...


def add_api(app: web.Application, service: Service) -> None:
    async def health(_: web.Request) -> web.Response:
        serving = service.serving()
        return web.Response(status=200 if serving else 503, text="serving\n" if serving else "not serving\n")

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(service.metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def config(_: web.Request) -> web.Response:
        return _json(service.config())

    async def register(request: web.Request) -> web.Response:
        try:
            body = orjson.loads((await request.read()).decode("utf-8-sig"))
        except ValueError:
            body = None
        match body:
            case {"id": str(session_id), "secret": str(secret)}:
                admission = await service.accounts.admit(session_id, secret.encode(), request.remote or "")
            case _:
                return _json({"error": 'Send a JSON object with the strings "id" and "secret".'}, 400)
        if _STATUS[admission] >= 400:
            return _json({"error": admission.value}, _STATUS[admission])
        try:
            await service.link.register(session_id, secret)
        except LoginTaken:
            return _json({"error": Admission.TAKEN.value}, 409)
        return _json({"id": session_id}, _STATUS[admission])

    async def ended_game(request: web.Request) -> StoredGame:
        game_id = request.match_info["id"]
        game = await service.store.game(game_id) if re.fullmatch(r"[0-9a-f]{1,64}", game_id) else None
        if game is None or game.status == "playing":  # its seed would show every hand
            raise web.HTTPNotFound(
                text='{"error":"No game with this id has ended."}', content_type="application/json"
            )
        return game

    async def game_record(request: web.Request) -> web.Response:
        game = await ended_game(request)
        return _json(record(game.header, game.log))

    async def game_sheet(request: web.Request) -> web.Response:
        game = await ended_game(request)
        headers = {"Content-Disposition": f'attachment; filename="tablecast-{request.match_info["id"]}.csv"'}
        return web.Response(
            body=score_sheet(game.header), content_type="text/csv", charset="utf-8", headers=headers
        )

    app.router.add_get("/healthz", health)
    app.router.add_get("/metrics", metrics)
    app.router.add_get("/api/config", config)
    app.router.add_post("/api/sessions", register)
    app.router.add_get("/api/games/{id}.csv", game_sheet)
    app.router.add_get("/api/games/{id}", game_record)
    app.middlewares.append(_unavailable)


@web.middleware
async def _unavailable(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (Unavailable, BrokerUnavailable):
        return _json({"error": "The host is unavailable. Try again."}, 503)


def _json(value: object, status: int = 200) -> web.Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return web.Response(
        body=orjson.dumps(value), status=status, content_type="application/json", headers=headers
    )

"""Serves the browser client: its pages, their static files, and QR codes."""

import asyncio
import gzip
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import segno
from aiohttp import web

__all__ = ["add_pages"]

MAX_QR_BYTES = 512

# Not `mimetypes`: some systems map .js to text/plain, and browsers then refuse the modules.
_CONTENT_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_REVALIDATE = "no-cache"
_FOREVER = "public, max-age=31536000, immutable"
_ON_DEMAND = "widgets/"  # the page imports these only if the host has a game that needs them
_COMMENT = re.compile(rb"^ *(?:/\*\*.*?\*/|//[^\n]*)", re.DOTALL | re.MULTILINE)  # one that begins a line
_CSP_HOST = re.compile(r"[A-Za-z0-9.-]+")


@dataclass(frozen=True)
class _File:
    content_type: str
    body: bytes
    compressed: bytes
    etag: str

    @classmethod
    def of(cls, name: str, body: bytes) -> "_File":
        content_type = _CONTENT_TYPES[PurePosixPath(name).suffix]
        return cls(content_type, body, gzip.compress(body, mtime=0), _digest(body))

    def response(self, request: web.Request, headers: dict[str, str]) -> web.Response:
        headers = headers | {
            "ETag": f'W/"{self.etag}"',
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        if any(tag.value == self.etag for tag in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        body = self.body
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = self.compressed, "gzip"
        return web.Response(body=body, content_type=self.content_type, charset="utf-8", headers=headers)


def add_pages(app: web.Application, *, websocket: str | None = None) -> None:
    """Add the browser client's routes.

    `websocket` is an external broker's URL, in which `{host}` stands for the page's own host name.
    """
    sources = {name: _lean(name, body) for name, body in _walk(files("tablecast_clients") / "web")}
    # The address of every file changes with any of them, so a browser never mixes two releases.
    release = _digest(b"".join(name.encode() + body for name, body in sources.items()))
    # A folder with an index.html is a page of its own, such as admin/. The others do not load its files.
    folders = [name.removesuffix("index.html") for name in sources if name.endswith("/index.html")]
    indexes = {folder: _bundle(sources, folder, folders, release) for folder in [*folders, ""]}
    static = {name: _File.of(name, body) for name, body in sources.items()}
    drawing = asyncio.Lock()

    async def page(index: _File, request: web.Request) -> web.Response:
        headers = {
            "Cache-Control": _REVALIDATE,
            "Content-Security-Policy": _policy(request, websocket),
            "Referrer-Policy": "no-referrer",
        }
        return index.response(request, headers)

    async def static_file(request: web.Request) -> web.Response:
        file = static.get(request.match_info["name"])
        if file is None:
            raise web.HTTPNotFound
        current = request.match_info["release"] == release
        return file.response(request, {"Cache-Control": _FOREVER if current else _REVALIDATE})

    async def qr_code(request: web.Request) -> web.Response:
        text = await _qr_text(request)
        async with drawing:  # one at a time, off the loop: a flood must not slow the games
            svg = await asyncio.to_thread(_qr_svg, text)
        return web.Response(body=svg, content_type="image/svg+xml", headers={"Cache-Control": "no-store"})

    for path in ("/", "/r/{code}", "/tv", "/tv/{code}"):
        app.router.add_get(path, partial(page, indexes[""]))
    for folder in folders:
        app.router.add_get("/" + folder.removesuffix("/"), partial(page, indexes[folder]))
    app.router.add_get("/static/{release}/{name:.+}", static_file)
    app.router.add_post("/api/qr", qr_code)


def _walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif PurePosixPath(entry.name).suffix in _CONTENT_TYPES:
            yield prefix + entry.name, entry.read_bytes()


def _lean(name: str, body: bytes) -> bytes:
    """Drops a script's comments and JSDoc types, a large part of the download. Lines keep their numbers."""
    return _COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), body) if name.endswith(".js") else body


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]


def _bundle(sources: dict[str, bytes], folder: str, folders: list[str], release: str) -> _File:
    """Joins a page's style sheets into its styles.css, and returns its HTML."""
    others = tuple(other for other in folders if other != folder)
    names = [name for name in sources if name.startswith(folder) and not name.startswith(others)]
    sources[f"{folder}styles.css"] = b"\n".join(
        [sources.pop(name) for name in names if name.endswith(".css")]
    )
    # The page names every module, so that they load side by side.
    modules = [name for name in names if name.endswith(".js") and not name.startswith(_ON_DEMAND)]
    links = [f'<link rel="modulepreload" href="/static/{name}">\n' for name in modules]
    html = sources.pop(f"{folder}index.html").decode().replace("</head>", "".join(links) + "</head>")
    return _File.of("index.html", html.replace('"/static/', f'"/static/{release}/').encode())


def _policy(request: web.Request, websocket: str | None) -> str:
    # Older Safari does not count a WebSocket to the page's own origin as 'self'.
    sockets = [websocket] if websocket else [f"ws://{request.host}", f"wss://{request.host}"]
    own_host = request.host.rpartition(":")[0] or request.host
    sources = [_socket_source(url, own_host) for url in sockets]
    connect = " ".join(["'self'", *filter(None, sources)])
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        f"connect-src {connect}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    )


def _socket_source(url: str, own_host: str) -> str | None:
    """A policy's name for a WebSocket URL. It has none for an IPv6 address, so that is any host."""
    try:
        parts = urlsplit(url.replace("{host}", own_host if _CSP_HOST.fullmatch(own_host) else "*"))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    return f"{parts.scheme}://{host if _CSP_HOST.fullmatch(host) else '*'}{f':{port}' if port else ''}"


async def _qr_text(request: web.Request) -> str:
    """The text comes in the body because it may hold a secret, and addresses are logged."""
    if not 0 < (request.content_length or 0) <= MAX_QR_BYTES:
        raise web.HTTPBadRequest(text=f"Send 1 to {MAX_QR_BYTES} bytes of text, with a Content-Length.")
    try:
        text = (await request.clone(client_max_size=MAX_QR_BYTES + 1).read()).decode()
    except UnicodeDecodeError:
        raise web.HTTPBadRequest(text="The text must be UTF-8.") from None
    return text


def _qr_svg(text: str) -> bytes:
    svg = io.BytesIO()
    segno.make_qr(text, error="m").save(svg, kind="svg", border=3, light="#fff", omitsize=True, xmldecl=False)
    return svg.getvalue()

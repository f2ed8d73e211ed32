"""The commands that work on the store, whether or not a server is running."""

import asyncio
import secrets
import sys
from collections.abc import Awaitable, Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated, TypeVar

import orjson
import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tablecast import clock
from tablecast.accounts import MIN_SECRET_BYTES, SESSION_ID, Admission, hash_secret
from tablecast.cli.options import with_settings
from tablecast.errors import UserError
from tablecast.link.external.address import BrokerAddress
from tablecast.link.interface import BrokerUnavailable, LoginTaken
from tablecast.settings import Settings
from tablecast.store import DATABASE_FILE, store_at
from tablecast.store.interface import Store, Unavailable
from tablecast.store.sqlite.backup import back_up

T = TypeVar("T")

SessionId = Annotated[str, typer.Argument(metavar="ID", help="The session's id: its MQTT username.")]
Secret = Annotated[str | None, typer.Option(help="The secret to set. By default a random one is made.")]

_LOGIN_SETTINGS = ("data", "store", "broker", "broker_ca", "topic_prefix")

sessions = typer.Typer(help="Add, reset and list the ids that may log in.", no_args_is_help=True)


@sessions.command()
@with_settings(*_LOGIN_SETTINGS)
def add(session_id: SessionId, secret: Secret = None, *, settings: Settings) -> None:
    """Register an id, and print its secret."""
    if not SESSION_ID.fullmatch(session_id):
        raise UserError(Admission.BAD_ID.value)
    secret, hashed = _secret(secret)
    broker = settings.external_broker
    if not _using(settings, lambda store: store.add_account(session_id, hashed, clock.now()), create=True):
        raise UserError(
            f"{session_id} is already registered. `tablecast sessions reset` gives it a new secret."
        )
    print(secret)
    _tell(broker, session_id, secret)


@sessions.command()
@with_settings(*_LOGIN_SETTINGS)
def reset(session_id: SessionId, secret: Secret = None, *, settings: Settings) -> None:
    """Give an id a new secret, and print it. Its seats and history stay."""
    secret, hashed = _secret(secret)
    broker = settings.external_broker
    if not _using(settings, lambda store: store.reset_account(session_id, hashed)):
        raise UserError(f"{session_id} is not registered.")
    print(secret)
    _tell(broker, session_id, secret)


@sessions.command("list")
@with_settings("data", "store")
def list_sessions(settings: Settings) -> None:
    """List the registered ids."""
    accounts = _using(settings, lambda store: store.accounts())
    _print_table(
        ["Id", "Name", "Registered"], [[each.id, each.name, _time(each.created_at)] for each in accounts]
    )


@with_settings("data", "store")
def history(
    player: Annotated[str | None, typer.Argument(help="Only this session's games.")] = None,
    before: Annotated[
        str | None, typer.Option(metavar="GAMEID", help="Only games older than this one.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many games.")] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
    *,
    settings: Settings,
) -> None:
    """List games, newest first."""

    async def page(store: Store) -> list[bytes]:
        if player is not None and await store.secret_hash(player) is None:
            raise UserError(f'No session has the id "{player}". `tablecast sessions list` shows them.')
        if before is not None and await store.game(before) is None:
            raise UserError(f'--before: no game has the id "{before}".')
        return await store.history(player, before, limit)

    listings = _using(settings, page)
    if as_json:
        for listing in listings:
            print(listing.decode())
        return
    rows = []
    for game in map(orjson.loads, listings):
        result = ", ".join(f"{row['name']} {row['score']}" for row in game["summary"] or ()) or game["status"]
        rows.append([game["gameID"], _time(game["startedAt"]), game["game"], game["name"], result])
    _print_table(["gameID", "Started", "Game", "Room", "Result"], rows)


@with_settings("data", "store")
def backup(file: Annotated[Path, typer.Argument(help="A new file.")], *, settings: Settings) -> None:
    """Copy the database to FILE. The server may go on running."""
    if settings.store is not None:
        raise UserError("This copies a SQLite store. For MongoDB use `tablecast migrate` or mongodump.")
    back_up(settings.data / DATABASE_FILE, file)
    print(f"Saved {file}. To restore it, copy it into an empty data folder as {DATABASE_FILE}.")


def _using(settings: Settings, job: Callable[[Store], Awaitable[T]], *, create: bool = False) -> T:
    if not (settings.store or (settings.data / DATABASE_FILE).exists()):
        if not create:
            raise UserError(f"There is no database in {settings.data}. Give the server's folder with --data.")
        print(f"Making a new database in {settings.data}.", file=sys.stderr)

    async def run() -> T:
        async with store_at(settings.store, settings.data) as store:
            return await job(store)

    try:
        return asyncio.run(run())
    except Unavailable as error:
        raise UserError(f"The store is unavailable: {error}.") from error


def _tell(broker: BrokerAddress | None, session_id: str, secret: str) -> None:
    """An external broker keeps its own logins, and would go on admitting the old secret."""
    if broker is None:
        return
    from tablecast.link.external.logins import Logins  # paho is slow to import

    async def register() -> None:
        with closing(Logins(broker)) as logins:
            if not await logins.connect():
                raise UserError(
                    f"{broker.location} offers no dynamic security: set this login there yourself."
                )
            await logins.register(session_id, secret)

    try:
        asyncio.run(register())
    except LoginTaken:
        raise UserError(
            f"{broker.location} has another user called {session_id}. Choose another id."
        ) from None
    except BrokerUnavailable as error:
        raise UserError(
            f"The secret is stored, but {broker.location} was not told: {error}. "
            "Run `tablecast sessions reset` once it can be."
        ) from error


def _secret(given: str | None) -> tuple[str, str]:
    secret = secrets.token_hex(MIN_SECRET_BYTES) if given is None else given
    if len(secret.encode()) < MIN_SECRET_BYTES:
        raise UserError(Admission.SHORT_SECRET.value)
    return secret, hash_secret(secret.encode())


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at / 1000):%Y-%m-%d %H:%M}"


def _print_table(columns: list[str], rows: list[list[str]]) -> None:
    table = Table(*columns, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*map(Text, row))  # names are not markup
    console = Console()
    if not console.is_terminal:
        console.width = 1000
    console.print(table if rows else "There are none.")

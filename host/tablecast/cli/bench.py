"""`tablecast bench`."""

import contextlib
import json
import math
import signal
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tablecast.errors import UserError


class Transport(StrEnum):
    ws = "ws"
    tcp = "tcp"


class Load(StrEnum):
    play = "play"
    crowd = "crowd"
    restart = "restart"
    lobby = "lobby"


_LOADS = (
    "play: rooms play. crowd: spectators come and go at once. "
    "restart: all players return after a crash. lobby: what the lobby page downloads."
)


def bench(
    serve_flags: Annotated[
        list[str] | None, Argument(metavar="[-- FLAGS]", help="More flags for the server that it starts.")
    ] = None,
    load: Annotated[Load, Option(help=_LOADS)] = Load.play,
    game: Annotated[str, Option(help="Any online game.")] = "punto",
    rooms: Annotated[int, Option(min=1, help="Rooms that play at once.")] = 50,
    players: Annotated[int, Option(min=1, help="Players in each room.")] = 4,
    pace: Annotated[float, Option(min=0, help="Moves a second in each room; 0 saturates the host.")] = 0,
    seconds: Annotated[float, Option(min=0.1, help="How long to measure.")] = 10,
    warmup: Annotated[float, Option(min=0, help="Seconds of play before measuring.")] = 3,
    transport: Annotated[Transport, Option(help="WebSocket or plain TCP.")] = Transport.ws,
    observers: Annotated[int, Option(min=0, help="Observers of the first room.")] = 0,
    spectators: Annotated[int | None, Option(min=1, help="The crowd's size.", show_default="2000")] = None,
    house: Annotated[bool, Option("--house", help="The crowd comes to the house table.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the figures as one line of JSON.")] = False,
    store: Annotated[str | None, Option(metavar="URL", help="The server's --store.")] = None,
    broker: Annotated[str | None, Option(metavar="URL", help="The server's --broker.")] = None,
    shards: Annotated[
        int, Option(min=1, help="Start this many active hosts. More than 1 needs --store and --broker.")
    ] = 1,
    data_in: Annotated[
        Path | None, Option(help="Where to make the temporary data folder.", show_default="~/.cache")
    ] = None,
    url: Annotated[
        str | None, Option(help="Load this running host, which keeps the players and games, and start none.")
    ] = None,
    topic_prefix: Annotated[str, Option(help="The topic prefix behind an mqtt:// or ws:// --url.")] = "",
    pid: Annotated[
        list[int] | None, Option(min=1, help="Count this process as part of the server. May be repeated.")
    ] = None,
) -> None:
    """Measure a host under real games. By default it starts its own, on loopback."""
    from tablecast_clients.bench import machine, measure, report

    flags = [*(["--store", store] if store else []), *(["--broker", broker] if broker else [])]
    flags += [*(["--shards", str(shards)] if shards > 1 else []), *(serve_flags or [])]
    if url and (flags or data_in):
        raise UserError(
            "With --url no server is started, so it takes no --store, --broker, --shards, --data-in or flags."
        )
    if shards > 1 and not (store and broker):
        raise UserError("--shards needs MongoDB (--store) and an external broker (--broker).")
    if not all(map(math.isfinite, (pace, seconds, warmup))):
        raise UserError("--pace, --seconds and --warmup take finite numbers.")
    if 0 < pace * seconds < 1:
        raise UserError(
            f"At this --pace a room moves once in {1 / pace:g} s. Give at least that many --seconds."
        )
    if (spectators or house) and load is not Load.crowd:
        raise UserError("--spectators and --house go with --load crowd.")
    if observers and load is not Load.play:
        raise UserError("--observers goes with --load play.")
    if load is Load.crowd:
        game, rooms, spectators = "resnappt" if house else game, 1, spectators or 2000
    plan = measure.Plan(
        game.lower(),
        rooms,
        players,
        pace,
        seconds,
        warmup,
        transport.value,
        observers,
        load=load.value,
        spectators=spectators or 0,
        house=house,
        hosts=0 if url else shards,
    )
    pids, filesystem, restart = pid or [], None, None
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server and its folder go too
    try:
        machine.allow_connections(plan.connections)
        with contextlib.ExitStack() as stack:
            progress = stack.enter_context(report.showing_progress())
            kept = bool(url or store)
            if not url:
                progress("Starting a server", 0, "")
                servers = [stack.enter_context(machine.own_server(flags, data_in)) for _ in range(shards)]
                url, filesystem, restart = servers[0].address, servers[0].filesystem, servers[0].restart
                pids = [*(server.pid for server in servers), *pids]
            figures = measure.run(plan, url, pids, progress, prefix=topic_prefix, leave=kept, restart=restart)
    except (OSError, ValueError) as error:
        raise UserError(str(error)) from error
    figures["filesystem"] = filesystem
    if as_json:
        print(json.dumps(figures))
    else:
        report.show(figures)
    if faults := report.faults(figures):
        raise UserError(f"Discard this run: {', '.join(faults)}.")

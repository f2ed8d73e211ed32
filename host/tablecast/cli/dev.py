"""`tablecast dev`."""

import asyncio
import contextlib
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from tablecast.cli.games import GameOptions, read_json_options, seats_for
from tablecast.registry import game_file


def dev(
    file: Annotated[Path, typer.Argument(help="The game's file, or an example's name.", show_default=False)],
    players: Annotated[int | None, typer.Option(help="Seats at the table.", show_default="2")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**53 - 1, help="Another seed deals another game.")] = 0,
    options: GameOptions = "{}",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="The page's port. 0 takes a free one.")] = 8090,
    open_page: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
    think_seconds: Annotated[float, typer.Option(min=0.001, help="How long a hard bot may think.")] = 0.5,
    move_seconds: Annotated[float, typer.Option(min=0, help="The limit of one step. 0 is no limit.")] = 2,
) -> None:
    """Play every seat of a game on one page, which follows the file as you edit it."""
    from tablecast.dev.server import DevServer  # slow to import, and only needed here
    from tablecast.dev.workbench import Workbench

    path = game_file(file.expanduser())
    bench = Workbench(path, players, seed, read_json_options(options), think_seconds, move_seconds)
    bench.follow_file()
    if bench.rules is not None:
        seats_for(bench.rules, players)

    def started(url: str) -> None:
        print(f"Open {url}\nSaving {path} reloads it. Ctrl-C stops.", flush=True)
        if open_page:  # in a thread, because a text browser would not return
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(DevServer(bench).run(port, started))

"""One run of a load, from its plan to its figures."""

import asyncio
from collections.abc import Callable, Sequence

import psutil

from tablecast_clients.address import locate
from tablecast_clients.bench.crowd import Crowd
from tablecast_clients.bench.lobby import Lobby
from tablecast_clients.bench.play import Play
from tablecast_clients.bench.restart import Restart
from tablecast_clients.bench.run import Figures, Plan, Progress, Run
from tablecast_clients.client import Client

__all__ = ["Plan", "run"]

_LOADS: dict[str, type[Run]] = {"play": Play, "crowd": Crowd, "lobby": Lobby}


def run(
    plan: Plan,
    address: str,
    pids: Sequence[int],
    progress: Progress,
    *,
    prefix: str = "",
    leave: bool = True,
    restart: Callable[[], int] | None = None,
) -> Figures:
    """The figures of one run. `pids` are the server's; with `leave`, players give up their seats.

    The `restart` load needs `restart`, which kills the server, starts it again and returns its new pid.
    """
    _check_game(plan, address, prefix)
    endpoint = locate(address, prefix=prefix, tcp=plan.transport == "tcp")
    try:
        if plan.load != "restart":
            load = _LOADS[plan.load](plan, endpoint, pids, progress)
        elif restart and endpoint.embedded:
            load = Restart(plan, endpoint, pids, progress, restart)
        else:
            raise ValueError("The restart load kills a server of its own, so it takes no --url or --broker.")
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(load.go(leave))
    except psutil.NoSuchProcess as error:
        raise ProcessLookupError(f"The server's process {error.pid} is not running.") from error
    except psutil.AccessDenied as error:
        raise PermissionError(f"This user may not measure process {error.pid}.") from error


def _check_game(plan: Plan, address: str, prefix: str) -> None:
    with Client(address, prefix=prefix) as observer:
        observer.follow("games/+")
        games = {game["game"]: game for game in observer.topics("games/+").values() if game["online"]}
    if plan.game not in games:
        raise ValueError(f"The host has no online game {plan.game!r}. It has: {', '.join(games) or 'none'}.")
    game = games[plan.game]
    if not game["minPlayers"] <= plan.players <= game["maxPlayers"]:
        raise ValueError(f"{game['title']} takes {game['minPlayers']} to {game['maxPlayers']} players.")


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()

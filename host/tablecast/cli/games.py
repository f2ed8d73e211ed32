"""`tablecast check` and `tablecast arena`: a game tried out without a server."""

import time
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import orjson
import typer
from rich.console import Console
from rich.progress import track

from tablecast.errors import UserError
from tablecast.kit.arena import bout, untimed_move
from tablecast.kit.conformance import CHECKS, Fault, Tally, check_definition, check_playout
from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Message, Move, Refusal
from tablecast.kit.rng import Rng
from tablecast.registry import find_game

T = TypeVar("T")

GameName = Annotated[str, typer.Argument(help="A game's name, or the path of its file.", show_default=False)]
Seed = Annotated[int, typer.Option(help="Another seed plays other games.")]
GameOptions = Annotated[str, typer.Option(metavar="JSON", help="The game's options, as CREATE takes them.")]


def check(
    game: GameName,
    games: Annotated[int, typer.Option(min=1, help="Games to play at each number of players.")] = 5,
    seed: Seed = 0,
    options: GameOptions = "{}",
) -> None:
    """Check by random play that a game keeps to what the host relies on."""
    rules, tally = find_game(game), Tally()
    try:
        check_definition(rules)
        chosen = _read_options(rules, options)
        counts = range(rules.min_players, rules.max_players + 1)
        trials = [(seats, number) for number in range(seed, seed + games) for seats in counts]
        for seats, number in _progress(trials, f"Checking {rules.name}"):
            check_playout(rules, seats, number, tally, chosen)
    except Fault as fault:
        raise UserError(
            f'{game} fails the check "{fault.check}": {fault}{_origin(fault.__cause__)}'
        ) from None
    idle = {} if rules.online else dict.fromkeys(("refusals", "bot"), "A scorekeeper has no use for this.")
    if not tally.reshuffled:
        idle["hidden"] = (
            "Not checked: `reshuffle` hides nothing. That is right only if the game has no secrets."
        )
    for name, promise in CHECKS.items():
        typer.echo(f"{'--' if name in idle else 'ok'}  {name:<10}  {idle.get(name, promise)}")
    typer.echo(
        f"{rules.title} passes: {len(trials):,} games, {tally.steps:,} steps, "
        f"{tally.examined:,} positions examined."
    )


def arena(
    game: GameName,
    games: Annotated[int, typer.Option(min=1, help="Games to play.")] = 200,
    players: Annotated[int | None, typer.Option(help="Seats at the table.", show_default="2")] = None,
    seed: Seed = 0,
    options: GameOptions = "{}",
) -> None:
    """Play a game's hard bot against random legal play, and count its wins."""
    rules = find_game(game)
    if not rules.online:
        raise UserError(f"{rules.title} is played with real cards, so it has no bot.")
    seats = min(max(2, rules.min_players), rules.max_players) if players is None else players
    if not rules.min_players <= seats <= rules.max_players:
        raise UserError(
            f"{rules.title} takes {rules.min_players} to {rules.max_players} players, not {seats}."
        )
    chosen, milliseconds = _read_options(rules, options), []

    def timed(position: Game, seat: int, table: Table, rng: Rng) -> Move | None:
        began = time.process_time()
        move = untimed_move(position, seat, table, rng)
        milliseconds.append((time.process_time() - began) * 1000)
        return move

    outcomes: Counter[str] = Counter()
    for number in _progress(range(games), f"Playing {rules.name}"):
        try:
            outcomes[bout(rules, number, seats, seed, chosen, timed)] += 1
        except Exception as error:
            reason = f"{type(error).__name__}: {' '.join(str(error).split()).rstrip('.')}.{_origin(error)}"
            raise UserError(
                f"{game} broke in game {number + 1}, so try `tablecast check`. {reason}"
            ) from None
    typer.echo(
        f"{rules.title}, {seats} players: the hard bot won {outcomes['won']} of {games} games "
        f"({outcomes['won'] / games:.1%}), tied {outcomes['tied']} and lost {outcomes['lost']}."
    )
    if milliseconds:
        milliseconds.sort()
        median, p99 = (milliseconds[int(len(milliseconds) * share)] for share in (0.5, 0.99))
        typer.echo(f"It thought for {median:.2f} ms a move at the median; 99% took {p99:.2f} ms or less.")
    if rules.think is Game.think:
        typer.echo("The game has no `think` of its own, so its hard bot plays at random too.")


def _read_options(rules: type[Game], text: str) -> Message:
    try:
        options = orjson.loads(text)
        if not isinstance(options, dict):
            raise UserError('--options should be a JSON object, such as {"rounds": 3}.')
        return rules.options.read(options, "--options")
    except orjson.JSONDecodeError as error:
        raise UserError(f"--options is not JSON: {error}.") from None
    except Refusal as refusal:
        raise UserError(refusal.message) from None


def _progress(items: Sequence[T], description: str) -> Iterator[T]:
    console = Console(stderr=True)
    yield from track(items, description, console=console, transient=True, disable=not console.is_terminal)


def _origin(error: BaseException | None) -> str:
    """Where a game's exception was raised, in place of a traceback."""
    if error is None:
        return ""
    frames = traceback.extract_tb(error.__traceback__)
    host = Path(__file__).parents[1]
    # The first frame outside the host is the game's, and any later one in that file is nearer the cause.
    outside = next(
        (frame.filename for frame in frames if not Path(frame.filename).is_relative_to(host)), None
    )
    own = [frame for frame in frames if frame.filename == outside]
    return f" Raised in {own[-1].name}, {Path(own[-1].filename).name} line {own[-1].lineno}." if own else ""

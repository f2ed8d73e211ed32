"""Finds games: the built-in ones, those that packages register, and those in a file."""

import importlib.util
import inspect
import sys
from collections.abc import Iterable
from importlib.metadata import entry_points
from pathlib import Path

from tablecast.errors import UserError
from tablecast.games.builtin import BUILTIN
from tablecast.kit.conformance import Fault, check_definition
from tablecast.kit.game import Game

ENTRY_POINTS = "tablecast.games"


def load_games(paths: Iterable[Path] = ()) -> dict[str, type[Game]]:
    found = [*BUILTIN, *_registered(), *(game for path in paths for game in _in_file(path))]
    games: dict[str, type[Game]] = {}
    for game in found:
        if games.setdefault(game.name, game) is not game:
            raise UserError(f'Two games are named "{game.name}".')
    return games


def find_game(name_or_path: str) -> type[Game]:
    if name_or_path.endswith(".py"):
        first, *others = _in_file(Path(name_or_path))
        if others:
            raise UserError(f"{name_or_path} has more than one game. Give a file with one.")
        return first
    games = load_games()
    try:
        return games[name_or_path.strip().lower()]
    except KeyError:
        raise UserError(
            f'No game is named "{name_or_path}". Give a .py file or one of: {", ".join(games)}.'
        ) from None


def _registered() -> Iterable[type[Game]]:
    for point in entry_points(group=ENTRY_POINTS):
        try:
            game = point.load()
        except Exception as error:
            raise UserError(f"Cannot load the game {point.value}: {error!r}") from error
        yield _checked(game, point.value)


def _in_file(path: Path) -> list[type[Game]]:
    if not path.is_file():
        raise UserError(f"There is no game file {path}.")
    spec = importlib.util.spec_from_file_location(f"tablecast_game_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise UserError(f"{path} is not a Python file.")
    # dataclasses and pydantic resolve annotations through sys.modules.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise UserError(f"Cannot load {path}: {type(error).__name__}: {error}") from error
    games = [
        _checked(value, str(path))
        for _, value in inspect.getmembers(module, inspect.isclass)
        if issubclass(value, Game) and value.__module__ == spec.name and "name" in vars(value)
    ]
    if not games:
        raise UserError(f"{path} has no subclass of tablecast.Game with a name.")
    return games


def _checked(game: object, origin: str) -> type[Game]:
    if not (inspect.isclass(game) and issubclass(game, Game)):
        raise UserError(f"{origin} is not a subclass of tablecast.Game.")
    try:
        check_definition(game)
    except Fault as fault:
        raise UserError(f"Cannot load {origin}: {fault}") from None
    return game

"""`tablecast new`: a small working game to start from, and its test."""

import builtins
import keyword
import re
import shlex
import site
import sys
import unicodedata
from importlib.machinery import PathFinder
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated

import orjson
import typer

import tablecast
from tablecast.errors import UserError
from tablecast.games.builtin import BUILTIN
from tablecast.kit.definition import NAME


def new(
    name: Annotated[
        str,
        typer.Argument(
            help='Its name, such as duel or "Sea battle". A folder may come first.', show_default=False
        ),
    ],
) -> None:
    """Write a small working game with a table, and a test for it."""
    path = Path(name.strip()).expanduser()
    words = _names(path.name.removesuffix(".py"))
    game, test = (path.parent / f"{prefix}{words['module']}.py" for prefix in ("", "test_"))
    for file in (game, test):
        if file.exists():
            raise UserError(f"{file} exists already. Choose another name, or move that file away.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for file, template in ((game, "game.py.txt"), (test, "test.py.txt")):
            text = (files(__package__) / "starter" / template).read_text(encoding="utf-8")
            file.write_text(Template(text).substitute(words), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {error.filename or game}: {error.strerror}.") from None
    quoted = shlex.quote(str(game))
    steps = {
        f"tablecast dev {quoted}": "play every seat while you edit",
        f"tablecast check {quoted}": "look for mistakes",
        f"pytest {shlex.quote(str(test))}": "run its tests",
        f"tablecast serve --game {quoted}": "host it",
    }
    typer.echo(f"Wrote {game} and {test}. Next:")
    for command, purpose in steps.items():
        typer.echo(f"  {command:<{max(map(len, steps))}}  # {purpose}")


def _names(typed: str) -> dict[str, str]:
    """The game's name as a title, an id, a module and a class."""
    plain = unicodedata.normalize("NFKD", typed.casefold()).encode("ascii", "ignore").decode()
    name = re.sub(r"[^a-z0-9_]+", "-", plain.replace("'", "")).strip("-_")
    if not NAME.fullmatch(name):
        raise UserError(f'"{typed}" cannot name a game. Use 1 to 40 letters from a to z, digits and spaces.')
    if any(name == game.name for game in BUILTIN):
        raise UserError(f'"{name}" is a built-in game. Choose another name.')
    module = name.replace("-", "_")
    if not module.isidentifier() or keyword.iskeyword(module) or _is_library(module):
        module = f"game_{module}"
    cls = name.title().replace("-", "").replace("_", "")
    if not cls.isidentifier() or cls in (*tablecast.__all__, *dir(builtins), "Play", "Playtest"):
        cls = f"My{cls}"
    title = " ".join((typed if " " in typed else re.sub("[-_]", " ", typed)).split())
    literal = orjson.dumps(title[0].upper() + title[1:]).decode()
    return {"name": name, "module": module, "cls": cls, "title": literal}


def _is_library(module: str) -> bool:
    """A file named like a library would hide it, or be hidden by it."""
    installed = PathFinder.find_spec(module, [*site.getsitepackages(), site.getusersitepackages()])
    return bool(installed) or module in sys.stdlib_module_names or module.startswith("tablecast")

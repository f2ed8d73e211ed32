"""`tablecast replay`."""

import re
import urllib.error
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import Annotated

import orjson
import typer

from tablecast.core.records.replay import Mismatch, Record, compares_events, replay
from tablecast.errors import UserError
from tablecast.kit.messages import Refusal
from tablecast.registry import load_games
from tablecast.textfile import decode, read_text

_MAX_BYTES = 64 * 2**20


def replay_record(
    source: Annotated[
        str, typer.Argument(metavar="FILE|URL", help="A record, as /api/games/{gameID} gives it.")
    ],
    game: Annotated[list[Path] | None, typer.Option(help="The file of a game that is not installed.")] = None,
) -> None:
    """Play a finished game again from its seed, and say whether the record agrees."""
    record = _read(source)
    rules = load_games(game or ()).get(record.game)
    if rules is None:
        raise UserError(f'The game "{record.game}" is not installed. Give its file with --game.')
    versions = ""
    if not compares_events(record, rules):
        versions = (
            f" It was played under rules version {record.rules_version}, and this is {rules.rules_version}."
        )
    try:
        replay(record, rules)
    except Mismatch as mismatch:
        raise UserError(f"The record does not agree. {mismatch}{versions}") from None
    print(f"The seed matches the commitment {record.commitment}.")
    verdict = "the game was abandoned" if record.summary is None else "the result agrees"
    print(f"All {len(record.moves)} moves of {rules.title} are legal, and {verdict}.")
    if versions:
        print(f"{versions.strip()} So its events were not compared.")


def _read(source: str) -> Record:
    if re.fullmatch("[0-9a-f]{21}", source) and not Path(source).exists():
        raise UserError(
            f"That is a gameID. Give its record's URL, such as http://127.0.0.1:8080/api/games/{source}"
        )
    text = (
        _download(source) if source.lower().startswith(("http://", "https://")) else read_text(Path(source))
    )
    try:
        fields = orjson.loads(text)
        if not isinstance(fields, dict):
            raise UserError(f"{source} is not a record: it should be a JSON object.")
        return Record.read(fields, f"{source} is not a record that this release reads")
    except orjson.JSONDecodeError as error:
        raise UserError(f"{source} is not JSON: {error}.") from None
    except Refusal as refusal:
        raise UserError(refusal.message) from None


def _download(url: str) -> str:
    try:
        with urllib.request.urlopen(url, timeout=30) as response:
            return decode(response.read(_MAX_BYTES), url)
    except urllib.error.HTTPError as error:
        hint = " A record is there once its game has ended." if error.code == 404 else ""
        raise UserError(f"{url} answered {error.code}.{hint}") from None
    except (OSError, ValueError, HTTPException) as error:
        raise UserError(f"Cannot fetch {url}: {getattr(error, 'reason', error)}.") from None

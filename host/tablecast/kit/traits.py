"""What kind of game a class is. The host asks here, and does not inspect a game's class itself."""

import inspect
import re
from functools import cache
from typing import Any, Literal

from msgspec import Struct

from tablecast.kit.game import Game
from tablecast.kit.sheets import ScoreSheet
from tablecast.kit.table_game import TableGame


class Traits(Struct, frozen=True):
    bots: bool  # it lists its moves, and bots can play them
    rated: bool
    latecomers: bool  # a player may take a new seat while it runs
    corrections: bool  # it takes moves after its end
    undo: Literal["none", "own", "any"]  # whose last step a player may take back
    table: bool  # it has a `view`
    player_counts: tuple[int, ...]
    teams: tuple[str, ...]  # their names


@cache
def traits(rules: type[Game]) -> Traits:
    undo: Literal["none", "own", "any"] = "any" if issubclass(rules, ScoreSheet) else "none"
    counts = tuple(range(rules.min_players, rules.max_players + 1))
    teams: tuple[str, ...] = ()
    if issubclass(rules, TableGame):
        undo = "own" if rules.undo else "none"
        counts = tuple(count for count in counts if count in (rules.player_counts or counts))
        teams = tuple(rules.teams)
    online = bool(rules.online)
    return Traits(
        bots=online,
        rated=online,
        latecomers=not online,
        corrections=not online,
        undo=undo,
        table=issubclass(rules, TableGame),
        player_counts=counts,
        teams=teams,
    )


def usual_seats(rules: type[Game]) -> int:
    """The smallest table that has an opponent, unless the game is for one."""
    counts = traits(rules).player_counts
    return next((count for count in counts if count >= 2), counts[0])


def team_of(rules: type[Game], seat: int, seats: int) -> int | None:
    """An index into the game's teams, or None if it has none."""
    return rules.team(seat) if traits(rules).teams and issubclass(rules, TableGame) else None


def catalogue_keys(rules: type[Game]) -> dict[str, Any]:
    """The keys of `games/{game}` that only some games have."""
    kind = traits(rules)
    blurb, *paragraphs = _paragraphs(rules) if kind.table else [""]
    has_gaps = len(kind.player_counts) <= rules.max_players - rules.min_players
    keys = {
        "blurb": blurb,
        "rules": paragraphs,
        "table": kind.table,
        "teams": list(kind.teams),
        "playerCounts": list(kind.player_counts) if has_gaps else None,
        "undo": kind.undo != "none",
    }
    return {key: value for key, value in keys.items() if value}


def _paragraphs(rules: type[Game]) -> list[str]:
    """The paragraphs and list items of the nearest docstring that the game's author wrote."""
    for base in rules.__mro__[: rules.__mro__.index(TableGame)]:
        # `dataclass` gives a class with no docstring its signature as one.
        if base.__doc__ and base.__doc__.strip() and not base.__doc__.startswith(f"{base.__name__}("):
            parts = re.split(r"\n\s*(?:[-*] |\n(?:\s*[-*] )?)", inspect.cleandoc(base.__doc__))
            return [" ".join(part.split()) for part in parts if part.strip()]
    return [""]

"""A finished game's result. One ranking serves the summary, history, CSV, record, replay and ratings.

It is the game's own, except that whoever claimed the game is first, and whoever was out of it at its end
(left, kicked, or gone at a claim) is last. A seat's marks say which.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from tablecast.core.labels import label_key, labels
from tablecast.core.model import Match, Room, kind_of
from tablecast.core.records.ratings import Result
from tablecast.kit.game import Game
from tablecast.kit.sheets import ScoreSheet
from tablecast.kit.traits import team_of, traits

Marks = Mapping[str, Any]

_OUT = ("left", "kicked", "gone")


def ranks(position: Game, marks: Sequence[Marks]) -> Sequence[int]:
    own = position.ranks()
    if not any(key in each for each in marks for key in (*_OUT, "claimed")):
        return own
    places = [
        (2, 0) if any(key in each for key in _OUT) else (0, 0) if "claimed" in each else (1, rank)
        for each, rank in zip(marks, own, strict=True)
    ]
    return [1 + sum(other < place for other in places) for place in places]


def team_names(rules: type[Game], seats: int) -> list[str | None]:
    teams = (team_of(rules, seat, seats) for seat in range(seats))
    return [None if team is None else traits(rules).teams[team] for team in teams]


def rows(match: Match) -> list[dict[str, Any]]:
    """The keys that a seat has only at times, for its rows of the scoreboard and the summary."""
    teams = team_names(type(match.position), len(match.players))
    return [
        label_key(name, label) | ({"team": team} if team else {})
        for name, label, team in zip(match.names, labels(match.players, match.names), teams, strict=True)
    ]


def summary(match: Match) -> list[dict[str, Any]] | None:
    if match.status != "finished":
        return None
    position = match.position
    marks: Sequence[dict[str, Any]] = match.marks or [{}] * len(match.players)
    if isinstance(position, ScoreSheet):
        marks = [{"retired": True} if position.is_retired(seat) else {} for seat in range(len(marks))]
    columns = match.players, position.scores(), match.names, ranks(position, marks), rows(match), marks
    unranked = [
        {"playerID": player, "score": score, "name": name, "rank": rank, **more, **marked}
        for player, score, name, rank, more, marked in zip(*columns, strict=True)
    ]
    return sorted(unranked, key=lambda row: row["rank"])


def conclude(room: Room, match: Match, claimant: str | None) -> tuple[Match, Result | None]:
    """The match with its marks, and what to rate if two humans on different sides remain."""
    teams = dict(zip(match.players, team_names(type(match.position), len(match.players)), strict=True))
    marks: dict[str, dict[str, Any]] = {player: {} for player in match.players}
    for seat in room.seats:
        player = seat.player_id
        ally = claimant is not None and teams[player] is not None and teams[player] == teams[claimant]
        if seat.left:
            marks[player]["kicked" if any(player == whom for _, whom in match.kicks) else "left"] = True
        elif player == claimant or ally:
            marks[player]["claimed"] = True
        elif claimant is not None and seat.gone:
            marks[player]["gone"] = True

    humans = [player for player in match.players if kind_of(player) == "human"]
    unrated = dict.fromkeys(match.relieved, "stand_in") | dict.fromkeys(match.unmoved, "no_move")
    ranked = dict(zip(match.players, ranks(match.position, [*marks.values()]), strict=True))
    result = Result(
        room.game,
        {player: ranked[player] for player in humans if player not in unrated},
        {player: team for player, team in teams.items() if team is not None},
        match.kicks,
    )
    if len(humans) > 1:
        involved = {player for kick in match.kicks for player in kick}
        unrated |= {player: "kick" for player in result.ranks if player in involved - {*result.players}}
        for player, why in unrated.items():
            marks[player]["unrated"] = why
    match = replace(match, marks=(*marks.values(),) if any(marks.values()) else ())
    return match, result if result.players else None

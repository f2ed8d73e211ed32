"""Ratings among the humans of an online game, by openskill's Plackett-Luce model."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import orjson
from openskill.models import PlackettLuce, PlackettLuceRating

from tablecast.core.labels import label_key, labels

LEADERBOARD_SIZE = 20

_MODEL = PlackettLuce()

Sides = tuple[tuple[str, ...], ...]  # the playerIDs of each


class Result(NamedTuple):
    game: str
    ranks: Mapping[str, int]  # by playerID; lower is better
    teams: Mapping[str, str] = {}  # by playerID, in a game that has teams
    apart: Sequence[tuple[str, str]] = ()  # pairs who are not rated against each other

    @property
    def players(self) -> list[str]:
        """Whose ratings change."""
        return [player for player in self.ranks if len(self.sides(player)) > 1]

    def sides(self, player: str) -> Sides:
        """The player's own side and those that it is rated against. One who left a team stands alone."""
        sides: dict[tuple[str, int], list[str]] = {}
        mine = self.teams.get(player, player), self.ranks[player]
        for other, rank in self.ranks.items():
            side = self.teams.get(other, other), rank
            apart = (player, other) in self.apart or (other, player) in self.apart
            # An operator can kick themselves, and is still on their own side.
            if other == player or (not apart and (side == mine or side[0] != mine[0])):
                sides.setdefault(side, []).append(other)
        return tuple(map(tuple, sides.values()))


class Rating(NamedTuple):
    game: str
    player_id: str
    mu: float
    sigma: float
    rating: int
    played: int
    won: int


class Leader(NamedTuple):
    player_id: str
    name: str
    rating: int
    played: int
    won: int


def rate(result: Result, known: Iterable[Rating]) -> list[Rating]:
    """The players' ratings after the game, from those that they had. A draw of all is nobody's win."""
    by_player = {rating.player_id: rating for rating in known}

    def before(player: str) -> Rating:
        return by_player.get(player) or Rating(result.game, player, _MODEL.mu, _MODEL.sigma, 0, 0, 0)

    @cache  # in most games, all players have the same sides
    def skills(sides: Sides) -> dict[str | None, PlackettLuceRating]:
        teams = [[_MODEL.rating(before(it).mu, before(it).sigma, name=it) for it in side] for side in sides]
        for team in teams:  # a newcomer's skill stands for each bot, so that no team seems stronger by size
            team += [_MODEL.rating() for _ in range(max(map(len, sides)) - len(team))]
        rated = _MODEL.rate(teams, ranks=[result.ranks[side[0]] for side in sides])
        return {it.name: it for team in rated for it in team}

    def after(player: str) -> Rating:
        sides, old = result.sides(player), before(player)
        new, ranks = skills(sides)[player], [result.ranks[side[0]] for side in sides]
        return old._replace(
            mu=new.mu,
            sigma=new.sigma,
            rating=round(1000 + 40 * new.ordinal()),
            played=old.played + 1,
            won=old.won + (result.ranks[player] == min(ranks) < max(ranks)),
        )

    return [*map(after, result.players)]


def leaderboard(leaders: Sequence[Leader]) -> bytes:
    shown = labels(tuple(each.player_id for each in leaders), tuple(each.name for each in leaders))
    return orjson.dumps(
        [
            {
                "playerID": each.player_id,
                "name": each.name,
                "rating": each.rating,
                "played": each.played,
                "won": each.won,
                **label_key(each.name, label),
            }
            for each, label in zip(leaders, shown, strict=True)
        ]
    )

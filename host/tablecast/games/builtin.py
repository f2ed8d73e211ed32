"""The games that come with tablecast."""

from tablecast.games.game import Game

BUILTIN: tuple[type[Game], ...] = ()

"""The games that come with tablecast."""

from tablecast.games.game import Game
from tablecast.games.punto.rules import Punto
from tablecast.games.resnappt.rules import ReSnappt

BUILTIN: tuple[type[Game], ...] = (ReSnappt, Punto)

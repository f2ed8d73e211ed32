"""What a `TableGame` builds its view from. `tables.py` turns these into JSON.

A widget with a `tap` makes a move. A tap on one of its items fills the move's field with the item's value.
"""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from tablecast.kit.messages import Move
from tablecast.kit.taps import Tap

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
DECK = tuple(rank + suit for suit in "CDHS" for rank in RANKS)
COLORS = ("red", "orange", "yellow", "green", "blue", "purple", "brown", "black", "white", "grey")


class Widget:
    """Refuses a misspelt option where the widget is made, so that the error names the author's line."""

    _choices: ClassVar[dict[str, Sequence[str]]] = {}

    def __post_init__(self) -> None:
        for option, choices in {"color": COLORS, **self._choices}.items():
            value = getattr(self, option, None)
            if value is not None and value not in choices:
                raise ValueError(f"{option} should be one of {', '.join(choices)}, not {value!r}")


# A str is shown as Text, several widgets stand in a column, and None and False are left out.
View = Widget | str | bool | None | Iterable["View"]


@dataclass
class Text(Widget):
    text: object
    style: str = "plain"

    _choices: ClassVar = {"style": ("plain", "title", "note")}


@dataclass
class Prompt(Widget):
    """What the player should do now. It is shown in the same place wherever it stands in the view."""

    text: str


@dataclass
class Counter(Widget):
    label: str
    value: int | str
    _: KW_ONLY
    of: int | None = None
    seat: int | None = None
    marked: bool = False
    tap: Tap = None


@dataclass
class Button(Widget):
    """Makes one move. It is disabled while that move is not on offer."""

    label: str
    move: Move | type[Move]


@dataclass
class Buttons(Widget):
    """A button for each listed move of one class."""

    move: type[Move]


@dataclass
class Card(Widget):
    """A face from `DECK`, such as "QS", is a standard card. Any other is the card's label.

    A card that is face down is published with nothing that could identify it.
    """

    face: Any = None
    _: KW_ONLY
    color: str | None = None
    sign: str | None = None
    note: str | None = None  # a caption, which also shows under a card that is face down
    seat: int | None = None  # who played it
    face_down: bool = False
    marked: bool = False
    id: object = None
    value: object = None
    tap: Tap = None


@dataclass
class Cards(Widget):
    """Cards side by side. A card's value is its face or, if it is face down, its position."""

    cards: Iterable[Any] | int  # a number is that many cards face down
    _: KW_ONLY
    label: str | None = None
    layout: str = "fan"
    face_down: bool = False
    tap: Tap = None

    _choices: ClassVar = {"layout": ("fan", "row", "hand")}


@dataclass
class Hand(Cards):
    """The player's own cards, which are shown below the table."""

    _: KW_ONLY
    layout: str = "hand"


@dataclass
class Pile(Widget):
    """A stack with its last card on top. Only that card and the count are published."""

    cards: Sequence[Any] | int  # a number is that many cards face down
    _: KW_ONLY
    label: str | None = None
    face_down: bool = False
    tap: Tap = None


@dataclass
class Piece(Widget):
    label: object = ""
    _: KW_ONLY
    color: str | None = None
    seat: int | None = None  # gives it that seat's colour
    shape: str = "disc"
    name: str | None = None  # what a screen reader calls it
    id: object = None  # a piece that keeps its id slides to its new cell

    _choices: ClassVar = {"shape": ("disc", "square", "ring", "cross", "mark")}


@dataclass
class Cell(Widget):
    content: object = None
    _: KW_ONLY
    color: str | None = None
    marked: bool = False
    value: object = None
    tap: Tap = None


@dataclass
class Grid(Widget):
    """A board, given as rows or as one sequence with `columns`. A cell's value is its index.

    Each cell is a Cell, a Piece, a Card, a mark such as "X", or empty: None, "", " " or ".".
    """

    cells: Iterable[Any]
    columns: int | None = None
    _: KW_ONLY
    label: str | None = None
    style: str = "lines"
    tap: Tap = None

    _choices: ClassVar = {"style": ("lines", "felt", "checks", "tiles")}


@dataclass
class Die(Widget):
    pips: int | None = None  # None before it is thrown
    _: KW_ONLY
    held: bool = False
    color: str | None = None
    value: object = None
    tap: Tap = None


@dataclass
class Dice(Widget):
    """A die's value is its index."""

    dice: Iterable[Die | int | None]
    _: KW_ONLY
    label: str | None = None
    roll: int | None = None  # the dice tumble whenever this changes, even if they land as before
    tap: Tap = None


@dataclass(kw_only=True)
class Players(Widget):
    """Each player's name, score and team. A player's value is their seat."""

    seats: Iterable[int] | None = None  # those to show; all by default
    notes: Sequence[object] = ()  # one for each seat
    cards: Sequence[int] = ()  # how many each seat holds
    marked: Iterable[int] = ()  # seats
    tap: Tap = None


class Group(Widget):
    def __init__(self, *widgets: View, label: str | None = None) -> None:
        self.widgets, self.label = widgets, label


class Row(Group):
    """Widgets side by side."""


class Column(Group):
    """Widgets one above the other."""

"""A game with the widgets, taps and forms that no example has. It is a file, so that a host can load it."""

from dataclasses import dataclass, replace

from tablecast import (
    Button,
    Buttons,
    Card,
    Cards,
    Counter,
    Grid,
    Hand,
    Move,
    Number,
    OneOf,
    Pick,
    Piece,
    Pile,
    Row,
    TableGame,
    Text,
    Words,
    form,
)

MARKUP = "<b>bold</b> [red]"


class Slide(Move):
    start: int
    end: int
    crown: bool = False


class Draw(Move):
    pass


class Paint(Move):
    card: int
    color: str


class Bid(Move):
    amount: int
    suit: str
    extras: tuple[str, ...]
    motto: str


class Bet(Move):
    chips: int


class Stop(Move):
    pass


@dataclass(frozen=True)
class Sampler(TableGame):
    """One of everything.

    The first seat makes every move, until it stops.
    """

    name = "sampler"
    title = "Sampler"
    commands = (Slide, Draw, Paint, Bid, Bet, Stop)
    player_counts = (1,)

    pawn: int = 0
    stopped: bool = False

    def moves(self, seat):
        slides = [Slide(start=self.pawn, end=end) for end in range(8) if end != self.pawn]
        paints = [Paint(card=card, color=color) for card in (7, 8) for color in ("red", "blue")]
        bid = form(
            Bid,
            amount=Number(1, 50),
            suit=OneOf(["cups", "coins"]),
            extras=Pick(["double", "blind"], 0, 2),
            motto=Words("onward"),
        )
        crowning = Slide(start=self.pawn, end=7, crown=True)
        return [] if seat else [*slides, crowning, Draw(), *paints, bid, Bet(chips=1), Bet(chips=5), Stop()]

    def apply(self, seat, move, table):
        table.tell("did", seat, text=f"Did {move!r}.")
        return replace(self, pawn=getattr(move, "end", self.pawn), stopped=isinstance(move, Stop))

    def view(self, seat, table):
        pieces = {self.pawn: Piece(seat=0, id="pawn"), 8: Piece("♞", color="black"), 9: "X"}
        return [
            Text(MARKUP, "note"),
            Grid([pieces.get(cell) for cell in range(10)], 5, style="checks", tap=(Slide, "start", "end")),
            Row(
                Pile(12, label="Stock", tap=Draw),
                Pile(["2C", "3C", "QH"], label="Discards"),
                Cards(3, label="Dummy"),
            ),
            Counter("Fuses", 2, of=3),
            seat == 0 and Hand([Card(7, color="red"), Card(8, color="blue", sign="★")], tap=(Paint, "card")),
            seat == 0 and [Buttons(Bet), Button("Call it a day", Stop)],
        ]

    def scores(self):
        return [self.pawn]

    def turn(self):
        return 0

    def over(self):
        return self.stopped

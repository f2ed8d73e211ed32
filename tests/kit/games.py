"""Small games that between them use every part of the kit."""

from dataclasses import dataclass, replace

from tablecast import (
    DECK,
    Cards,
    Grid,
    Hand,
    Move,
    Number,
    Pick,
    Pile,
    Players,
    Prompt,
    TableGame,
    Words,
    form,
    with_seat,
)

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def variant(base, **members):
    """`base` with some members replaced."""
    return dataclass(frozen=True)(type("Variant", (base,), members))


class Mark(Move):
    cell: int


@dataclass(frozen=True)
class Noughts(TableGame):
    """Three in a row.

    Take turns to mark
    a cell.

    - A line wins.
    - A full board is a draw.
    """

    name = "noughts"
    title = "Noughts"
    commands = (Mark,)
    undo = True

    board: str = "........."

    def moves(self, seat):
        return [Mark(cell=cell) for cell in range(9) if seat == self.turn() and self.board[cell] == "."]

    def apply(self, seat, move, table):
        table.tell("marked", seat, cell=move.cell, text=f"{table.names[seat]} marked a cell.")
        return replace(self, board=self.board[: move.cell] + "XO"[seat] + self.board[move.cell + 1 :])

    def view(self, seat, table):
        return Grid(self.board, 3, tap=Mark)

    def scores(self):
        return [int(any(all(self.board[cell] == mark for cell in line) for line in LINES)) for mark in "XO"]

    def turn(self):
        return self.board.count("X") - self.board.count("O")

    def over(self):
        return any(self.scores()) or "." not in self.board


class Bury(Move):
    cards: tuple[str, ...]


class Boast(Move):
    word: str
    how_many: int


class Draw(Move):
    pass


class Show(Move):
    card: str


@dataclass(frozen=True)
class Boasts(TableGame):
    """Red cards score.

    All bury two cards at once. Then each in turn boasts, draws or shows a card.
    """

    name = "boasts"
    title = "Boasts"
    commands = (Bury, Boast, Draw, Show)
    player_counts = (4, 6)
    teams = ("Odds", "Evens")
    undo = True

    hands: tuple[tuple[str, ...], ...]
    buried: tuple[tuple[str, ...], ...]
    stock: tuple[str, ...]
    shown: tuple[str, ...] = ()  # one for each turn, empty if it showed no card

    @classmethod
    def start(cls, table):
        deck, seats = table.rng.shuffled(DECK), len(table.players)
        hands = tuple(tuple(deck[5 * seat : 5 * seat + 5]) for seat in range(seats))
        return cls(hands, ((),) * seats, tuple(deck[5 * seats :]))

    def moves(self, seat):
        if not self.buried[seat]:
            return [form(Bury, cards=Pick(self.hands[seat], 2))]
        if seat != self.turn():
            return []
        boast = form(Boast, word=Words("aces", "kings", longest=8), how_many=Number(1, 4))
        return [boast, Draw(), *(Show(card=card) for card in self.hands[seat])]

    def apply(self, seat, move, table):
        name, hand = table.names[seat], self.hands[seat]
        match move:
            case Bury(cards=cards):
                table.tell("buried", seat, text=f"{name} buried two cards.")
                hands = with_seat(self.hands, seat, tuple(card for card in hand if card not in cards))
                return replace(self, hands=hands, buried=with_seat(self.buried, seat, cards))
            case Boast():
                table.tell("boasted", seat, text=f"{name} has {move.how_many} {move.word}.")
                return replace(self, shown=(*self.shown, ""))
            case Draw():
                table.tell("drew", seat, text=f"{name} drew a card.")
                hands = with_seat(self.hands, seat, (*hand, self.stock[-1]))
                return replace(self, hands=hands, stock=self.stock[:-1], shown=(*self.shown, ""))
        table.tell("showed", seat, text=f"{name} showed {move.card}.")
        hands = with_seat(self.hands, seat, tuple(card for card in hand if card != move.card))
        return replace(self, hands=hands, shown=(*self.shown, move.card))

    def view(self, seat, table):
        return [
            Players(cards=[len(hand) for hand in self.hands]),
            Pile(self.stock, face_down=True, tap=Draw),
            Cards(filter(None, self.shown)),
            seat is not None and Hand(self.hands[seat], tap=[Bury, Show]),
            self.turn() is None and Prompt("Bury two cards."),
        ]

    def scores(self):
        seats = len(self.hands)
        return [sum(card.endswith(("H", "D")) for card in self.shown[seat::seats]) for seat in range(seats)]

    def turn(self):
        return len(self.shown) % len(self.hands) if all(self.buried) else None

    def over(self):
        return len(self.shown) == 2 * len(self.hands)

    def reshuffle(self, seat, rng):
        seen = self.shown if seat is None else self.shown + self.hands[seat] + self.buried[seat]
        unseen = rng.shuffled(card for card in DECK if card not in seen)

        def dealt(piles):
            return tuple(p if n == seat else tuple(unseen.pop() for _ in p) for n, p in enumerate(piles))

        return replace(self, hands=dealt(self.hands), buried=dealt(self.buried), stock=tuple(unseen))

"""A game's widgets as the JSON of the `view` topics. docs/widgets.md describes that JSON."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tablecast.kit import widgets as w
from tablecast.kit.forms import in_words
from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Message, Move
from tablecast.kit.mistakes import Mistake, returned
from tablecast.kit.rng import Rng
from tablecast.kit.table_game import TableGame
from tablecast.kit.taps import Tap, Taps

Json = dict[str, Any]

_STANDARD = frozenset(w.DECK)
_EMPTY = (None, "", " ", ".")


def public_topics(
    game: Game, players: Sequence[str], names: Sequence[str], options: Message
) -> Mapping[str, object]:
    """The game's topics under `rooms/{code}/`, with the observer's `view` if it has a table."""
    if not isinstance(game, TableGame):
        return game.public(players)
    return {**game.public(players), "view": Drawing(game, None, players, names, options).json}


def private_topics(
    game: Game, seat: int, players: Sequence[str], names: Sequence[str], options: Message
) -> Mapping[str, object]:
    """The game's topics under `sessions/{id}/`, with the seat's `view` if it has a table."""
    if not isinstance(game, TableGame):
        return game.private(seat)
    return {**game.private(seat), "view": Drawing(game, seat, players, names, options).json}


def _json(kind: str | None, **keys: Any) -> Json:
    """Leaves out the keys that are None or False."""
    return {key: v for key, v in {"type": kind, **keys}.items() if v is not None and v is not False}


def _text(value: object) -> str | None:
    return None if value is None or value == "" else str(value)


class Drawing:
    """One seat's view, or the observer's."""

    def __init__(
        self,
        game: TableGame,
        seat: int | None,
        players: Sequence[str],
        names: Sequence[str],
        options: Message,
    ) -> None:
        self._game, self._players, self._names = game, players, names
        self._taps = Taps(() if seat is None or game.over() else game.moves(seat))
        self._ids: Tally[str] = Tally()
        self._prompts: list[str] = []
        view = returned(game.view(seat, Table(players, names, options, Rng(b"view"))), game.view)
        try:
            widgets = list(self._all(view))
        except Mistake as mistake:  # found after the author's line has run, so name the method
            raise Mistake(str(mistake), game.view) from None
        self.unreached = self._taps.unreached()  # listed moves that no widget leads to
        if self.unreached:
            widgets.append(self._buttons(self.unreached))
        self.json = _json(
            None,
            widgets=widgets,
            prompt=" ".join(self._prompts) or None,
            defaults=self._taps.defaults() or None,
        )

    def _all(self, view: object) -> Iterator[Json]:
        match view:
            case None | False | "":
                pass
            case str():
                yield self._one(w.Text(view))
            case w.Prompt():
                self._prompts += [str(view.text)] if view.text else []
            case w.Buttons():
                if moves := self._taps.listed(view.move):
                    yield self._buttons(moves)
            case Iterable() if not isinstance(view, Mapping | set | frozenset):
                for each in view:
                    yield from self._all(each)
            case _:
                yield self._one(view)

    def _one(self, it: object) -> Json:
        match it:
            case w.Text():
                return _json("text", text=str(it.text), style=it.style)
            case w.Counter():
                return self._counter(it)
            case w.Button():
                return _json("button", label=str(it.label), taps=self._on(it.move, None))
            case w.Group():
                kind = "row" if isinstance(it, w.Row) else "column"
                return _json(kind, label=_text(it.label), widgets=list(self._all(it.widgets)))
            case w.Card():
                return self._card(it)
            case w.Cards():
                faces = [None] * it.cards if isinstance(it.cards, int) else it.cards
                cards = [self._card(face, it.face_down, it.tap, place) for place, face in enumerate(faces)]
                return _json("cards", layout=it.layout, label=_text(it.label), cards=cards)
            case w.Pile():
                return self._pile(it)
            case w.Piece():
                return self._piece(it)
            case w.Grid():
                return self._grid(it)
            case w.Die():
                return self._die(it)
            case w.Dice():
                dice = [self._die(die, it.tap, place) for place, die in enumerate(it.dice)]
                return _json("dice", label=_text(it.label), roll=it.roll, dice=dice)
            case w.Players():
                return self._seats(it)
        raise Mistake(f"`view` has {it!r:.60}, which is not a widget: try Text(...)")

    def _on(self, tap: Tap, value: object, place: Mapping[str, int] | None = None) -> list[Json] | None:
        return self._taps.on(tap, value, place) or None

    def _id(self, wanted: object) -> str:
        """An id that is unique in this view."""
        name = str(wanted)
        self._ids[name] += 1
        return name if self._ids[name] == 1 else self._id(f"{name}#{self._ids[name]}")

    def _seat(self, seat: int | None) -> int | None:
        if seat is not None and seat not in range(len(self._players)):
            raise Mistake(f"`view` has seat={seat!r}, but seats go from 0 to {len(self._players) - 1}")
        return seat

    def _buttons(self, moves: Sequence[Move]) -> Json:
        return self._one(w.Row(w.Button(in_words(move), move) for move in moves))

    def _counter(self, counter: w.Counter) -> Json:
        return _json(
            "counter",
            label=str(counter.label),
            value=counter.value,
            of=counter.of,
            seat=self._seat(counter.seat),
            marked=bool(counter.marked),
            taps=self._on(counter.tap, counter.label),
        )

    def _card(self, card: object, face_down: bool = False, tap: Tap = None, place: int = 0) -> Json:
        card = card if isinstance(card, w.Card) else w.Card(card)
        face_down = bool(face_down or card.face_down or card.face is None)
        value = card.value if card.value is not None else place if face_down else card.face
        common = {
            "note": _text(card.note),
            "seat": self._seat(card.seat),
            "marked": bool(card.marked),
            "taps": self._on(card.tap or tap, value),
        }
        if face_down:
            return _json("card", faceDown=True, **common)
        face = str(card.face)
        shown = {"rank": face[:-1], "suit": face[-1]} if face in _STANDARD else {"label": face}
        name = card.id if card.id is not None else " ".join(filter(None, (card.color, card.sign, face)))
        return _json("card", id=self._id(name), **shown, sign=_text(card.sign), color=card.color, **common)

    def _pile(self, pile: w.Pile) -> Json:
        faces = [None] * pile.cards if isinstance(pile.cards, int) else list(pile.cards)
        top = self._card(faces[-1], pile.face_down, pile.tap, len(faces) - 1) if faces else None
        taps = top.pop("taps", None) if top else self._on(pile.tap, None)
        return _json("pile", label=_text(pile.label), count=len(faces), top=top, taps=taps)

    def _piece(self, piece: w.Piece) -> Json:
        return _json(
            "piece",
            id=None if piece.id is None else self._id(piece.id),
            shape=piece.shape,
            label=_text(piece.label),
            color=piece.color,
            seat=self._seat(piece.seat),
            name=_text(piece.name),
        )

    def _grid(self, grid: w.Grid) -> Json:
        cells, columns = list(grid.cells), grid.columns
        if columns is None:
            widths = {len(row) if isinstance(row, Sequence) else 0 for row in cells}
            if len(widths) != 1 or 0 in widths or isinstance(grid.cells, str):
                raise Mistake("Grid needs rows of one length, or `columns=`")
            cells, columns = [cell for row in cells for cell in row], widths.pop()
        if columns < 1 or len(cells) % columns:
            raise Mistake(f"Grid has {len(cells)} cells, which do not fill rows of {columns}")
        drawn = [self._cell(cell, index, columns, grid.tap) for index, cell in enumerate(cells)]
        return _json("grid", columns=columns, style=grid.style, label=_text(grid.label), cells=drawn)

    def _cell(self, cell: object, index: int, columns: int, tap: Tap) -> Json:
        cell = cell if isinstance(cell, w.Cell) else w.Cell(cell)
        inside, value, tap = cell.content, cell.value, cell.tap or tap
        content = None
        if isinstance(inside, w.Card):
            content = self._card(replace(inside, tap=None))
            value, tap = inside.value if value is None else value, inside.tap or tap
        elif isinstance(inside, w.Widget) and not isinstance(inside, w.Piece):
            raise Mistake(f"A Grid's cell holds a Piece, a Card or a mark, not {type(inside).__name__}")
        elif inside is not False and inside not in _EMPTY:
            piece = inside if isinstance(inside, w.Piece) else w.Piece(inside, shape="mark")
            content = self._piece(piece)
        y, x = divmod(index, columns)
        place = {"x": x, "y": y, "row": y, "column": x, "col": x}
        taps = self._on(tap, index if value is None else value, place)
        return _json(None, content=content, color=cell.color, marked=bool(cell.marked), taps=taps)

    def _die(self, die: w.Die | int | None, tap: Tap = None, place: int = 0) -> Json:
        die = die if isinstance(die, w.Die) else w.Die(die)
        taps = self._on(die.tap or tap, place if die.value is None else die.value)
        return {**_json("die", held=bool(die.held), color=die.color, taps=taps), "pips": die.pips}

    def _seats(self, widget: w.Players) -> Json:
        game, teams, marked = self._game, type(self._game).teams, set(widget.marked)
        notes, cards = list(widget.notes), list(widget.cards)
        if {len(notes), len(cards)} - {0, len(self._players)}:
            raise Mistake("Players needs one entry for each seat in `notes` and `cards`")
        turn, scores = None if game.over() else game.turn(), game.scores()
        rows = [
            _json(
                None,
                seat=self._seat(seat),
                playerID=self._players[seat],
                name=self._names[seat],
                score=scores[seat],
                turn=seat == turn,
                team=teams[game.team(seat)] if teams else None,
                note=_text(notes[seat]) if notes else None,
                cards=cards[seat] if cards else None,
                marked=seat in marked,
                taps=self._on(widget.tap, seat),
            )
            for seat in (range(len(self._players)) if widget.seats is None else widget.seats)
        ]
        return _json("players", players=rows)

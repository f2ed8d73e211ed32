"""The hard Punto bot. It is given only the board and the card that it turned up."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from tablecast.games.punto.board import DIRECTIONS, SPAN, VALUES, Board, Cell

_WIN = 1e9
_GROWTH = 6  # how much more a stretch is worth for each card of its colour
_FEAR = 1.5  # the others move next, so their stretches weigh more than mine


def best_cell(
    board: Board,
    cells: Sequence[Cell],
    label: str,
    mine: Sequence[str],
    neutral: str | None,
    length: int,
    out_of_time: Callable[[], bool],
) -> Cell:
    """The cell that most improves my possible lines and spoils the others'. The first wins a tie."""
    before = board.cards()
    best, most = cells[0], float("-inf")
    for cell in cells:
        if out_of_time():
            break
        gain = 0.0
        after = {**before, cell: label}
        for stretch in _stretches(board, cell, length):
            for cards, sign in ((after, 1), (before, -1)):
                for color, promise in _promises(cards, stretch):
                    if color != neutral:
                        gain += sign * promise * (1 if color in mine else -_FEAR)
        if gain > most:
            best, most = cell, gain
    return best


def _stretches(board: Board, cell: Cell, length: int) -> Iterator[list[Cell]]:
    """The places for a winning line through the cell that the 6 × 6 limit still allows."""
    width, height = len(board.rows[0]) if board.rows else 1, len(board.rows) or 1
    columns = range(board.x + width - SPAN, board.x + SPAN)
    rows = range(board.y + height - SPAN, board.y + SPAN)
    for dx, dy in DIRECTIONS:
        ray = [(cell[0] + n * dx, cell[1] + n * dy) for n in range(1 - length, length)]
        ray = [(x, y) for x, y in ray if x in columns and y in rows]
        yield from (ray[start : start + length] for start in range(len(ray) - length + 1))


def _promises(cards: Mapping[Cell, str], stretch: Sequence[Cell]) -> Iterator[tuple[str, float]]:
    """For each colour in the stretch, a weight for its chance to fill it."""
    labels = [cards[cell] for cell in stretch if cell in cards]
    for color in sorted({label[0] for label in labels}):
        promise, count = 1.0, 0
        for label in labels:
            if label[0] == color:
                promise *= _GROWTH * (0.55 + VALUES[label] / 20)  # a low card is soon covered
                count += 1
            else:
                promise *= (9 - VALUES[label]) / 9  # the share of cards that can cover it
        yield color, _WIN if count == len(stretch) else promise

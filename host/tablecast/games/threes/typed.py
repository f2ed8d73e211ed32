"""A hand as people type it: `5H QS KD`, `5h,qs,kd` or `10♥T♠a♣`."""

import re
import unicodedata

from tablecast.games.threes.cards import CARDS, DECK
from tablecast.kit.messages import IllegalMove, Refusal

_SIGNS = str.maketrans("♣♧♦♢♥♡❤♠♤", "CCDDHHHSS", "\ufe0e\ufe0f")  # phones add a variation selector
_SEPARATORS = re.compile(r"""[\s,;:./|+&_\-–—·•、'"“”‘’()\[\]\u200b-\u200f\ufeff]*""")
_CARD = re.compile(r"(10|[2-9ATJQK]) ?([CDHS])")
_WORD = re.compile(r"[^\s,;]{0,12}")
_INDEXES = {str(card): card.index for card in CARDS[:DECK]}


def read_hand(text: str, decks: int = 2) -> tuple[int, ...]:
    """Card indexes, where a card's second copy comes from the second deck."""
    text = unicodedata.normalize("NFKC", text).upper().translate(_SIGNS)
    hand: list[int] = []
    at = _skip(_SEPARATORS, text, 0)
    while at < len(text):
        typed = _CARD.match(text, at)
        if typed is None:
            word = "".join(c if c.isprintable() else "?" for c in text[at : _skip(_WORD, text, at)])
            raise Refusal("bad_message", f'"{word}" is not a card. Type a rank and a suit, as in 10H or QS.')
        name = typed[1].replace("T", "10") + typed[2]
        copies = sum(card % DECK == _INDEXES[name] for card in hand)
        if copies == decks:
            raise IllegalMove(f"{name} is there {copies + 1} times, but the decks hold only {decks}.")
        hand.append(_INDEXES[name] + DECK * copies)
        at = _skip(_SEPARATORS, text, typed.end())
    return tuple(hand)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at

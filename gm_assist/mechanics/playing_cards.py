"""How playing cards, card flips and dice rolls are typed and shown. A card is rank then suit:
10H, TH or K♠.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from gm_assist.errors import InvalidInput
from gm_assist.text import fold, quoted

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_SUITS = str.maketrans(
    {sign: suit for suit, sign in SUIT_SIGNS.items()}
    | dict(zip("♤♡♢♧", "SHDC", strict=True))
    | {"\ufe0f": ""}
)


def read_card(text: str) -> str:
    """Convert a typed card to its standard spelling, such as "10H". It does not check that the
    card exists.
    """
    card = text.strip().translate(_SUITS).upper()
    return f"10{card[1]}" if len(card) == 2 and card[0] == "T" else card


def card_label(card: str) -> str:
    """Return a card as it is shown, with a symbol for its suit, such as "10♥"."""
    return card[:-1] + SUIT_SIGNS.get(card[-1], card[-1])


@dataclass(frozen=True, slots=True)
class FlipOrRollMethod:
    """A way to get a random result, such as a card flip or a die roll, with its results and
    their spellings.
    """

    verb: str
    faces: tuple[int, ...]
    """Every equally likely result: one entry for each card of the deck or each side of the die."""
    used_up: bool
    named: dict[int, str]
    accepted: str

    def parse(self, text: str) -> int:
        text = read_card(text) if self is DRAW else text
        spellings = {fold(name): face for face, name in self.named.items()}
        spellings |= {} if self is DRAW else {str(face): face for face in self.faces}
        if fold(text) not in spellings:
            raise InvalidInput(f"{quoted(text)} is not possible here: {self.accepted}.")
        return spellings[fold(text)]

    def in_words(self, result: int) -> str:
        """Return a result as players say it. A joker, which is typed as its colour, is named in full."""
        word = self.spell([result], "")
        return f"{word.capitalize()} Joker" if self.verb == "flip" and result in self.named else word

    def spell(self, results: Sequence[int], between: str) -> str:
        return between.join([self.named.get(result) or str(result) for result in results])


_DECK = [rank + suit for rank in RANKS for suit in "CDHS"]  # from lowest to highest
DRAW = FlipOrRollMethod(
    "draw",
    tuple(range(len(_DECK))),
    True,
    dict(enumerate(_DECK)),
    "a card is rank then suit, as in 10H or KS",
)

METHODS = {
    "draw": DRAW,
    "flip": FlipOrRollMethod(
        "flip",
        (0, *sorted([*range(1, 14)] * 4), 14),
        True,
        {0: "black", 14: "red"},
        "a flip is 1 to 13, red or black",
    ),
    "roll": FlipOrRollMethod("roll", (1, 2, 3, 4, 5, 6), False, {}, "a roll is 1 to 6"),
    "pick": FlipOrRollMethod("pick", (), False, {}, "give just the names, first to last"),
}

"""The ways to get a result: a flip, a roll, or the draw of a playing card."""

from collections.abc import Sequence
from dataclasses import dataclass

from gm_assist.errors import Invalid
from gm_assist.mechanics.playing_cards import RANKS, read_card
from gm_assist.text import fold, quoted


@dataclass(frozen=True, slots=True)
class ChanceMethod:
    """The results that a flip, a roll or a draw can have, and how they are typed."""

    verb: str
    faces: tuple[int, ...]
    """One player's deck or die."""
    used_up: bool
    named: dict[int, str]
    accepted: str

    def parse(self, text: str) -> int:
        text = read_card(text) if self is DRAW else text
        spellings = {fold(name): face for face, name in self.named.items()}
        spellings |= {} if self is DRAW else {str(face): face for face in self.faces}
        if fold(text) not in spellings:
            raise Invalid(f"{quoted(text)} is not possible here: {self.accepted}.")
        return spellings[fold(text)]

    def spell(self, results: Sequence[int], between: str) -> str:
        return between.join([self.named.get(result) or str(result) for result in results])


_DECK = [rank + suit for rank in RANKS for suit in "CDHS"]  # from lowest to highest
DRAW = ChanceMethod(
    "draw",
    tuple(range(len(_DECK))),
    True,
    dict(enumerate(_DECK)),
    "a card is rank then suit, as in 10H or KS",
)

METHODS = {
    "draw": DRAW,
    "flip": ChanceMethod(
        "flip",
        (0, *sorted([*range(1, 14)] * 4), 14),
        True,
        {0: "black", 14: "red"},
        "a flip is 1 to 13, red or black",
    ),
    "roll": ChanceMethod("roll", (1, 2, 3, 4, 5, 6), False, {}, "a roll is 1 to 6"),
    "pick": ChanceMethod("pick", (), False, {}, "give just the names, first to last"),
}

"""How playing cards are written: rank then suit, as in 10H, TH or K♠."""

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_SUITS = str.maketrans(
    {sign: suit for suit, sign in SUIT_SIGNS.items()}
    | dict(zip("♤♡♢♧", "SHDC", strict=True))
    | {"\ufe0f": ""}
)


def read_card(text: str) -> str:
    """The usual spelling. The caller decides whether there is such a card."""
    card = text.strip().translate(_SUITS).upper()
    return f"10{card[1]}" if len(card) == 2 and card[0] == "T" else card


def card_label(card: str) -> str:
    return card[:-1] + SUIT_SIGNS.get(card[-1], card[-1])

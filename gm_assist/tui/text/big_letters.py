"""Letters three rows high, for a name that the whole table should see."""

_SHAPES = {
    "A": (" ▄ ", "█▄█", "█ █"),
    "B": ("▄▄ ", "█▄▀", "█▄▀"),
    "C": (" ▄▄", "█  ", "▀▄▄"),
    "D": ("▄▄ ", "█ █", "█▄▀"),
    "E": ("▄▄▄", "█▄ ", "█▄▄"),
    "F": ("▄▄▄", "█▄ ", "█  "),
    "G": (" ▄▄▄", "█ ▄▄", "▀▄▄█"),
    "H": ("▄ ▄", "█▄█", "█ █"),
    "I": ("▄▄▄", " █ ", "▄█▄"),
    "J": ("  ▄", "  █", "▀▄▀"),
    "K": ("▄  ▄", "█▄▀ ", "█ ▀▄"),
    "L": ("▄  ", "█  ", "█▄▄"),
    "M": ("▄   ▄", "█▀▄▀█", "█   █"),
    "N": ("▄  ▄", "█▀▄█", "█  █"),
    "O": (" ▄▄ ", "█  █", "▀▄▄▀"),
    "P": ("▄▄ ", "█▄▀", "█  "),
    "Q": (" ▄▄ ", "█  █", "▀▄▀▄"),
    "R": ("▄▄ ", "█▄▀", "█ █"),
    "S": (" ▄▄", "▀▄ ", "▄▄▀"),
    "T": ("▄▄▄", " █ ", " █ "),
    "U": ("▄  ▄", "█  █", "▀▄▄▀"),
    "V": ("▄ ▄", "█ █", "▀▄▀"),
    "W": ("▄   ▄", "█ ▄ █", "█▀ ▀█"),
    "X": ("▄ ▄", "▀▄▀", "█ █"),
    "Y": ("▄ ▄", "▀▄▀", " █ "),
    "Z": ("▄▄▄", " ▄▀", "█▄▄"),
    "-": ("  ", "▄▄", "  "),
    " ": (" ", " ", " "),
}


def big_letters(text: str, width: int) -> list[str] | None:
    """None if it has a letter that there is no shape for, or does not fit."""
    if not text or any(letter not in _SHAPES for letter in text.upper()):
        return None
    rows = [" ".join(parts) for parts in zip(*(_SHAPES[letter] for letter in text.upper()), strict=True)]
    return rows if len(rows[0]) <= width else None

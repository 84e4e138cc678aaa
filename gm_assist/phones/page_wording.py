"""Rewords a scenario's instructions for a phone or a TV, which has no keys and no command bar."""

import re

_KEY = r"(?:[b-zB-HJ-Z]|Enter|Esc|Space|Tab)"
"""A pattern for the name of a key. The letters "a" and "I" are left out, because they are also words."""
_REWORDINGS = [
    (re.compile(pattern), wording)
    for pattern, wording in (
        (r'"undo" takes', "the table can take"),
        (r'"undo" goes', "The table can go"),
        (rf"\bpress {_KEY} (?:and|to)\b", "use the laptop to"),
        (rf"\bPress {_KEY} (?:and|to)\b", "Use the laptop to"),
        (rf"\bpress {_KEY}(?![\w'’-])", "use the laptop"),
        (rf"\bPress {_KEY}(?![\w'’-])", "Use the laptop"),
        (r'\boverrule this with "force"', "the table can overrule this"),
    )
]


def for_a_phone(text: str) -> str:
    """Reword a rule, a prompt or a refusal so that it names no key or command, which a phone lacks.

    "To call time, press x and end the game" becomes "To call time, use the laptop to end the game". Do not
    use it on log lines or notes, which hold people's own words.
    """
    for pattern, wording in _REWORDINGS:
        text = pattern.sub(wording, text)
    return text

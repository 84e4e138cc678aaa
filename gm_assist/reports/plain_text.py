"""A post for chat programs: no markup, no tables, and nothing that needs letters of one width.

Discord, Slack and WhatsApp have no way of escaping text in common. So each character that one of them would
act on is replaced by one that looks like it.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator

from gm_assist.reports.post import Block, Heading, Items, Paragraph, Table
from gm_assist.text import printable

LONGEST_BLOCK = 1900
"""In UTF-16 units, which is how Discord's limit of 2,000 to a message counts at its strictest."""
_LONGEST_LINE = 1600
"""It leaves room in the block for a heading."""

_LOOK_ALIKES = str.maketrans(
    {
        "@": "\N{FULLWIDTH COMMERCIAL AT}",
        "#": "\N{FULLWIDTH NUMBER SIGN}",
        "*": "\N{ASTERISK OPERATOR}",
        "_": "\N{MODIFIER LETTER LOW MACRON}",
        "~": "\N{TILDE OPERATOR}",
        "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
        "|": "\N{BROKEN BAR}",
        "\\": "\N{SET MINUS}",
        "<": "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}",
        ">": "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}",
        "[": "\N{FULLWIDTH LEFT SQUARE BRACKET}",
        "]": "\N{FULLWIDTH RIGHT SQUARE BRACKET}",
        ":": "\N{RATIO}",
        ".": "\N{ONE DOT LEADER}",
        "/": "\N{DIVISION SLASH}",
        "-": "\N{EN DASH}",
        "+": "\N{FULLWIDTH PLUS SIGN}",
        ")": "\N{FULLWIDTH RIGHT PARENTHESIS}",
    }
)
_ACTIVE = re.compile(
    r"""
      [@\#*_~`|\\<>\[\]]                       # mentions, channels and markup
    | :(?=\S)(?!(?<=\d:)\d\d(?![\w:]))         # the colon of a link or an emoji, but not of a time
    | (?<=[^\s.])\.(?=[^\W\d]|\d+[\w-]*\.\w)   # the dots of an address, but not a decimal point
    """,
    re.VERBOSE,
)
_ACTIVE_OPENING = re.compile(r"^(?:[-+/]|s/|\d+[.)](?!\S))")
"""At the start of a line these make a list, or are a command."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


def plain_text(blocks: Iterable[Block]) -> str:
    """Write a post that can be cut at any blank line, into pieces that each fit one message.

    A heading stays with what follows it.
    """
    pieces: list[str] = []
    lines: list[str] = []
    for block in blocks:
        lines += (short for line in _lines(block) for short in _harmless_lines(line))
        if not isinstance(block, Heading):
            pieces += _packed(lines, "\n", LONGEST_BLOCK)
            lines = []
    return "\n\n".join([*pieces, *_packed(lines, "\n", LONGEST_BLOCK)]) + "\n"


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return [text.upper()]
        case Paragraph(text, lead):
            return [f"{lead} {text}"]
        case Items(items):
            return ["• " + " ".join([item.lead, item.text, *item.details]) for item in items]
        case Table(in_words=rows):
            return [f"• {row}" for row in rows]


def _harmless_lines(text: str) -> Iterator[str]:
    """Make a text one line, or several if it is too long, broken between sentences where that is enough."""
    text = _disarmed(_ACTIVE, printable(" ".join(text.split())))
    parts = (part for sentence in _SENTENCE_END.split(text) for part in _wrapped(sentence))
    return (_disarmed(_ACTIVE_OPENING, line) for line in _packed(parts, " ", _LONGEST_LINE))


def _disarmed(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[0].translate(_LOOK_ALIKES), text)


def _wrapped(sentence: str) -> list[str]:
    if _length(sentence) <= _LONGEST_LINE:
        return [sentence]
    return textwrap.wrap(sentence, _LONGEST_LINE // 2)  # a character is at most two units


def _packed(parts: Iterable[str], between: str, most: int) -> Iterator[str]:
    """Join parts into as few texts as can be, none of them longer than `most`."""
    text = ""
    for part in parts:
        if text and _length(text + between + part) > most:
            yield text
            text = ""
        text = f"{text}{between}{part}" if text else part
    yield from [text] if text else []


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2

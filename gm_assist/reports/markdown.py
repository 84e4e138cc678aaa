"""A game's story as Markdown for a club's forum. Whatever a user wrote stays text."""

import html
import re
from collections.abc import Iterable

from gm_assist.reports.post import Block, Heading, Item, Items, Paragraph, Table
from gm_assist.text import printable

_ACTIVE = re.compile(r"[\\`*_\[\]|~#$^{}@]|^[-+=]|:(?=\S)|(?<=www)\.")
_NUMBERING = re.compile(r"^([0-9]+)([.)])")


def escaped(text: str) -> str:
    """Also against what forums add: links, mentions, emoji and mathematics."""
    safe = html.escape(_NUMBERING.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", printable(text))), quote=False)
    return safe.replace("&amp; ", "& ")


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {escaped(text)}"
        case Paragraph(text, lead):
            return _led(lead, text)
        case Items(items):
            return "\n".join(map(_item, items))
        case Table(heads, rows):
            lines = [f"| {' | '.join(map(_cell, row))} |" for row in (heads, *rows)]
            return "\n".join([lines[0], "|" + "---|" * len(heads), *lines[1:]])


def _cell(value: str | int) -> str:
    return escaped(value) if isinstance(value, str) else str(value)


def _led(lead: str, text: str) -> str:
    return " ".join(filter(None, (lead and f"**{escaped(lead.strip())}**", escaped(text))))


def _item(item: Item) -> str:
    return "\n".join([f"- {_led(item.lead, item.text)}", *(f"  - {escaped(one)}" for one in item.details)])

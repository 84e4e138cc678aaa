"""A post for chat programs: no markup, no tables, and nothing that needs letters of one width."""

from collections.abc import Iterable

from gm_assist.reports.post import Block, Heading, Items, Paragraph, Table
from gm_assist.text import printable


def plain_text(blocks: Iterable[Block]) -> str:
    """A heading stays with what follows it, so a long post can be cut at any blank line."""
    text = "".join(_block(block) + ("\n" if isinstance(block, Heading) else "\n\n") for block in blocks)
    return printable(text.rstrip("\n") + "\n")


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return text.upper()
        case Paragraph(text, lead):
            return f"{lead} {text}".strip()
        case Items(items):
            return "\n".join(
                "• " + " ".join(filter(None, [item.lead, item.text, *item.details])) for item in items
            )
        case Table(in_words=rows):
            return "\n".join(f"• {row}" for row in rows)

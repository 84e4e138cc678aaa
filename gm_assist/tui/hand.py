"""A hand of cards: what each is for this holder, what it does, and whether it can be played now."""

from collections.abc import Sequence

from gm_assist.mechanics.cards.faces import HeldCard
from gm_assist.tui.rows import Part, Row


def hand_rows(hand: Sequence[HeldCard], keys: Sequence[str | None]) -> list[Row]:
    rows = []
    for held, key in zip(hand, keys, strict=True):
        lead: tuple[Part, ...] = (
            (f"{key if key and len(key) == 1 else ' '} ", "muted" if held.closed else "key"),
            (f"{held.label:>3}  ", "strong"),
        )
        state: Part = (f"✗ {held.closed}", "muted") if held.closed else ("✓ Can be played now.", "good")
        rows.append(Row(((held.name, "heading"), (f" ({held.side})  ", ""), state), lead, key))
        rows.append(Row(((held.text, ""),), ((" " * 7, ""),), key))
    return rows

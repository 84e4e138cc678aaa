"""A variant's card: as it is printed, as a player stands against it, and as it was scored."""

from collections.abc import Sequence

from gm_assist.engine.run.caps import CAP_RULE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants.variant import Tier, Variant
from gm_assist.mechanics.variants.view import VariantsView
from gm_assist.scenario.field_store import Seat
from gm_assist.tui.rows import Part, Row, line, paragraphs

_MARKS: dict[str | None, Part] = {
    None: ("   ", ""),
    "met": (" ✓ ", "good"),
    "missed": (" ✗ ", "muted"),
    "undecided": (" ? ", "key"),
    "surpassed": (" · ", "muted"),
}
_WORTH = {"first": "{} VP", "else": "else {} VP", "plus": "{:+} VP", "each": "{:+} VP each"}


def _tier_row(tier: Tier) -> Row:
    times = f" (×{tier.times})" * (tier.manner == "each" and tier.times > 0)
    least = f", for {tier.least} or more" if tier.least > 1 else ""
    worth: Part = (_WORTH[tier.manner].format(tier.points) + f"{least}: ", "strong")
    return Row((worth, (tier.why + times, "")), (_MARKS[tier.outcome],))


def card_rows(variant: Variant, tiers: Sequence[Tier], heading: str = "") -> list[Row]:
    spec = variant.spec
    texts = [*[("Set-up: ", spec.set_up)] * bool(spec.set_up), *(("", text) for text in spec.special)]
    rules = [Row(((title, "strong"), (text, "")), ((" • ", "muted"),)) for title, text in texts]
    return [line(heading + variant.title, "heading"), *rules, *map(_tier_row, tiers)]


def cards_in_play(view: View) -> list[Row]:
    cards = []
    for seat in view.seats:
        for card in VariantsView(view).variants_of(seat):
            tiers = VariantsView(view).standing(card, seat) if view.turn else card.tiers()
            cards.append(
                card_rows(card, tiers, f"{view.name(seat)}: ") + _status(view, card, seat, "   Now: ")
            )
    key = [line("✓ would score now   ✗ would not   ? hangs on a question not yet answered", "muted")]
    return paragraphs([*cards, key if view.turn and not view.over else []])


def set_up_rows(view: View) -> list[Row]:
    """Each card's set-up once, with those whose it is."""
    holders: dict[tuple[str, str], list[str]] = {}
    for seat in view.seats:
        for card in VariantsView(view).variants_of(seat):
            holders.setdefault((card.spec.name, card.spec.set_up), []).append(view.name(seat))
    return [
        Row(((f"{', '.join(names)} · {name}: ", "heading"), (text or "Nothing to set up.", "")))
        for (name, text), names in holders.items()
    ]


def summary_rows(view: View) -> list[Row]:
    rows = []
    for seat in view.seats:
        for card in VariantsView(view).variants_of(seat):
            rows.append(Row(((f"{view.name(seat)}  ", "strong"), (card.spec.name, ""))))
            rows += _status(view, card, seat, "  ") if view.turn else []
    return rows


def reached_rows(view: View, seat: Seat) -> list[Row]:
    """For the end screen: the tiers that a player reached, and what the next one needed."""
    rows = []
    others = [
        one
        for one in view.scores.ledger()
        if one.seat == seat and not (VariantsView(view).is_from_a_variant(one) or one.void or one.cancels)
    ]
    capped = any(one.rule == CAP_RULE for one in others)
    for card in VariantsView(view).variants_of(seat):
        tiers = VariantsView(view).standing(card, seat)
        if not any(tier.outcome for tier in tiers):
            continue
        status = "; ".join(note.text for note in VariantsView(view).status(card, seat))
        rows.append(Row(((card.title, "heading"), (f"  {status}", "muted")), (("    ", ""),)))
        for tier in (tier for tier in tiers if tier.outcome == "met"):
            times = f" (×{tier.times})" * (tier.manner == "each")
            rows.append(Row(((tier.why + times, ""),), ((f"    ✓ {tier.points * tier.times} VP: ", "good"),)))
        for tier in (tier for tier in tiers if tier.is_next and not capped):
            worth = (
                f"{tier.next_points} VP"
                if tier.manner in ("first", "else")
                else f"{tier.next_points} VP more"
            )
            rows.append(Row(((tier.next_step, "muted"),), ((f"    ✗ {worth} would need: ", "muted"),)))
    return rows + [Row(((one.why, ""),), ((f"    {one.points:+} VP: ", "good"),)) for one in others if rows]


def _status(view: View, card: Variant, seat: Seat, margin: str) -> list[Row]:
    text = "; ".join(note.text for note in VariantsView(view).status(card, seat)) if view.turn else ""
    return [Row(((text, "muted"),), ((margin, "muted"),))] if text else []

"""Builds the text of variant cards, which give one player rules and scoring tiers of their own."""

from collections.abc import Sequence

from gm_assist.engine.run.judging import CAP_RULE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.variants import VariantCard, VariantCardScoringTier, VariantsView
from gm_assist.reports.player_rules import describe_tier_points
from gm_assist.scenario.field_store import Seat
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, StyledLine, bullet, line, spaced, styled

_MARKS = {
    None: ("  ", ""),
    "met": ("✓ ", STRONG),
    "missed": ("✗ ", FAINT),
    "undecided": ("? ", STRONG),
    "surpassed": ("· ", FAINT),
}


def _times_scored(tier: VariantCardScoringTier) -> str:
    return f" (×{tier.times})" if tier.manner == "each" and tier.times else ""


def _tier_line(tier: VariantCardScoringTier) -> StyledLine:
    why = styled(tier.why + _times_scored(tier), "" if tier.outcome in (None, "met") else MUTED)
    return StyledLine(styled(f"{describe_tier_points(tier)}: ", STRONG) + why, styled(*_MARKS[tier.outcome]))


def _card_lines(
    variant: VariantCard,
    tiers: Sequence[VariantCardScoringTier],
    paint: PlayerNameHighlighter,
    heading: str = "",
) -> list[StyledLine]:
    """Return a variant card in full: its title, its set-up, its special rules and its scoring tiers."""
    spec = variant.spec
    rules = [bullet(styled("Set-up: ", STRONG) + styled(spec.set_up))] if spec.set_up else []
    rules += [bullet(styled(text)) for text in spec.special]
    return [StyledLine(paint(heading + variant.title, STRONG)), *rules, *map(_tier_line, tiers)]


def _cards_held(view: View) -> list[tuple[Seat, VariantCard]]:
    return [(seat, card) for seat in view.seats for card in VariantsView(view).variants_of(seat)]


def _tiers(view: View, seat: Seat, card: VariantCard) -> list[VariantCardScoringTier]:
    return VariantsView(view).standing(card, seat) if view.turn else card.tiers()


def _status_lines(view: View, seat: Seat, card: VariantCard, margin: str) -> list[StyledLine]:
    text = "; ".join(note.text for note in VariantsView(view).status(card, seat)) if view.turn else ""
    return [StyledLine(PlayerNameHighlighter(view)(text, MUTED), styled(margin, MUTED))] if text else []


def cards_in_play(view: View) -> list[StyledLine]:
    """Return every player's variant cards in full, marking the tiers that would score now."""
    cards = [
        _card_lines(card, _tiers(view, seat, card), PlayerNameHighlighter(view), f"{view.name(seat)}: ")
        + _status_lines(view, seat, card, "  Now: ")
        for seat, card in _cards_held(view)
    ]
    key = [line("✓ would score now   ✗ would not   ? depends on an unanswered question", MUTED)]
    return spaced([*cards, key if view.turn and not view.over else []])


def set_up_lines(view: View) -> list[StyledLine]:
    """Return the set-up instructions of each variant card in play, after the names of its holders."""
    holders: dict[tuple[str, str], list[str]] = {}
    for seat, card in _cards_held(view):
        holders.setdefault((card.spec.name, card.spec.set_up), []).append(view.name(seat))
    return [
        StyledLine(
            PlayerNameHighlighter(view)(f"{', '.join(names)} · {name}: ", STRONG)
            + styled(text or "Nothing to set up.")
        )
        for (name, text), names in holders.items()
    ]


def progress_lines(view: View, *, in_full: bool) -> list[StyledLine]:
    """Return how each player stands on their variant card. `in_full` adds the card's scoring tiers."""
    lines = []
    for seat, card in _cards_held(view):
        lines += [
            StyledLine(PlayerNameHighlighter(view)(f"{view.name(seat)}  {card.spec.name}", STRONG)),
            *_status_lines(view, seat, card, "  "),
        ]
        lines += map(_tier_line, _tiers(view, seat, card) if in_full else ())
    return lines


def reached_lines(view: View, seat: Seat) -> list[StyledLine]:
    """Return, for the result screen, the scoring tiers that a player reached and what the next needed."""
    variants, lines = VariantsView(view), []
    if not variants.variants_of(seat):
        return []
    others = [
        entry
        for entry in view.scores.ledger()
        if entry.seat == seat and not (variants.is_from_a_variant(entry) or entry.void or entry.cancels)
    ]
    capped = any(entry.rule == CAP_RULE for entry in others)
    for card in variants.variants_of(seat):
        tiers = variants.standing(card, seat)
        if not any(tier.outcome for tier in tiers):
            continue
        status = "; ".join(note.text for note in variants.status(card, seat))
        lines.append(StyledLine(styled(card.title, STRONG) + styled(f"  {status}", MUTED), styled("  ")))
        for tier in tiers:
            if tier.outcome == "met":
                lines.append(
                    StyledLine(
                        styled(tier.why + _times_scored(tier)),
                        styled(f"  ✓ {tier.points * tier.times} VP: ", STRONG),
                    )
                )
        for tier in tiers:
            if tier.is_next and not capped:
                more = "" if tier.manner in ("first", "else") else " more"
                lines.append(
                    StyledLine(
                        styled(f"{tier.next_points} VP{more} would need: {tier.next_step}", MUTED),
                        styled("  ✗ ", MUTED),
                    )
                )
    return lines + [
        StyledLine(styled(entry.why), styled(f"  {entry.points:+} VP: ", STRONG)) for entry in others if lines
    ]

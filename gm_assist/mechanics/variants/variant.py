"""One variant, and how a player stands against its score lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gm_assist.engine.model.private_fields import SCORED
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.model.visibility import Secrets, may_see_fields
from gm_assist.engine.rules.notes import Note
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.scoring import ScoreGroup, ScoreLine, as_scored, score_line_of
from gm_assist.engine.views.scores import LedgerEntry
from gm_assist.engine.views.viewpoint import ShownNote, ViewSection
from gm_assist.errors import RuleFault, Unanswered
from gm_assist.mechanics.variants.schema import VariantsKey, VariantSpec
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Seat

Outcome = Literal["met", "missed", "undecided", "surpassed"]


class Tier(NamedTuple):
    """One score line of a card, and how a player stands against it."""

    points: int
    why: str
    manner: Literal["first", "else", "plus", "each"]
    outcome: Outcome | None = None
    times: int = 0
    is_next: bool = False
    """It is the next step up from what the player has."""
    least: int = 1
    """It pays nothing until it would pay this many times."""

    @property
    def next_points(self) -> int:
        """What the next step that it offers is worth."""
        return self.points if self.times else self.points * self.least

    @property
    def next_step(self) -> str:
        return f"{self.why} (×{self.least})" if self.least > 1 and not self.times else self.why


@dataclass(frozen=True, slots=True)
class Variant:
    """One card, such as a Strategy, compiled."""

    spec: VariantSpec
    applies: Evaluator
    secrets: Secrets
    groups: tuple[ScoreGroup, ...]
    reminders: tuple[Note, ...]
    status: tuple[Note, ...]

    @property
    def title(self) -> str:
        return title_of(self.spec)

    def tiers(self) -> list[Tier]:
        return [_tier(group, line) for group in self.groups for line in group.lines]

    def standing(self, things: FieldStore, seat: Seat) -> list[Tier]:
        return [tier for group in self.groups for tier in _judged(group, things, {"me": seat})]


class Variants(list[Variant]):
    """All of a scenario's variants."""


def variants_in(book: Rulebook) -> list[Variant]:
    return book.registry.find(Variants) or []


def variants_of(variants: Sequence[Variant], things: FieldStore, viewer: Viewer, seat: Seat) -> list[Variant]:
    """Those that apply to a player, as far as this viewer may know."""
    return [
        variant
        for variant in variants
        if (not variant.secrets or may_see_fields(variant.secrets, things, viewer, seat))
        and variant.applies(things, {"me": seat})
    ]


def title_of(spec: VariantSpec) -> str:
    return f"{spec.name} ({spec.form})" if spec.form else spec.name


def _tier(group: ScoreGroup, line: ScoreLine) -> Tier:
    points, why = int(line.spec.vp or 0), line.spec.why or ""
    if line.spec.times or line.loop:
        return Tier(points, why, "each", least=line.spec.least)
    return Tier(
        points, why, "plus" if len(group.lines) == 1 else "first" if line is group.lines[0] else "else"
    )


def _judged(group: ScoreGroup, things: FieldStore, me: Args) -> list[Tier]:
    tiers: list[Tier] = []
    for line in (line for line in group.lines if line.is_for(things, me)):
        tier = _tier(group, line)
        if any(above.outcome == "met" for above in tiers):
            tiers.append(tier._replace(outcome="surpassed"))
            continue
        try:
            times = len(line.awards(things, me))
        except (Unanswered, RuleFault):
            tiers.append(tier._replace(outcome="undecided"))
        else:
            more = tier.manner == "each" and 0 < times != line.spec.most
            tiers.append(tier._replace(outcome="met" if times else "missed", times=times, is_next=more))
    missed = [place for place, tier in enumerate(tiers) if tier.outcome == "missed"]
    return [
        tier._replace(is_next=True) if [place] == missed[-1:] else tier for place, tier in enumerate(tiers)
    ]


class VariantsView(ViewSection):
    """Which variants each player has, and how they stand against them."""

    def variants_of(self, seat: Seat) -> list[Variant]:
        return variants_of(variants_in(self.book), self._things, self.viewer, seat)

    def is_from_a_variant(self, entry: LedgerEntry) -> bool:
        lines = (
            line for variant in variants_in(self.book) for group in variant.groups for line in group.lines
        )
        return any(line.rule == score_line_of(entry.rule) for line in lines)

    def status(self, variant: Variant, seat: Seat) -> list[ShownNote]:
        return self._notes(variant.status, seat)

    def standing(self, variant: Variant, seat: Seat) -> list[Tier]:
        """A card's lines, judged now; or, once the game is over, as they were scored."""
        deck, things = VariantsKey.of(self.book.scenario).variants, self._things
        if not all(may_see_fields(group.secrets, things, self.viewer, seat) for group in variant.groups):
            return variant.tiers()
        if self._view.over:
            turns = [turn for turn, phase in SCORED.of(things[GAME]) if deck and phase == deck.scored_in]
            if not (turns and deck):
                return variant.tiers()
            things = as_scored(things, turns[-1], deck.scored_in)
        return variant.standing(things, seat)

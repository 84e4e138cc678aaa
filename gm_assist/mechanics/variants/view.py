"""The section of a view that shows variants."""

from gm_assist.engine.model.private_fields import SCORED
from gm_assist.engine.model.visibility import may_see_fields
from gm_assist.engine.rules.score_lines import score_line_of
from gm_assist.engine.rules.scoring import as_scored
from gm_assist.engine.views.scores import LedgerEntry
from gm_assist.engine.views.viewpoint import ShownNote, ViewSection
from gm_assist.mechanics.variants.schema import VariantsKey
from gm_assist.mechanics.variants.variant import Tier, Variant, variants_in, variants_of
from gm_assist.scenario.field_store import GAME, Seat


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

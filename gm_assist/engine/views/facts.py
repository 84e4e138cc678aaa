"""The facts that the table is asked for, and the turns that can be amended."""

from collections.abc import Mapping

from gm_assist.engine.model.private_fields import SCORED
from gm_assist.engine.rules.answer_rules import GivenFacts, in_a_workable_order
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.scenario.field_store import GAME, FieldValue, Seat


class FactsView(ViewSection):
    """What a grid of questions needs."""

    def answers_to(self, fact: Fact) -> dict[str, FieldValue]:
        """Those that can be listed, by their labels."""
        listed = (value for value in fact.kind.options(self._things) if value is not None)
        return {self.label(fact, value): value for value in listed}

    def label(self, fact: Fact, value: FieldValue) -> str:
        return fact.kind.label(value, self._things)

    def in_a_workable_order(
        self, answers: Mapping[tuple[Seat, str], FieldValue]
    ) -> list[tuple[Seat, GivenFacts]]:
        return in_a_workable_order(self.book.facts.rules, self._things, answers)

    def asked_of(self, fact: Fact) -> list[Seat]:
        return fact.asked_of(self._things)

    def scored_turns(self) -> list[tuple[int, str]]:
        """Each time that points were scored: the turn and the phase."""
        return list(SCORED.of(self._things[GAME]))

    def amendable_turns(self) -> list[tuple[int, str]]:
        turns, stages = self.scored_turns(), self.book.schedule.stages
        if self._view.phase in (phase.id for phase in stages["turn"]) and all(
            turn != self._view.turn for turn, _ in turns
        ):
            turns += [(self._view.turn, phase.id) for phase in stages["turn"] if phase.scoring]
        return [
            (turn, phase) for turn, phase in turns if FactsView(self._view.as_scored(turn, phase)).amendable()
        ]

    def amendable(self) -> list[Fact]:
        """The facts that this phase scores on."""
        scoring = self.book.schedule.phases[self._view.phase].scoring
        fields = scoring.fields if scoring else []
        return [
            f
            for name, f in self.book.facts.amendable.items()
            if ("player", name) in fields and self.asked_of(f)
        ]

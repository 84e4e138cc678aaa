"""How far a game has got, as a viewer is told it."""

from collections.abc import Mapping

from gm_assist.engine.model.private_fields import SCORED
from gm_assist.engine.rules.facts import Fact, GivenFacts, in_a_workable_order
from gm_assist.engine.run.turns import still_to_go
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.errors import RuleFault
from gm_assist.scenario.expressions.fields import ROUND_NUMBER
from gm_assist.scenario.field_store import GAME, FieldValue, Seat, always, never


class ProgressView(ViewSection):
    """The turn, the phase and what comes next."""

    def last_turn(self) -> int | None:
        return self.book.schedule.last_turn(self._things)

    def stage(self) -> str:
        if self._view.over:
            return "Game over"
        if self._view.just_deal:
            return "Just deal"
        last = self.last_turn()
        stage = f"Turn {self._view.turn}{f' of {last}' if last else ''}" if self._view.turn else "Set-up"
        phase = self.book.schedule.phases[self._view.phase]
        is_in_rounds = self.book.schedule.rounds_of(phase.stage, phase.place)
        return f"{stage}, round {self._things[GAME][ROUND_NUMBER]}" if is_in_rounds else stage

    def stage_and_phase(self, between: str = ", ") -> str:
        """The stage alone, where phases mean nothing to the table."""
        if self._view.over or self._view.just_deal:
            return self.stage()
        return f"{self.stage()}{between}{self.phase_name(self._view.phase)}"

    def have_gone(self) -> list[Seat]:
        """In a phase where each player goes once: those who have."""
        phase, active = self.book.schedule.phases.get(self._view.phase), self._view.active
        if phase is None or phase.activations != "once" or active is None:
            return []
        return [seat for seat in self._view.seats if seat != active and seat not in still_to_go(self._things)]

    def phase_name(self, phase: str) -> str:
        return self.book.field_rules.wording.value("phase", phase, self._things)

    def upcoming(self) -> str:
        """Where `next` leads, as far as can be told before it is taken."""
        try:
            return self._upcoming()
        except RuleFault:
            return "the next phase"

    def _upcoming(self) -> str:
        book, phase = self.book, self.book.schedule.phases[self._view.phase]
        later = book.schedule.stages[phase.stage][phase.place + (not phase.repeats(self._things, {})) :]
        last = self.last_turn()
        if (rounds := book.schedule.rounds_of(phase.stage, phase.place)) and not any(
            other.wanted is always for other in later if other.place in rounds.places
        ):
            return "the next round or phase"
        if phase.has_steps and (phase.repeats is not never or (later and later[0].wanted is not always)):
            return "the next phase"  # it may hang on what leaving this one does
        if phase.stage == "turn" and last is not None and self._view.turn >= last:
            later = later + book.schedule.stages["closing"]
        elif phase.stage != "closing" and not any(other.wanted(self._things, {}) for other in later):
            return f"turn {self._view.turn + 1}"
        return next(
            (self.phase_name(other.id) for other in later if other.wanted(self._things, {})), "the result"
        )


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

"""The part of a view that is about points: the ledger, what is to come, and the facts behind them."""

import copy
from collections.abc import Mapping
from typing import NamedTuple, Self

from gm_assist.engine.model.state import SCORED
from gm_assist.engine.rules.answer_rules import GivenFacts, in_a_workable_order
from gm_assist.engine.rules.caps import CAP_RULE
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.notes import may_see_secrets
from gm_assist.engine.rules.score_lines import Award
from gm_assist.engine.rules.scoring import as_scored, with_answers
from gm_assist.engine.views.viewpoint import ShownNote, Viewpoint
from gm_assist.mechanics.variants.variant import CARD_RULE, Tier, Variant
from gm_assist.scenario.field_store import GAME, FieldValue
from gm_assist.text import listing


class LedgerEntry(NamedTuple):
    number: int
    seat: int
    points: int
    turn: int
    why: str
    void: bool
    cancels: bool
    of_a_card: bool
    of_a_cap: bool


class PendingPoints(NamedTuple):
    points: int
    why: str


class ScoreView(Viewpoint):
    def team_totals(self) -> list[ShownNote]:
        return [
            ShownNote(
                team + f" {sum(self.value(seat, 'vp') for seat in seats)} VP" * self.has_vp(),
                listing(map(self.name, seats)),
            )
            for team, seats in self.teams().items()
        ]

    def has_vp(self) -> bool:
        return self.book.vocabulary.scores or self.book.is_scored or bool(self._state.ledger)

    def teams(self) -> dict[str, tuple[int, ...]]:
        """Each open team's seats, by its name."""
        name = self.book.scenario.teams
        if name is None or (field := self.book.fields["player"][name]).seen != "all":
            return {}
        return {
            self.book.wording.value(field.type.name, team, self._things): self.book.team_of(
                self._things, seat
            )
            for seat in self.seats
            if (team := self._things[seat][name]) is not None
        }

    def answers_to(self, fact: Fact) -> dict[str, FieldValue]:
        """Those that can be listed, by their labels."""
        listed = (value for value in fact.kind.options(self._things) if value is not None)
        return {self.label(fact, value): value for value in listed}

    def label(self, fact: Fact, value: FieldValue) -> str:
        return fact.kind.label(value, self._things)

    def ledger(self) -> list[LedgerEntry]:
        lines = self._state.ledger
        voided = {line.cancels for line in lines}
        return [
            LedgerEntry(
                number,
                line.seat,
                line.points,
                line.turn,
                self._say(line.why),
                number in voided,
                bool(line.cancels),
                (line.rule or "").startswith(CARD_RULE),
                line.rule == CAP_RULE,
            )
            for number, line in enumerate(lines, 1)
        ]

    def waiting(self, seat: int, phase: str | None = None) -> list[PendingPoints]:
        """What a player would score as things stand, on leaving that phase or else all that are to come."""
        awards = [award for found, _ in self._previews(seat, phase) for award in found]
        points = [PendingPoints(award.points, self._say(award.why)) for award in awards]
        team = self.book.team_of(self._things, seat)
        for cap in self.book.caps if awards else ():
            due = [
                sum(
                    a.points
                    for found, _ in self._previews(one, phase)
                    for a in found
                    if a.category == cap.category
                )
                for one in team
            ]
            most, held = (
                cap.most(self._things, {"me": team[0]}),
                sum(self._things[one][cap.category] for one in team),
            )
            mine = team.index(seat)
            if most is not None and (excess := min(held + sum(due[: mine + 1]) - most, due[mine])) > 0:
                points.append(PendingPoints(-excess, self._say(cap.why(most))))
        return points

    def waiting_at_the_end(self, seat: int) -> list[PendingPoints]:
        return [points for phase in self.book.stages["closing"] for points in self.waiting(seat, phase.id)]

    def undecided(self, seat: int, phase: str | None = None) -> bool:
        """Whether more than that hangs on a question which is not answered yet."""
        return any(undecided for _, undecided in self._previews(seat, phase))

    def _previews(self, seat: int, phase: str | None) -> list[tuple[list[Award], bool]]:
        if self.over or not (self.turn and self.book.is_scored):
            return []
        stage = self.book.phases[self.phase].stage
        return [
            other.scoring.preview(self._things, seat, self.viewer)
            for other in self.book.phases.values()
            if other.scoring and (other.id == phase if phase else other.stage in (stage, "closing"))
        ]

    def cards(self, seat: int) -> list[Variant]:
        """The variants that apply to a player, as far as this viewer may know."""
        things, me = self._things, {"me": seat}
        return [
            variant
            for variant in self.book.variants
            if (not variant.secrets or may_see_secrets(variant.secrets, things, self.viewer, seat))
            and variant.applies(things, me)
        ]

    def status(self, variant: Variant, seat: int) -> list[ShownNote]:
        return self._notes(variant.status, seat)

    def standing(self, variant: Variant, seat: int) -> list[Tier]:
        """A card's lines, judged now; or, once the game is over, as they were scored."""
        deck, things = self.book.scenario.variants, self._things
        if not all(may_see_secrets(group.secrets, things, self.viewer, seat) for group in variant.groups):
            return variant.tiers()
        if self.over:
            turns = [turn for turn, phase in self.scored_turns() if deck and phase == deck.scored_in]
            if not (turns and deck):
                return variant.tiers()
            things = as_scored(things, turns[-1], deck.scored_in)
        return variant.standing(things, seat)

    def in_a_workable_order(
        self, answers: Mapping[tuple[int, str], FieldValue]
    ) -> list[tuple[int, GivenFacts]]:
        return in_a_workable_order(self.book.answer_rules, self._things, answers)

    def asked_of(self, fact: Fact) -> list[int]:
        return fact.asked_of(self._things)

    def supposing(self, answers: Mapping[tuple[int, str], FieldValue]) -> Self:
        """This view as it would be with these facts, by seat and name."""
        other = copy.copy(self)
        other._things = with_answers(self._things, answers)
        return other

    def scored_turns(self) -> list[tuple[int, str]]:
        """Each time that points were scored: the turn and the phase."""
        return list(self._things[GAME][SCORED])

    def amendable_turns(self) -> list[tuple[int, str]]:
        turns, stages = self.scored_turns(), self.book.stages
        if self.phase in (phase.id for phase in stages["turn"]) and all(
            turn != self.turn for turn, _ in turns
        ):
            turns += [(self.turn, phase.id) for phase in stages["turn"] if phase.scoring]
        return [(turn, phase) for turn, phase in turns if self.as_scored(turn, phase).amendable()]

    def as_scored(self, turn: int, phase: str) -> Self:
        """This view with the fields that were scored then, as they were then, if that has happened yet."""
        other = copy.copy(self)
        other.over, other.phase = False, phase
        if (turn, phase) not in self.scored_turns():
            return other
        other._things = as_scored(self._things, turn, phase)
        for seat in self.seats:
            other._things[seat]["out"] = seat not in other._things[GAME]["living"]
        return other

    def amendable(self) -> list[Fact]:
        """The facts that this phase scores on."""
        scoring = self.book.phases[self.phase].scoring
        fields = scoring.fields if scoring else []
        return [
            f for name, f in self.book.amendable.items() if ("player", name) in fields and self.asked_of(f)
        ]

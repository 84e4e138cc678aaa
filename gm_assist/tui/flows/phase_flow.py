"""Leaving a phase: the bots' last choices, the questions that it asks, and any paper slips."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gm_assist.engine.rules.action import NEXT, Action, Command
from gm_assist.engine.rules.facts import Fact
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.dialogs.fact_grid import FactGrid
from gm_assist.tui.dialogs.fact_sheet import Answers
from gm_assist.tui.dialogs.slips import SlipGrid
from gm_assist.tui.flows.game_flow import GameFlow

if TYPE_CHECKING:  # the bots are slow to import
    from gm_assist.tui.flows.bots import BotRunner


class PhaseFlow:
    """What comes between the key for the next phase and the command."""

    def __init__(self, flow: GameFlow, bots: "BotRunner | None" = None) -> None:
        self._flow, self._bots = flow, bots

    def by_hand(self, facts: Iterable[Fact]) -> list[Fact]:
        """Those that are asked of anyone in this game, and that the app does not measure."""
        view = self._flow.view
        return [one for one in facts if view.facts.asked_of(one) and not TabletopView(view).measures(one)]

    def asks_first(self) -> bool:
        """Whether leaving the phase begins with its questions. Set-up does not ask twice."""
        view = self._flow.view
        phase = view.book.schedule.phases[view.phase]
        answers = [
            view.value(seat, fact.field.name)
            for fact in self.by_hand(phase.asks)
            for seat in view.facts.asked_of(fact)
        ]
        return None in answers or (
            bool(answers)
            and (phase.stage != "setup" or not any(fact.field.type.optional for fact in phase.asks))
        )

    def next_phase(self) -> None:
        flow, bots, phase = self._flow, self._bots, self._flow.view.phase
        table = TabletopView(flow.view)
        if not (bots and (bots.live.has_more() or table.has_activations_left())):
            return self._leave_phase()

        def afterwards() -> None:
            if flow.view.phase == phase and flow.view.people:
                self._leave_phase()

        words = [
            "The bots have not finished this phase. They make the choices that it needs, and skip the rest."
        ]
        if table.mode() == "screen" and table.is_in_activations():
            words = ["Your other miniatures stay where they are. The bots' have their activations."]
        return flow.host.open_page(
            Confirm("Next phase", words, "Yes, go on", partial(bots.wind_up, afterwards))
        )

    def _leave_phase(self) -> None:
        view = self._flow.view
        phase = view.book.schedule.phases[view.phase]
        if not self.asks_first():
            return self._flow.send(NEXT)

        def answered(answers: Answers) -> None:
            self._record(answers)
            self._flow.host.afterwards(partial(self._flow.send, NEXT))

        repeated = phase.stage == "turn" and (view.turn - 1, phase.id) in view.facts.scored_turns()
        return self._flow.host.open_page(
            FactGrid(
                lambda: self._flow.view,
                [fact for fact in phase.asks if not TabletopView(view).measures(fact)],
                f"Before {view.progress.upcoming()}",
                answered,
                done="Score it" if phase.scoring else "Done",
                scoring=phase.id if phase.scoring else None,
                earlier=view.as_scored(view.turn - 1, phase.id) if repeated else None,
            )
        )

    def edit_facts(
        self,
        facts: Sequence[Fact],
        title: str,
        scoring: str | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        def answered(answers: Answers) -> None:
            self._record(answers)
            if then:
                self._flow.host.afterwards(then)

        self._flow.host.open_page(FactGrid(lambda: self._flow.view, facts, title, answered, scoring=scoring))

    def enter_slips(self, action: Action) -> None:
        def turned_over(choices: list[Command]) -> None:
            if len(choices) == sum(not self._flow.view.value(seat, "out") for seat in self._flow.view.seats):
                return self._flow.play(*choices, NEXT)
            if choices:
                self._flow.play(*choices)
            return self._flow.host.afterwards(
                partial(self._flow.send, NEXT)
            )  # some were sealed in the app, so it asks

        self._flow.host.open_page(SlipGrid(self._flow.game, action, turned_over))

    def _record(self, answers: Answers) -> None:
        if answers:
            ordered = self._flow.view.facts.in_a_workable_order(answers)
            self._flow.play(*(Command("set", {"player": seat, "facts": facts}) for seat, facts in ordered))

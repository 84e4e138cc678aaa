"""What the Now panel offers the table or the referee, and which of it is Enter."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.views.menus import acting_piece
from gm_assist.mechanics.clock import Countdown
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.mechanics.variants import VariantsKey
from gm_assist.text import listing
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer, offer_of, with_keys
from gm_assist.tui.flows.phase_flow import PhaseFlow
from gm_assist.tui.flows.sides import side_offers

if TYPE_CHECKING:  # the bots are slow to import
    from gm_assist.tui.flows.bots import BotRunner


class TableMenu:
    """Made afresh for each state of the game."""

    def __init__(self, flow: GameFlow, bots: "BotRunner | None", readings: Sequence[Offer]) -> None:
        """`readings` open other screens, and are listed after this phase's moves."""
        self.flow, self._readings = flow, readings
        self._phase, self._bots = PhaseFlow(flow, bots), bots if flow.viewer == TABLE else None

    def groups(self) -> tuple[list[Offer], list[Offer]]:
        """What belongs to this phase, and what can be done at any time in a turn."""
        flow, view, menu = self.flow, self.flow.view, self.flow.menu
        if view.over:
            return [], []
        step, its_action = self._natural_step()
        turn = {phase.id for phase in view.book.schedule.stages["turn"]}
        listed = (
            e for e in menu.entries() if not (e.action.presentation.interrupt or acting_piece(e.action))
        )
        table = TabletopView(view)
        entries = [
            one
            for one in listed
            if one.action is not its_action and not (menu.is_done(one) or table.governs(one.action))
        ]
        standing = [entry for entry in entries if entry.action.phases >= turn] if menu.interrupts() else []
        any_time = [Offer(a.presentation.key, a.label, partial(flow.interrupt, a)) for a in menu.interrupts()]
        any_time += (offer_of(flow, entry) for entry in standing)
        own = [] if table.mode() == "screen" and view.turn else side_offers(flow)
        own += [offer_of(flow, entry) for entry in entries if entry not in standing]
        own += bots.offers(flow) if (bots := self._bots) else []
        own += self._other_ways(step) + self._questions() + list(self._readings)
        keyed = with_keys([*any_time, *own], taken="t" if view.book.registry.find(Countdown) else "")
        any_time, own = keyed[: len(any_time)], keyed[len(any_time) :]
        onward = Offer("n", self._onward(), self._phase.next_phase)
        return [step, *own, onward] if step else [onward._replace(key="enter"), *own], any_time

    def beside_orders(self, asked: Sequence[Offer]) -> list[Offer]:
        """This phase's moves that are open and no order makes, while the Now panel is about orders."""
        flow, table = self.flow, TabletopView(self.flow.view)
        if table.mode() != "screen":
            return []
        turn = {phase.id for phase in flow.view.book.schedule.stages["turn"]}
        own = (
            offer_of(flow, one)
            for one in flow.menu.entries()
            if not (
                one.closed
                or table.governs(one.action)
                or one.action.phases >= turn
                or acting_piece(one.action)
            )
        )
        return with_keys(
            [*own, *self._readings],
            taken="ct" + "".join(one.key for one in asked if one.key and len(one.key) == 1),
        )

    def _onward(self) -> str:
        view = self.flow.view
        phase = view.book.schedule.phases[view.phase]
        if self._phase.asks_first():
            return "Answer the questions and score" if phase.scoring else "Answer the questions"
        onward = f"{'Score, and on' if phase.scoring else 'On'} to {view.progress.upcoming()}"
        skipped = listing((action.label for action in self.flow.menu.passed_up()), "or")
        return f"{onward}, without {skipped}" if skipped else onward

    def _questions(self) -> list[Offer]:
        """The facts that can be given or changed without leaving the phase."""
        flow, view = self.flow, self.flow.view
        phase, deck = view.book.schedule.phases[view.phase], VariantsKey.of(view.book.scenario).variants
        if phase.stage == "setup" and self._phase.by_hand(phase.asks) and not self._phase.asks_first():
            return [Offer("a", "Change the answers", partial(self._phase.edit_facts, phase.asks, "Answers"))]
        if phase.stage == "closing" and deck:
            return [Offer("e", "Enter other VP", partial(flow.start, view.book.actions["vp"]))]
        if phase.stage != "turn":
            return []
        facts = (fact for fact in self._phase.by_hand(view.book.facts.recordable.values()) if fact.key)
        offers = [
            Offer(f.key, f.field.label, partial(self._phase.edit_facts, [f], f.field.label)) for f in facts
        ]
        if deck and (asks := self._phase.by_hand(view.book.schedule.phases[deck.scored_in].asks)):
            title = "Answer as things stand"
            offers.append(Offer("f", title, partial(self._phase.edit_facts, asks, title, deck.scored_in)))
        return offers

    def _other_ways(self, step: Offer | None) -> list[Offer]:
        """Whichever way to do this phase's business is not the natural one."""
        menu = self.flow.menu
        ways = [self._slips("e"), self._lap("a")] if menu.on_slips() else []
        if menu.last_to_activate() or (self._bots and self._bots.have_finished()):
            ways.append(self._done("d"))
        return [way for way in ways if way and not (step and way.label == step.label)]

    def _natural_step(self) -> tuple[Offer | None, Action | None]:
        """What Enter does, if not to leave the phase; and the action that then needs no line of its own."""
        flow, menu = self.flow, self.flow.menu
        if (bots := self._bots) and not menu.unseen() and (step := bots.natural_step()):
            return step, None
        if bots and (muster := bots.muster(flow)):
            return muster, None
        if (slips := menu.on_slips()) and slips[1] and menu.owing(slips[0]) and not flow.game.settings.bots:
            return self._slips("enter"), None
        if lap := self._lap("enter"):
            return lap, None
        if action := menu.owed():
            given = {ACTOR: menu.owing(action)[0]} if action.has_actor else {}
            whose = f": {flow.view.name(given[ACTOR])}" if given else ""
            all_chance = all(one.chance or one.name == ACTOR for one in action.params)
            if not (menu.by_the_app(action) or (all_chance and TabletopView(flow.view).mode() == "screen")):
                start = partial(flow.start, action, given=given)
                return Offer(
                    "enter", action.label + whose, start
                ), action if action.choice.default is not None else None
            then = self._then()
            onward = f", and on to {flow.view.progress.upcoming()}" if then else ""
            by_the_app = Offer(
                "enter",
                action.choice.default_text + whose + onward,
                partial(flow.send, Command(action.name, given), then),
            )
            return by_the_app, None if flow.asks_anything(action) else action
        return None if menu.last_to_activate() or (bots and bots.have_finished()) else self._done(
            "enter"
        ), None

    def _slips(self, key: str) -> Offer | None:
        slips = None if self.flow.game.settings.bots else self.flow.menu.on_slips()
        return slips and Offer(key, "Type in the paper slips", partial(self._phase.enter_slips, slips[0]))

    def _lap(self, key: str) -> Offer | None:
        view, seats = self.flow.view, self.flow.menu.awaited()
        everyone = len(seats) > 2 and len(seats) == sum(not view.value(seat, "out") for seat in view.seats)
        label = (
            "Pass the laptop round" if everyone else f"Pass the laptop to {listing(map(view.name, seats))}"
        )
        label = f"Look at the secrets of {listing(map(view.name, seats))}" if view.alone else label
        then = None if view.alone else self._then()
        lap = partial(self.flow.behind_curtain, seats, then=then, brisk=then is not None)
        return Offer(key, label, lap) if seats else None

    def _then(self) -> Callable[[], None] | None:
        """In a brisk phase, what leaves it once nothing more is awaited. Bots need their pause."""
        flow, phase = self.flow, self.flow.view.phase

        def go_on() -> None:
            menu = flow.menu
            if flow.view.phase == phase and not (
                menu.owed() or menu.awaited() or menu.awaited(on_phones=True)
            ):
                self._phase.next_phase()

        return go_on if flow.view.book.schedule.phases[phase].brisk and not flow.view.bots else None

    def _done(self, key: str) -> Offer | None:
        flow, following = self.flow, self.flow.menu.following_player()
        if following is None or TabletopView(flow.view).mode() == "screen":
            return None
        return Offer(key, f"Done, on to {flow.view.name(following)}", partial(flow.send, Command("done", {})))

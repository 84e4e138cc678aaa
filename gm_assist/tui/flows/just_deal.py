"""Just deal: hurries through set-up, then offers only what a table without a tracker needs."""

from functools import partial

from gm_assist.engine.commands.forms import Form
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Action, Command
from gm_assist.mechanics.just_deal import JustDealKey
from gm_assist.scenario.field_store import Seat
from gm_assist.session.just_deal import (
    go_on_in_full,
    is_any_roles,
    is_waiting,
    play_until_people_are_needed,
    start_again,
)
from gm_assist.session.privacy import token_of
from gm_assist.text import listing
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.dialogs.form import FormDialog
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer, offer_of, with_keys
from gm_assist.tui.flows.phase_flow import PhaseFlow


class JustDealFlow:
    """The menu of a game that is only being dealt, and the steps of the deal."""

    def __init__(self, flow: GameFlow) -> None:
        self._flow, self._phase = flow, PhaseFlow(flow)
        self._spec = JustDealKey.of(flow.game.book.scenario).just_deal
        self._awaiting_phones = False

    def offers(self) -> list[Offer]:
        flow, book = self._flow, self._flow.game.book
        in_full = Offer("f", "Go on as a full game", partial(go_on_in_full, flow.game))
        if not is_waiting(flow.game):
            offers = [Offer("enter", "Go on with the deal", self.go_on)]
            if flow.game.done:
                offers.append(Offer("a", "Start the deal again", self.start_again))
            if self._awaited() and self._spec:
                offers.append(Offer("n", "Go on without those who have not looked", self._skip))
            return offers if is_any_roles(book) else [*offers, in_full]
        look = Offer("p", "Look again", flow.private_look)
        if self.is_winding_up() and not is_any_roles(book):
            return [Offer("enter", f"On to {flow.view.progress.upcoming()}", self._phase.next_phase), look]
        if self._spec is None:
            return [look, in_full]
        own = (self._offer(book.actions[name]) for name in self._spec.offers)
        if is_any_roles(book):
            return with_keys([look, *own], own="p")
        end = Offer("e", "End the game", partial(flow.start, book.actions["finish"], then=self._ask_closing))
        return with_keys([look, *own, end, in_full._replace(run=self._ask_turn)], own="p")

    def go_on(self) -> None:
        step = play_until_people_are_needed(self._flow.game)
        self._awaiting_phones = step is None and not is_waiting(self._flow.game)
        match step:
            case Action() as action:
                self._flow.start(action, then=self.go_on)
            case tuple(facts):
                self._phase.edit_facts(facts, "Before the deal", then=self.go_on)
            case list(seats):
                self._flow.behind_curtain(seats, then=self.go_on)

    def go_on_with_the_phones(self) -> None:
        """After a restart. A seat that has a link is waited for, and not called to the curtain."""
        flow = self._flow
        unlinked = [seat for seat in self._awaited() if not token_of(flow.game, seat)]
        if len(unlinked) == len(self._awaited()):
            return self.go_on()
        self._awaiting_phones = True
        return flow.behind_curtain(unlinked, then=self.go_on) if unlinked else None

    def go_on_if_all_are_ready(self) -> None:
        """After a phone's move. Someone at the laptop is never called to it unasked."""
        if self._awaiting_phones and not self._awaited():
            self.go_on()

    def start_again(self) -> None:
        def again() -> None:
            start_again(self._flow.game)
            self.go_on()

        words = [
            "The whole deal is taken back, and the log will say so.",
            "If nothing is changed, the app deals the same cards again.",
        ]
        self._flow.host.open_page(Confirm("Start the deal again", words, "Yes, start again", again))

    def is_winding_up(self) -> bool:
        view = self._flow.view
        return not view.over and view.book.schedule.phases[view.phase].stage == "closing"

    def _skip(self) -> None:
        flow = self._flow
        names = listing(map(flow.view.name, self._awaited()))
        words = [f"The app makes any secret choice that is still open for {names}. They can look later."]
        go_on = partial(flow.play, Command("next", {"phase": self._spec and self._spec.waits_in}))
        flow.host.open_page(Confirm("Go on without them", words, "Yes, go on", go_on))

    def _awaited(self) -> list[Seat]:
        return self._flow.menu.awaited() + self._flow.menu.awaited(on_phones=True)

    def _offer(self, action: Action) -> Offer:
        if self._flow.menu.is_private(action):
            return Offer(action.presentation.key, action.label, partial(self._flow.take_by_name, action))
        return offer_of(self._flow, self._flow.menu.entry(action))

    def _ask_closing(self) -> None:
        if self.is_winding_up():
            self._phase.next_phase()

    def _ask_turn(self) -> None:
        game, host = self._flow.game, self._flow.host
        form = Form(game, TABLE, game.book.actions["jump"])
        host.open_page(
            FormDialog(
                game, form, partial(go_on_in_full, game), "Go on as a full game", host.key_memory(TABLE)
            )
        )

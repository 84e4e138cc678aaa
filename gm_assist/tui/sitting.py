"""One viewer's way into the game: starts forms, asks before a step that needs it, and sends commands."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gm_assist.engine.actions import Action, Command
from gm_assist.engine.forms import Form
from gm_assist.engine.game import Game
from gm_assist.engine.just_deal import NEXT
from gm_assist.engine.menus import Entry, Menu
from gm_assist.engine.questions import Choice, Question
from gm_assist.engine.sight import REFEREE, TABLE
from gm_assist.engine.views import View
from gm_assist.errors import Illegal
from gm_assist.tui.curtain import Curtain
from gm_assist.tui.dialogs import Confirm, Pick
from gm_assist.tui.facts import FactGrid
from gm_assist.tui.form import FormPage

if TYPE_CHECKING:
    from gm_assist.tui.app import GmApp

Errand = Callable[["Sitting"], object]
"""Something to do as soon as the curtain has opened, as the viewer that it opened for."""


class Sitting:
    def __init__(self, app: "GmApp", game: Game, viewer: int) -> None:
        self.app, self.game, self.viewer = app, game, viewer
        self.fresh_after = game.serial
        """Log lines after this serial number came from the last command."""

    @property
    def view(self) -> View:
        return View(self.game, self.viewer)

    @property
    def menu(self) -> Menu:
        return Menu(self.game, self.viewer)

    def play(self, *commands: Command) -> None:
        before = self.game.serial
        self.game.play(*commands)
        self.fresh_after = before
        if self.viewer > 0 and self.game.book.actions[commands[-1].action].warning:
            self.app.back_to_table(fresh_after=before)  # it was for the table to see

    def choose(self, entry: Entry) -> None:
        if entry.closed is None:
            self.start(entry.action)
        else:
            refusal = Illegal(entry.closed, forceable=entry.forceable)
            self._offer_override(entry.action, refusal, partial(self.start, entry.action, forced=True))

    def start(
        self, action: Action, *, forced: bool = False, then: Callable[[], object] | None = None
    ) -> None:
        """Asks for whatever the action needs, and takes it."""
        if self.viewer == TABLE and any(param.secret for param in action.params):
            if self.view.real_cards and self.view.refereed:
                return self.behind_curtain(
                    [REFEREE], lambda referee: referee.start(action, forced=forced), then
                )
            return self.send(Command(action.name, {}, forced), then)

        def play(command: Command) -> None:
            self.play(command)
            if then:
                self.app.afterwards(then)

        form = Form(self.game, self.viewer, action, forced=forced)
        if isinstance(form.step, Command):
            return self.send(form.step, then)
        whose = f": {self.view.name(form.actor)}" if form.actor and self.viewer < 0 else ""
        return self.app.open_page(FormPage(form, play, action.label + whose))

    def send(self, command: Command, then: Callable[[], object] | None = None) -> None:
        """Takes a finished command, asking first if it would show a secret or settle something."""
        action = self.game.book.actions[command.action]

        def go() -> None:
            try:
                self.play(command)
            except Illegal as refusal:
                return self._offer_override(
                    action, refusal, partial(self.send, command._replace(forced=True), then)
                )
            if then:
                self.app.afterwards(then)
            return None

        if self.menu.refusal(command) is None and (warnings := self._warnings(action, command)):
            self.app.open_page(Confirm(action.label, warnings, "Yes, go ahead", go))
        else:
            go()

    def next_phase(self) -> None:
        book, view = self.game.book, self.view
        if not (asks := book.phases[view.phase].asks):
            return self.send(NEXT)

        def answered(changes: list[Command]) -> None:
            if changes:
                self.play(*changes)
            self.app.afterwards(partial(self.send, NEXT))

        facts = asks
        return self.app.open_page(FactGrid(view, facts, f"Before {view.upcoming()}", answered))

    def edit_fact(self, name: str) -> None:
        fact = self.game.book.facts[name]
        self.app.open_page(
            FactGrid(
                self.view, [fact], fact.field.label, lambda changes: self.play(*changes) if changes else None
            )
        )

    def undo(self) -> None:
        if self.game.done and (play := self.game.done[-1].play).discloses:
            words = [
                f"The last step was: {play.label}.",
                "It dealt, showed or tested a secret, so the log will keep a line about this undo.",
            ]
            self.app.open_page(Confirm("Undo", words, "Yes, undo it", self._undo))
        else:
            self._undo()

    def redo(self) -> None:
        self.game.redo()
        self.app.afterwards(lambda: self.app.page.tell(f"Redone: {self.game.done[-1].play.label}."))

    def private_look(self, errand: Errand | None = None) -> None:
        view = self.view
        choices = tuple(Choice(seat, view.name(seat), seat=seat) for seat in view.seats)
        question = Question("Who is looking?", "pick", choices)
        self.app.open_page(Pick("Private look", question, lambda seat: self.behind_curtain([seat], errand)))

    def behind_curtain(
        self, viewers: Sequence[int], errand: Errand | None = None, then: Callable[[], object] | None = None
    ) -> None:
        if REFEREE in viewers and not self.view.refereed:
            raise Illegal("This game has no referee, so nobody may see every secret.")
        errands = [errand] if errand else []

        def show(viewer: int) -> None:
            sitting = self.app.show_secrets(viewer)
            while errands:
                errands.pop()(sitting)

        self.app.back_to_table()
        self.app.open_page(Curtain(self.game, viewers, show, then))

    def _undo(self) -> None:
        self.game.undo()
        self.app.afterwards(
            lambda: self.app.page.tell(f"Undone: {self.game.undone[-1].play.label}. U puts it back.")
        )

    def _warnings(self, action: Action, command: Command) -> list[str]:
        if action.name == "next":
            phase = self.game.book.phases[self.view.phase]
            warnings = [*self.menu.defaults(), *filter(None, [phase.warning])]
            if target := command.args["phase"]:
                warnings.append(
                    f'The app plays on to "{target}" and settles all that is open on the way. '
                    "If the game ends there, it is judged, which can show secrets."
                )
            return warnings
        if action.deals and not command.args and (self.menu.owed() is not action or self.view.real_cards):
            return ["The app deals afresh, and whatever was dealt before is gone. The log will say so."]
        return [action.warning] if action.warning else []

    def _offer_override(self, action: Action, refusal: Illegal, overrule: Callable[[], object]) -> None:
        if not refusal.forceable:
            raise refusal
        words = [str(refusal), "The table can overrule this. The log will say so."]
        self.app.open_page(Confirm(action.label, words, "Overrule", overrule, key="o"))

"""One viewer's way into the game: starts forms, asks before a step that needs it, and sends commands."""

from collections.abc import Callable, Sequence
from functools import partial

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.commands.forms import Form
from gm_assist.engine.model.records import Step
from gm_assist.engine.model.viewers import NO_REFEREE, REFEREE, TABLE, Viewer, seat_of
from gm_assist.engine.rules.action import NEXT, Action, Command
from gm_assist.engine.run.game import Game, touched_a_secret
from gm_assist.engine.views.menus import Menu, MenuEntry
from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.scenario.field_store import Args, PieceId
from gm_assist.session.drafts import Drafts, place_of_private_note
from gm_assist.session.privacy import has_pin
from gm_assist.text import listing
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.dialogs.curtain import Curtain
from gm_assist.tui.dialogs.form import FormDialog
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.agreement import ask_the_others
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.page import Page
from gm_assist.tui.text.paint import Painter

Errand = Callable[["GameFlow"], object]
"""Something to do as soon as the curtain has opened, as the viewer that it opened for."""


class GameFlow:
    """Between one viewer's screens and the game."""

    def __init__(self, host: GameHost, game: Game, viewer: Viewer) -> None:
        self.host, self.game, self.viewer = host, game, viewer

    @property
    def view(self) -> View:
        return View(self.game, self.viewer)

    @property
    def menu(self) -> Menu:
        return Menu(self.game, self.viewer)

    @property
    def drafts(self) -> Drafts:
        return self.host.drafts.of(self.game, self.viewer)

    def mark_news_seen(self) -> None:
        """Records that this seat has seen what arrived during its look, so that it is not called again."""
        if (seat := seat_of(self.viewer)) and self.menu.has_news(seat):
            self.game.glance(seat)

    def play(self, *commands: Command) -> None:
        if self.viewer != TABLE and commands[-1].action == "note":
            return self.host.afterwards(partial(self._ask_who_reads, commands[-1]))
        if commands[-1].action == self.game.book.builtin("clear-pin").name:
            return self.host.afterwards(partial(self._clear_pin, commands[-1]))
        return self._play(*commands)

    def _play(self, *commands: Command) -> None:
        self.mark_news_seen()
        before, warning = self.game.serial, self.menu.out_of_turn(commands[-1])
        action, table = self.game.book.actions[commands[-1].action], TabletopView(self.view)
        if not commands[-1].forced and (objection := table.objection(commands[-1])):
            raise Illegal(objection, forceable=True)
        self.game.play(*table.places_implied(commands[-1]), *commands)
        self.host.fresh_after = before
        for victims in TabletopView(self.view).possible_victims(commands[-1]):
            self.host.afterwards(partial(self._ask_who_fell, victims))
        self.host.afterwards(self.host.let_the_bots_follow)
        if warning:
            self.host.afterwards(lambda: self.host.page.tell(f"{warning} u takes it back."))
        if any(move.starts_again for move in self.game.done[-1].step.moves):
            self.host.back_to_table()
        if self.viewer > 0 and action.presentation.warning:
            self.host.lower_curtain()  # it was for the table to see
        if action.presentation.interrupt:
            self.host.afterwards(partial(self.announce, before))

    def _ask_who_fell(self, victims: Sequence[PieceId]) -> None:
        """So that no bot goes on giving orders to it, or attacking it."""
        table = TabletopView(self.view)
        choices = (Choice(one.id, f"{one.label} {one.name}") for one in table.tokens() if one.id in victims)
        question = Question("Which miniature leaves the map?", "pick", tuple(choices))
        fall = table.command("fall")
        self.host.open_page(
            Pick("The map", question, lambda one: self._play(Command(fall, {"miniature": one})))
        )

    def _ask_who_reads(self, note: Command) -> None:
        """A note that was begun on a private screen is private, unless its writer says otherwise."""
        memo = Command(self.game.book.builtin("memo").name, {ACTOR: self.viewer, **note.args})
        me = "me and the referee" if self.viewer != REFEREE and self.view.refereed else "me"
        choices = (Choice(False, f"Only {me}"), Choice(True, "Everyone: it goes in the log and the report"))
        question = Question(f"Who may read this? {note.args['text']}", "pick", choices, likely=False)
        draft = self.drafts.add(place_of_private_note(self.game), note.args["text"])

        def write(public: bool) -> None:
            self._play(note if public else memo)
            draft.discard()

        self.host.open_page(Pick("Note", question, write))

    def _clear_pin(self, command: Command) -> None:
        who, clear = command.args["who"], partial(self._play, command)
        if not has_pin(self.game, who):
            raise Illegal("There is no such PIN to clear.")
        if self.viewer == REFEREE and who != REFEREE:
            clear()
        elif self.view.refereed and who != REFEREE:
            self.behind_curtain([REFEREE], lambda referee: referee.play(command))
        else:
            ask_the_others(self.host, self.game, who, clear)

    def choose(self, entry: MenuEntry) -> None:
        self.start_unless(
            Illegal(entry.closed, forceable=entry.forceable) if entry.closed else None, entry.action
        )

    def start_unless(
        self, refusal: Illegal | None, action: Action, given: Args | None = None, title: str = ""
    ) -> None:
        start = partial(self.start, action, given=given, title=title)
        if refusal:
            self._offer_override(action, refusal, partial(start, forced=True))
        else:
            start()

    def start(
        self,
        action: Action,
        *,
        forced: bool = False,
        given: Args | None = None,
        title: str = "",
        then: Callable[[], object] | None = None,
    ) -> None:
        """Asks for whatever the action needs, and takes it."""
        menu = self.menu
        if (
            self.viewer == TABLE
            and self.view.refereed
            and menu.carries_secret(action)
            and not menu.by_the_app(action)
        ):
            return self.behind_curtain([REFEREE], lambda referee: referee.start(action, forced=forced), then)

        def play(command: Command) -> None:
            self.play(command)
            if then:
                self.host.afterwards(then)

        form = Form(self.game, self.viewer, action, forced=forced, given=given)
        if isinstance(form.step, Command):
            return self.send(form.step, then, title)
        whose = f": {self.view.name(form.actor)}" if form.actor and self.viewer < 0 else ""
        return self.host.open_page(
            FormDialog(
                self.game, form, play, title or action.label + whose, self.host.key_memory(self.viewer)
            )
        )

    def take_by_name(self, action: Action) -> None:
        """From the palette, which lists every action: behind whichever curtain it needs."""

        def choose(flow: GameFlow) -> None:
            flow.choose(flow.menu.entry(action))

        if self.menu.is_mine(action) or (self.viewer > 0 and not self.menu.carries_secret(action)):
            choose(self)
        elif self.menu.is_private(action):
            self.private_look(choose, referee_too=action is self.game.book.builtin("memo"))
        else:
            self.behind_curtain([REFEREE], choose)

    def asks_anything(self, action: Action) -> bool:
        return isinstance(Form(self.game, self.viewer, action).step, Question)

    def interrupt(self, action: Action) -> None:
        """Takes the action over whatever is on screen, which is still there afterwards."""
        if self.viewer != TABLE or not self.menu.is_private(action):
            return self.choose(self.menu.entry(action))

        def errand(private: GameFlow) -> None:
            if private.menu.owed():  # its question has the number keys, so the hand cannot
                private.choose(private.menu.entry(action))

        people = self.view.people
        if len(people) <= 1:
            return self.behind_curtain(people or self.view.seats, errand, over_it=True)
        who = Form(self.game, TABLE, action).step
        assert isinstance(who, Question)
        pick = Pick(
            action.label, who, lambda seat: self.behind_curtain([seat], errand, over_it=True), self.view
        )
        pick.interruptible = False
        return self.host.open_page(pick)

    def send(self, command: Command, then: Callable[[], object] | None = None, title: str = "") -> None:
        """Takes a finished command, asking first if it would show a secret or settle something."""
        action = self.game.book.actions[command.action]

        def go() -> None:
            try:
                self.play(command)
            except Illegal as refusal:
                return self._offer_override(
                    action, refusal, partial(self.send, command._replace(forced=True), then, title)
                )
            if then:
                self.host.afterwards(then)
            return None

        def words() -> list[str]:
            still_open = self.menu.refusal(command) is None
            return (self._warnings(action, command) if still_open else []) or ["Nothing is left to settle."]

        if self.menu.refusal(command) is None and self._warnings(action, command):
            onward = f"On to {self.view.progress.upcoming()}" if command == NEXT else ""
            confirm = Confirm(
                title or onward or action.label, words, "Yes, go ahead", go, paint=Painter(self.view)
            )
            confirm.interruptible = not action.presentation.interrupt
            self.host.open_page(confirm)
        else:
            go()

    def undo(self) -> None:
        if self.game.done and touched_a_secret(self.game.book, self.game.done):
            play = self.game.done[-1].step
            words = [
                f"The last step was: {play.label}.",
                "It dealt, showed or tested a secret, so the log will keep a line about this undo.",
            ]
            self.host.open_page(Confirm("Undo", words, "Yes, undo it", partial(self._undo, play)))
        else:
            self._undo()

    def redo(self) -> None:
        self.game.redo()
        self.host.afterwards(lambda: self.host.page.tell(f"Redone: {self.game.done[-1].step.label}."))

    def private_look(self, errand: Errand | None = None, *, referee_too: bool = False) -> None:
        view = self.view
        people = view.people
        if view.alone and len(people) == 1 and not referee_too:
            return self.behind_curtain(people, errand)
        choices = [
            Choice(seat, view.name(seat), None if seat in people else "A bot keeps its secrets.", seat=seat)
            for seat in view.seats
        ]
        if view.refereed and self.viewer == TABLE and (errand is None or referee_too):
            choices.append(Choice(REFEREE, "The referee, who sees everything", key="r"))
        question = Question("Who is looking?", "pick", tuple(choices))
        return self.host.open_page(
            Pick("Private look", question, lambda seat: self.behind_curtain([seat], errand), view)
        )

    def behind_curtain(
        self,
        viewers: Sequence[Viewer],
        errand: Errand | None = None,
        then: Callable[[], object] | None = None,
        *,
        over_it: bool = False,
        instead: Callable[[Viewer], Page] | None = None,
        brisk: bool = False,
    ) -> None:
        """With `over_it`, the open public pages stay underneath. `instead` replaces the usual page.

        In a `brisk` lap, hiding a choice that is made calls the next player at once.
        """
        if REFEREE in viewers and not self.view.refereed:
            raise Illegal(NO_REFEREE)
        errands = [errand] if errand else []

        def show(viewer: Viewer) -> None:
            if instead:
                return self.host.open_page(instead(viewer))
            self.host.show_secrets(viewer)
            while errands:
                errands.pop()(GameFlow(self.host, self.game, viewer))
            return None

        if not over_it:
            self.host.back_to_table()
        if viewers[0] in self.game.settings.bots or (
            self.game.settings.alone
            and viewers[0] > 0
            and not (then or instead or has_pin(self.game, viewers[0]))
        ):
            self.game.look(viewers[0])
            return show(viewers[0])

        def has_chosen(viewer: Viewer) -> bool:
            return brisk and viewer not in self.menu.awaited()

        return self.host.open_page(
            Curtain(self.game, viewers, show, then, has_chosen, looking=instead is None)
        )

    def switch_seat(self) -> None:
        """For one person playing every seat: the next one's private screen."""
        people = self.view.people
        if people:
            place = next((at for at, seat in enumerate(people, 1) if seat == self.viewer), 0)
            self.behind_curtain([people[place % len(people)]])

    def announce(self, since: int) -> None:
        """For when a form hides the log."""
        if self.host.page is not self.host.pages[0] and (lines := View(self.game, TABLE).log.since(since)):
            self.host.page.tell(" ".join(line.text for line in lines))

    def _undo(self, expected: Step | None = None) -> None:
        if expected and self.game.done[-1].step is not expected:
            raise Illegal("A phone has made a move since then, so nothing was undone.")
        self.game.undo()
        self.host.afterwards(
            lambda: self.host.page.tell(f"Undone: {self.game.undone[-1].step.label}. U puts it back.")
        )

    def _warnings(self, action: Action, command: Command) -> list[str]:
        if action.name == "next":
            phase = self.game.book.schedule.phases[self.view.phase]
            warnings = [*self.menu.defaults(), *filter(None, [phase.warning])]
            if leaving := self.menu.put_out_by_leaving():
                warnings.append(f"This puts {listing(map(self.view.name, leaving))} out of the game.")
            if unseen := [self.view.name(seat) for seat in self.menu.unseen()]:
                have = "has" if len(unseen) == 1 else "have"
                warnings.insert(
                    0,
                    f"{listing(unseen)} {have} not seen what they were given. p gives a look later.",
                )
            if target := command.args["phase"]:
                warnings.append(f'The app plays on to "{target}" and settles all that is open on the way.')
                if self.game.book.field_rules.has_secrets:
                    warnings[-1] += " If the game ends there, it is judged, which can show secrets."
            return warnings
        if (
            action.secrecy.deals
            and not command.args
            and (self.menu.owed() is not action or self.view.real_cards)
        ):
            return ["The app deals afresh, and whatever was dealt before is gone. The log will say so."]
        if not (warning := self.menu.warning(command)):
            return []
        return [self.menu.sentence(command), warning] if command.args else [warning]

    def _offer_override(self, action: Action, refusal: Illegal, overrule: Callable[[], object]) -> None:
        if not refusal.forceable:
            raise refusal
        excuse = f", for {action.presentation.overrule}" if action.presentation.overrule else ""
        words = [str(refusal), f"The table can overrule this{excuse}. The log will say so."]
        self.host.open_page(Confirm(action.label, words, "Overrule", overrule, key="o"))

"""One player's secrets and secret moves. It takes the same keys whatever those secrets are."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from gm_assist.engine.arguments.questions import Question
from gm_assist.engine.commands.forms import Form
from gm_assist.engine.rules.command import Command
from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal
from gm_assist.mechanics.cards.faces import HeldCard
from gm_assist.mechanics.cards.view import HandView
from gm_assist.mechanics.variants.view import VariantsView
from gm_assist.scenario.field_store import FieldValue, Seat
from gm_assist.session.pins import has_pin
from gm_assist.text import counted
from gm_assist.tui.asking import Asking
from gm_assist.tui.board import Board
from gm_assist.tui.hand import hand_rows
from gm_assist.tui.offers import Offer, with_keys
from gm_assist.tui.page import Key, scroll_keys
from gm_assist.tui.panels import alert_rows, log_rows, note_rows, title_of
from gm_assist.tui.pins import PinPage
from gm_assist.tui.rows import Row, key_row, paragraphs
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.variant_cards import card_rows
from gm_assist.tui.widgets import Panel

_ROOMY = 34
_IN_SIGHT = 5


class PrivatePage(Board):
    secret = True

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.hand = Panel("", id="hand")
        self._columns = Horizontal(
            Vertical(self.now, id="left"), Vertical(self.players, self.recent, id="right")
        )
        self._form: Form | None = None
        self._asking: Asking | None = None
        self._asked_at: object = None

    def body(self) -> ComposeResult:
        yield self.hand
        yield self._columns

    def draw(self) -> None:
        view = self.sitting.view
        self.banner.show(f"PRIVATE: {view.name(Seat(view.viewer))}", mode=title_of(view))
        self.hand.show_or_hide(hand_rows(self._held(), self._card_keys()))
        self.draw_players_and_log()
        if self._held():
            self._draw_under_the_hand(view)
        else:
            self._draw_alone(view)

    def _draw_alone(self, view: View) -> None:
        asking = self._open_question()
        pin = (
            []
            if has_pin(self.sitting.game, view.viewer) or view.alone
            else [key_row("P", "Set a PIN for my looks (optional)")]
        )
        moves = asking.rows() if asking else self.offer_rows()
        cards = [
            card_rows(card, card.tiers())
            for card in VariantsView(view).variants_of(Seat(view.viewer))
            if card.secrets
        ]
        self.now.retitle(f"For {view.name(Seat(view.viewer))} alone")
        self.now.show(
            paragraphs(
                [
                    alert_rows(view),
                    note_rows(view.notes.briefing(Seat(view.viewer))) or _secret_rows(view),
                    *cards,
                    moves,
                    pin,
                ]
            )
        )
        self.players.display, self._columns.styles.height = True, "1fr"

    def _draw_under_the_hand(self, view: View) -> None:
        """The hand gets all the room that the moves can spare."""
        asking, roomy = self._open_question(), self.gm.window[1] >= _ROOMY
        titles = (note.title for note in view.notes.briefing(Seat(view.viewer)))
        self.hand.retitle(
            " · ".join([f"{view.name(Seat(view.viewer))}'s {counted(len(self._held()), 'card')}", *titles])
        )
        self.now.retitle("Now")
        self.now.show(rows := asking.rows() if asking else self.offer_rows())
        self.players.display, self._columns.styles.height = roomy, 14 if roomy else max(len(rows) + 2, 5)
        if not roomy:
            self.recent.show(log_rows(line for line in view.log.recent() if line.private))

    def offers(self) -> list[Offer]:
        asking, held = self._open_question(), self._held()
        if asking and (asking.typing or not held):
            return []
        asked = self._form.action if asking and self._form else None
        entries = (
            e
            for e in self.sitting.menu.entries()
            if e.action is not asked and not e.action.presentation.interrupt
        )
        return [
            *[Offer("enter", "Hide", self.close)] * (not asking),
            *with_keys(map(self.offer_of, entries), taken="c"),
        ]

    def _held(self) -> list[HeldCard]:
        return HandView(self.sitting.view).hand(Seat(self.sitting.viewer)) or []

    def bar(self) -> list[Key]:
        return [
            Key("escape", "Hide", self.close),
            *self.seat_keys(),
            Key("P", "PIN", lambda: self.gm.open_page(PinPage(self.sitting.game, self.sitting.viewer))),
            Key("r", "Rules", self.show_rules),
            Key("l", "Log", self.show_log),
            Key("?", "Help", self.show_help),
        ]

    def keys(self) -> list[Key]:
        scrolling = scroll_keys(
            self.hand, self.now, label="Scroll" if len(self._held()) > _IN_SIGHT else None
        )
        if not (asking := self._open_question()):
            pairs = zip(self._card_keys(), self._held(), strict=True)
            cards = [Key(key or "", None, partial(self._play, held)) for key, held in pairs]
            return [*cards, *scrolling, *super().keys()]
        if asking.typing:
            return [*asking.keys(), Key("escape", "Hide", self.close)]
        moves = [Key(offer.key or "", offer.label, offer.run) for offer in self.offers()]
        return [*asking.keys(), Key("enter", None, self._insist), *moves, *scrolling, *super().keys()]

    def _card_keys(self) -> list[str | None]:
        """The numbers play cards, unless a question has them."""
        count = len(self._held())
        keys = [str(number % 10) if number <= 10 else f"card {number}" for number in range(1, count + 1)]
        return [None if self._open_question() else key for key in keys]

    def _play(self, held: HeldCard) -> None:
        sitting = self.sitting
        action = sitting.game.book.actions["play"]
        refusal = Illegal(held.closed, forceable=held.forceable) if held.closed else None
        sitting.start_unless(
            refusal, action, given={"card": held.card}, title=f"Play {held.label} {held.name}"
        )

    def typed(self, key: str) -> None:
        if (asking := self._open_question()) and asking.typing:
            asking.text.take(key)

    def _open_question(self) -> Asking | None:
        """A choice that this player owes is asked right here, under the secret that it depends on."""
        sitting = self.sitting
        if self._asked_at is not sitting.game.state:
            self._asked_at, action = sitting.game.state, sitting.menu.owed()
            self._form = Form(sitting.game, sitting.viewer, action) if action else None
            self._ask()
        return self._asking

    def _ask(self) -> None:
        step = self._form and self._form.step
        self._asking = Asking(step, self._answer, arrows=False) if isinstance(step, Question) else None

    def _answer(self, value: FieldValue) -> None:
        assert self._form is not None
        self._form.answer(value)
        if not isinstance(command := self._form.step, Command):
            return self._ask()
        try:
            self.sitting.send(command)
        finally:
            self._asked_at = None
        return None

    def _insist(self) -> None:
        raise Illegal("Choose first, by its number. Esc hides the screen without choosing.")


def _secret_rows(view: View) -> list[Row]:
    """For a scenario that has written no briefing."""
    return [] if view.book.notes.briefing else note_rows(view.notes.own_secrets())

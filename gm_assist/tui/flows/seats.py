"""Giving a seat to a bot, or taking one over."""

from functools import partial

from gm_assist.bots.kinds import KINDS
from gm_assist.bots.seating import check_seating
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import Seat
from gm_assist.session.privacy import has_pin
from gm_assist.session.seats import give_seat
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.dialogs.pins import PinCheck
from gm_assist.tui.flows.host import GameHost

_SAME_PERSON = "the same person"


def show_seats(host: GameHost, game: Game) -> None:
    view = View(game, TABLE)

    def hand_over(seat: Seat, kind: str | None) -> None:
        same = kind == _SAME_PERSON
        check_seating(game, {seat: kind} if kind and not same else {})
        change = partial(give_seat, game, seat, None if same else kind, same_person=same)
        return (
            host.open_page(PinCheck(game, seat, view.name(seat), change)) if has_pin(game, seat) else change()
        )

    def ask_who(seat: Seat) -> None:
        kinds: dict[str | None, str] = {kind: f"A bot: {kind} ({about})" for kind, about in KINDS.items()}
        kinds[None] = "A person, who then sees its secrets"
        if game.settings.alone and view.people and seat in game.settings.bots:
            kinds[None] = "Another person: secrets go behind the curtain"
            kinds[_SAME_PERSON] = "The person who is playing already, with no curtain"
        choices = (
            Choice(kind, label, "As now." if kind == game.settings.bots.get(seat) else None)
            for kind, label in kinds.items()
        )
        question = Question("Who takes this seat? The log will say so.", "pick", tuple(choices))
        host.open_page(Pick(view.name(seat), question, partial(hand_over, seat), view))

    seats = (
        Choice(seat, f"{view.name(seat)} ({game.settings.bots.get(seat, 'a person')})", seat=seat)
        for seat in view.seats
    )
    host.open_page(Pick("Seats", Question("Which seat changes hands?", "pick", tuple(seats)), ask_who, view))

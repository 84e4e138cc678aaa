"""Asks the other players, one by one, to agree that a forgotten PIN is cleared."""

from collections.abc import Callable, Sequence
from functools import partial

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.viewers import TABLE, Viewer, seat_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal
from gm_assist.scenario.field_store import Seat
from gm_assist.session.privacy import has_pin
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.dialogs.pins import PinCheck
from gm_assist.tui.flows.host import GameHost


def ask_the_others(host: GameHost, game: Game, who: Viewer, then: Callable[[], object]) -> None:
    """It takes more than half, so that a second forgotten PIN is no dead end. Each gives their own PIN."""
    view = View(game, TABLE)
    whose = f"{view.name(seat)}'s" if (seat := seat_of(who)) else "the referee's"
    others = [seat for seat in view.people if seat != who and view.gone(seat) != "left"]

    def ask(waiting: Sequence[Seat], needed: int) -> None:
        if needed == 0:
            then()
            return None
        if needed > len(waiting):
            raise Illegal("It takes more than half of the other players, so the PIN stays.")
        seat, rest = waiting[0], waiting[1:]

        def answered(agrees: bool) -> None:
            if agrees and has_pin(game, seat):
                return host.open_page(PinCheck(game, seat, view.name(seat), partial(ask, rest, needed - 1)))
            return ask(rest, needed - agrees)

        choices = (Choice(False, "No, or not here"), Choice(True, "Yes, I agree", key="y"))
        question = Question(f"{view.name(seat)}: do you agree that {whose} PIN is cleared?", "pick", choices)
        return host.open_page(Pick("A forgotten PIN", question, answered, view))

    ask(others, len(others) // 2 + 1 if others else 0)

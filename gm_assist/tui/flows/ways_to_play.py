"""Setting up a game alone: whether the table is modelled, and with whose miniatures."""

from functools import partial

from gm_assist.bots.models import lay_table
from gm_assist.bots.mustering import has_to_muster, muster_commands
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.scenario.field_store import Seat
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer

_WAYS = (
    Choice("screen", "On screen. The map is the table, and the app measures and rolls."),
    Choice("miniatures", "With miniatures. A bot gives an order, and you say how it went."),
    Choice(None, "With no positions. A bot says what it attempts, at flat odds."),
)


def ask_the_way(flow: GameFlow) -> None:
    def lay(mode: str | None) -> None:
        if mode:
            flow.play(lay_table(flow.game.book, mode))

    if (table := TabletopView(flow.view)).can_be_laid() and not table.mode():
        flow.host.open_page(
            Pick("Playing alone", Question("How will you play?", "pick", _WAYS), lay, wide=True)
        )


def set_up_offers(flow: GameFlow) -> list[Offer]:
    view, table = flow.view, TabletopView(flow.view)
    if view.turn or table.is_deployed() or not table.can_be_laid():
        return []
    if not table.mode():
        return [Offer("w", "Play on screen, or by orders to miniatures", partial(ask_the_way, flow))]
    if table.is_mustered():
        return []
    enlist = view.book.actions[table.command("enlist")]
    return [
        Offer(
            "f", "Give a side a miniature of your own, in place of the stand-ins", partial(flow.start, enlist)
        )
    ]


def muster_offer(flow: GameFlow) -> Offer | None:
    """For the first person who has entered no pieces, in a scenario whose miniatures are such."""
    view = flow.view
    for seat in view.people if TabletopView(view).mode() and not view.turn else ():
        if has_to_muster(view.book, flow.game.state.things, seat):
            force = "their own force" if TabletopView(view).has_own_force(seat) else "the stand-in force"
            return Offer("enter", f"{view.name(seat)} musters {force}", partial(_muster, flow, seat))
    return None


def _muster(flow: GameFlow, seat: Seat) -> None:
    flow.play(*muster_commands(flow.game.book, flow.game.state.things, seat))

"""What a move would do if it came off, as one viewer could work out."""

from contextlib import suppress

from gm_assist.bots.legal_moves import BotChoice
from gm_assist.bots.order_results import Declared, commands_for
from gm_assist.bots.orders import ORDER
from gm_assist.bots.tactics.standing import points_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.run.game import Game
from gm_assist.errors import Refusal
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


def tried(game: Game, choice: BotChoice) -> Game | None:
    """None for an attempt whose outcome could tell a secret, since it may yet fail."""
    things, trial, action = game.state.things, game.branch(0), choice.search.action
    order = choice.args.get(ORDER)
    may_fail = bool(order or choice.search.odds)
    if may_fail and action and (action.secrecy.discloses or action.secrecy.checks_secrets):
        return None
    if order:
        is_short = order.aim is None and not order.search.can_finish(things, order)
        commands = commands_for(things, Declared(order), "short" if is_short else "done")
    else:
        commands = choice.commands(things, success=True)
    with suppress(Refusal):
        trial.play(*(command._replace(forced=bool(order)) for command in commands))
    return None if not trial.done or (may_fail and trial.done[-1].step.discloses) else trial


def for_points(
    game: Game, trial: Game, seat: Seat, viewer: Viewer, *, may_be_a_gift: bool = False
) -> str | None:
    """Such as "to gain 1 VP and deny Ann 2 VP"."""
    before, after = points_of(game, viewer), points_of(trial, viewer)
    loser = min(before, key=lambda one: after[one] - before[one] if one != seat else 0)
    parts = [f"gain {after[seat] - before[seat]} VP"] if after[seat] > before[seat] else []
    if loser != seat and after[loser] < before[loser]:
        parts.append(f"deny {game.state.things[loser]['name']} {before[loser] - after[loser]} VP")
    if not parts and (helped := [one for one in before if one != seat and after[one] > before[one]]):
        return f"to win over {game.state.things[helped[0]]['name']}" if may_be_a_gift else None
    return f"to {' and '.join(parts)}" if parts else None


def target_of(things: FieldStore, choice: BotChoice) -> Seat | None:
    """The other player whom it names."""
    if order := choice.args.get(ORDER):
        named = [order.names.get("foe") or order.names.get("whose")]
    else:
        types = choice.search.action.syntax.types if choice.search.action else {}
        values = [
            choice.args.get(name) for name, kind in types.items() if (kind.item or kind).name == "player"
        ]
        values += (
            [one for _, one in choice.args.get("details", ()) if type(one) is int]
            if "card" in choice.args
            else []
        )
        named = [one for value in values for one in (value if isinstance(value, tuple) else [value])]
        named += [change.player(things, choice.args) for change in choice.search.move.changes]
    return next((one for one in named if one in things[GAME]["players"] and one != choice.args[ACTOR]), None)

"""Turns the pending step of a fight into what happens next: a roll, a player's choice, or a result to
apply.
"""

from itertools import islice
from typing import NamedTuple

from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.order_results import dropping_commands, result_commands
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.phase_moves import MiniatureOrderFinders
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.miniatures.attempts import is_fought_anywhere
from gm_assist.mechanics.miniatures.fighting.card_duels import cheating_options
from gm_assist.mechanics.miniatures.fighting.decks import cards_in_words
from gm_assist.mechanics.miniatures.fighting.dice_pool import spending_options
from gm_assist.mechanics.miniatures.fighting.steps import FightOption, PendingStep
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import DUEL_HAND, STANDING, all_standing
from gm_assist.scenario.field_store import FieldStore


class FightResult(NamedTuple):
    """The commands that apply what a fight has come to, which are played as one step."""

    commands: list[Command]
    step: PendingStep


def fight_result(
    orders: MiniatureOrderFinders, book: Rulebook, things: FieldStore, step: PendingStep
) -> FightResult:
    """Return `resolve` for a pending result, with the scenario's own actions that go with it."""
    table, commands = orders.table, [Command(orders.table.names["resolve"], {})]
    if step.kind == "action":
        command = Command(step.data[0], dict(step.data[1]))
        commands += [] if refusal_reason(book.actions[command.action], things, command.args) else [command]
    elif step.kind == "drop":
        commands += dropping_commands(table, things, step.miniature)
    elif step.kind == "kill" and not things[step.target]["down"]:
        commands += dropping_commands(table, things, step.target)
        number = step.order or (table.attack.number if table.attack else 0)
        # The scenario may not count this kill at all, as when a miniature falls to the terrain.
        if number and (attack := orders.finders[number - 1].order_at(things, step.miniature, step.target)):
            recorded = result_commands(things, attack, succeeds=True)
            if step.miniature == step.target:
                recorded = [_by_nobody(book, attack, command) for command in recorded]
            commands += recorded
    elif step.kind in ("success", "failure"):
        ways = orders.finders[step.order - 1].orders_at(things, step.miniature, step.target)
        if order := next(islice(ways, things[step.miniature]["way"] - 1, None), None):
            commands += result_commands(things, order, succeeds=step.kind == "success")
    return FightResult(commands, step)


def _by_nobody(book: Rulebook, attack: MiniatureOrder, kill: Command) -> Command:
    """Return the command for a kill with its killer left out, if the scenario's action allows that."""
    killers = [
        param.name
        for param in book.actions[kill.action].params
        if param.optional and attack.finder.spec.given.get(param.name) == ACTOR
    ]
    return Command(kill.action, {**kill.args, **dict.fromkeys(killers)})


def fight_options(table: MiniatureRules, things: FieldStore, step: PendingStep) -> list[FightOption]:
    """List the answers to a pending choice that could make a difference. The first changes nothing.

    The options for a hand show that hand, and so does their number.
    """
    assert table.kit is not None and step.chooser is not None
    if step.kind.startswith("cheat"):
        return cheating_options(table, things, step)
    if step.kind != "refill":
        return spending_options(table.kit, things, step)
    hand = DUEL_HAND.of(things[step.chooser])
    return [
        FightOption(
            "discard",
            {ACTOR: step.chooser, "cards": hand[:count]},
            f"Discard {cards_in_words(hand[:count])}" if count else "Keep them all",
        )
        for count in range(len(hand) + 1)
    ]


def duel_for_a_move(orders: MiniatureOrderFinders, things: FieldStore, move: ChosenMove) -> Command | None:
    """Return the duel that a move stands for, in a phase where an order's duel is fought at any range, or
    None.
    """
    for finder in orders.finders:
        if finder.rule.action == move.finder.move.action and is_fought_anywhere(
            orders.table, things, finder.rule
        ):
            for miniature in STANDING.of(things[move.seat])[:1]:
                for enemy in (one for one in all_standing(things) if things[one]["owner"] != move.seat):
                    for way, order in enumerate(finder.orders_at(things, miniature, enemy), 1):
                        if any(order.args[name] != move.args.get(name) for name in finder.rule.given):
                            break  # the move is aimed at somebody else
                        if all(order.args.get(name) == move.args[name] for name in finder.argument_names):
                            args = {
                                "miniature": miniature,
                                "order": finder.rule.number,
                                "result": "roll",
                                "aim": enemy,
                            }
                            return Command(orders.table.names["try"], args | {"weapon": None, "way": way})
    return None

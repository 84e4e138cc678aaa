"""Carries out one command: checks it, draws its chance, runs its effect, and judges the game."""

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.transaction import TOO_MUCH_WORK, Transaction
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.check import compile_whole_check, explain_refusal, first_failed_requirement
from gm_assist.engine.rules.choices import param_context
from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.judging import name_winners
from gm_assist.engine.run.phases import apply_rules_and_goals
from gm_assist.errors import Invalid, RuleFault
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Args
from gm_assist.scenario.limits import COSTLIEST_COMMAND

MOST_MOVES = 10_000
_EVENT = 100
"""What an event costs to apply and to keep, in steps."""


def perform(book: Rulebook, tx: Transaction, command: Command) -> None:
    name, args, forced = command
    action, things, moves_before = book.actions[name], tx.things, tx.move_count
    if moves_before >= MOST_MOVES:
        raise RuleFault(f"That would take more than {MOST_MOVES} steps.")
    tx.work += action.cost.total
    if tx.work > COSTLIEST_COMMAND:
        raise RuleFault(TOO_MUCH_WORK)
    args = args.copy()
    check = action.compiled_whole_check or compile_whole_check(action)
    if first_failed_requirement(action, things, args, True) if forced else check(things, args):
        _raise_any_refusal(book, tx, action, args, forced)
    if len(args) < len(action.params):
        _draw_chance(book, tx, action, args, forced)
    tx.forced = forced
    if forced and name != "next":
        excuse = action.presentation.overrule if things[GAME]["phase"] in action.phases else None
        tx.say("The rules were overruled: {text}.", f"{action.label} ({excuse})" if excuse else action.label)
    changes_the_result = action.is_correction and things[GAME]["phase"] == OVER
    action.effect(tx, args)
    if action.secrecy.discloses:
        tx.discloses = True
    if changes_the_result:
        name_winners(book, tx)
    if tx.changes or tx.move_count == moves_before:  # else its work was all done by the moves within it
        if tx.ending or not tx.state.at_rest:
            apply_rules_and_goals(book, tx)
        tx.close_move(name, args, forced)
        tx.work += _EVENT * tx.changes
        tx.move_count += 1
        tx.changes, tx.discloses = 0, False


def _draw_chance(book: Rulebook, tx: Transaction, action: Action, args: Args, forced: bool) -> None:
    """Adds to `args` the chance that the command left to the app."""
    for param in action.params:
        if param.name in args:
            continue
        if not param.chance:
            raise Invalid(f'"{action.name}" needs its {param.name}.')
        at = param_context(action, param, tx.things, args, forced, book.field_rules.wording)
        args[param.name] = param.draw(at, tx.dice(dice_purpose(action, args), param.setting(tx.things, args)))
        if action.checks_arguments:  # what is drawn is possible, but may still be refused
            _raise_any_refusal(book, tx, action, args, forced)


def _raise_any_refusal(book: Rulebook, tx: Transaction, action: Action, args: Args, forced: bool) -> None:
    if error := explain_refusal(action, tx.things, args, forced, book.field_rules.wording):
        raise error


def dice_purpose(action: Action, args: Args) -> str:
    return f"{action.name}/{args[ACTOR]}" if action.has_actor else action.name

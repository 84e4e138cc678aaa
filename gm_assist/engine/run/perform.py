"""Carries out one command: check, draw its chance, run its effect, review the game. Also what `next` does."""

from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import (
    ACTOR,
    Action,
    Command,
    explain_refusal,
    first_failed_requirement,
    legal_completions,
    open_choices,
    param_context,
    refusal_reason,
)
from gm_assist.engine.rules.goals import name_winners
from gm_assist.engine.run.phases import MOST_TURNS, Phase, apply_rules_and_goals, current_phase, leave_phase
from gm_assist.errors import Illegal, Invalid, RuleFault, SecretFault, Unanswered
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Args, FieldStore
from gm_assist.text import listing

MOST_MOVES = 10_000


def perform(tx: Transaction, command: Command) -> None:
    action, things, forced = tx.book.actions[command.action], tx.things, command.forced
    args = dict(command.args)
    if len(tx.moves) >= MOST_MOVES:
        raise RuleFault(f"That would take more than {MOST_MOVES} steps.")
    tx.spend(action.cost)
    if first_failed_requirement(action, things, args, forced):
        _check(tx, action, args, forced)
    for param in action.params if len(args) < len(action.params) else ():
        if param.name not in args:
            if not param.chance:
                raise Invalid(f'"{action.name}" needs its {param.name}.')
            at = param_context(action, param, things, args, forced, tx.book.wording)
            args[param.name] = param.draw(
                at, tx.dice(_dice_purpose(action, args), param.setting(things, args))
            )
            if action.conditional:  # what is drawn is possible, but a need may still refuse it
                _check(tx, action, args, forced)
    moves_before, tx.forced = len(tx.moves), forced
    if forced and action.name != "next":
        excuse = action.overrule if things[GAME]["phase"] in action.phases else None
        tx.say("The rules were overruled: {text}.", f"{action.label} ({excuse})" if excuse else action.label)
    over = things[GAME]["phase"] == OVER
    action.effect(tx, args)
    tx.discloses |= action.discloses
    if over and action.menu == "ledger":
        name_winners(tx)
    if len(tx.moves) == moves_before or tx.events:  # else its work was all done by the moves within it
        apply_rules_and_goals(tx)
        tx.close_move(action.name, args, forced)


def _check(tx: Transaction, action: Action, args: Args, forced: bool) -> None:
    if error := explain_refusal(action, tx.things, args, forced, tx.book.wording):
        raise error


def _dice_purpose(action: Action, args: Args) -> str:
    return f"{action.name}/{args[ACTOR]}" if action.has_actor else action.name


def next_phase(tx: Transaction, args: Args) -> None:
    forced, target = tx.forced, args["phase"]
    if target is None:
        phase = current_phase(tx)
        assert phase is not None
        return _settle_and_leave(tx, phase, forced)
    last_turn = tx.things[GAME]["turn"] + MOST_TURNS
    while tx.things[GAME]["turn"] <= last_turn:
        perform(tx, Command("next", {"phase": None}, forced))
        if tx.things[GAME]["phase"] in (target, OVER):
            return None
    raise Illegal(f'{MOST_TURNS} turns did not reach "{target}".')


def _settle_and_leave(tx: Transaction, phase: Phase, forced: bool) -> None:
    for rule in phase.needs:
        if (test := rule.under_force if forced else rule.holds) and not test(tx.things, {}):
            message = tx.book.wording.phrase(rule.message(tx.things, {}), tx.things)
            raise Illegal(message, forceable=not rule.under_force)
    if phase.asks and (missing := unanswered_facts(phase, tx.things)):
        raise Unanswered("; ".join(missing))
    due = tx.book.due[phase.id]
    while (owing := due and any(open_choices(action, tx.things) for action in due)) and (
        command := _next_default(tx, phase)
    ):
        _settle(tx, command)
        if current_phase(tx) is not phase:
            return
    if forced:
        tx.say("The rules were overruled: Next phase.")
    elif owing:
        owed = [(action, args) for action in due for args in open_choices(action, tx.things)]
        steps = []
        for action in dict.fromkeys(action for action, _ in owed):
            names = listing(tx.things[args[ACTOR]]["name"] for one, args in owed if one is action and args)
            steps.append(action.label + f" ({names})" * bool(names))
        raise Illegal(f"Still to be done: {'; '.join(steps)}.", forceable=True)
    leave_phase(tx, phase)


def _settle(tx: Transaction, command: Command) -> None:
    """The table asked for this, so it must not be told why a player's secret move failed."""
    private = tx.book.actions[command.action].private(tx.things, {})
    try:
        perform(tx, command)
    except RuleFault:
        if private:
            raise SecretFault from None
        raise


def unanswered_facts(phase: Phase, things: FieldStore) -> list[str]:
    missing = []
    for fact in phase.asks:
        blank = (seat for seat in things[GAME]["players"] if things[seat][fact.field.name] is None)
        seats = [seat for seat in blank if fact.wanted(things, {"me": seat})]
        if seats:
            missing.append(f"{fact.field.name} for {listing(things[seat]['name'] for seat in seats)}")
    return missing


def _next_default(tx: Transaction, phase: Phase) -> Command | None:
    """The next open choice that has a default."""
    things = tx.things
    for action in tx.book.due[phase.id]:
        if action.default is None:
            continue
        for args in open_choices(action, things):
            if refusal_reason(action, things, args) is not None:
                continue
            args |= {name: value(things, args) for name, value in action.default.items()}
            ways = list(legal_completions(action, things, args))
            tx.spend(len(ways) * (action.check_cost + 100))
            if ways:
                # How many ways there are can be a secret, and an undo tells whether chance was used.
                by_chance = len(ways) > 1 or any(p.secret and not p.chance for p in action.params)
                way = tx.dice(_dice_purpose(action, args)).pick(ways) if by_chance else ways[0]
                return Command(action.name, way)
    return None

"""What `next` does: settles the choices that are still open, and leaves the phase."""

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.check import compiled_owing, open_choices, refusal_reason
from gm_assist.engine.rules.choices import legal_completions
from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.rules.schedule import MOST_TURNS, Phase
from gm_assist.engine.run.perform import dice_purpose, perform
from gm_assist.engine.run.phases import current_phase, leave_phase
from gm_assist.errors import Illegal, RuleFault, SecretFault, Unanswered
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Args, FieldStore
from gm_assist.text import listing


def next_phase(book: Rulebook, tx: Transaction, args: Args) -> None:
    forced, target = tx.forced, args["phase"]
    if target is None:
        phase = book.schedule.phases[tx.things[GAME]["phase"]]
        if forced or phase.needs or phase.asks or book.due[phase.id]:
            return _settle_and_leave(book, tx, phase, forced)
        return leave_phase(book, tx, phase)
    last_turn = tx.things[GAME]["turn"] + MOST_TURNS
    while tx.things[GAME]["turn"] <= last_turn:
        perform(book, tx, Command("next", {"phase": None}, forced))
        if tx.things[GAME]["phase"] in (target, OVER):
            return None
    raise Illegal(f'{MOST_TURNS} turns did not reach "{target}".')


def _settle_and_leave(book: Rulebook, tx: Transaction, phase: Phase, forced: bool) -> None:
    for rule in phase.needs:
        if (test := rule.under_force if forced else rule.holds) and not test(tx.things, {}):
            message = book.field_rules.wording.phrase(rule.message(tx.things, {}), tx.things)
            raise Illegal(message, forceable=not rule.under_force)
    if phase.asks and (missing := unanswered_facts(phase, tx.things)):
        raise Unanswered("; ".join(missing))
    due = book.due[phase.id]
    while (owing := due and _any_owed(due, tx.things)) and (command := _next_default(book, tx, phase)):
        _settle(book, tx, command)
        if current_phase(book, tx) is not phase:
            return
    if forced:
        tx.say("The rules were overruled: Next phase.")
    elif owing:
        owed = [(action, args) for action in due for args in open_choices(action, tx.things)]
        steps = []
        for action in dict.fromkeys(action for action, _ in owed):
            names = listing(tx.things[args[ACTOR]]["name"] for one, args in owed if one is action and args)
            steps.append(f"{action.label} ({names})" if names else action.label)
        raise Illegal(f"Still to be done: {'; '.join(steps)}.", forceable=True)
    leave_phase(book, tx, phase)


def _any_owed(actions: list[Action], things: FieldStore) -> bool:
    for action in actions:
        for _ in compiled_owing(action)(things):
            return True
    return False


def _settle(book: Rulebook, tx: Transaction, command: Command) -> None:
    """The table asked for this, so it must not be told why a player's secret move failed."""
    private = book.actions[command.action].secrecy.private(tx.things, {})
    try:
        perform(book, tx, command)
    except RuleFault as fault:
        if private:
            raise SecretFault(fault.cause if isinstance(fault, SecretFault) else str(fault)) from None
        raise


def unanswered_facts(phase: Phase, things: FieldStore) -> list[str]:
    missing = []
    for fact in phase.asks:
        name, seats = fact.field.name, []
        for seat in things[GAME]["players"]:
            if things[seat][name] is None and fact.wanted(things, {"me": seat}):
                seats.append(seat)
        if seats:
            missing.append(f"{fact.field.name} for {listing(things[seat]['name'] for seat in seats)}")
    return missing


def _next_default(book: Rulebook, tx: Transaction, phase: Phase) -> Command | None:
    """The next open choice that has a default."""
    things = tx.things
    for action in book.due[phase.id]:
        if action.choice.default is None:
            continue
        for args in open_choices(action, things):
            if refusal_reason(action, things, args) is not None:
                continue
            args |= {name: value(things, args) for name, value in action.choice.default.items()}
            ways = list(legal_completions(action, things, args))
            tx.spend(len(ways) * (action.cost.check + 100))
            if ways:
                # How many ways there are can be a secret, and an undo tells whether chance was used.
                by_chance = len(ways) > 1 or any(p.secret and not p.chance for p in action.params)
                way = tx.dice(dice_purpose(action, args)).pick(ways) if by_chance else ways[0]
                return Command(action.name, way)
    return None

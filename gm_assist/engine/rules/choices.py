"""The ways in which an action's missing arguments can be filled in: for menus, forms and defaults."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gm_assist.engine.arguments.param import Param, ParamContext
from gm_assist.engine.arguments.questions import BY_THE_APP, Interview
from gm_assist.engine.model.wording import Wording
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.check import (
    compiled_check,
    explain_refusal,
    first_failed_requirement,
    refusal_reason,
)
from gm_assist.errors import Illegal, RuleFault
from gm_assist.scenario.field_store import Args, FieldStore, FieldValue
from gm_assist.scenario.limits import COSTLIEST_COMMAND

_MOST_TRIES = 3000


def param_context(
    action: Action, param: Param, things: FieldStore, args: Args, forced: bool, wording: Wording
) -> ParamContext:
    return ParamContext(
        things,
        args,
        lambda value: refusal_reason(action, things, {**args, param.name: value}, forced) is None,
        lambda value: explain_refusal(action, things, {**args, param.name: value}, forced, wording),
        forced,
        wording,
    )


def unavailable_reason(action: Action, things: FieldStore, args: Args, wording: Wording) -> Illegal | None:
    """Why the action is not worth starting: it is refused, or so is every answer to its next question."""
    if error := explain_refusal(action, things, args, False, wording):
        return error
    param = next((param for param in action.params if param.name not in args), None)
    if param is None or param.optional:
        return None
    try:
        options = param.options(things, args)
        if not all(
            first_failed_requirement(action, things, {**args, param.name: value}) for value in options
        ):
            return None
        ways = _candidates(action, param, things, args, options)
    except RuleFault as fault:
        return Illegal(str(fault))
    if not ways or any(refusal_reason(action, things, way) is None for way in ways):
        return None
    errors = [explain_refusal(action, things, way, False, wording) for way in ways]
    reasons = list(dict.fromkeys(map(str, errors)))
    if len(reasons) > 1 and not param.secret:
        reasons = [str(errors[ways.index(max(ways, key=lambda way: _needs_met(action, things, way)))])]
    message = reasons[0] if len(reasons) == 1 else param.none_open
    return Illegal(message, forceable=any(error and error.forceable for error in errors))


def _candidates(
    action: Action, param: Param, things: FieldStore, args: Args, values: Sequence[FieldValue]
) -> list[Args]:
    """These values; or, if none is allowed, the first wider ones of which any is."""
    ways = [{**args, param.name: value} for value in values]
    if param.many and all(first_failed_requirement(action, things, way) for way in ways):
        for wider in param.wider(things, args):
            if allowed := [
                way
                for value in wider
                if not first_failed_requirement(action, things, way := {**args, param.name: value})
            ]:
                return allowed
    return ways


def _needs_met(action: Action, things: FieldStore, args: Args) -> int:
    """How far the check gets. The choice that comes nearest to being allowed has the most useful reason."""
    if any(param.name in args and param.fault(args[param.name], things, args) for param in action.params):
        return -1
    met = 0
    with suppress(RuleFault):
        for rule in action.needs:
            if args.keys() >= rule.names and not rule.holds(things, args):
                break
            met += 1
    return met


def ask_for_arguments(
    action: Action, things: FieldStore, args: Args, forced: bool, wording: Wording, *, secrets: bool
) -> Interview:
    """Asks for the arguments that are missing. Without `secrets`, hidden chance is left to the app."""
    for param in action.params:
        at = param_context(action, param, things, args, forced, wording)
        if param.name in args:
            if error := at.refusal(args[param.name]):
                raise error
            continue
        asked = secrets or not (param.chance and param.hidden(things))
        if asked and (value := (yield from param.interview(at))) != BY_THE_APP:
            if error := at.refusal(value):
                raise error
            args = {**args, param.name: value}
    return args


def most_tries(action: Action) -> int:
    """How many sets of arguments, whole or not, one search may check."""
    return min(_MOST_TRIES, COSTLIEST_COMMAND // (50 * action.cost.check + 1) + 1)


def legal_completions(
    action: Action, things: FieldStore, args: Args, *, made_up: bool = False
) -> Iterator[Args]:
    """The legal ways to finish these arguments, as far as a bounded search finds them. Chance is left out."""
    untried, check = [args], compiled_check(action)
    missing = [param for param in action.params if param.name not in args and not param.chance]
    given = len(args)
    for _ in range(most_tries(action)):
        if not untried:
            return
        if check(things, args := untried.pop()):
            continue
        if len(args) - given == len(missing):
            yield args
        else:
            param = missing[len(args) - given]
            values = param.samples(things, args) if made_up else param.options(things, args)
            untried += reversed(_candidates(action, param, things, args, values))

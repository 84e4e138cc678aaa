"""Says why a move is made: for the table, from what it can see; and really, from the mover's own secrets."""

import re
from contextlib import suppress

from gm_assist.bots.legal_moves import BotChoice
from gm_assist.bots.order_results import Declared, commands_for
from gm_assist.bots.orders import ORDER
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.moves import Arguments, describe_order, heading_of
from gm_assist.bots.tactics.policy import Policy, sight_of
from gm_assist.bots.tactics.standing import points_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import TABLE, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.errors import Refusal
from gm_assist.scenario.field_store import GAME, FieldStore, Seat

_CUES = {
    r"is my\.(\w+)": r"is its \1",
    r"is game\.(\w+)": r"is the \1",
    r"their\.(\w+)=(?!True|me|another)([a-z][\w-]*)": r"has the \1 \2",
    r"did .* to=me": "has moved against it",
    r"role unknown": "is still unknown",
    r"is the strongest rival": "is its strongest rival",
}
"""The cues about a player that can be put into words."""


def is_a_move(choice: BotChoice) -> bool:
    """It is neither a miniature that holds, nor a card on an order."""
    return ORDER in choice.args or not choice.search.is_declared


def told_reason(game: Game, choice: BotChoice) -> str | None:
    """It holds nothing that the table could not work out once it has seen the move."""
    action, things = choice.search.action, game.state.things
    if action and action.secrecy.private(things, {}) and not action.presentation.interrupt:
        return None
    if points := _for_points(game, choice, TABLE):
        return points
    if (target := _target(things, choice)) is None:
        return None
    others = [things[seat]["vp"] for seat in things[GAME]["living"] if seat != target]
    return f"against {things[target]['name']}, who leads" if things[target]["vp"] > max(others) else None


def real_reason(scheduler: Scheduler, policy: Policy, choice: BotChoice) -> str | None:
    """By the mover's secret role, and what weighed most about whoever the move is aimed at."""
    seat, game = choice.args[ACTOR], scheduler.game
    sight = sight_of(scheduler, seat)
    if not (sight.eyes.infers_roles and sight.eyes.role and sight.role):
        return None
    things, wording = game.state.things, game.book.field_rules.wording
    parts = [wording.phrase((f"as the {{{sight.eyes.role.type.name}}}", (sight.role,)), things)]
    parts += filter(None, [_for_points(game, choice, seat)])
    if target := _target(things, choice):
        order = choice.args.get(ORDER)
        description = (
            describe_order(sight, order, [], 99)
            if order
            else Arguments(sight, heading_of(choice.search), choice.search).describe(choice.args)
        )
        weights = policy.weights_of(sight.role, description)
        for cue in sorted(sight.describe(target), key=lambda cue: -weights.get(cue, 0)):
            pattern = next((one for one in _CUES if re.fullmatch(one, cue)), None)
            if pattern and weights.get(cue, 0) > 0:
                words = re.sub(pattern, _CUES[pattern], cue).replace("_", " ")
                return ", ".join([*parts, f"because {things[target]['name']} {words}"])
    return ", ".join(parts) if len(parts) > 1 else f"{parts[0]}, for its goal"


def _target(things: FieldStore, choice: BotChoice) -> Seat | None:
    if order := choice.args.get(ORDER):
        named = [order.names.get("foe") or order.names.get("whose")]
    else:
        types = choice.search.action.syntax.types if choice.search.action else {}
        values = [
            choice.args.get(name) for name, kind in types.items() if (kind.item or kind).name == "player"
        ]
        named = [one for value in values for one in (value if isinstance(value, tuple) else [value])]
    return next((one for one in named if one and one != choice.args[ACTOR]), None)


def _for_points(game: Game, choice: BotChoice, viewer: Viewer) -> str | None:
    """What success would do to the VP. It is not tried where its outcome could tell a secret."""
    things, seat, trial = game.state.things, choice.args[ACTOR], game.branch(0)
    order = choice.args.get(ORDER)
    action = choice.search.action
    if not game.book.schedule.is_scored or (
        action
        and (action.secrecy.discloses or action.secrecy.checks_secrets)
        and (order or choice.search.odds)
    ):
        return None
    commands = (
        commands_for(things, Declared(order), "done") if order else choice.commands(things, success=True)
    )
    with suppress(Refusal):
        trial.play(*(command._replace(forced=bool(order)) for command in commands))
    if trial.done and trial.done[-1].step.discloses and (order or choice.search.odds):
        return None
    before, after = points_of(game, viewer), points_of(trial, viewer)
    loser = min(before, key=lambda one: after[one] - before[one] if one != seat else 0)
    parts = [f"gain {after[seat] - before[seat]} VP"] if after[seat] > before[seat] else []
    if loser != seat and after[loser] < before[loser]:
        parts.append(f"deny {things[loser]['name']} {before[loser] - after[loser]} VP")
    return f"to {' and '.join(parts)}" if parts else None

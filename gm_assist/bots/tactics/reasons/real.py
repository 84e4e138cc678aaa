"""The reason that a tactician keeps to itself until the game is over, in a game that has secrets."""

import re

from gm_assist.bots.legal_moves import BotChoice
from gm_assist.bots.orders import ORDER
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.moves import Arguments, describe_aim, describe_kind, heading_of
from gm_assist.bots.tactics.policy import Policy, sight_of
from gm_assist.bots.tactics.reasons.trial import for_points, target_of, tried
from gm_assist.bots.tactics.sight import Sight
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.activation import left_to
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.text import listing

_CUES = {
    r"is my\.(\w+)": r"is its \1",
    r"is game\.(\w+)": r"is the \1",
    r"their\.(\w+)=(?!True|me|another)([a-z][\w-]*)": r"has the \1 \2",
    r"their\.(\w+)=me": r"has it as \1",
    r"their lead=-\d+": "is behind it",
    r"their lead=0": "is level with it",
    r"their lead=\d+": "is ahead of it",
    r"did .* to=me": "has moved against it",
    r"did .* to=(?!someone|nobody)([\w-]+)": r"has moved against a \1",
    r"role unknown": "is still unknown",
    r"is the strongest rival": "is its strongest rival",
    r"is no rival": "is on its side",
}
"""The cues about a player that can be put into words."""


def real_reason(scheduler: Scheduler, policy: Policy, choice: BotChoice) -> str | None:
    """None where it has nothing to add to what the table is told."""
    seat, game, action = choice.args[ACTOR], scheduler.game, choice.search.action
    sight, things = sight_of(scheduler, seat), game.state.things
    if sight.eyes.has_cards and action and action.name in ("offer", "accept", "decline"):
        return _for_a_trade(scheduler, policy, sight, choice)
    role = sight.eyes.role if sight.eyes.infers_roles and sight.role else None
    if not (role or (action and action.secrecy.private(things, {}) and not action.presentation.interrupt)):
        return None
    parts = []
    if role:
        parts.append(
            game.book.field_rules.wording.phrase((f"as the {{{role.type.name}}}", (sight.role,)), things)
        )
    if (trial := tried(game, choice)) and (points := for_points(game, trial, seat, seat)):
        parts.append(points)
    if (target := target_of(things, choice)) and (cue := _weightiest(sight, policy, choice, target)):
        parts.append(f"because {things[target]['name']} {cue}")
    if len(parts) == bool(role):
        if not (role and things[GAME]["turn"]):
            return None
        parts.append(_for_its_role(sight, policy, choice))
    return ", ".join(parts)


def _for_its_role(sight: Sight, policy: Policy, choice: BotChoice) -> str:
    """By whether its role likes this kind of move better than the roles do in general."""
    description = describe_kind(sight, choice.search)
    own, usual = (sum(policy.taste(role).by_cue(description).values()) for role in (sight.role, ""))
    return "for its own goal" if own > usual else "for want of anything better"


def _weightiest(sight: Sight, policy: Policy, choice: BotChoice, target: Seat) -> str | None:
    """What weighed most for the move, of all that it knows of the player at whom that is aimed."""
    if order := choice.args.get(ORDER):
        description = describe_aim(
            sight, order, left_to(order.search.table, sight.things, order.miniature)[0]
        )
    else:
        description = Arguments(sight, heading_of(choice.search), choice.search).describe(choice.args)
    weights = policy.taste(sight.role).by_cue(description)
    for cue in sorted(sight.describe(target), key=lambda cue: -weights.get(cue, 0)):
        if weights.get(cue, 0) > 0 and (
            pattern := next((one for one in _CUES if re.fullmatch(one, cue)), None)
        ):
            return re.sub(pattern, _CUES[pattern], cue).replace("_", " ")
    return None


def _for_a_trade(scheduler: Scheduler, policy: Policy, sight: Sight, choice: BotChoice) -> str | None:
    things, cards = sight.things, policy.cards(scheduler, sight)

    def priced(some: tuple[str, ...]) -> str:
        return f"{listing(cards.face(things, card) for card in some)} (about {cards.of(things, some):.1f} VP)"

    if choice.search.move.action == "offer":
        return f"it can spare {priced(choice.args['cards'])}"
    if not (offered := cards_on_offer(things, sight.seat)[0]):
        return None
    if choice.search.move.action == "accept":
        return f"it gets {priced(offered)} for {priced(choice.args['cards'])}"
    price = cards.of(things, offered) - cards.gain_by_accepting(things)
    return f"it would get {priced(offered)} for cards worth about {price:.1f} VP"

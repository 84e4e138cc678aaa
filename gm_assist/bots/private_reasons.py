"""Words the reason that a tactician keeps to itself, which is logged for its seat alone."""

import re

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.learned.descriptions import MoveArgumentFeaturizer, describe_kind, describe_target
from gm_assist.bots.learned.observation import SeatObservation, observe
from gm_assist.bots.learned.policy import LearnedPolicy
from gm_assist.bots.reasons import game_after, player_aimed_at, points_in_words
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.text import listing

_CUES_IN_WORDS = {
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
"""Patterns for the cues about a player that a private reason can mention, each with its words."""


def private_reason(situation: BotDecisionContext, policy: LearnedPolicy, choice: ChosenMove) -> str | None:
    """Return a reason that draws on the bot's secrets, or None if it has nothing to add to its
    public reason.
    """
    seat, game, action = choice.seat, situation.game, choice.finder.action
    observation, things = observe(situation, seat), game.state.things
    if observation.features.has_cards and action and action.name in ("offer", "accept", "decline"):
        return _value_of_a_trade(situation, policy, observation, choice)
    role = observation.features.role if observation.features.infers_roles and observation.role else None
    if not (role or (action and action.secrecy.private(things, {}) and not action.presentation.interrupt)):
        return None
    parts = []
    if (after := game_after(game, choice)) and (points := points_in_words(game, after, seat, seat)):
        parts.append(points)
    target = player_aimed_at(things, choice)
    if target and (cue := _weightiest_cue(observation, policy, choice, target)):
        parts.append(f"because {things[target]['name']} {cue}")
    if not parts:
        if not (role and things[GAME]["turn"]):
            return None
        parts.append(_for_its_role(observation, policy, choice))
    if role:
        phrase = f"as the {{{role.type.name}}}", (observation.role,)
        parts.insert(0, game.book.field_rules.wording.phrase(phrase, things))
    return ", ".join(parts)


def _for_its_role(observation: SeatObservation, policy: LearnedPolicy, choice: ChosenMove) -> str:
    """Give a reason from whether the bot's role likes this kind of move better than roles do in general."""
    description = describe_kind(observation, choice.finder)
    own, usual = (
        sum(policy.weights_for(role).by_cue(description).values()) for role in (observation.role, "")
    )
    return "for its own goal" if own > usual else "for want of anything better"


def _weightiest_cue(
    observation: SeatObservation, policy: LearnedPolicy, choice: ChosenMove, target: Seat
) -> str | None:
    """Word the fact about the targeted player that weighed most for the move, if any can be put
    into words.
    """
    if isinstance(choice, MiniatureOrder):
        actions_left = activation_allowance(choice.finder.table, observation.things, choice.miniature)[0]
        description = describe_target(observation, choice, actions_left)
    else:
        description = MoveArgumentFeaturizer(observation, choice.finder).describe(choice.args)
    weights = policy.weights_for(observation.role).by_cue(description)
    for cue in sorted(observation.describe(target), key=lambda cue: -weights.get(cue, 0)):
        for pattern, words in _CUES_IN_WORDS.items() if weights.get(cue, 0) > 0 else ():
            if re.fullmatch(pattern, cue):
                return re.sub(pattern, words, cue).replace("_", " ")
    return None


def _value_of_a_trade(
    situation: BotDecisionContext, policy: LearnedPolicy, observation: SeatObservation, choice: ChosenMove
) -> str | None:
    """Name the cards of an offer or of a reply to one, with what they are worth to the bot."""
    things, values = observation.things, policy.card_values(situation, observation)

    def priced(cards: tuple[str, ...]) -> str:
        faces = listing(values.face(things, card) for card in cards)
        return f"{faces} (about {values.of(things, cards):.1f} VP)"

    if choice.finder.move.action == "offer":
        return f"it can spare {priced(choice.args['cards'])}"
    if not (offered := cards_on_offer(things, observation.seat)[0]):
        return None
    if choice.finder.move.action == "accept":
        return f"it gets {priced(offered)} for {priced(choice.args['cards'])}"
    price = values.of(things, offered) - values.gain_by_accepting(things)
    return f"it would get {priced(offered)} for cards worth about {price:.1f} VP"

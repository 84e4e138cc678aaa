"""Finds and words the reason that a tactician keeps to itself, which is logged for its seat alone.

A reason is true by construction. The decision is made again with the same luck but without the consideration,
and the reason is given only if the choice then comes out differently. A learned weight is never a reason.
"""

from copy import copy
from random import Random

from gm_assist.autoplay.choices import BotDecisionContext, Decision
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.hidden_roles.likelihoods import share_that_applies
from gm_assist.bots.hidden_roles.player import considerations_for
from gm_assist.bots.hidden_roles.wishes import Consideration, Wishes
from gm_assist.bots.kinds import SEARCHING
from gm_assist.bots.learned.features import features_of
from gm_assist.bots.learned.observation import observe
from gm_assist.bots.learned.policy import LearnedPolicy
from gm_assist.bots.tactician import CARD_VALUES, DELIBERATIONS, Deliberation
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.motives import OTHER, ScenarioMotives
from gm_assist.text import listing


def private_reason(situation: BotDecisionContext, policy: LearnedPolicy, choice: ChosenMove) -> str | None:
    """Return the consideration that decided a tactician's choice, in words, or None if no single one did.

    A choice that a search made, or that was made at random, has no reason.
    """
    game, deliberation = situation.game, DELIBERATIONS.get(choice)
    if deliberation is None or game.settings.bots.get(choice.seat) in SEARCHING:
        return None
    if features_of(game.book).has_cards and choice.finder.move.action in ("offer", "accept", "decline"):
        is_true = _is_decisive(situation, deliberation, choice, CARD_VALUES)
        return _value_of_a_trade(situation, policy, choice) if is_true else None
    motives = game.book.registry.find(ScenarioMotives)
    if not (motives and game.state.things[choice.seat][motives.role.name] in motives.roles_named):
        return None
    wishes = Wishes(situation, motives, choice.seat)
    for consideration in considerations_for(situation, deliberation.prompt, choice, wishes):
        if consideration.motive.why and _is_decisive(situation, deliberation, choice, consideration):
            return _in_words(situation, wishes, consideration)
    return None


def _is_decisive(
    situation: BotDecisionContext, deliberation: Deliberation, choice: ChosenMove, consideration: object
) -> bool:
    """Say whether a consideration decided a choice.

    The decision is replayed twice with the same random numbers. It must come out as `choice` with the
    consideration, and differently without it.
    """

    def decision_without(*ignored: object) -> object:
        again, rng = copy(situation), Random()
        rng.setstate(deliberation.luck)
        again.rng, again.random, again.state_cache, again.phase_cache = rng, rng.random, {}, {}
        return gist_of(deliberation.bot.ignoring(*ignored).decide(again, deliberation.prompt, None))

    return decision_without() == gist_of(choice) != decision_without(consideration)


def gist_of(decision: Decision) -> object:
    """Return a value that is equal for two decisions that do the same thing."""
    if isinstance(decision, MiniatureOrder):
        return decision.id, decision.goal
    return (decision.finder, decision.args) if isinstance(decision, ChosenMove) else decision


def _in_words(situation: BotDecisionContext, wishes: Wishes, consideration: Consideration) -> str:
    """Put a motive into words, naming the bot's role.

    If the motive depends on another player's role and the bot is unsure of it, the words give its
    probability.
    """
    (motive, other), things = consideration, situation.game.state.things
    assert motive.why is not None
    why = motive.why(things, {ACTOR: wishes.seat, OTHER: other})
    doubt = ""
    if not wishes.odds[other].keys() <= {*(motive.spec.other_is or wishes.odds[other])}:
        percent = min(max(round(100 * share_that_applies(motive, wishes.odds[other])), 1), 99)
        doubt = f"it puts the chance at {percent}% that "
    words = f"as the {{{wishes.beliefs.motives.role.type.name}}}, because {{text}}{{phrase}}"
    return situation.game.book.field_rules.wording.phrase((words, (wishes.role, doubt, why)), things)


def _value_of_a_trade(situation: BotDecisionContext, policy: LearnedPolicy, choice: ChosenMove) -> str | None:
    """Name the cards of an offer or of a reply to one, with what they are worth to the bot."""
    observation = observe(situation, choice.seat)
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

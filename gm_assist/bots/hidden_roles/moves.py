"""Chooses a move by motives, for a game without positions or for a choice outside an activation."""

from collections.abc import Sequence
from functools import lru_cache
from math import log

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    DecisionRequest,
    FightChoiceRequest,
    FightDecision,
    NoMoveReason,
)
from gm_assist.autoplay.deeds import deed_of
from gm_assist.autoplay.legal_moves import ChosenMove, LegalChoiceFinder, LegalMoveFinder, RandomSource
from gm_assist.bots.hidden_roles.likelihoods import DeedAt
from gm_assist.bots.hidden_roles.tuning import TUNING
from gm_assist.bots.hidden_roles.wishes import Wishes
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.miniatures.fighting.card_duels import is_the_defenders_choice, result_of_cheating
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.store import DUEL_HAND
from gm_assist.scenario.field_store import Args, Seat

_MOST_ARGUMENT_SETS = 200
"""How many sets of arguments are weighed, at most, for one kind of move."""


def noise(random: RandomSource) -> float:
    """Return a random factor near 1, by which a worth is multiplied so that a bot's play varies.

    This is Gumbel noise on the worth's logarithm, so picking the highest result follows Luce's choice rule.
    """
    return float((-log(random() or 0.5)) ** -TUNING.noise)


@lru_cache(maxsize=256)
def _role_argument(finder: LegalChoiceFinder, role_type: str) -> str | None:
    types = finder.action.syntax.types if finder.action else {}
    return next((name for name, kind in types.items() if kind.name == role_type), None)


def chance_of_being_right(wishes: Wishes, finder: LegalChoiceFinder, args: Args, other: Seat) -> float:
    """Return the chance that a move names the other player's role rightly, or 1 if it names no role."""
    name = _role_argument(finder, wishes.beliefs.motives.role.type.name)
    return wishes.odds[other].get(args[name], 0) if name else 1


def legal_deeds(
    situation: BotDecisionContext, prompt: DecisionRequest
) -> dict[tuple[LegalMoveFinder, DeedAt], list[Args]]:
    """Return the legal sets of arguments, grouped by the kind of move and by the deed that they amount to."""
    found: dict[tuple[LegalMoveFinder, DeedAt], list[Args]] | None
    if (found := situation.state_cache.get(key := (legal_deeds, prompt))) is None:
        things, found = situation.game.state.things, {}
        situation.state_cache[key] = found
        for finder in prompt.finders:
            assert isinstance(finder, LegalMoveFinder)
            for args in finder.find(things, prompt.seat, _MOST_ARGUMENT_SETS, situation.random):
                deed = deed_of(things, finder, args)
                found.setdefault((finder, deed[1:] if deed else ("", prompt.seat)), []).append(args)
    return found


def choose_move(situation: BotDecisionContext, prompt: DecisionRequest, wishes: Wishes) -> Decision:
    """Return the move that gains most, give or take some noise, or a pass if none gains anything."""
    best: Decision = NoMoveReason.PASSED
    most = TUNING.least_gain if prompt.may_pass else -float("inf")
    for (finder, deed), ways in legal_deeds(situation, prompt).items():
        factor = noise(situation.random)
        args, right = likeliest(wishes, finder, ways, deed[1])
        gain = factor * wishes.gain_from(deed, right * (situation.odds[finder.odds] if finder.odds else 1))
        if gain > most:
            best, most = ChosenMove(finder, args), gain
    return best


def likeliest(
    wishes: Wishes, finder: LegalChoiceFinder, ways: Sequence[Args], other: Seat
) -> tuple[Args, float]:
    """Return the arguments among `ways` that are likeliest to guess `other`'s role, and their chance."""
    chances = [chance_of_being_right(wishes, finder, args, other) for args in ways]
    return ways[chances.index(best := max(chances))], best


def is_defending(prompt: FightChoiceRequest) -> bool:
    """Say whether a choice in a fight is the defender's, against one of the scenario's orders."""
    step = prompt.step
    return is_the_defenders_choice(step) and step.purpose in ("attack", "duel")


def giving_in(situation: BotDecisionContext, prompt: FightChoiceRequest, wishes: Wishes) -> Decision | None:
    """Return the decision by which a defender tries to lose a duel, or None if it does not want to be hit.

    The defender usually keeps the card that it flipped, which looks like having a poor hand. It cheats with a
    low card only if the hit could kill.
    """
    table, things, step = situation.rules.table, situation.game.state.things, prompt.step
    assert table is not None
    rule, attacker = table.orders[step.order - 1] if step.order else table.attack, things[step.miniature]
    if not (rule and rule.action) or wishes.suffering.get((rule.action, attacker["owner"]), 0) <= 0:
        return None
    cards: list[int | None] = [None]
    damage = stats_of(attacker).weapons[step.weapon].damage if step.purpose == "attack" else ()
    if things[step.target]["health"] <= max(damage, default=0):
        cards += DUEL_HAND.of(things[prompt.seat])
    card = max(cards, key=lambda card: result_of_cheating(table, things, step, card))
    return FightDecision(Command(table.names["cheat"], {ACTOR: prompt.seat, "card": card}))

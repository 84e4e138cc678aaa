"""The bot that plays at random, which is the baseline for the others and plays out a planner's games."""

from math import floor

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    DecisionRequest,
    FightChoiceRequest,
    MoveDecisionRequest,
    NoMoveReason,
)
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.bots.fight_choices import fight_choice
from gm_assist.bots.targets import decision_without_a_target, pick_target

# A member of an enum is slow to look up.
_PASSED, _NOTHING_LEGAL = NoMoveReason.PASSED, NoMoveReason.NOTHING_LEGAL


def random_bot(situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
    """Choose at random: each kind of legal move is as likely as another, and as passing.

    Most attempts fail and leave the game as it was, so what has been found out is kept until the game
    changes: a kind with no legal move is dropped, and any other is replaced by the move that was picked for
    it.
    """
    if type(prompt) is FightChoiceRequest:
        return fight_choice(situation, prompt)
    random = situation.random
    if (kinds := situation.state_cache.get(prompt)) is None:
        kinds = situation.state_cache[prompt] = [*prompt.finders]
    count, can_pass, has_passed = len(kinds), prompt.may_pass, False
    while count:
        at = floor(random() * (count + 1 if can_pass else count))
        if at == count:
            can_pass, has_passed = False, True  # a pass is a decision only if there was any move to make
        elif isinstance(choice := kinds[at], ChosenMove) or (
            choice := pick_target(situation, prompt, choice)
        ):
            kinds[at] = choice
            return _PASSED if has_passed else choice
        else:
            del kinds[at]
            count -= 1
    return (
        _NOTHING_LEGAL
        if type(prompt) is MoveDecisionRequest
        else decision_without_a_target(situation, prompt)
    )

"""The bot that plays at random, which is the baseline for the others and plays out a planner's games."""

from math import floor

from gm_assist.autoplay.choices import BotSituation, Decision, MovePrompt, NoMove, Prompt
from gm_assist.autoplay.legal_moves import ChoiceFinder
from gm_assist.bots.targets import decision_without_a_target, pick_target

_OPEN_KINDS = "kinds of move not ruled out"
"""The cache key under which a go's later actions find the kinds of move that may still be legal."""


def random_bot(situation: BotSituation, prompt: Prompt) -> Decision:
    """Choose at random: each kind of legal move is as likely as another, and as passing."""
    random, cache = situation.rng.random, situation.state_cache
    kinds: list[ChoiceFinder] | None = (
        cache.get(_OPEN_KINDS) if isinstance(prompt, MovePrompt) and prompt.repeats else None
    )
    if kinds is None:
        kinds = [*prompt.finders]
        if prompt.may_pass:  # otherwise it is something urgent, in the middle of a go
            cache[_OPEN_KINDS] = kinds
    can_pass, has_passed = prompt.may_pass, False
    while count := len(kinds):
        at = floor(random() * (count + can_pass))
        if at == count:
            can_pass, has_passed = (
                False,
                True,
            )  # which counts as a decision only if there was any move to make
        elif choice := pick_target(situation, prompt, kinds[at]):
            return NoMove.PASSED if has_passed else choice
        else:
            del kinds[at]
    return decision_without_a_target(situation, prompt)

"""Plays a game again with one seat held back, which shows what an action is worth, or skill."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from random import Random

from gm_assist.bots.legal_moves import Decision, MoveSearch, Prompt
from gm_assist.bots.phase_moves import moves_by_phase
from gm_assist.bots.policies import Bot, random_bot
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.table_scheduler import order_searches
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError
from gm_assist.lab.sums import Key, Reading
from gm_assist.playtest.runs import Outcome, Runner
from gm_assist.scenario.field_store import GAME, FieldStore, Seat

SKILL: Key = ("skill", "random play")
_REPLAYED = 1 / 3
_FOR_SKILL = 1 / 5
"""Of the games, and the least of those that are played again."""


@lru_cache(maxsize=8)
def _optional_actions(book: Rulebook, model: str) -> list[str]:
    """Those that a bot may take or leave during a turn."""
    phases = (one for one in moves_by_phase(book, model == "table").values() if one.phase.stage == "turn")
    searches = [search for one in phases for search in (*one.in_a_go, *one.in_a_window)]
    searches += order_searches(book) if model == "table" else ()
    return sorted({search.move.action for search in searches if search.move.action})


def _at_random(seat: Seat, bots: Mapping[Seat, Bot]) -> Mapping[Seat, Bot]:
    return {other: bot for other, bot in bots.items() if other != seat}


def _without(action: str, seat: Seat, bots: Mapping[Seat, Bot]) -> Mapping[Seat, Bot]:
    bot, left = bots.get(seat, random_bot), dict[tuple[MoveSearch, ...], Sequence[MoveSearch]]()

    def held_back(scheduler: Scheduler, prompt: Prompt) -> Decision:
        if (searches := left.get(offered := tuple(prompt.searches))) is None:
            searches = left[offered] = [one for one in offered if one.move.action != action]
        return bot(scheduler, replace(prompt, searches=searches) if searches or prompt.may_pass else prompt)

    return {**bots, seat: held_back}


def handicap_readings(runner: Runner, outcome: Outcome, things: FieldStore) -> dict[Key, Reading]:
    """For some of the games, how many more wins the seat had than in the same game when held back."""
    number, book, rng = outcome.number, runner.book, Random(f"{runner.setup.seed}/{outcome.number}")
    if rng.random() >= _REPLAYED or outcome.left_out:
        return {}
    seat = rng.choice(things[GAME]["players"])
    actions = [
        name for name in _optional_actions(book, runner.setup.model) if book.actions[name].in_play(things)
    ]
    if runner.setup.bots[seat - 1] != "random" and rng.random() < max(_FOR_SKILL, 1 / (len(actions) + 1)):
        key, handicap = SKILL, partial(_at_random, seat)
    elif actions:
        key = "action", rng.choice(actions)
        handicap = partial(_without, key[1], seat)
    else:
        return {}
    try:
        runner.play(again := runner.fresh(number), number, handicap)
    except GmError:  # some games cannot end without the action
        return {}
    gain = (seat in outcome.winners) - (seat in again.state.things[GAME]["winners"])
    return {key: Reading(gain, 1, gain > 0 if gain else None)}

"""Has bots play a game to its end. No other module of the playtester uses the cursor or the bots."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from gm_assist.autoplay.choices import Bot, BotDecisionContext, Decision, DecisionRequest, NoMoveReason
from gm_assist.autoplay.cursor import AutoplayCursor, AutoplayStepCounts
from gm_assist.autoplay.legal_moves import LegalChoiceFinder
from gm_assist.autoplay.models import check_bots_can_play
from gm_assist.autoplay.phase_moves import autoplay_rules, orders_of
from gm_assist.bots.kinds import DEFAULT, KINDS, SEARCHING, TACTICIANS, check_kind, make_bot
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.random_bot import random_bot
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.errors import GmError, InvalidInput
from gm_assist.playtest.fixes import ForcedSimulationCondition
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.text import fold, listing

BOT_NAMES, DEFAULT_BOT = tuple(KINDS), DEFAULT
_TRIES_FOR_A_STEP = 40
"""How often one step is replayed to meet the forced conditions, before the game is started again."""
_TRIES_FOR_A_GAME = 40_000
"""How many steps are tried in all, before the forced conditions are reported as impossible."""


class ForcedConditionUnmetError(InvalidInput):
    """The error that no game could be found which meets the conditions given with `--fix`."""


def parse_bot_names(typed: Sequence[str]) -> list[str]:
    """Return the kinds of bot that the values of `--bot` name, or the default kind if there are none."""
    kinds = [fold(name.strip()) for names in typed for name in names.split(",")] or [DEFAULT_BOT]
    for kind in kinds:
        check_kind(kind)
    return kinds


def has_a_tactician(kinds: Sequence[str]) -> bool:
    """Say whether any of these kinds of bot is a tactician, of any level, and so may use learned weights."""
    return any(kind in TACTICIANS for kind in kinds)


def any_bot_searches(kinds: Sequence[str]) -> bool:
    """Say whether any of these kinds of bot searches ahead, which is slow and needs the game's history."""
    return any(kind in SEARCHING for kind in kinds)


@lru_cache(maxsize=8)
def optional_actions(book: Rulebook, model: str) -> list[str]:
    """Return the names of the actions that a bot is free to take or to leave during a turn."""
    phases = autoplay_rules(book, "screen" if model == "table" else None).phases.values()
    finders: list[LegalChoiceFinder] = [*orders_of(book).finders] if model == "table" else []
    for moves in phases:
        finders += (*moves.in_a_go, *moves.at_the_end) if moves.phase.stage == "turn" else ()
    return sorted({finder.move.action for finder in finders if finder.move.action})


class BotHandicap(NamedTuple):
    """A restriction on one seat's bot for one game, which shows what an action, or skill, is worth."""

    seat: Seat
    forbidden_action: str | None
    """The action that the bot may never take. With None, the bot plays at random instead."""


class SimulationBotLineup:
    """The bots in every seat of a simulation, which play each game that they are given to its end."""

    def __init__(
        self,
        opening: Game,
        kinds: Sequence[str],
        learned: Sequence[Weights],
        percent_odds: Mapping[str, float],
    ) -> None:
        """Seat one kind of bot in each seat. Refuse an `opening` position that bots cannot play from."""
        check_bots_can_play(opening)
        self._odds = {name: percent / 100 for name, percent in percent_odds.items()}
        self._bots_by_run = [_seat_bots(kinds, weights) for weights in learned or [{}]]
        self._rng = Random(0)

    def play(
        self,
        game: Game,
        number: int,
        conditions: Sequence[ForcedSimulationCondition],
        handicap: BotHandicap | None,
    ) -> AutoplayStepCounts:
        """Play a game to its end, and return its length. Its number picks the training run to play by."""
        self._rng.seed(game.seed)
        bots = self._bots_by_run[number % len(self._bots_by_run)]
        bots = _with_handicap(bots, handicap) if handicap else bots
        cursor = AutoplayCursor(game, self._odds, self._rng)
        try:
            if not conditions:
                return cursor.play_out(bots)
            cursor, decisions = _ForcedConditionGameSearch(bots, conditions).play_forced_part(cursor)
            rest = cursor.play_out(bots)
            return rest._replace(decisions=decisions + rest.decisions)
        except ForcedConditionUnmetError:
            raise
        except GmError as error:
            game_fields = game.state.things[GAME]
            where = f"turn {game_fields['turn']}, {game_fields['phase']}"
            raise GmError(
                f"Game {number} stopped in {where}: {error} --save {number} keeps it that far."
            ) from None


def _seat_bots(kinds: Sequence[str], weights: Weights) -> dict[Seat, Bot]:
    """Return the bot for each seat, given each seat's kind of bot."""
    bots = {kind: make_bot(kind, weights) for kind in set(kinds)}
    return {Seat(seat): bots[kind] for seat, kind in enumerate(kinds, 1)}


def _with_handicap(bots: Mapping[Seat, Bot], handicap: BotHandicap) -> dict[Seat, Bot]:
    """Return the bots with the handicapped seat's bot replaced."""
    if handicap.forbidden_action is None:
        return {**bots, handicap.seat: random_bot}
    bot = bots[handicap.seat]
    allowed_among: dict[tuple[LegalChoiceFinder, ...], Sequence[LegalChoiceFinder]] = {}

    def restricted_bot(situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
        if (allowed := allowed_among.get(offered := tuple(prompt.finders))) is None:
            allowed = [finder for finder in offered if finder.move.action != handicap.forbidden_action]
            allowed_among[offered] = allowed
        return bot(situation, replace(prompt, finders=allowed) if allowed or prompt.may_pass else prompt)

    return {**bots, handicap.seat: restricted_bot}


class _TentativeForcedStep(NamedTuple):
    """One step of a game, played on a copy to see whether it keeps to the forced conditions."""

    cursor: AutoplayCursor
    game: FastPlayoutGame
    is_decision: bool
    """Whether a bot had a choice to make in the step."""


class _ForcedConditionGameSearch:
    """A search for a game that meets the conditions of `--fix`, by replaying each step that breaks one."""

    def __init__(self, bots: Mapping[Seat, Bot], conditions: Sequence[ForcedSimulationCondition]) -> None:
        self._bots, self._conditions, self._tries = bots, conditions, 0

    def play_forced_part(self, cursor: AutoplayCursor) -> tuple[AutoplayCursor, int]:
        """Play the cursor's game for as long as the conditions bear on it.

        Return the cursor to go on with, and how many decisions the bots made.
        """
        while (steps := self._try_from_the_start(cursor)) is None:
            if self._tries > _TRIES_FOR_A_GAME:
                wanted = listing(condition.text for condition in self._conditions)
                raise ForcedConditionUnmetError(
                    f"No game could be found with {wanted}: the rules may forbid it."
                )
        for step in steps:
            if step.game.moves:
                cursor.game.play(*(Command(*move) for move in step.game.moves))
        onward = steps[-1].cursor.copy(cursor.game, cursor.rng)
        return onward, sum(step.is_decision for step in steps)

    def _try_from_the_start(self, cursor: AutoplayCursor) -> list[_TentativeForcedStep] | None:
        """Return steps that meet every condition, or None if this attempt at a game came to a dead end."""
        steps, enforced, unmet = [], list(self._conditions), list(self._conditions)
        while enforced and cursor.game.state.things[GAME]["phase"] != OVER:
            if (step := self._try_step(cursor, enforced)) is None or self._tries > _TRIES_FOR_A_GAME:
                return None
            steps.append(step)
            cursor = step.cursor
            unmet = [condition for condition in unmet if not condition.is_met(step.game)]
            enforced = [condition for condition in enforced if condition.lasts_all_game or condition in unmet]
        return None if unmet else steps

    def _try_step(
        self, before: AutoplayCursor, conditions: Sequence[ForcedSimulationCondition]
    ) -> _TentativeForcedStep | None:
        """Replay the next step until it breaks no condition, or return None if it always does.

        The seat's own bot has the first try, and random choices have the rest. A condition that lasts all
        game gives way where no try can keep it.
        """
        for attempt in range(_TRIES_FOR_A_STEP):
            self._tries += 1
            game = FastPlayoutGame(before.game, before.rng.getrandbits(96))
            cursor = before.copy(game, before.rng)
            step = _TentativeForcedStep(cursor, game, _play_one_step(cursor, {} if attempt else self._bots))
            if not (broken := [condition for condition in conditions if condition.is_broken(game)]):
                return step
        return step if all(condition.lasts_all_game for condition in broken) else None


def _play_one_step(cursor: AutoplayCursor, bots: Mapping[Seat, Bot]) -> bool:
    """Play the next step of the cursor's game, and say whether a bot had a choice to make."""
    if not isinstance(step := cursor.next_step(), DecisionRequest):
        if step:
            cursor.carry_out(step)
        return False
    cursor.carry_out(decision := bots.get(step.seat, random_bot)(cursor, step))
    return decision is not NoMoveReason.NOTHING_LEGAL

"""Learns the tactician's weights by self-play, with a natural policy gradient.

Each round plays some games, and fits the advantage of each choice (how much better than expected it turned
out) to the cues that set it apart from the other options. Each round plays one step ahead of the weights, and
a sure choice pays a small penalty, which keeps play mixed where a game calls for bluffing. A weight counts as
far as its steps add up to more than luck. The result is the mean of the weights over the later rounds.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    DecisionRequest,
    NoMoveReason,
)
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.models import model_of, open_for_bots
from gm_assist.autoplay.projected_scores import measured_now, projected_vp
from gm_assist.autoplay.resolvers import MeasureAndRollResolver
from gm_assist.bots.learned.fingerprint import face_numbers
from gm_assist.bots.learned.fitting import (
    SeatTrajectory,
    SelfPlayDecision,
    SelfPlayPolicySample,
    WeightFitter,
    padded,
)
from gm_assist.bots.learned.observation import SeatObservation, observe
from gm_assist.bots.learned.scores import lead_in, result_of
from gm_assist.bots.learned.survey import SelfPlayVpAverager
from gm_assist.bots.learned.vp_estimates import Weights, vp_heading
from gm_assist.bots.tactician import ChoiceTrace, TacticianBot
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.errors import GmError, InvalidInput
from gm_assist.scenario.field_store import GAME, Seat

MOST_GAMES, MOST_STEPS = 5000, 800_000
"""The limits on games and on steps in one run of learning from scratch. The first to be reached applies."""
ROUNDS = 60
"""How many times the weights are updated in one run of learning from nothing."""
_WARM_START_SAVING = 2
"""The divisor on the number of rounds for a run that starts from another version's weights (a warm start)."""
_LARGEST_STARTING_WEIGHT = 0.5
"""The magnitude to which another version's weights are clipped at a warm start. Most are already smaller.

A bot that is sure of the old way to play never tries another, and so cannot find that a new rule has made it
wrong. This limit and `_WARM_START_SAVING` were chosen on a solved game whose goal was reversed.
"""
_BRIEF_ROUNDS, _BRIEF_GAMES, _BRIEF_STEPS = 6, 600, {"odds": 9000, "table": 3600}
"""The rounds, games and steps of a brief run, which takes about a second.

The steps are given for each model, because a step is slower in the "table" model than in the "odds" model.
"""


class _Budget(NamedTuple):
    """The size of one run of learning, in games and steps and not in seconds, so all computers agree."""

    rounds: int
    games_in_a_round: int
    steps_in_a_round: int


def _budget_for(model: str, *, has_a_start: bool, is_brief: bool) -> _Budget:
    if is_brief:
        rounds = min(_BRIEF_ROUNDS, ROUNDS)
        return _Budget(rounds, min(_BRIEF_GAMES, MOST_GAMES) // rounds, _BRIEF_STEPS[model] // rounds)
    rounds = max(ROUNDS // _WARM_START_SAVING, 1) if has_a_start else ROUNDS
    return _Budget(rounds, MOST_GAMES // ROUNDS, MOST_STEPS // ROUNDS)


def _entries(
    book: Rulebook, weights: Weights, *, surveyed: bool
) -> Iterator[tuple[tuple[str, str, str], float]]:
    """Yield some of the entries of `weights`, each as ((role, heading, cue), value).

    With `surveyed`, they are the cards' mean VP from `learned/survey.py`. Otherwise they are the fitted
    weights.
    """
    of_the_survey = {vp_heading(book, face, own=own) for face in face_numbers(book) for own in (True, False)}
    for role, by_heading in weights.items():
        for heading, by_cue in by_heading.items():
            if (heading in of_the_survey) == surveyed:
                yield from (((role, heading, cue), value) for cue, value in by_cue.items())


def learn(
    book: Rulebook,
    model: str,
    options: Mapping[str, str],
    seed: int,
    progress: Callable[[float], object] = float,
    *,
    start: Weights | None = None,
    is_brief: bool = False,
) -> Weights:
    """Do one run of self-play and return the learned weights. The same arguments give the same weights.

    `progress` is called after each round, with the share of the work that is done. `start` has the weights
    of another version of the scenario to go on from, already renumbered for this one.
    """
    seats, rng, survey = book.scenario.players, Random(seed), SelfPlayVpAverager(book)
    limit, known = _LARGEST_STARTING_WEIGHT, _entries(book, start or {}, surveyed=False)
    fitter = WeightFitter((key, max(-limit, min(weight, limit))) for key, weight in known)
    openings = []
    for players in range(seats.min, seats.max + 1):
        with suppress(InvalidInput):  # the options may rule a number of players out
            openings.append(open_for_bots(book, players, options, model))
    if not openings:
        return {}
    odds, later_weights = model_of(book).chances(), np.zeros(0)
    rounds, most_games, most_steps = _budget_for(model, has_a_start=start is not None, is_brief=is_brief)
    for number in range(rounds):
        means = survey.means() if number else _entries(book, start or {}, surveyed=True)
        tactician = TacticianBot(fitter.named(fitter.weights + fitter.step, means), is_learning=True)
        trajectories, games, steps = list[SeatTrajectory](), 0, 0
        while games < most_games and steps < most_steps:
            # Half of the games have a full table, which is the hardest to learn and what is usually asked.
            game = FastPlayoutGame(rng.choice(openings) if games % 2 else openings[-1], rng.getrandbits(96))
            games += 1
            survey.follow(game)
            bot = SelfPlayRecordingBot(tactician)
            try:
                cursor = AutoplayCursor(game, odds, rng, _SelfPlayAttemptResolver(bot))
                steps += cursor.play_out(dict.fromkeys(game.state.things[GAME]["players"], bot)).steps
            except GmError:  # a simulation of the file will report it
                steps += most_steps // 4
                continue
            points = projected_vp(game, REFEREE)
            trajectories += [
                SeatTrajectory(decisions, result_of(game, seat), lead_in(points, game, seat))
                for seat, decisions in sorted(bot.decisions.items())
            ]
        fitter.update(trajectories)
        if number >= rounds // 2:
            later_weights = padded(later_weights, len(fitter.weights)) + fitter.weights
        progress((number + 1) / rounds)
    return fitter.named(later_weights / (rounds - rounds // 2), survey.means())


class SelfPlayRecordingBot:
    """A bot for every seat of one self-play game, which plays as a tactician and records what it chose."""

    def __init__(self, tactician: TacticianBot) -> None:
        self._tactician = tactician
        self.decisions: dict[Seat, list[SelfPlayDecision]] = {}
        self._attempt: tuple[BotDecisionContext, DecisionRequest, ChoiceTrace] | None = None
        """The attempt that has been chosen, and is recorded once it is known whether the attempt succeeds."""

    def __call__(self, situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
        trace: ChoiceTrace = []
        decision = self._tactician(situation, prompt, trace)
        if not trace or decision is NoMoveReason.NOTHING_LEGAL:
            return decision
        if not (prompt.may_pass and any(finder.odds for finder in prompt.finders)):
            self._rule_out_illegal_kinds(situation, prompt, trace)
            self._record(situation, prompt.seat, _draws(trace))
        elif isinstance(decision, ChosenMove) and decision.finder.chance_of_any_effect(situation.odds) < 1:
            self._attempt = situation, prompt, trace
        else:
            self._record_among_attempts(situation, prompt, trace, isinstance(decision, ChosenMove))
        return decision

    def note_roll(self, success: bool) -> None:
        """Take note of how the dice fell, before the result is played.

        It matters only for a chosen attempt.
        """
        if self._attempt:
            attempt, self._attempt = self._attempt, None
            self._record_among_attempts(*attempt, success)

    def _record_among_attempts(
        self, situation: BotDecisionContext, prompt: DecisionRequest, trace: ChoiceTrace, had_an_effect: bool
    ) -> None:
        """Record a choice among moves that can fail.

        A failure is recorded as a pass, and passes only sometimes.

        What is fitted is then the worth of a success, and the scales turn that into the worth of an attempt.
        """
        usual_chance = max(
            fmean(situation.odds[finder.odds] for finder in prompt.finders if finder.odds), 0.01
        )
        if not (had_an_effect or situation.random() < usual_chance):
            return
        self._rule_out_illegal_kinds(situation, prompt, trace)
        kinds, drawn = trace[0]
        chances = [finder.chance_of_any_effect(situation.odds) for finder in kinds.options[:-1]]
        shares = [share * chance for share, chance in zip(kinds.shares, chances, strict=False)]
        shares.append(usual_chance * (sum(kinds.shares) - sum(shares)))
        scales = [*(usual_chance / max(chance, 0.01) for chance in chances), 1]
        first = SelfPlayPolicySample(
            kinds.descriptions, shares, drawn if had_an_effect else len(chances), scales
        )
        self._record(situation, prompt.seat, [first, *_draws(trace[1:] if had_an_effect else [])])

    def _rule_out_illegal_kinds(
        self, situation: BotDecisionContext, prompt: DecisionRequest, trace: ChoiceTrace
    ) -> None:
        for _ in self._tactician.legal_kinds(situation, prompt, trace[0][0]):
            pass

    def _record(self, situation: BotDecisionContext, seat: Seat, draws: list[SelfPlayPolicySample]) -> None:
        if draws := [draw for draw in draws if draw.shares[draw.drawn] < sum(draw.shares)]:
            observation, game, cache = observe(situation, seat), situation.game, situation.state_cache
            if "projected VP" not in cache:
                cache["projected VP"] = (things := measured_now(game)), projected_vp(game, REFEREE, things)
            things, points = cache["projected VP"]
            if things is not observation.things:
                observation = SeatObservation(observation.features, things, seat, None)
            decision = SelfPlayDecision(
                observation.role, observation.situation, lead_in(points, game, seat), draws
            )
            self.decisions.setdefault(seat, []).append(decision)


class _SelfPlayAttemptResolver(MeasureAndRollResolver):
    """Measures and rolls as in any simulation, and tells a `SelfPlayRecordingBot` how each attempt's dice
    fell.
    """

    def __init__(self, bot: SelfPlayRecordingBot) -> None:
        self._bot = bot

    def resolve_attempt(self, situation: BotDecisionContext, chance: float) -> bool:
        self._bot.note_roll(success := super().resolve_attempt(situation, chance))
        return success


def _draws(trace: ChoiceTrace) -> list[SelfPlayPolicySample]:
    return [SelfPlayPolicySample(options.descriptions, options.shares, drawn) for options, drawn in trace]

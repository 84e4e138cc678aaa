"""Measures one finished game. Each `sample_…` function gives the samples for one family of measures."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple, TypeAlias

from gm_assist.errors import GmError
from gm_assist.playtest.bot_play import BotHandicap, optional_actions
from gm_assist.playtest.outcomes import TIMES_SCORED, SimulatedGameOutcome, names_in_play
from gm_assist.playtest.simulator import FinishedSimulatedGame
from gm_assist.playtest.tally import ENDING, LAST_TURN, GameSamples, MeasureKey, OneGameMeasurement
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.text import ordinal

KeyedSamples: TypeAlias = Iterator[tuple[MeasureKey, OneGameMeasurement]]

SUBJECT_SEPARATOR = "\t"
"""Stands between the two names in a subject that is a pair of roles, or a cell of a matrix."""
TURNS, TOTAL_VP = ("course", "turns"), ("course", "total vp")
NO_WINNER, SHARED_WIN = ("course", "no winner"), ("course", "shared win")
ALL_WIN, ALL_OUT = ("course", "all win"), ("course", "all out")
LAST_PLACE_WINS = ("course", "catching up")
_FIRST_IN_A_TURN = ("tempo", "first in a turn")

_SHARE_REPLAYED = 1 / 3
"""The share of a study's games that are played a second time, with one seat handicapped."""
_LEAST_SHARE_FOR_SKILL = 1 / 5
"""The least share of those second games in which the handicap is to play at random."""

_YES, _NO = OneGameMeasurement(1, 1, True), OneGameMeasurement(0, 1, False)
_sample = lru_cache(maxsize=4096, typed=True)(OneGameMeasurement)
"""Makes a sample of whole numbers, or reuses an equal one, which is quicker."""


class StatisticsToCollect(NamedTuple):
    """A choice of what to measure in each game of an experiment."""

    samplers: tuple[Callable[[FinishedSimulatedGame], Iterable[tuple[MeasureKey, OneGameMeasurement]]], ...]
    traced: bool = False
    """Whether the course of each game is recorded, which some samplers need, and example games are kept."""
    compare_pair: Callable[[GameSamples, GameSamples], KeyedSamples] | None = None
    """Gives further samples from those of the baseline's game and of another arm's with the same seed."""

    def measure(self, finished: FinishedSimulatedGame) -> GameSamples:
        """Return all the samples of one game."""
        samples: GameSamples = {}
        for sampler in self.samplers:
            samples.update(sampler(finished))
        return samples


@lru_cache
def seat_keys(players: int) -> tuple[MeasureKey, ...]:
    """Return the key of each seat's wins, in the order of the seats."""
    return tuple(("seat", f"seat {seat}") for seat in range(1, players + 1))


def sample_result(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure a game's length, its VP, the scenario's own measures, and which seats won."""
    outcome = finished.outcome
    yield TURNS, _sample(outcome.turn, 1, True)
    yield TOTAL_VP, _sample(sum(outcome.vp))
    for name, value in outcome.custom_measures.items():
        yield ("own", name), _sample(value, 1, bool(value))
    if not outcome.left_out:
        winners = outcome.winners
        yield NO_WINNER, _NO if winners else _YES
        yield SHARED_WIN, _YES if len(winners) > 1 else _NO
        for seat, key in enumerate(seat_keys(len(outcome.vp)), 1):
            yield key, _YES if seat in winners else _NO


def sample_ending(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Note how and when a game ended, and whether it is of a kind that the model cannot decide."""
    outcome = finished.outcome
    yield (ENDING, outcome.ending), _YES
    yield (LAST_TURN, str(outcome.turn)), _YES
    if outcome.left_out:
        yield ("left out", outcome.left_out), _YES
    elif len(outcome.winners) == len(outcome.vp) > 1:
        yield ALL_WIN, _YES
    if not finished.game.state.things[GAME]["living"]:
        yield ALL_OUT, _YES


def sample_counts(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure how often each action, card, tier and goal came up, and the VP by turn and by rule."""
    counts = finished.outcome.counts
    return zip(counts, map(_sample, counts.values()), strict=True)


def in_play_key(section: str, name: str) -> MeasureKey:
    """Return the measure key which records that a goal, an action or the like was possible in a game."""
    return f"{section} in play", name


def sample_names_in_play(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Record which goals, actions, cards and scores were possible in a game, but only if `--fix` was used."""
    if finished.simulator.setup.fixes:
        for section, name in names_in_play(finished.game.book, finished.game.state.things):
            yield in_play_key(section, name), _sample(1)


def sample_totals(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure the decisions and commands in a game and each seat's VP, and note a role that everyone had."""
    outcome = finished.outcome
    yield ("total", "decisions"), _sample(outcome.decisions)
    yield ("total", "commands"), _sample(outcome.commands)
    for seat, vp in enumerate(outcome.vp, 1):
        if vp:
            yield ("vp_by_seat", str(seat)), _sample(vp)
    if outcome.roles[0] and len(set(outcome.roles)) == 1:
        yield ("role held by all", outcome.roles[0]), _YES


def _subjects_by_seat(
    outcome: SimulatedGameOutcome, role_kind: str, split_kind: str
) -> list[tuple[str, Sequence[str | None]]]:
    """Return each seat's role and each seat's group of `--by`, after their kinds, where a game has them."""
    kinds: list[tuple[str, Sequence[str | None]]] = []
    if any(roles := outcome.contested_roles):
        kinds.append((role_kind, roles))
    if outcome.groups and not outcome.left_out:
        kinds.append((split_kind, [*map(SUBJECT_SEPARATOR.join, outcome.groups)]))
    return kinds


def sample_wins_by_player(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure how many of the players with each role, and in each group of `--by`, won a game."""
    for kind, subjects in _subjects_by_seat(finished.outcome, "role", "split"):
        winning = [subjects[seat - 1] for seat in finished.outcome.winners]
        for subject in filter(None, set(subjects)):
            wins = winning.count(subject)
            yield (kind, subject), _sample(wins, subjects.count(subject), wins > 0)
            if winning == [subject]:
                yield (alone_kind(kind), subject), _YES


def sample_sole_winner(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Note the seat that won a game, if it won alone."""
    outcome = finished.outcome
    if len(outcome.winners) == 1 and not outcome.left_out:
        yield (alone_kind("seat"), f"seat {outcome.winners[0]}"), _YES


def alone_kind(kind: str) -> str:
    """Return the kind of measure that counts the games in which a seat, a role or the like won alone."""
    return f"{kind} alone"


def results_kind(kind: str) -> str:
    """Return the kind of measure that counts each distinct result among the seats, the roles or the like.

    Each subject of that measure is a JSON object, which maps every seat or role in a game to its share of a
    win.
    """
    return f"results by {kind}"


def sample_win_shares(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure who won a game by seat, role, group of `--by` and place in turn 1, and who won alone.

    If several players have a role, it counts once, by the share of them that won.
    """
    outcome, order = finished.outcome, finished.trace.first_turn_order if finished.trace else ()
    if outcome.left_out:
        return
    seats = range(1, len(outcome.vp) + 1)
    kinds = [("seat", [f"seat {seat}" for seat in seats]), *_subjects_by_seat(outcome, "role", "split")]
    if len(order) == len(seats):
        kinds.append(("initiative", [ordinal(order.index(Seat(seat)) + 1) for seat in seats]))
    for kind, subjects in kinds:
        winning = [subjects[seat - 1] for seat in outcome.winners]
        shares = {one: winning.count(one) / subjects.count(one) for one in sorted({*filter(None, subjects)})}
        yield from (((kind, one), _sample(share, 1, share > 0)) for one, share in shares.items())
        yield (results_kind(kind), json.dumps(shares)), _sample(1)
        if len(winning) == 1 and winning[0]:
            yield (alone_kind(kind), winning[0]), _sample(shares[winning[0]])


def sample_wins_by_game(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure whether any player with each role, and in each group of `--by`, won a game."""
    for kind, subjects in _subjects_by_seat(finished.outcome, "any with role", "any in split"):
        winning = [subjects[seat - 1] for seat in finished.outcome.winners]
        for subject in filter(None, subjects):
            yield (kind, subject), _YES if subject in winning else _NO


def sample_role_pair(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure which of the roles in a game of two won: 1 for the first by name, and -1 for the other."""
    roles, winners = finished.outcome.contested_roles, finished.outcome.winners
    if len(roles) == 2 and all(roles):
        (role, seat), (rival_role, rival_seat) = sorted(zip(map(str, roles), (1, 2), strict=True))
        lead = (seat in winners) - (rival_seat in winners)
        yield ("pair", role + SUBJECT_SEPARATOR + rival_role), _sample(lead, 1, lead > 0 if lead else None)


def sample_luck(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure what drawing each card, and winning a turn's draw for the order, did for a player's result.

    Each lucky event, less its chance, is multiplied by how its player fared. Luck that is worth nothing then
    adds up to 0, no matter who draws most, or when.
    """
    outcome, trace = finished.outcome, finished.trace
    if not trace or outcome.left_out:
        return
    cards_played = {title.partition(": ")[2] for section, title in outcome.counts if section == "cards"}
    amounts: dict[MeasureKey, float] = {}
    weights: dict[MeasureKey, float] = {}
    went_well: dict[MeasureKey, bool] = {}

    def note(key: MeasureKey, seat: Seat, hits: int, tries: int, chance: float) -> None:
        has_won = seat in outcome.winners
        amounts[key] = amounts.get(key, 0) + (hits - tries * chance) * (has_won - 1 / len(outcome.vp))
        weights[key] = weights.get(key, 0) + tries * chance * (1 - chance)
        if hits and (key == _FIRST_IN_A_TURN or key[1] in cards_played):
            went_well[key] = went_well.get(key, False) or has_won

    for seat, cards, deck in trace.draws:
        deck_size = deck.total()
        for card, copies in deck.items():
            note(("card", card), seat, cards.count(card), len(cards), copies / deck_size)
    for order in trace.random_orders:
        for seat in order:
            note(_FIRST_IN_A_TURN, seat, seat == order[0], 1, 1 / len(order))
    for key, amount in amounts.items():
        if weights[key]:
            yield key, OneGameMeasurement(amount, weights[key], went_well.get(key))


def _sole_seat_with(vp: dict[Seat, int], points: int) -> Seat | None:
    """Return the seat that has this many VP, or None if several have."""
    seats = [seat for seat in vp if vp[seat] == points]
    return seats[0] if len(seats) == 1 else None


def sample_race_for_vp(finished: FinishedSimulatedGame) -> KeyedSamples:
    """Measure changes of the lead, comebacks and the winning margin. Only a player alone in front leads."""
    outcome, trace = finished.outcome, finished.trace
    if not trace or outcome.left_out or not finished.game.book.schedule.is_scored:
        return
    winners, after_turns = outcome.winners, trace.vp_after_turns
    final = {Seat(seat): vp for seat, vp in enumerate(outcome.vp, 1)}
    leaders = [_sole_seat_with(vp, max(vp.values())) for vp in (*after_turns, final)]
    lead_changes = sum(before != after for before, after in pairwise(filter(None, leaders)))
    yield ("course", "lead changes"), _sample(lead_changes, 1, lead_changes > 0)
    for turn, leader in enumerate(leaders[:-1], 1):
        if leader:
            yield ("leader after", str(turn)), _YES if leader in winners else _NO
    alone_in_last_place = filter(None, (_sole_seat_with(vp, min(vp.values())) for vp in after_turns))
    if len(final) > 1 and (trailer := next(alone_in_last_place, None)):
        yield LAST_PLACE_WINS, _YES if trailer in winners else _NO
        behind = fmean(vp for seat, vp in final.items() if seat != trailer) - final[trailer]
        yield ("course", "ends behind"), OneGameMeasurement(behind, 1, True)
    if not winners or len(winners) == len(final):
        return
    margin = max(final[seat] for seat in winners) - max(final[seat] for seat in final if seat not in winners)
    yield ("course", "margin"), _sample(margin, 1, True)
    turns_not_ahead = (turn for turn, leader in enumerate(leaders[:-1], 1) if leader not in winners)
    yield ("course", "known by"), _sample(max(turns_not_ahead, default=0) + 1, 1, True)
    if after_turns:
        halfway = after_turns[(len(after_turns) - 1) // 2]
        is_comeback = all(halfway[seat] < max(halfway.values()) for seat in winners)
        yield ("course", "comebacks"), _YES if is_comeback else _NO


def sample_handicap(finished: FinishedSimulatedGame) -> KeyedSamples:
    """For some games, play again with one seat handicapped, and measure the wins that this costs the seat."""
    simulator, outcome, things = finished.simulator, finished.outcome, finished.game.state.things
    book, setup, number = simulator.book, simulator.setup, outcome.number
    rng = Random(f"{setup.seed}/{number}")
    if rng.random() >= _SHARE_REPLAYED or outcome.left_out:
        return
    seat = rng.choice(things[GAME]["players"])
    actions = [name for name in optional_actions(book, setup.model) if book.actions[name].in_play(things)]
    if setup.bots[seat - 1] != "random" and rng.random() < max(
        _LEAST_SHARE_FOR_SKILL, 1 / (len(actions) + 1)
    ):
        key, handicap = ("skill", "random play"), BotHandicap(seat, None)
    elif actions:
        action = rng.choice(actions)
        key, handicap = ("action", action), BotHandicap(seat, action)
    else:
        return
    try:
        simulator.play(replayed := simulator.ready_game(number), number, handicap)
    except GmError:  # some games cannot end without the action
        return
    gain = (seat in outcome.winners) - (seat in replayed.state.things[GAME]["winners"])
    yield key, _sample(gain, 1, gain > 0 if gain else None)


# Pairs of games with one seed

COUNTS_OF_PLAY = (TIMES_SCORED, "tiers", "goals", "actions", "cards")
"""The kinds of measure that count what the players did, by which a comparison shows how play changed."""
CHANGE_PREFIX = "change in "
"""Turns a kind of measure into the kind for its differences from the baseline's game."""


def change_key(key: MeasureKey) -> MeasureKey:
    """Return the key under which a measure's differences from the baseline's games are tallied."""
    return CHANGE_PREFIX + key[0], key[1]


def baseline_key(key: MeasureKey) -> MeasureKey:
    """Return the key under which the baseline's values are tallied, for the pairs that had the measure."""
    return "baseline of " + key[0], key[1]


def sample_changes(baseline: GameSamples, other: GameSamples) -> KeyedSamples:
    """Measure the difference from the baseline's game in each measure that both games of a pair have.

    An ending, a last turn or a count that only one game has is 0 in the other.
    """
    for key in other | baseline:
        absent = _NO if key[0] in (ENDING, LAST_TURN, *COUNTS_OF_PLAY) else None
        before, after = baseline.get(key, absent), other.get(key, absent)
        if before and after:
            yield change_key(key), _sample(after.value - before.value)


def sample_changes_and_baseline(baseline: GameSamples, other: GameSamples) -> KeyedSamples:
    """Measure the differences in a pair of games, and keep the baseline's side of each."""
    yield from sample_changes(baseline, other)
    yield from ((baseline_key(key), sample) for key, sample in baseline.items() if key in other)

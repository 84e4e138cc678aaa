"""Adds up the measurements of many games, in running sums whose size does not grow with the games."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import inf
from typing import NamedTuple, TypeAlias

MeasureKey: TypeAlias = tuple[str, str]
"""Names something that is measured, by its kind and its subject, as in `("seat", "seat 1")`."""
Condition: TypeAlias = tuple[str, str]
"""A condition that a game was played under, as a factor and one of its levels, such as `("terrain", "7")`."""
ENDING, LAST_TURN = "ending", "last turn"
"""The kinds of measure whose subjects are how a game ended, and the turn in which it did."""


class OneGameMeasurement(NamedTuple):
    """One game's contribution to one measure. The measure is the sum of the amounts over that of the weights.

    For example, if two players had a role and one of them won, the role's wins get amount 1 and weight 2.
    """

    amount: float
    weight: float = 1
    went_well: bool | None = None
    """Whether the game is an example of the subject doing well (True), doing badly (False) or neither."""

    @property
    def value(self) -> float:
        """The measure's value in this game alone."""
        return self.amount if self.weight == 1 else self.amount / self.weight


GameSamples: TypeAlias = dict[MeasureKey, OneGameMeasurement]
"""All that was measured in one game."""


class SampleMoments(NamedTuple):
    """The running sums and extremes of one measure's samples, from which its mean and variance follow."""

    games: int = 0
    """How many games gave a sample."""
    amounts: float = 0
    weights: float = 0
    amount_squares: float = 0
    products: float = 0
    """The sum of each sample's amount times its weight."""
    weight_squares: float = 0
    lowest: float = inf
    highest: float = -inf

    @property
    def value(self) -> float:
        """The measure's value over these games, or 0 if there are none."""
        return self.amounts / self.weights if self.weights else 0

    @property
    def residual_squares(self) -> float:
        """The sum of the squared differences between each amount and what the overall value predicts."""
        return self.squares_about(self.value)

    def squares_about(self, value: float) -> float:
        """Return the sum over all samples of `(amount - value * weight) ** 2`."""
        return max(self.amount_squares - 2 * value * self.products + value**2 * self.weight_squares, 0)

    def filled_with_zeros(self, games: int) -> "SampleMoments":
        """Return these moments with samples of 0 added, to make `games` in all. Every weight must be 1."""
        missing = games - self.games
        return pooled([self, SampleMoments(missing, 0, missing, 0, 0, missing, 0, 0)]) if missing else self


_NO_SAMPLES = SampleMoments()
_StoredMoments: TypeAlias = tuple[int, float, float, float, float, float, float, float]
"""The fields of `SampleMoments` in a plain tuple, which is several times quicker to make and to pickle."""


def pooled(parts: Iterable[_StoredMoments]) -> SampleMoments:
    """Return the moments of several sets of games taken together."""
    *sums, lowest, highest = zip(_NO_SAMPLES, *parts, strict=True)
    return SampleMoments._make((*map(sum, sums), min(lowest), max(highest)))


class PlaytestTally:
    """The running statistics of everything that is measured in a series of simulated games.

    Games are kept apart in strata, by the remainder of their number. That number also decides a game's
    training run and level of odds, so the strata show whether a result depends on those.
    """

    def __init__(self, strata: int = 1) -> None:
        self._games = [0] * strata
        self._moments: list[dict[MeasureKey, _StoredMoments]] = [{} for _ in range(strata)]
        self._examples: dict[tuple[MeasureKey, bool], dict[tuple[str, int], int]] = {}
        """For each measure going well or badly, the first game with each ending and last turn."""
        self.by_condition: dict[Condition, PlaytestTally] = {}
        """A separate, unstratified tally of the games with each kind of force and each terrain layout."""
        self.first_game: int | None = None

    @property
    def games(self) -> int:
        """How many games have been added."""
        return sum(self._games)

    @property
    def strata(self) -> int:
        """How many strata the games are kept apart in."""
        return len(self._games)

    def add(self, games: Mapping[int, GameSamples]) -> None:
        """Add some games, by their numbers. Many at once are quicker, since equal samples are added once."""
        self.first_game = self.first_game or min(games, default=None)
        by_stratum: dict[int, list[GameSamples]] = {}
        for number, samples in games.items():
            by_stratum.setdefault(number % self.strata, []).append(samples)
        for stratum, in_stratum in by_stratum.items():
            repeats = Counter(chain.from_iterable(map(dict.items, in_stratum)))
            moments = [
                (key, (n, n * x, n * w, n * x * x, n * x * w, n * w * w, x, x))
                for (key, (x, w, _)), n in repeats.items()
            ]
            self._add_moments(stratum, len(in_stratum), moments)

    def add_conditions(self, number: int, samples: GameSamples, conditions: Sequence[Condition]) -> None:
        """Add a game's samples to the tally for each of its conditions. Call `add` for the game too."""
        for condition in conditions:
            self.by_condition.setdefault(condition, PlaytestTally()).add({number: samples})

    def add_example(self, number: int, samples: GameSamples, ending: str, last_turn: int) -> None:
        """Offer a game as an example of each of its measures, for `typical_game` to choose from."""
        for key, (_, _, went_well) in samples.items():
            if went_well is not None:
                self._examples.setdefault((key, went_well), {}).setdefault((ending, last_turn), number)

    def merge(self, later: "PlaytestTally") -> None:
        """Add all the games of another tally, which has the same strata and later game numbers."""
        for stratum, (games, moments) in enumerate(zip(later._games, later._moments, strict=True)):
            self._add_moments(stratum, games, moments.items())
        self.first_game = self.first_game or later.first_game
        for condition, tally in later.by_condition.items():
            self.by_condition.setdefault(condition, PlaytestTally()).merge(tally)
        for example_of, numbers in later._examples.items():
            self._examples[example_of] = numbers | self._examples.get(example_of, {})

    def _add_moments(
        self, stratum: int, games: int, more: Iterable[tuple[MeasureKey, _StoredMoments]]
    ) -> None:
        self._games[stratum] += games
        stored = self._moments[stratum]
        for key, new in more:
            if old := stored.get(key):  # `pooled` written out, since this is the innermost loop
                stored[key] = (
                    old[0] + new[0],
                    old[1] + new[1],
                    old[2] + new[2],
                    old[3] + new[3],
                    old[4] + new[4],
                    old[5] + new[5],
                    old[6] if old[6] < new[6] else new[6],
                    old[7] if old[7] > new[7] else new[7],
                )
            else:
                stored[key] = new

    def __contains__(self, key: MeasureKey) -> bool:
        return any(key in moments for moments in self._moments)

    def measured(self) -> set[MeasureKey]:
        """Return the key of every measure that some game has had."""
        return set().union(*self._moments)

    def subjects(self, kind: str) -> list[str]:
        """Return, in alphabetical order, the subjects that some game has had for one kind of measure."""
        return sorted(subject for its_kind, subject in self.measured() if its_kind == kind)

    def total(self, key: MeasureKey) -> SampleMoments:
        """Return a measure's moments over all the games that had it."""
        return pooled([moments[key] for moments in self._moments if key in moments])

    def by_stratum(self, key: MeasureKey, *, missing_is_zero: bool = False) -> list[SampleMoments]:
        """Return a measure's moments in each stratum. A game without a sample is skipped, or counts as 0."""
        strata = [SampleMoments._make(moments.get(key, _NO_SAMPLES)) for moments in self._moments]
        return [*map(SampleMoments.filled_with_zeros, strata, self._games)] if missing_is_zero else strata

    def occurrences_by_stratum(self, key: MeasureKey) -> list[SampleMoments]:
        """Return, for each stratum, the moments of a yes/no measure of whether a game had the key at all."""
        counts = (moments.games for moments in self.by_stratum(key))
        yeses = (SampleMoments(count, count, count, count, count, count, 1, 1) for count in counts)
        return [*map(SampleMoments.filled_with_zeros, yeses, self._games)]

    def typical_game(self, key: MeasureKey, *, went_well: bool) -> int | None:
        """Return the number of an example game for a measure, with the commonest ending and length."""

        def commonness(ending_and_turn: tuple[str, int]) -> int:
            ending, turn = ending_and_turn
            return self.total((ENDING, ending)).games * self.total((LAST_TURN, str(turn))).games

        numbers = self._examples.get((key, went_well))
        return numbers[max(sorted(numbers), key=commonness)] if numbers else None

"""Works out what one more miniature is worth in each of the counts that a scenario's scoring reads.

Most scoring pays in steps, as for having more models than the enemy, so one miniature seldom changes today's
score. The worth is therefore averaged over several ways in which the miniatures could stand when they are
next counted. The scoring is asked once about each set of counts, and its answers are kept between games.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gm_assist.bots.positional.score_probe import ScoreGroup, ScoreProbe, points_of
from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.rules import CompiledFactMeasurement, MiniatureRules
from gm_assist.mechanics.miniatures.scoring_areas import ScoringArea, area_of_measure
from gm_assist.mechanics.miniatures.store import FORCE
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, GameObjectFields, Seat, option_key
from gm_assist.text import fold

_SAMPLES = 8
"""How many sampled arrangements of the miniatures a worth is averaged over."""
_MOST_STEPS = 3
"""The most miniatures that are added to or taken from a count, to detect VP that take several to change."""
_TYPICAL_COST = 5
"""The cost of a typical miniature, which is one step of a count that adds up costs."""
_MOST_COUNTED = 30_000
"""The cap on a count, which lets it fit in a 16-bit integer."""


class HeadCount(NamedTuple):
    """A fact of one player whose value comes from counting one side's miniatures or markers on the table."""

    holder: Seat
    field: CompiledField
    measure: CompiledFactMeasurement
    otherwise: FieldValue
    """The fact's value if the count is 0."""
    side: Seat
    """The player whose miniatures or markers are counted."""
    area: ScoringArea | None
    """The area in which miniatures or markers are counted, or None if they count anywhere."""
    each_turn: bool
    whole_force: int
    """What the side's whole force would count for, if none of it had been lost."""

    @property
    def most(self) -> int:
        """The number beyond which more standing miniatures cannot change the answer."""
        spec = self.measure.spec
        if spec.count == "all":
            return 0
        is_a_number = self.field.type.name == "number" and not spec.then
        if spec.marker or spec.count == "wiped" or (spec.count == "standing" and not is_a_number):
            return 1
        return min(self.whole_force, _MOST_COUNTED)

    def amount_of(self, figure: GameObjectFields) -> int:
        """Return what one miniature adds to the count, if it is standing in the right place."""
        spec = self.measure.spec
        if spec.marker or figure["owner"] != self.side or (spec.kinds and figure["kind"] not in spec.kinds):
            return 0
        if spec.without and "stats" in figure and {*map(fold, spec.without)} & {*stats_of(figure).keywords}:
            return 0
        return int(figure["cost"]) if spec.worth else 1

    def answer(self, things: FieldStore, standing: int) -> FieldValue:
        """Return the fact's value, if the side's standing miniatures or markers add up to `standing`."""
        counted, field, count = self.measure.spec.count, self.field, standing
        if counted == "wiped":
            count = self.whole_force > 0 and not standing
        elif counted != "standing":
            count = self.whole_force - standing * (counted == "lost")
        if not count:
            return self.otherwise
        if self.measure.then:
            return self.measure.then(things, {"me": self.holder})
        return min(max(count, field.least), field.most) if field.type.name == "number" else True


def head_counts(table: MiniatureRules, probe: ScoreProbe) -> list[HeadCount]:
    """List the measured facts that the probe's score lines read."""
    things, found = probe.game.state.things, []
    for field, measures in table.measures:
        if not (readers := [group for _, group in probe.lines if ("player", field.name) in group.fields]):
            continue
        for holder in things[GAME]["living"]:
            me = {"me": holder}
            measure = next((measure for measure in measures if measure.applies(things, me)), None)
            if measure is None or not probe.game.book.facts.recordable[field.name].wanted(things, me):
                continue
            nothing = {"number": max(field.least, 0), "yesno": False}.get(field.type.name)
            otherwise = measures[-1].otherwise(things, me) if measures[-1].otherwise else nothing
            side, area = measure.whose(things, me), area_of_measure(table, things, measure, holder)
            each_turn = any(group.each_turn for group in readers)
            count = HeadCount(holder, field, measure, otherwise, side, area, each_turn, 0)
            whole_force = sum([count.amount_of(things[one]) for one in FORCE.of(things[side])])
            found.append(count._replace(whole_force=whole_force))
    return found


class _Payouts:
    """A cache of the VP that the scoring pays each player, for each combination of counts."""

    def __init__(self, players: int) -> None:
        self._row_of: dict[bytes, int] = {}
        self._rows = np.zeros((64, players))

    def look_up(self, counts: Array, ask: Callable[[list[int]], list[int]]) -> Array:
        """Return a row of VP for each row of counts, asking the scoring about any that are new."""
        keys, row_of = counts.view(f"V{counts[0].nbytes}").ravel().tolist(), self._row_of
        for key in {*keys}.difference(row_of):
            if (row := len(row_of)) == len(self._rows):
                self._rows = np.concatenate([self._rows, self._rows])
            self._rows[row] = ask(np.frombuffer(key, counts.dtype).tolist())
            row_of[key] = row
        return self._rows.take([*map(row_of.__getitem__, keys)], axis=0)


@lru_cache(maxsize=512)
def _payouts(players: int, everything_else_read: object) -> _Payouts:
    return _Payouts(players)


@lru_cache(maxsize=256)
def _draws(miniatures: int, counts: int) -> Array:
    """Return fixed random numbers that are spread evenly over the samples: a Latin hypercube."""
    evenly = np.tile((np.arange(_SAMPLES) + 0.5) / _SAMPLES, (miniatures, counts, 1))
    found: Array = np.random.default_rng(0).permuted(evenly, axis=2).transpose(2, 0, 1).copy()
    return found


class HeadCountValuer:
    """Values the head counts of one phase for one player."""

    def __init__(self, probe: ScoreProbe, counts: Sequence[HeadCount], is_friendly: Sequence[bool]) -> None:
        """Make a valuer. `is_friendly` says for each count whether it counts the player's own team.

        A friendly count is valued by adding miniatures to it, and a rival's by taking them away.
        """
        self._probe, self._counts = probe, counts
        facts = {("player", count.field.name) for count in counts}
        self._lines: list[tuple[Seat, ScoreGroup]] = [line for line in probe.lines if facts & line[1].fields]
        self._others = probe.places_of({field for _, group in self._lines for field in group.fields} - facts)
        of_game, book = probe.game.state.things[GAME], probe.game.book
        self._fixed = (
            book,
            probe.players,
            of_game["living"],
            *[(scorer, id(group.rules)) for scorer, group in self._lines],
            *[(count.holder, id(count.measure), count.whole_force) for count in counts],
            *[of_game.get(option_key(name)) for name in book.options],
        )
        units = np.array([_TYPICAL_COST if count.measure.spec.worth else 1 for count in counts])
        steps = np.where(is_friendly, units, -units) * np.arange(1, _MOST_STEPS + 1)[:, None]
        shifts = (steps[:, :, None] * np.eye(len(counts), dtype=int)).reshape(-1, len(counts))
        self._shifts = np.concatenate([np.zeros((1, len(counts))), shifts]).astype(np.int16)
        is_a_marker = np.array([bool(count.measure.spec.marker) for count in counts])
        self._markers = ((np.arange(_SAMPLES)[:, None] >> is_a_marker.cumsum() % 3) % 2 * is_a_marker).astype(
            np.int16
        )
        """For each sample (rows) and count (columns), 1 if the count is of a marker that scores there.

        Each marker scores in half of the samples.
        """
        self._steps = steps / (1 + is_a_marker)  # so a step changes it in only the other half
        self._most = np.array([count.most for count in counts], np.int16)

    def worths(self, chances: Array, amounts: Array, shares: Array, helping: float) -> Array:
        """Return the VP that the player gains if each count goes up by 1. A loss is negative.

        `chances` and `amounts` have a row for each miniature and a column for each count: the chance that it
        is counted, and what it then adds. `shares` is what one VP for each player is worth.
        """
        things = self._probe.game.state.things
        payouts = _payouts(len(shares), (self._fixed, *[things[thing][name] for thing, name in self._others]))
        size = len(self._counts)
        samples = ((_draws(*chances.shape) < chances) * amounts).sum(axis=1, dtype=np.int16) + self._markers
        imagined = np.minimum(np.maximum(samples[:, None] + self._shifts, 0), self._most)
        paid = payouts.look_up(imagined.reshape(-1, size), self._ask)
        values = (paid @ shares).reshape(_SAMPLES, -1).sum(axis=0) / _SAMPLES
        each = (values[1:] - values[0]).reshape(_MOST_STEPS, size) / self._steps
        each *= helping ** np.arange(_MOST_STEPS)[:, None]
        found: Array = each[np.abs(each).argmax(axis=0), np.arange(size)]
        return found

    def _ask(self, standing: Sequence[int]) -> list[int]:
        """Return the VP that the scoring would pay each player, if the head counts were `standing`."""
        things = self._probe.game.state.things
        imagined, paid = [*things], dict.fromkeys(self._probe.players, 0)
        for seat in paid:
            imagined[seat] = things[seat].copy()
        for count, number in zip(self._counts, standing, strict=True):
            imagined[count.holder][count.field.name] = count.answer(things, number)
        for scorer, group in self._lines:
            paid[scorer] += points_of(group, imagined, scorer)
        return [*paid.values()]

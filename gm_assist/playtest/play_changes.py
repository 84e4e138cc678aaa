"""How a change of rules changes play: how often each score, goal, action and card comes up in a game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gm_assist.playtest.evidence import HIGH, LOW, UNSURE
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.intervals import IntervalEstimate, estimate_mean
from gm_assist.playtest.outcomes import TIMES_SCORED, countable_names
from gm_assist.playtest.report import NUMBER, PlaytestReportHeadline, capitalised, format_value
from gm_assist.playtest.samples import CHANGE_PREFIX, COUNTS_OF_PLAY, change_key
from gm_assist.playtest.tally import pooled

_RISK_FOR_ALL_CHANGES = 0.05
"""The family-wise error rate: the greatest chance that even one unchanged count is reported as changed."""
_WORDS = {
    TIMES_SCORED: ("scores", 'scoring for "{}"'),
    "tiers": ("tiers", 'reaching "{}"'),
    "goals": ("goals", 'winning by "{}"'),
    "actions": ("actions", 'the action "{}"'),
    "cards": ("cards", 'the card "{}"'),
}
"""For each kind of count, its `kind` in JSON and a template that names one score, goal, action or card."""


class ChangeInPlay(NamedTuple):
    """The difference between a variant and its base in how often an event, such as a score, happens."""

    kind: str
    subject: str
    times_in_base: float
    difference: IntervalEstimate

    @property
    def name(self) -> str:
        return _WORDS[self.kind][1].format(self.subject)

    @property
    def verdict(self) -> str:
        return HIGH if self.difference.low > 0 else LOW if self.difference.high < 0 else UNSURE

    @property
    def is_shown(self) -> bool:
        return self.verdict != UNSURE

    @property
    def headline(self) -> PlaytestReportHeadline:
        before, after = (format_value(self.times_in_base + by, NUMBER) for by in (0, self.difference.value))
        more, up = ("more", "up") if self.verdict == HIGH else ("less", "down")
        claim = f"{capitalised(self.name)} is {more} common:"
        return PlaytestReportHeadline(
            "course", self.verdict, claim, f"{after} times a game, {up} from {before}."
        )

    def as_json(self) -> dict[str, Any]:
        """Return the change under its documented JSON keys."""
        return {
            "kind": _WORDS[self.kind][0],
            "subject": self.subject,
            "base": round(self.times_in_base, 5),
            "variant": round(self.times_in_base + self.difference.value, 5),
            "difference": self.difference.as_json(),
            "verdict": {HIGH: "higher", LOW: "lower"}.get(self.verdict, UNSURE),
        }


def changes_in_play(experiment: PlaytestExperiment, variant: ExperimentArm) -> list[ChangeInPlay]:
    """Compare how often each event happens in an arm and in its baseline, pairing games with the same seed.

    The changes are sorted by `_most_telling_first`. Their intervals have a Bonferroni correction.
    """
    base, tally = variant.baseline or variant, variant.tally
    actions = {*countable_names(base.book)["actions"], *countable_names(variant.book)["actions"]}
    keys = [
        (kind, subject)
        for kind in COUNTS_OF_PLAY
        for subject in sorted({*tally.subjects(kind), *base.tally.subjects(kind)})
        if tally.games > 1 and (kind != "actions" or subject in actions)
    ]
    changes = [
        ChangeInPlay(
            kind,
            experiment.fill_in_options(subject),
            base.tally.total((kind, subject)).amounts / tally.games,
            estimate_mean(
                pooled(tally.by_stratum(change_key((kind, subject)), missing_is_zero=True)),
                risk=_RISK_FOR_ALL_CHANGES / len(keys),
            ),
        )
        for kind, subject in keys
    ]
    return sorted(changes, key=_most_telling_first)


def plays_out_alike(arms: Sequence[ExperimentArm]) -> bool:
    """Say whether every game of these arms matched its baseline's game exactly, in every measure compared."""
    changes = [
        arm.tally.total(key)
        for arm in arms
        for key in arm.tally.measured()
        if key[0].startswith(CHANGE_PREFIX)
    ]
    return bool(changes) and not any(change.lowest or change.highest for change in changes)


def _most_telling_first(change: ChangeInPlay) -> tuple[int, float]:
    """Return a sort key that puts scores and goals before actions and cards.

    Within one kind, the change that is largest relative to the width of its interval comes first.
    """
    value, low, high = change.difference
    return COUNTS_OF_PLAY.index(change.kind), -abs(value) / (high - low)

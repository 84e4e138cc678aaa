"""Puts the findings of a study or a sweep into plain sentences."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from math import ceil

from gm_assist.playtest.evidence import FAIR, HIGH, LOW, UNSURE, StratifiedEstimate
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.findings import FINDING_KINDS, WIN_SHARE_KINDS, FairnessFinding
from gm_assist.playtest.outcomes import role_names
from gm_assist.playtest.report import (
    POINTS,
    SHARE,
    UNIT_SUFFIXES,
    PlaytestReportHeadline,
    capitalised,
    format_estimate,
    format_value,
)
from gm_assist.playtest.samples import SUBJECT_SEPARATOR
from gm_assist.text import counted, listing

_MOST_HEADLINES = {"pair": 8, "split": 6, "card": 6}
"""For some kinds of finding, how many get a headline each. The rest share one."""
_NOUNS = {"initiative": "place", "split": "group", "tempo": "draw", "skill": "player"}
"""The word for a subject of each kind of finding, where that is not the kind's own name."""
_WHEN_ALL_ARE_FAIR = {
    "seat": "The seats are fair",
    "role": "The roles are fair",
    "initiative": "Going first in turn 1 hardly matters",
    "card": "The cards are all worth about the same",
}
_USELESS_BOUND = 50
"""A bound on the distance from fair of this many points or more says nothing, and is not printed."""
_CAUSES = {"learning": "how the bots learned to play", "odds": "the odds"}


def topic_of(kind: str) -> str:
    """Return the topic under which a kind of finding is reported, which is its `kind` in JSON."""
    return "initiative" if kind == "tempo" else kind


def subject_name(experiment: PlaytestExperiment, kind: str, subject: str) -> str:
    """Return the words for a finding's subject, such as a role's name or `1st to go`."""
    parts = subject.split(SUBJECT_SEPARATOR)
    if kind in ("role", "pair"):
        return " against ".join(capitalised(role_names(experiment.book)[role]) for role in parts)
    return f"{subject} to go" if kind == "initiative" else ", ".join(parts)


def with_players(experiment: PlaytestExperiment, arms: Collection[ExperimentArm | None]) -> str:
    """Return words such as ` with 3 and 4 players`, unless the scenario has only one number of players."""
    counts, seats = [arm.label for arm in experiment.arms if arm in arms], experiment.book.scenario.players
    return f" with {listing(counts)} players" if counts and seats.min < seats.max else ""


def dependence_sentence(estimate: StratifiedEstimate, unit: str) -> str:
    """Return a sentence on how an estimate varies with the training run and the odds, if it does."""
    suffix, ranges = UNIT_SUFFIXES[unit], []
    if estimate.runs_differ:
        least, most = format_value(min(estimate.by_run), unit), format_value(max(estimate.by_run), unit)
        ranges.append(f"{least} to {most}{suffix} by {_CAUSES['learning']}")
    if estimate.levels_differ:
        low, high = format_value(estimate.by_level[0], unit), format_value(estimate.by_level[-1], unit)
        ranges.append(f"{low}{suffix} at low odds to {high}{suffix} at high")
    return f" It runs from {', and from '.join(ranges)}." if ranges else ""


def share_beside_fair(finding: FairnessFinding) -> str:
    """Return words such as `31.0% (27.0 to 34.0), where 36.0% is fair`, for a finding on a share of wins."""
    share, fair = format_estimate(finding.estimate.overall, SHARE), format_value(finding.fair, SHARE)
    return f"{share}, where {fair}% is fair"


def _is_always_above(higher: StratifiedEstimate, lower: StratifiedEstimate) -> bool:
    """Say whether one estimate is above another beyond doubt, in every training run and at all odds."""
    pairs = zip(higher.by_run + higher.by_level, lower.by_run + lower.by_level, strict=False)
    return higher.low > lower.high and all(above > below for above, below in pairs)


def _sentence_subject(finding: FairnessFinding, name: str) -> str:
    return f"The {name} in turn 1" if finding.kind == "initiative" else capitalised(name)


def _claim(finding: FairnessFinding, name: str) -> str:
    """Return the opening words for a finding whose verdict is high, low or fair."""
    if finding.kind == "pair":
        better, worse = name.split(" against ", 1)[:: 1 if finding.gap > 0 else -1]
        return f"{name} is an even match" if finding.verdict == FAIR else f"{better} beats {worse}"
    who = _sentence_subject(finding, name)
    claims = {
        "tempo": (
            "Winning a turn's draw for the order helps",
            "Winning a turn's draw for the order hurts",
            "A turn's draw for the order matters little, if at all",
        ),
        "card": (f"{who} is a strong card", f"{who} is a weak card", f"{who} is an average card"),
        "action": (
            f'The action "{name}" helps to win',
            f'The bots do better without "{name}"',
            f'The action "{name}" hardly matters',
        ),
        "skill": ("Skill counts", "The bots do worse than random play", "Luck decides"),
    }.get(finding.kind, (f"{who} wins too often", f"{who} wins too seldom", f"{who} wins a fair share"))
    return claims[(HIGH, LOW, FAIR).index(finding.verdict)]


def _open_question(finding: FairnessFinding, name: str) -> str:
    """Return the opening words for a finding that has no verdict yet."""
    is_nearly_fair = finding.greatest_gap <= 2 * FINDING_KINDS[finding.kind].margin
    if finding.kind in WIN_SHARE_KINDS and not finding.depends_on and is_nearly_fair:
        points = ceil(100 * finding.greatest_gap)
        return f"{_sentence_subject(finding, name)} is within {points} points of a fair share"
    question = {
        "tempo": "a turn's draw for the order matters",
        "pair": f"{name} is an even match",
        "card": f"{name} is strong or weak",
        "action": f'the action "{name}" matters',
        "skill": "skill counts",
        "initiative": f"the {name} in turn 1 wins a fair share",
    }.get(finding.kind, f"{name} wins a fair share")
    if causes := listing(_CAUSES[cause] for cause in finding.depends_on):
        return f"It depends on {causes} whether {question}"
    return f"These games cannot tell whether {question}"


def _figures(
    experiment: PlaytestExperiment, finding: FairnessFinding, group: Sequence[FairnessFinding]
) -> str:
    """Return the sentences that give a finding's figures. Its `group` is its kind's findings in its arm."""
    estimate = finding.estimate
    if finding.kind in WIN_SHARE_KINDS:
        text, best = share_beside_fair(finding), max(group, key=lambda other: other.estimate.value)
        is_weak_role = finding.kind == "role" and finding.verdict == LOW
        if is_weak_role and len(group) > 2 and _is_always_above(best.estimate, estimate):
            text += f", and always less than {subject_name(experiment, *best.key)}"
        return f"{text}.{dependence_sentence(estimate, SHARE)}"
    if finding.kind == "pair" and finding.verdict == LOW:
        estimate = estimate.negated()
    meaning = {
        "tempo": "to the chance of winning the game, each time",
        "pair": f"of lead in wins, over {counted(estimate.games, 'game')}",
        "card": "to the chance of winning, for drawing it and not another card",
        "action": "of wins, over the same player who may never take it",
        "skill": "of wins, over a random player in the same seat and deal",
    }[finding.kind]
    return f"{format_estimate(estimate.overall, POINTS)} {meaning}.{dependence_sentence(estimate, POINTS)}"


def typical_game(experiment: PlaytestExperiment, finding: FairnessFinding) -> str | None:
    """Return the name of a typical game that shows a finding, with as many players as possible."""
    arms = [finding.arm] if finding.arm else reversed(experiment.arms)
    return next(
        filter(None, (arm.typical_game(finding.key, went_well=finding.gap >= 0) for arm in arms)), None
    )


def headline_of(
    experiment: PlaytestExperiment, finding: FairnessFinding, all_findings: Sequence[FairnessFinding]
) -> PlaytestReportHeadline:
    """Return the headline for one finding."""
    group = [other for other in all_findings if (other.kind, other.arm) == (finding.kind, finding.arm)]
    name, details = subject_name(experiment, *finding.key), _figures(experiment, finding, group)
    claim = _open_question(finding, name) if finding.verdict == UNSURE else _claim(finding, name)
    if (
        finding.kind == "card"
        and finding.verdict == HIGH
        and finding.gap == max(other.gap for other in group)
    ):
        claim = f"{name} is the strongest card"
        if rivals := [
            other.subject
            for other in group
            if other != finding and other.estimate.high > finding.estimate.low
        ]:
            claim += " in these games"
            named = listing(rivals) if len(rivals) < 5 else f"{len(rivals)} others"
            details += f" Its interval overlaps with {named}."
    verdict = HIGH if finding.kind == "pair" and finding.verdict == LOW else finding.verdict
    claim += f"{with_players(experiment, [finding.arm])}:"
    return PlaytestReportHeadline(
        topic_of(finding.kind), verdict, claim, details, typical_game(experiment, finding)
    )


def _shared_headline(
    experiment: PlaytestExperiment, alike: Sequence[FairnessFinding], all_findings: Sequence[FairnessFinding]
) -> PlaytestReportHeadline:
    """Return one headline for several findings of one kind: all fair, all unsure, or too many to list."""
    kind, verdict, arms = alike[0].kind, alike[0].verdict, {finding.arm for finding in alike}
    noun, where = _NOUNS.get(kind, kind), with_players(experiment, arms)
    names = [subject_name(experiment, *finding.key) for finding in alike]
    is_whole_kind = len(alike) == sum(
        finding.kind == kind and finding.arm in arms for finding in all_findings
    )
    if len(arms) > 1 and not is_whole_kind:
        counts = [finding.arm.players for finding in alike if finding.arm]
        names, where = (
            [f"{name} ({players} players)" for name, players in zip(names, counts, strict=True)],
            "",
        )
    if is_whole_kind:
        which = f"the {noun}s"
    else:
        which = listing(sorted(names)) if len(names) < 5 else f"{len(names)} findings on {noun}s"
    bound = f"{100 * max(finding.greatest_gap for finding in alike):.1f}"
    if verdict == FAIR:
        claim = f"Of little or no weight: {which}" if kind == "action" else f"Shown to be fair: {which}"
        claim = _WHEN_ALL_ARE_FAIR.get(kind, claim) if is_whole_kind else claim
        details = f"Each is within {bound} points, and the margin is {100 * FINDING_KINDS[kind].margin:g}."
    elif verdict == UNSURE:
        which = "whether going first in turn 1 matters" if is_whole_kind and kind == "initiative" else which
        claim, fair = f"Not settled: {which}", "fair" if kind in (*WIN_SHARE_KINDS, "pair") else "no effect"
        details = f"None is more than {bound} points from {fair}."
        details = "There are too few games to say more." if float(bound) >= _USELESS_BOUND else details
    else:
        claim, details, verdict = (
            f"Also uneven: {counted(len(alike), f'more {noun}')}",
            "The chart has them all.",
            "",
        )
    return PlaytestReportHeadline(
        topic_of(kind), verdict, f"{claim}{where}.", details, typical_game(experiment, alike[0])
    )


def headlines_of(
    experiment: PlaytestExperiment, findings: Sequence[FairnessFinding]
) -> Iterator[PlaytestReportHeadline]:
    """Yield a headline for each finding that stands out, and then shared headlines for the rest."""

    def verdict_and_kind(finding: FairnessFinding) -> tuple[int, int]:
        return {UNSURE: 1, FAIR: 2}.get(finding.verdict, 0), [*FINDING_KINDS].index(finding.kind)

    rest, headlines_so_far = [], dict.fromkeys(FINDING_KINDS, 0)
    for finding in findings:
        is_doubtful_share = (
            finding.verdict == UNSURE and finding.depends_on and finding.kind in WIN_SHARE_KINDS
        )
        has_room = headlines_so_far[finding.kind] < _MOST_HEADLINES.get(finding.kind, len(findings))
        if has_room and (finding.verdict in (HIGH, LOW) or is_doubtful_share):
            headlines_so_far[finding.kind] += 1
            yield headline_of(experiment, finding, findings)
        else:
            rest.append(finding)
    for _, group in groupby(sorted(rest, key=verdict_and_kind), verdict_and_kind):
        if len(alike := [*group]) > 1:
            yield _shared_headline(experiment, alike, findings)
        else:
            yield headline_of(experiment, alike[0], findings)

"""Puts the findings of a study or a sweep into plain sentences."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from math import ceil, floor, log10

from gm_assist.playtest.dependence import causes_in_words, dependence_sentences, holding_sentences
from gm_assist.playtest.evidence import FAIR, HIGH, LOW, UNSURE
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.findings import FINDING_KINDS, WIN_SHARE_KINDS, FairnessFinding
from gm_assist.playtest.outcomes import role_names
from gm_assist.playtest.report import (
    POINTS,
    SHARE,
    UNSETTLED_TOPIC,
    PlaytestReportHeadline,
    capitalised,
    format_estimate,
    format_value,
    says_something,
)
from gm_assist.playtest.role_stories import story_of_role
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
_WHOLE_KINDS = {"initiative": "going first", "tempo": "a turn's draw for the order", "skill": "skill"}
"""The words for some kinds of finding as a whole. Other kinds use a plural, as in `the seats`."""
_CHART_TITLES = {
    "seat": "Wins by seat",
    "role": "Wins by role",
    "initiative": "Wins by who goes first in turn 1",
    "tempo": "What winning one turn's draw for the order adds to the chance of winning",
    "pair": "The row's lead in wins over the column, in points",
    "card": "What drawing each card adds to the chance of winning",
    "action": "What being able to take each action adds to a player's wins",
    "skill": "What a bot wins more than a random player in its place",
}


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


def chart_title(experiment: PlaytestExperiment, finding: FairnessFinding) -> str:
    """Return the title of the chart that shows a finding."""
    title = _CHART_TITLES.get(finding.kind, f"Wins by {', '.join(experiment.plan.by)}")
    return title + with_players(experiment, [finding.arm])


def share_beside_fair(finding: FairnessFinding) -> str:
    """Return words such as `31.0% (27.0 to 34.0), where 36.0% is fair`, for a finding on a share of wins.

    If some of those wins were shared, the words also say how often it won alone.
    """
    share, fair = format_estimate(finding.estimate.overall, SHARE), format_value(finding.fair.value, SHARE)
    words, alone = f"{share}, where {fair}% is fair", format_value(finding.share_won_alone or 0, SHARE)
    if alone == format_value(finding.estimate.value, SHARE):
        return words
    return f"{words}, and it " + (
        f"wins alone in {alone}%" if finding.share_won_alone else "never wins alone"
    )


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
    """Return the opening words for a finding that has no verdict."""
    question = {
        "tempo": "a turn's draw for the order matters",
        "pair": f"{name} is an even match",
        "card": f"{name} is strong or weak",
        "action": f'the action "{name}" matters',
        "skill": "skill counts",
        "initiative": f"the {name} in turn 1 wins a fair share",
    }.get(finding.kind, f"{name} wins a fair share")
    if causes := causes_in_words(finding.estimate):
        return f"It depends on {causes} whether {question}"
    return f"These games cannot tell whether {question}"


def _figures(finding: FairnessFinding) -> str:
    """Return the words that give a finding's figures."""
    estimate = finding.estimate
    if not says_something(estimate.overall, SHARE if finding.kind in WIN_SHARE_KINDS else POINTS):
        return "there are too few of them."
    if finding.kind in WIN_SHARE_KINDS:
        return f"{share_beside_fair(finding)}."
    if finding.kind == "pair" and finding.verdict == LOW:
        estimate = estimate.negated()
    meaning = {
        "tempo": "to the chance of winning the game, each time",
        "pair": f"of lead in wins, over {counted(estimate.games, 'game')}",
        "card": "to the chance of winning, for drawing it and not another card",
        "action": "of wins, over the same player who may never take it",
        "skill": "of wins, over a random player in the same seat and deal",
    }[finding.kind]
    return f"{format_estimate(estimate.overall, POINTS)} {meaning}."


def _explanation(experiment: PlaytestExperiment, finding: FairnessFinding) -> Iterator[str]:
    """Yield the sentences on what a finding depends on, and for an unfair role on how its games go."""
    is_reversed = finding.kind == "pair" and finding.verdict == LOW
    estimate = finding.estimate.negated() if is_reversed else finding.estimate
    yield from holding_sentences(finding)
    yield from dependence_sentences(estimate, SHARE if finding.kind in WIN_SHARE_KINDS else POINTS)
    if finding.kind == "role" and finding.arm and finding.verdict in (HIGH, LOW):
        story = story_of_role(finding.arm.tally, finding.subject, wins_first=finding.verdict == HIGH)
        yield experiment.fill_in_options(story)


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
    name, more = subject_name(experiment, *finding.key), [*_explanation(experiment, finding)]
    claim = _open_question(finding, name) if finding.verdict == UNSURE else _claim(finding, name)
    if finding.kind == "card" and finding.verdict == HIGH:
        others = [other for other in all_findings if other.kind == "card" and other.key != finding.key]
        if all(other.gap <= finding.gap for other in others):
            rivals = [other.subject for other in others if other.estimate.high > finding.estimate.low]
            claim = f"{name} is the strongest card{' in these games' if rivals else ''}"
            named = listing(rivals) if len(rivals) < 5 else f"{len(rivals)} others"
            more += [f"Its interval overlaps with {named}."] if rivals else []
    return PlaytestReportHeadline(
        topic_of(finding.kind),
        HIGH if finding.kind == "pair" and finding.verdict == LOW else finding.verdict,
        f"{claim}{with_players(experiment, [finding.arm])}:",
        _figures(finding),
        typical_game(experiment, finding),
        " ".join(more),
        chart_title(experiment, finding),
    )


def _which(
    experiment: PlaytestExperiment, alike: Sequence[FairnessFinding], all_findings: Sequence[FairnessFinding]
) -> tuple[str, bool]:
    """Return a short name for several findings of one kind, such as `the seats` or `some of the cards`.

    Also return whether these are all the findings of that kind in their arms.
    """
    kind, arms = alike[0].kind, {finding.arm for finding in alike}
    noun, names = _NOUNS.get(kind, kind), sorted({subject_name(experiment, *each.key) for each in alike})
    if len(alike) == sum(finding.kind == kind and finding.arm in arms for finding in all_findings):
        return _WHOLE_KINDS.get(kind, f"the {noun}s"), True
    if len(names) < 4 and len(alike) == len(names) * len(arms):
        return listing(names), False
    return f"some of the {noun}s", False


def _shared_headline(
    experiment: PlaytestExperiment, alike: Sequence[FairnessFinding], all_findings: Sequence[FairnessFinding]
) -> PlaytestReportHeadline:
    """Return one headline for several findings of one kind, which are all fair or too many to list."""
    last, where = alike[-1], with_players(experiment, {finding.arm for finding in alike})
    if last.verdict == FAIR:
        which, is_all = _which(experiment, alike, all_findings)
        claim = f"Little hangs on {which}" if last.kind == "action" else f"Nothing is unfair about {which}"
        claim = _WHEN_ALL_ARE_FAIR.get(last.kind, claim) if is_all else claim
        details = f"each is within {100 * max(finding.greatest_gap for finding in alike):.1f} points."
    else:
        claim, details = (
            f"Also uneven{where}:",
            f"{counted(len(alike), f'more {_NOUNS.get(last.kind, last.kind)}')}.",
        )
    return PlaytestReportHeadline(
        topic_of(last.kind),
        FAIR if last.verdict == FAIR else "",
        f"{claim}{where}:" if last.verdict == FAIR else claim,
        details,
        typical_game(experiment, last),
        chart=chart_title(experiment, last),
    )


def _unsettled_headline(
    experiment: PlaytestExperiment,
    unsettled: Sequence[FairnessFinding],
    all_findings: Sequence[FairnessFinding],
) -> PlaytestReportHeadline:
    """Return one headline that lists the undecided findings, and the games needed to decide each kind."""
    games_by_words = {}
    for kind in FINDING_KINDS:
        if alike := [finding for finding in unsettled if finding.kind == kind]:
            most_played = max(arm.tally.games for arm in experiment.arms)
            games = max(
                max(each.games_factor_to_settle, 1.5) * (each.arm.tally.games if each.arm else most_played)
                for each in alike
            )
            step = 10 ** max(floor(log10(games)) - 1, 0)
            games_by_words[_which(experiment, alike, all_findings)[0]] = ceil(games / step) * step
    (first, fewest), *rest = sorted(games_by_words.items(), key=lambda pair: pair[1])
    each = " for each number of players" if len(experiment.arms) > 1 else ""
    parts = [
        f"{first} (about {fewest:,} games{each} should settle it)",
        *(f"{words} ({games:,})" for words, games in rest),
    ]
    game = typical_game(experiment, unsettled[0])
    return PlaytestReportHeadline(UNSETTLED_TOPIC, UNSURE, "Not settled:", f"{listing(parts)}.", game)


def headlines_of(
    experiment: PlaytestExperiment, findings: Sequence[FairnessFinding]
) -> Iterator[PlaytestReportHeadline]:
    """Yield the headlines for a report's findings.

    A finding gets its own headline if it is high or low, or is undecided and depends on a factor such as the
    odds. Fair findings, and those beyond a kind's limit, share a headline per kind. The remaining undecided
    findings share the last headline. A finding whose verdict is withheld gets no headline.
    """

    def verdict_and_kind(finding: FairnessFinding) -> tuple[bool, int]:
        return finding.verdict == FAIR, [*FINDING_KINDS].index(finding.kind)

    rest, unsettled, headlines_so_far = [], [], dict.fromkeys(FINDING_KINDS, 0)
    for finding in (finding for finding in findings if not finding.is_withheld):
        stands_out = finding.verdict in (HIGH, LOW) or (
            finding.verdict == UNSURE and finding.estimate.depends_on
        )
        if stands_out and headlines_so_far[finding.kind] < _MOST_HEADLINES.get(finding.kind, len(findings)):
            headlines_so_far[finding.kind] += 1
            yield headline_of(experiment, finding, findings)
        elif finding.verdict == UNSURE:
            unsettled.append(finding)
        else:
            rest.append(finding)
    for _, group in groupby(sorted(rest, key=verdict_and_kind), verdict_and_kind):
        if len(alike := sorted(group, key=lambda each: each.arm.players if each.arm else 0)) > 1:
            yield _shared_headline(experiment, alike, findings)
        else:
            yield headline_of(experiment, alike[0], findings)
    if unsettled:
        yield _unsettled_headline(experiment, unsettled, findings)

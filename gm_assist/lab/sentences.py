"""Puts findings into plain sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from gm_assist.bots.models import role_field
from gm_assist.lab.evidence import FAIR, HIGH, LOW, UNSURE, Figure
from gm_assist.lab.findings import KINDS, SHARES, Finding
from gm_assist.lab.readings import BETWEEN
from gm_assist.lab.report import POINTS, SHARE, Headline, amount, with_interval
from gm_assist.lab.trial import Trial
from gm_assist.text import counted, listing

_MOST_OF_A_KIND = {"pair": 8, "split": 6, "card": 6}
_NOUNS = {"initiative": "place", "split": "group", "tempo": "draw", "skill": "player"}
_ALL_FAIR = {
    "seat": "The seats are fair",
    "role": "The roles are fair",
    "initiative": "Going first in turn 1 hardly matters",
    "card": "The cards are all worth about the same",
}
_SAYS_NOTHING = 50
"""Points: a bound that is so wide is not worth giving."""
_WHY = {"learning": "how the bots learned to play", "odds": "the odds"}


def topic_of(kind: str) -> str:
    return "initiative" if kind == "tempo" else kind


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def name_of(trial: Trial, kind: str, subject: str) -> str:
    book = trial.book
    if kind == "pair":
        return " against ".join(name_of(trial, "role", one) for one in subject.split(BETWEEN))
    if kind == "role":
        role = book.field_rules.fields["player"][role_field(book) or ""]
        return capitalised(book.scenario.values[role.type.name][subject].name or subject)
    return f"{subject} to go" if kind == "initiative" else ", ".join(filter(None, subject.split(BETWEEN)))


def with_players(trial: Trial, arms: Sequence[int | None]) -> str:
    """Empty where the scenario has only one number of players."""
    counts = [trial.arms[arm].label for arm in sorted({arm for arm in arms if arm is not None})]
    seats = trial.book.scenario.players
    return f" with {listing(counts)} players" if counts and seats.min < seats.max else ""


def what_it_depends_on(figure: Figure, unit: str) -> str:
    sign, parts = {SHARE: "%", POINTS: " points"}.get(unit, ""), []
    if figure.runs_differ:
        ends = (amount(end(figure.runs), unit) for end in (min, max))
        parts.append(f"{' to '.join(ends)}{sign} by {_WHY['learning']}")
    if figure.levels_differ:
        low, high = amount(figure.levels[0], unit), amount(figure.levels[-1], unit)
        parts.append(f"{low}{sign} at low odds to {high}{sign} at high")
    return f" It runs from {', and from '.join(parts)}." if parts else ""


def _always_above(one: Figure, other: Figure) -> bool:
    pairs = zip(one.runs + one.levels, other.runs + other.levels, strict=False)
    return one.low > other.high and all(mine > theirs for mine, theirs in pairs)


def _claim(one: Finding, name: str) -> str:
    """What it says, if its verdict is high or low or fair."""
    if one.kind == "pair":
        better, worse = name.split(" against ", 1)[:: 1 if one.gap > 0 else -1]
        return f"{name} is an even match" if one.verdict == FAIR else f"{better} beats {worse}"
    who = f"The {name} in turn 1" if one.kind == "initiative" else capitalised(name)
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
    }.get(one.kind, (f"{who} wins too often", f"{who} wins too seldom", f"{who} wins a fair share"))
    return claims[(HIGH, LOW, FAIR).index(one.verdict)]


def _doubt(one: Finding, name: str) -> str:
    question = {
        "tempo": "a turn's draw for the order matters",
        "pair": f"{name} is an even match",
        "card": f"{name} is strong or weak",
        "action": f'the action "{name}" matters',
        "skill": "skill counts",
        "initiative": f"the {name} in turn 1 wins a fair share",
    }.get(one.kind, f"{name} wins a fair share")
    if one.kind in SHARES and not one.depends_on and one.most_gap <= 2 * KINDS[one.kind].margin:
        who = f"The {name} in turn 1" if one.kind == "initiative" else capitalised(name)
        return f"{who} is within {ceil(100 * one.most_gap)} points of a fair share"
    causes = listing(_WHY[cause] for cause in one.depends_on)
    return (
        f"It depends on {causes} whether {question}"
        if causes
        else f"These games cannot tell whether {question}"
    )


def _evidence(one: Finding, group: Sequence[Finding], trial: Trial) -> str:
    figure = one.figure
    if one.kind in SHARES:
        text = f"{with_interval(figure, SHARE)}, where {amount(one.fair, SHARE)}% is fair"
        best = max(group, key=lambda other: other.figure.value)
        if (
            one.kind == "role"
            and one.verdict == LOW
            and len(group) > 2
            and _always_above(best.figure, figure)
        ):
            text += f", and always less than {name_of(trial, best.kind, best.subject)}"
        return f"{text}.{what_it_depends_on(figure, SHARE)}"
    if one.kind == "pair" and one.verdict == LOW:
        runs, levels = (tuple(-value for value in parts) for parts in (figure.runs, figure.levels))
        figure = figure._replace(
            value=-figure.value, low=-figure.high, high=-figure.low, runs=runs, levels=levels
        )
    of_what = {
        "tempo": "to the chance of winning the game, each time",
        "pair": f"of lead in wins, over {counted(figure.games, 'game')}",
        "card": "to the chance of winning, for drawing it and not another card",
        "action": "of wins, over the same player who may never take it",
        "skill": "of wins, over a random player in the same seat and deal",
    }[one.kind]
    return f"{with_interval(figure, POINTS)} {of_what}.{what_it_depends_on(figure, POINTS)}"


def headline_of(trial: Trial, one: Finding, everything: Sequence[Finding]) -> Headline:
    group = [other for other in everything if (other.kind, other.arm) == (one.kind, one.arm)]
    name, rest = name_of(trial, one.kind, one.subject), _evidence(one, group, trial)
    lead = _doubt(one, name) if one.verdict == UNSURE else _claim(one, name)
    if one.kind == "card" and one.verdict == HIGH and one.gap == max(other.gap for other in group):
        rivals = [other.subject for other in group if other != one and other.figure.high > one.figure.low]
        lead = f"{name} is the strongest card" + (" in these games" if rivals else "")
        close = listing(rivals) if len(rivals) < 5 else f"{len(rivals)} others"
        rest += f" Its interval overlaps with {close}." if rivals else ""
    arms = range(len(trial.arms) - 1, -1, -1) if one.arm is None else [one.arm]
    game = next(filter(None, (trial.typical(arm, one.key, shows=one.gap >= 0) for arm in arms)), None)
    verdict = HIGH if one.kind == "pair" and one.verdict == LOW else one.verdict
    return Headline(topic_of(one.kind), verdict, f"{lead}{with_players(trial, [one.arm])}:", rest, game)


def _in_one_line(trial: Trial, alike: Sequence[Finding], everything: Sequence[Finding]) -> Headline:
    """Several findings of one kind that are all fair, or all unsure, or all further down a long list."""
    kind, verdict, arms = alike[0].kind, alike[0].verdict, {one.arm for one in alike}
    names = [*dict.fromkeys(name_of(trial, kind, one.subject) for one in alike)]
    noun, where = _NOUNS.get(kind, kind), with_players(trial, [*arms])
    is_whole = len(alike) == sum(one.kind == kind and one.arm in arms for one in everything)
    if len(arms) > 1 and not is_whole:
        names = [
            f"{name_of(trial, kind, one.subject)} ({trial.arms[one.arm or 0].label} players)" for one in alike
        ]
        where = ""
    which = (
        f"the {noun}s"
        if is_whole
        else listing(sorted(names))
        if len(names) < 5
        else f"{len(names)} findings on {noun}s"
    )
    most, game = (
        f"{100 * max(one.most_gap for one in alike):.1f}",
        headline_of(trial, alike[0], everything).game,
    )
    if verdict == FAIR:
        lead = _ALL_FAIR[kind] if is_whole and kind in _ALL_FAIR else f"Shown to be fair: {which}"
        lead = f"Of little or no weight: {which}" if kind == "action" else lead
        rest = f"Each is within {most} points, and the margin is {100 * KINDS[kind].margin:g}."
    elif verdict == UNSURE:
        lead = (
            "Not settled: whether going first in turn 1 matters"
            if is_whole and kind == "initiative"
            else f"Not settled: {which}"
        )
        rest = f"None is more than {most} points from {'fair' if kind in (*SHARES, 'pair') else 'no effect'}."
        rest = "There are too few games to say more." if float(most) >= _SAYS_NOTHING else rest
    else:
        lead, rest, verdict = (
            f"Also uneven: {counted(len(alike), f'more {noun}')}",
            "The chart has them all.",
            "",
        )
    return Headline(topic_of(kind), verdict, f"{lead}{where}.", rest, game)


def headlines_of(trial: Trial, findings: Sequence[Finding]) -> Iterator[Headline]:
    """Those that say something come one by one, and the rest in a line for each kind."""

    def bundle(one: Finding) -> tuple[str, str]:
        return one.kind, HIGH if one.verdict == LOW else one.verdict

    rest, told = [], dict.fromkeys(KINDS, 0)
    for one in findings:
        stands_out = one.verdict in (HIGH, LOW) or (
            one.verdict == UNSURE and one.depends_on and one.kind in SHARES
        )
        if stands_out and told[one.kind] < _MOST_OF_A_KIND.get(one.kind, len(findings)):
            told[one.kind] += 1
            yield headline_of(trial, one, findings)
        else:
            rest.append(one)
    rest.sort(key=lambda one: ((HIGH, UNSURE, FAIR).index(bundle(one)[1]), [*KINDS].index(one.kind)))
    for _, group in groupby(rest, bundle):
        alike = [*group]
        yield (
            _in_one_line(trial, alike, findings) if len(alike) > 1 else headline_of(trial, alike[0], findings)
        )

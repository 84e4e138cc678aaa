"""The lab's questions, findings and charts, as they stand on screen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gm_assist.bots.models import odds_used, role_field
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.lab.changes import CHANGED
from gm_assist.lab.drawing import drawn
from gm_assist.lab.evidence import FAIR, HIGH, LOW, UNSURE
from gm_assist.lab.report import MARKS, Chart, Headline, Matrix, Report
from gm_assist.lab.trial import Trial
from gm_assist.playtest.course import phases_with_goes
from gm_assist.playtest.findings import can_happen
from gm_assist.tui.text.paragraphs import FAINT, MUTED, NOTHING, STRONG, Line, spaced, styled

_INKS = {
    HIGH: "$player-8",
    LOW: "$player-11",
    FAIR: "$player-4",
    UNSURE: MUTED,
    "faint": FAINT,
    "strong": STRONG,
}
_FIRST_CHARTS = ("split", "role", "pair", "card", "seat", "initiative")


class LabQuestion(NamedTuple):
    """Either a part of the study, or a sweep over `values`."""

    label: str
    topics: tuple[str, ...] = ()
    """With none, it is the whole study."""
    option: str = ""
    values: str = ""


def questions_for(trial: Trial) -> list[LabQuestion]:
    book = trial.book
    has_roles = bool(role_field(book))
    parts = (
        (True, "Worst first", ()),
        (trial.plan.by, "Who wins, as split?", ("split",)),
        (has_roles, "Are the roles fair?", ("role",)),
        (has_roles and book.scenario.players.min == 2, "Which pairs are fair?", ("pair",)),
        (True, "Are the seats fair?", ("seat",)),
        (phases_with_goes(book), "Does going first help?", ("initiative",)),
        (can_happen(book)["cards"], "Which card is best?", ("card",)),
        (True, "Which actions count?", ("action",)),
        (True, "Skill or luck?", ("skill",)),
        (True, "How do games go?", ("course", "never")),
    )
    sweeps = [LabQuestion(f"Vary {name}", ("sweep",), name, values) for name, values in _sweeps(book, trial)]
    return [LabQuestion(label, topics) for applies, label, topics in parts if applies] + sweeps


def _sweeps(book: Rulebook, trial: Trial) -> Iterator[tuple[str, str]]:
    """Each option and odds, with some values around its own."""
    for name in sorted(book.scenario.options, key=lambda name: bool(book.options[name].choices)):
        if (option := book.options[name]).choices:
            yield name, ",".join(option.choices)
        elif (now := trial.about["options"][name]).lstrip("-").isdecimal():
            near = (int(now) + max(int(now) // 8, 1) * step for step in range(-2, 3))
            yield name, ",".join(str(one) for one in near if one in option.every_value())
    for name in sorted(odds_used(book, trial.about["model"])):
        percent = trial.about["odds"][name]["percent"]
        near_odds = dict.fromkeys(f"{min(round(percent * factor, 1), 100):g}%" for factor in (0.5, 1, 1.5))
        yield f"odds.{name}", ",".join(near_odds)


def headlines_for(report: Report, question: LabQuestion) -> list[Headline]:
    return [
        one for one in report.headlines if not question.topics or one.topic in (CHANGED, *question.topics)
    ]


def headline_line(one: Headline) -> Line:
    body = styled(one.lead, STRONG if one.verdict in (HIGH, LOW) else "") + styled(f" {one.rest}", MUTED)
    return Line(body, styled(f"{MARKS[one.verdict]} ", _INKS.get(one.verdict, FAINT)))


def charts_for(report: Report, question: LabQuestion) -> list[Chart | Matrix]:
    """Those that are likeliest to be uneven come first."""
    own = [one for one in report.charts if not question.topics or one.topic in question.topics]
    return sorted(own, key=lambda one: (*_FIRST_CHARTS, one.topic).index(one.topic))


def chart_lines(charts: Sequence[Chart | Matrix], report: Report, width: int) -> list[Line]:
    return spaced(
        (
            Line(lead=NOTHING.join(styled(text, _INKS.get(ink, "")) for text, ink in row))
            for row in drawn(one, report.charts, width)
        )
        for one in charts
    )

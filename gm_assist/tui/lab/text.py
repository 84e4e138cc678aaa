"""The lab's list of questions, and its findings and charts as styled text for the screen."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gm_assist.playtest import rendering
from gm_assist.playtest.evidence import FAIR, HIGH, LOW, UNSURE
from gm_assist.playtest.experiment import PlaytestExperiment
from gm_assist.playtest.outcomes import countable_names, role_names
from gm_assist.playtest.report import (
    CHANGED_TOPIC,
    MODEL,
    UNSETTLED_TOPIC,
    VERDICT_MARKS,
    PlaytestReport,
    PlaytestReportHeadline,
)
from gm_assist.playtest.settings import SettableNumber
from gm_assist.playtest.splits import activation_phases
from gm_assist.tui.text.paragraphs import FAINT, MUTED, NOTHING, STRONG, StyledLine, line, spaced, styled

_STYLES = {
    HIGH: "$player-8",
    MODEL: "$player-8",
    LOW: "$player-11",
    FAIR: "$player-4",
    UNSURE: MUTED,
    rendering.FAINT: FAINT,
    rendering.STRONG: STRONG,
}
"""The screen's style for each verdict, and for each other kind of emphasis in a report."""
_LEADING_TOPICS = ("split", "role", "pair", "card", "seat", "initiative")
"""The topics whose charts are shown first, in order, since they are the likeliest to be uneven."""


class PlaytestQuestion(NamedTuple):
    """A question about a scenario in the lab's menu, which a part of the study or a sweep answers."""

    label: str
    topics: tuple[str, ...] = ()
    """The topics of the headlines and charts that answer the question. With none, all of them do."""
    option: str = ""
    """The option that is swept to answer the question. It is empty if the study answers it."""
    suggested_values: str = ""
    """The values of that option with which the sweep's form is filled in."""

    def is_answered_by(self, topic: str) -> bool:
        """Say whether a headline or a chart on this topic is shown for the question."""
        return not self.topics or topic in (CHANGED_TOPIC, MODEL, UNSETTLED_TOPIC, *self.topics)


def questions_for(
    experiment: PlaytestExperiment, numbers: Iterable[SettableNumber] = ()
) -> list[PlaytestQuestion]:
    """Return the questions that apply to an experiment's scenario and plan, and one to vary each number."""
    book = experiment.book
    has_roles = bool(role_names(book))
    of_the_study = (
        (True, "Worst first", ()),
        (experiment.plan.by, "Who wins, as split?", ("split",)),
        (has_roles, "Are the roles fair?", ("role",)),
        (has_roles and book.scenario.players.min == 2, "Which pairs are fair?", ("pair",)),
        (True, "Are the seats fair?", ("seat",)),
        (activation_phases(book), "Does going first help?", ("initiative",)),
        (countable_names(book)["cards"], "Which card is best?", ("card",)),
        (True, "Which actions count?", ("action",)),
        (True, "Skill or luck?", ("skill",)),
        (True, "How do games go?", ("course", "never")),
    )
    sweepable = dict(_sweepable(experiment))
    sweepable |= {number.name: number.value for number in numbers if number.name not in sweepable}
    return [
        *(PlaytestQuestion(label, topics) for applies, label, topics in of_the_study if applies),
        *(
            PlaytestQuestion(f"Vary {_in_words(name)}", ("sweep",), name, values)
            for name, values in sweepable.items()
        ),
    ]


def _in_words(name: str) -> str:
    """Spell the name of an option or of some odds for a menu, as "host hand" or "duel chance"."""
    words = f"{name.removeprefix('odds.')} chance" if name.startswith("odds.") else name
    return words.replace("_", " ")


def _sweepable(experiment: PlaytestExperiment) -> Iterator[tuple[str, str]]:
    """Yield each option and each of the odds in use, with some values around its current one."""
    book, description = experiment.book, experiment.description
    for name in sorted(book.scenario.options, key=lambda name: bool(book.options[name].choices)):
        if (option := book.options[name]).choices:
            yield name, ",".join(option.choices)
        elif (current := description["options"][name]).lstrip("-").isdecimal():
            nearby = (int(current) + max(int(current) // 8, 1) * step for step in range(-2, 3))
            yield name, ",".join(str(value) for value in nearby if value in option.every_value())
    for name, odds in sorted(description["odds"].items()):
        if odds["used"]:
            percents = (f"{min(round(odds['percent'] * factor, 1), 100):g}%" for factor in (0.5, 1, 1.5))
            yield f"odds.{name}", ",".join(dict.fromkeys(percents))


def headline_line(headline: PlaytestReportHeadline) -> StyledLine:
    """Return a headline as a paragraph, with the mark of its verdict in the margin."""
    claim = styled(headline.claim, STRONG if headline.verdict in (HIGH, LOW, MODEL) else "")
    mark = styled(f"{VERDICT_MARKS[headline.verdict]} ", _STYLES.get(headline.verdict, FAINT))
    return StyledLine(claim + styled(f" {headline.details} {headline.more}".rstrip(), MUTED), mark)


def chart_lines(report: PlaytestReport, question: PlaytestQuestion, width: int) -> list[StyledLine]:
    """Return the charts of a report that answer a question, and then what its table rests on."""
    charts = [chart for chart in report.charts if question.is_answered_by(chart.topic)]
    charts.sort(key=lambda chart: (*_LEADING_TOPICS, chart.topic).index(chart.topic))
    drawn = [
        [
            *_styled_lines(rendering.chart_lines(chart, report, width)),
            *(line(text, MUTED) for text in chart.footnotes),
        ]
        for chart in charts
    ]
    if basis := report.introduction[1:]:
        drawn.append([line("What this rests on", STRONG), *(line(text, MUTED) for text in basis)])
    return spaced(drawn)


def whole_report_lines(report: PlaytestReport, width: int) -> list[StyledLine]:
    """Return a whole report as the command line prints it, drawn at this width."""
    return _styled_lines(rendering.report_lines(report, width))


def _styled_lines(lines: Iterable[rendering.TextLine]) -> list[StyledLine]:
    return [
        StyledLine(lead=NOTHING.join(styled(text, _STYLES.get(emphasis, "")) for text, emphasis in parts))
        for parts in lines
    ]

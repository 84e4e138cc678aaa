"""The report of `study`, which says whether a scenario is fair, and the parts shared with a sweep's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from gm_assist.autoplay.table_summary import assumption_paragraphs, force_in_words, table_paragraphs
from gm_assist.playtest.conditions import USUAL_FORCES
from gm_assist.playtest.dependence import dependence_sentences, parts_that_hold
from gm_assist.playtest.evidence import HIGH, LOW
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.findings import (
    FINDING_KINDS,
    GAMES_WITH_NO_WINNER,
    WIN_SHARE_KINDS,
    DescriptiveStatistic,
    FairnessFinding,
    descriptive_measures,
    findings_of,
)
from gm_assist.playtest.model_faults import model_faults, never_came_up
from gm_assist.playtest.outcomes import countable_names
from gm_assist.playtest.plan import name_in
from gm_assist.playtest.report import (
    CAVEAT,
    NUMBER,
    POINTS,
    SHARE,
    EstimateChart,
    EstimateChartEntry,
    EstimateChartStyle,
    PlaytestReport,
    PlaytestReportHeadline,
    format_estimate,
    format_value,
    says_something,
)
from gm_assist.playtest.samples import SUBJECT_SEPARATOR
from gm_assist.playtest.sentences import (
    chart_title,
    headline_of,
    headlines_of,
    subject_name,
    topic_of,
    typical_game,
    with_players,
)
from gm_assist.playtest.tally import ENDING, LAST_TURN
from gm_assist.playtest.training import ADVICE_TO_LEARN
from gm_assist.text import counted, listing

_SECTION_NOUNS = {
    "goals": "way to win",
    "actions": "action",
    "cards": "card",
    "tiers": "tier",
    "vp_by_rule": "score",
}
_TOO_MANY_WITHOUT_A_WINNER = 0.25
"""The share of games with no winner above which a study warns of them among its findings."""
_MOST_UNSEEN_NAMED = 8
"""How many of the things that never came up are named in a sentence, before the rest are only counted."""

_ENDINGS, _VP_BY_RULE = "How games end", "VP in a game, by rule"
"""How the titles begin for the chart of endings and for the chart of VP by scoring rule."""

_METHOD_OF_A_STUDY = (
    "A card's effect is from the luck of the draw: which card came, given that one was drawn from a known "
    "deck. So is that of a turn's order. An action's effect, and that of skill, is from pairs of games with "
    "one seed, in one of which a seat may never take the action, or plays at random."
)


def study_report(experiment: PlaytestExperiment) -> PlaytestReport:
    """Return the report on a study's games so far."""
    findings, measures = findings_of(experiment), descriptive_measures(experiment)
    headlines, notes = [*headlines_of(experiment, findings)], [*_notes(experiment, measures)]
    unfair_shares = sum(each.verdict in (HIGH, LOW) and each.topic in WIN_SHARE_KINDS for each in headlines)
    faults = model_faults(experiment)
    headlines[unfair_shares:unfair_shares] = [] if faults else _warnings(experiment)
    results = {
        "findings": [
            *(fault.as_json() for fault in faults),
            *(
                finding_as_json(experiment, each, headline_of(experiment, each, findings).text)
                for each in findings
            ),
        ],
        "notes": [{"text": note.text, "game": note.game} for note in notes],
        "by_players": {
            arm.label: {
                "games": arm.tally.games,
                "settled": arm.is_settled,
                "measures": measures_as_json(arm, measures),
            }
            for arm in experiment.arms
        },
        "never": _never_came_up(experiment),
    }
    charts = [*_finding_charts(experiment, findings), *_descriptive_charts(experiment, measures)]
    title = f"A study of {experiment.book.scenario.title}"
    for fault in reversed(faults):
        words = _VP_BY_RULE if experiment.book.schedule.is_scored and not fault.times else _ENDINGS
        headlines.insert(
            0, fault.headline._replace(chart=words + with_players(experiment, experiment.arms[-1:]))
        )
    return report_with_findings(experiment, title, headlines + notes, charts, _METHOD_OF_A_STUDY, results)


# What the reports of a study and of a sweep share


def report_with_findings(
    experiment: PlaytestExperiment,
    title: str,
    headlines: list[PlaytestReportHeadline],
    charts: list[EstimateChart],
    own_method: str,
    results: dict[str, Any],
) -> PlaytestReport:
    """Return a study's or a sweep's report, with what was played, the method and the command added.

    If the experiment was stopped, the command asks for as many games as it had come to.
    """
    common_method = _common_method(has_runs=experiment.training_runs > 1)
    plan, method = experiment.plan, [*common_method, own_method, CAVEAT]
    if experiment.progress < 1 and experiment.games_played:
        plan = replace(plan, games=max(arm.tally.games for arm in experiment.arms))
    status = experiment.common_json()
    data = {
        **{key: value for key, value in experiment.description.items() if key != "players"},
        "forces_in_turn": _contrasting_forces(experiment),
        "training_runs": experiment.training_runs,
        "learning": experiment.learning,
        "players": experiment.player_counts,
        "games": experiment.games_played,
        "interrupted": status["interrupted"],
        "command": plan.command(),
        "method": method,
        "timing": status["timing"],
        **results,
    }
    charts = [
        chart._replace(entries=entries)
        for chart in charts
        if (entries := [entry for entry in chart.entries if says_something(entry.estimate, chart.unit)])
    ]
    return PlaytestReport(
        title, [*_what_was_played(experiment)], charts, method, data, headlines, plan.command()
    )


def _contrasting_forces(experiment: PlaytestExperiment) -> list[dict[str, Any]]:
    """Return, as JSON, each stand-in force that the experiment plays in addition to the usual forces."""
    setups = {setup.forces_in_turn: setup for setup in experiment.arms[-1].setups}
    return [setup.table["forces"][0] for name, setup in setups.items() if name not in (None, USUAL_FORCES)]


def _common_method(*, has_runs: bool) -> Iterator[str]:
    """Yield the paragraphs on how verdicts are reached. `has_runs` means several training runs."""
    runs = ", and also four separate runs of learning" if has_runs else ""
    yield (
        f"Bots play the games. They take the model's low, usual and high odds in turn{runs}, and on a table "
        "each kind of force and terrain layout, so each figure is a mean over all of those."
    )
    yield (
        "A verdict of high or low needs an interval that leaves out the fair figure. Fair means shown to be "
        "within a margin: 4 points of wins, 8 of lead for a pair, and 2 for a card. A fair share is the mean "
        "of the shares in its chart, without any that hardly ever win. A gap from it must also show when it "
        "is measured game by game."
    )
    student = " Each also covers Student's 95% interval for the mean of the four runs." if has_runs else ""
    yield (
        "As far as the luck of the games goes, all the verdicts hold together in 95 of 100 reports, however "
        "early the games are stopped. Their intervals are confidence sequences made by betting, with the "
        f"risk shared out by Bonferroni's rule.{student} A figure without a verdict has an ordinary 95% "
        "interval."
    )


def _what_was_played(experiment: PlaytestExperiment) -> Iterator[str]:
    """Yield the sentences that say which games were played, and what to keep in mind about them."""
    plan, description, bots = experiment.plan, experiment.description, experiment.described_setup.bots
    games = (
        f"{counted(experiment.games_played, 'game')} of {listing(map(str, experiment.player_counts))} players"
    )
    stopped = ", stopped early" if experiment.stopped_early else ""
    model = "on the table" if description["model"] == "table" else "by the odds"
    yield f"{games}{stopped}: {listing(dict.fromkeys(bots))} bots {model}, seed {plan.seed}."
    yield from table_paragraphs(description)
    for force in _contrasting_forces(experiment):
        yield f"In an equal share of the games, every force is instead {force_in_words(force)}"
    if given := [
        *(setting for setting in plan.settings if name_in(setting) != plan.swept_option),
        *plan.fixes,
    ]:
        yield f"With {listing(given)}."
    if plan.fixes:
        yield "Whatever is fixed goes together, so a seat's edge can show as a role's, or a place's."
    if len(set(bots)) > 1:
        seats = listing(f"seat {seat} {kind}" for seat, kind in enumerate(bots, 1))
        yield f"The bots differ ({seats}), so a verdict on a seat is also one on its bot."
    if plan.by:
        yield "A split by something that happens in play can be a result of winning, and not a cause."
    if (learning := experiment.learning) and learning["text"]:
        yield learning["text"]
    if experiment.could_learn_more:
        yield ADVICE_TO_LEARN
    elif plan.sweep and learning and not plan.relearn:
        yield f"The bots play every value as they learned to with {plan.swept_option} unchanged."
    if description["unmodelled"]:
        yield f"Cards that change nothing in this model: {listing(description['unmodelled'])}."
    yield from assumption_paragraphs(description["assumes"])


def finding_as_json(experiment: PlaytestExperiment, finding: FairnessFinding, text: str) -> dict[str, Any]:
    """Return a finding, and the sentence that states it, under their documented JSON keys."""
    alone = finding.share_won_alone
    return {
        "kind": topic_of(finding.kind),
        "subject": finding.subject.replace(
            SUBJECT_SEPARATOR, " against " if finding.kind == "pair" else ", "
        ),
        "verdict": finding.verdict,
        "text": text,
        "players": finding.arm.players if finding.arm else None,
        **finding.estimate.as_json(),
        "fair": round(finding.fair.value, 5),
        "margin": FINDING_KINDS[finding.kind].margin,
        "won": round(finding.estimate.value, 5) if alone is not None else None,
        "won_alone": round(alone, 5) if alone is not None else None,
        "depends_on": [*finding.estimate.depends_on],
        "holds_for": parts_that_hold(finding) or None,
        "game": typical_game(experiment, finding),
    }


def measures_as_json(arm: ExperimentArm, measures: Sequence[DescriptiveStatistic]) -> dict[str, Any]:
    """Return an arm's estimate of each descriptive measure that its games have had, by the measure's name."""
    return {
        measure.name: estimate.as_json() for measure in measures if (estimate := measure.estimate_in(arm))
    }


def natural_sort_key(name: str) -> str:
    """Return a key that sorts names by the numbers in them, so that seat 2 comes before seat 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name)


# Notes on how the games go


def _warnings(experiment: PlaytestExperiment) -> Iterator[PlaytestReportHeadline]:
    """Yield the notes that are serious enough to stand among the findings."""
    estimates = GAMES_WITH_NO_WINNER.estimates_by_arm(experiment.arms)
    if arms := [arm for arm, estimate in estimates.items() if estimate.low > _TOO_MANY_WITHOUT_A_WINNER]:
        shares = listing(
            f"{format_value(estimates[arm].value, SHARE)}%{with_players(experiment, [arm])}" for arm in arms
        )
        game = arms[-1].typical_game(GAMES_WITH_NO_WINNER.key)
        yield PlaytestReportHeadline("course", "", "Many games have no winner:", f"{shares}.", game)


def _notes(
    experiment: PlaytestExperiment, measures: Sequence[DescriptiveStatistic]
) -> Iterator[PlaytestReportHeadline]:
    """Yield a note on each descriptive measure, on the games that are left out, and on what never came up."""
    yield from (_note_on(experiment, measure) for measure in measures)
    if experiment.games_played and not experiment.book.schedule.is_scored:
        details = "so nobody leads, and the winner is known only at the end."
        yield PlaytestReportHeadline("course", "", "There are no VP,", details)
    for kind in sorted({kind for arm in experiment.arms for kind in arm.tally.subjects("left out")}):
        name = f"Left out, since the model cannot decide {kind}"
        yield _note_on(experiment, DescriptiveStatistic(("left out", kind), name, SHARE))
    for section, names in _never_came_up(experiment).items():
        noun = _SECTION_NOUNS[section]
        claim = f"The {noun} that never came up:" if len(names) == 1 else f"Never came up, by {noun}:"
        if len(names) > _MOST_UNSEEN_NAMED + 1:
            names = [*names[:_MOST_UNSEEN_NAMED], f"{len(names) - _MOST_UNSEEN_NAMED} more"]
        yield PlaytestReportHeadline("never", "", claim, f"{'; '.join(names)}.")


def _note_on(experiment: PlaytestExperiment, measure: DescriptiveStatistic) -> PlaytestReportHeadline:
    estimates, overall = (
        measure.estimates_by_arm(experiment.arms),
        measure.breakdown_in(experiment.arms).whole,
    )
    parts = [
        format_estimate(each.overall, measure.unit) + with_players(experiment, [arm])
        for arm, each in estimates.items()
    ]
    if overall.residual_squares <= 1e-9:
        always = (
            ("always" if overall.value else "never") if measure.unit == SHARE else f"always {overall.value:g}"
        )
        parts = [f"{always}, in {counted(overall.games, 'game')}"]
    elif len(parts) > 3:
        ranked = sorted(zip((each.value for each in estimates.values()), parts, strict=True))
        parts = [f"from {ranked[0][1]} to {ranked[-1][1]}"]
    last_arm = [*estimates][-1]
    dependence = " ".join(dependence_sentences(estimates[last_arm], measure.unit))
    if len(estimates) > 1:
        dependence = dependence.replace("It runs", f"With {last_arm.label} it runs")
    game = last_arm.typical_game(measure.key)
    return PlaytestReportHeadline("course", "", f"{measure.name}:", f"{listing(parts)}.", game, dependence)


def _never_came_up(experiment: PlaytestExperiment) -> dict[str, list[str]]:
    """Return, by section, the goals, actions, cards, tiers and scoring rules that no game has had."""
    book, never = experiment.book, dict[str, list[str]]()
    for section, names in (
        never_came_up(experiment, experiment.arms).items() if experiment.games_played else ()
    ):
        for name in (name for name in names if section != "actions" or book.actions[name].phases):
            never.setdefault(section, []).append(experiment.fill_in_options(name))
    return never


# Charts


def _finding_charts(
    experiment: PlaytestExperiment, findings: Sequence[FairnessFinding]
) -> Iterator[EstimateChart]:
    """Yield a chart for each kind of finding and each number of players."""

    def chart_order(finding: FairnessFinding) -> tuple[int, int]:
        return [*FINDING_KINDS].index(finding.kind), finding.arm.players if finding.arm else 0

    for _, alike in groupby(sorted(findings, key=chart_order), chart_order):
        group = sorted(alike, key=lambda finding: -finding.estimate.value)
        kind, fair, title = group[0].kind, group[0].fair.value, chart_title(experiment, group[0])
        if kind in ("seat", "initiative", "split"):
            group.sort(key=lambda finding: natural_sort_key(finding.subject))
        if kind == "pair":
            yield _pair_matrix(experiment, title, group)
        elif SUBJECT_SEPARATOR in group[0].subject:
            yield _split_matrix(title, group)
        else:
            entries = [
                EstimateChartEntry(subject_name(experiment, *each.key), each.estimate.overall, each.verdict)
                for each in group
            ]
            unit = SHARE if kind in WIN_SHARE_KINDS else POINTS
            hopeless = listing(subject_name(experiment, kind, each) for each in group[0].hopeless)
            notes = [f"The fair share leaves out {hopeless}, for hardly ever winning."] if hopeless else []
            yield EstimateChart(
                title, EstimateChartStyle.DOTS, unit, entries, topic_of(kind), fair, footnotes=notes
            )


def _pair_matrix(
    experiment: PlaytestExperiment, title: str, pairs: Sequence[FairnessFinding]
) -> EstimateChart:
    """Return the chart of each role's lead over each other, with the strongest role first."""
    rows: dict[str, list[EstimateChartEntry]] = {}
    for pair in pairs:
        role, rival = (
            subject_name(experiment, "role", each) for each in pair.subject.split(SUBJECT_SEPARATOR)
        )
        opposite = {HIGH: LOW, LOW: HIGH}.get(pair.verdict, pair.verdict)
        rows.setdefault(role, []).append(EstimateChartEntry(role, pair.estimate.overall, pair.verdict, rival))
        rows.setdefault(rival, []).append(
            EstimateChartEntry(rival, pair.estimate.negated().overall, opposite, role)
        )
    roles = sorted(rows, key=lambda role: -sum(entry.estimate.value for entry in rows[role]))
    entries = [entry for role in roles for entry in rows[role]]
    return EstimateChart(title, EstimateChartStyle.VERDICT_MATRIX, POINTS, entries, "pair", columns=roles)


def _split_matrix(title: str, cells: Sequence[FairnessFinding]) -> EstimateChart:
    """Return the chart of the wins in each cell of a split by two names."""
    entries = []
    for cell in cells:
        row, column = cell.subject.split(SUBJECT_SEPARATOR)
        entries.append(EstimateChartEntry(row, cell.estimate.overall, cell.verdict, column))
    columns = sorted({entry.column for entry in entries}, key=natural_sort_key)
    return EstimateChart(title, EstimateChartStyle.VERDICT_MATRIX, SHARE, entries, "split", columns=columns)


def _descriptive_charts(
    experiment: PlaytestExperiment, measures: Sequence[DescriptiveStatistic]
) -> Iterator[EstimateChart]:
    """Yield the charts of how games end and go, for the largest number of players."""
    arm = experiment.arms[-1]
    players = with_players(experiment, [arm])

    def chart(title: str, unit: str, labelled: dict[str, DescriptiveStatistic]) -> EstimateChart:
        estimates = {label: measure.estimate_in(arm) for label, measure in labelled.items()}
        entries = [
            EstimateChartEntry(label, estimate.overall) for label, estimate in estimates.items() if estimate
        ]
        return EstimateChart(title, EstimateChartStyle.DOTS, unit, entries, "course")

    for kind, title in ((ENDING, _ENDINGS), ("own", "The file's own measures")):
        for unit, suffix in ((SHARE, ""), (NUMBER, ", as means")):
            of_kind = (measure for measure in measures if (measure.key[0], measure.unit) == (kind, unit))
            labelled = {experiment.fill_in_options(measure.key[1]): measure for measure in of_kind}
            if len(labelled) > (kind == ENDING):
                yield chart(title + players + suffix, unit, labelled)
    rules = countable_names(experiment.book)["vp_by_rule"]
    by_rule = {
        experiment.fill_in_options(rule): DescriptiveStatistic(("vp_by_rule", rule), rule, NUMBER)
        for rule in rules
    }
    yield chart(_VP_BY_RULE + players, NUMBER, by_rule)
    for kind, title in (
        (LAST_TURN, "When games end"),
        ("leader after", "How often the leader after each turn goes on to win"),
    ):
        if len(turns := sorted(arm.tally.subjects(kind), key=int)) > 1:
            by_turn = {f"turn {turn}": DescriptiveStatistic((kind, turn), title, SHARE) for turn in turns}
            yield chart(title + players, SHARE, by_turn)

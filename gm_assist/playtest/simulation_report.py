"""The report of `simulate`: plain counts of who won and what happened, as JSON and as bar charts."""

from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import Any

from gm_assist.autoplay.table_summary import assumption_paragraphs, table_paragraphs
from gm_assist.playtest.experiment import PlaytestExperiment
from gm_assist.playtest.intervals import IntervalEstimate, estimate_share, mean_over_runs, share_over_runs
from gm_assist.playtest.model_faults import model_faults, never_came_up
from gm_assist.playtest.outcomes import countable_names, custom_measure_kinds, left_out_kinds, role_names
from gm_assist.playtest.report import (
    CAVEAT,
    NUMBER,
    SHARE,
    EstimateChart,
    EstimateChartEntry,
    EstimateChartStyle,
    PlaytestReport,
)
from gm_assist.playtest.samples import NO_WINNER, SHARED_WIN, SUBJECT_SEPARATOR, alone_kind, seat_keys
from gm_assist.playtest.simulator import describe_setup
from gm_assist.playtest.splits import parse_splits
from gm_assist.playtest.tally import ENDING, LAST_TURN, MeasureKey, PlaytestTally
from gm_assist.playtest.training import ADVICE_TO_LEARN
from gm_assist.text import counted, listing

_SECTION_TITLES = {
    "goals": "Ways to win",
    "actions": "Actions",
    "cards": "Cards played",
    "tiers": "Tiers scored",
}
"""The sections that count how often each of their names came up, with the titles of their charts."""


def simulation_report(experiment: PlaytestExperiment) -> PlaytestReport:
    """Return the report on a simulation's games so far."""
    [arm] = experiment.arms
    results, faults = _results_as_json(experiment, arm.tally), model_faults(experiment)
    data = {
        **describe_setup(arm.book, arm.setups[0]),
        "findings": [fault.as_json() for fault in faults],
        **results,
        "caveat": CAVEAT,
        **experiment.common_json(),
    }
    data["timing"]["decisions_per_second"] = round(data["decisions"] / (experiment.seconds or 1))
    stopped = " (stopped early)" if experiment.stopped_early else ""
    title = (
        f"{data['title']}: {counted(data['games'], 'game')}{stopped}, "
        f"{data['players']} players, seed {data['seed']}"
    )
    introduction = [
        *setup_paragraphs(data),
        "Each figure has its 95% interval in brackets, which is the ▒ of its bar.",
    ]
    if (runs := data["training_runs"]) > 1:
        introduction.append(
            f"The tactician learned {runs} times over, and the intervals cover how those runs differ."
        )
    charts = [chart for chart in _charts(data) if chart.entries or chart.footnotes]
    advice = [ADVICE_TO_LEARN] if experiment.could_learn_more else []
    closing = [*assumption_paragraphs(data["assumes"]), CAVEAT, *advice]
    return PlaytestReport(title, introduction, charts, closing, data, [fault.headline for fault in faults])


# The JSON


def _results_as_json(experiment: PlaytestExperiment, tally: PlaytestTally) -> dict[str, Any]:
    """Return the documented JSON keys for the results in a simulation's tally."""
    book, setup, fill_in = experiment.book, experiment.described_setup, experiment.fill_in_options
    seats, possible = seat_keys(setup.players), countable_names(book)

    def occurrences(kind: str, names: Iterable[str]) -> dict[str, Any]:
        return {fill_in(name): _occurrences_as_json(tally, (kind, name)) for name in names}

    def means(kind: str, names: Iterable[str]) -> dict[str, Any]:
        return {fill_in(name): mean_per_game(tally, (kind, name)) for name in names}

    sections = {section: occurrences(section, possible[section]) for section in _SECTION_TITLES}
    scored_turns = sorted(tally.subjects("vp_by_turn"), key=int)
    roles = {role: _role_as_json(tally, role) for role in role_names(book)}
    return {
        "games": tally.games,
        "decisions": tally.total(("total", "decisions")).amounts,
        "commands": tally.total(("total", "commands")).amounts,
        "left_out": {name: tally.total(("left out", name)).games for name in left_out_kinds(book)},
        "wins_by_seat": [tally.total(seat).amounts for seat in seats],
        "wins_alone_by_seat": [tally.total((alone_kind(kind), seat)).games for kind, seat in seats],
        "no_winner": tally.total(NO_WINNER).amounts,
        "shared_wins": tally.total(SHARED_WIN).amounts,
        "shares": {
            "seats": [_share_as_json(tally, seat) for seat in seats],
            "no_winner": _share_as_json(tally, NO_WINNER),
            "shared_wins": _share_as_json(tally, SHARED_WIN),
        },
        **({"roles": roles} if roles else {}),
        **({"by": _splits_as_json(experiment, tally)} if setup.by else {}),
        "measures": {
            name: {"is_a_share": True, "share": _share_as_json(tally, ("own", name))}
            if is_yes_or_no
            else {"is_a_share": False, "mean": mean_over_runs(tally.by_stratum(("own", name)))}
            for name, is_yes_or_no in custom_measure_kinds(book).items()
        },
        "endings": occurrences(ENDING, tally.subjects(ENDING)),
        "last_turn": occurrences(LAST_TURN, sorted(tally.subjects(LAST_TURN), key=int)),
        "vp_by_seat": means("vp_by_seat", map(str, range(1, setup.players + 1)) if scored_turns else ()),
        "vp_by_turn": means("vp_by_turn", scored_turns),
        "vp_by_rule": means("vp_by_rule", tally.subjects("vp_by_rule")),
        **sections,
        "never": {
            "rules" if section == "vp_by_rule" else section: [*map(fill_in, names)]
            for section, names in never_came_up(experiment, experiment.arms).items()
        },
    }


def mean_per_game(tally: PlaytestTally, key: MeasureKey) -> dict[str, Any]:
    """Return, as JSON, a measure's mean over all games, counting 0 for those that did not have it.

    The mean is taken to be at least 0, unless some game had less in a measure of the same kind.
    """
    kind = key[0]
    can_be_negative = any(tally.total((kind, subject)).lowest < 0 for subject in tally.subjects(kind))
    return mean_over_runs(tally.by_stratum(key, missing_is_zero=True), least=-inf if can_be_negative else 0)


def _share_as_json(tally: PlaytestTally, key: MeasureKey) -> dict[str, Any]:
    """Return the share of yeses in a yes/no measure, among the games that had the measure."""
    return share_over_runs(tally.by_stratum(key))


def _occurrences_as_json(tally: PlaytestTally, key: MeasureKey) -> dict[str, Any]:
    """Return how many times something came up, in how many games, and in what share of all games."""
    total = tally.total(key)
    return {
        "times": total.amounts,
        "games": total.games,
        "share": share_over_runs(tally.occurrences_by_stratum(key)),
    }


def _role_as_json(tally: PlaytestTally, role: str) -> dict[str, Any]:
    by_player, by_game = tally.total(("role", role)), tally.total(("any with role", role))
    return {
        "dealt": by_player.weights,
        "won": by_player.amounts,
        "won_alone": tally.total((alone_kind("role"), role)).games,
        "games_dealt": by_game.games,
        "games_won": by_game.amounts,
        "games_held_by_all": tally.total(("role held by all", role)).games,
        "share": _share_as_json(tally, ("any with role", role)),
        "share_alone": estimate_share(tally.total((alone_kind("role"), role)).games, by_game.games).as_json(),
    }


def _splits_as_json(experiment: PlaytestExperiment, tally: PlaytestTally) -> dict[str, Any]:
    setup, cells = experiment.described_setup, dict[str, dict[str, Any]]()
    for subject in tally.subjects("any in split"):
        (row, _, column), key = subject.partition(SUBJECT_SEPARATOR), ("any in split", subject)
        total = tally.total(key)
        cells.setdefault(row, {})[column] = {
            "games": total.games,
            "won": total.amounts,
            "share": _share_as_json(tally, key),
        }
    return {
        "names": [split.name for split in parse_splits(experiment.book, setup.players, setup.by)],
        "cells": cells,
    }


# The text and the charts, which are made from the JSON


def setup_paragraphs(data: Mapping[str, Any]) -> Iterator[str]:
    """Yield the sentences that say which bots, options, model and odds were played, from a report's JSON."""
    yield f"Bots, by seat: {', '.join(data['bots'])}."
    if data["learning"] and data["learning"]["text"]:
        yield data["learning"]["text"]
    if data["options"]:
        yield f"Options: {' '.join(f'{name}={value}' for name, value in data['options'].items())}"
    if data["numbers"]:
        yield f"Numbers: {' '.join(f'{name}={value}' for name, value in data['numbers'].items())}"
    if data["fixed"]:
        yield f"Fixed: {' '.join(data['fixed'])}"
    model = "table" if data["model"] == "table" else "odds, with no positions"
    yield f"Model: {model}. {data['why_this_model'] or ''}"
    yield from table_paragraphs(data)
    if data["unmodelled"]:
        yield f"Cards that change nothing in this model: {listing(data['unmodelled'])}."
    for name, odds in data["odds"].items():
        if odds["used"]:
            levels = data.get("odds_at")
            spread = f" (low {levels['low'][name]:g}%, high {levels['high'][name]:g}%)" if levels else ""
            yield f"odds.{name}={odds['percent']:g}%{spread}: {odds['text']}."


def estimate_in(data: Mapping[str, Any]) -> IntervalEstimate:
    """Return the estimate that a JSON object holds as `value`, `low` and `high`."""
    return IntervalEstimate(data["value"], data["low"], data["high"])


def _bar_chart(
    title: str, estimates: Mapping[str, Mapping[str, Any]], unit: str = SHARE, footnotes: Iterable[str] = ()
) -> EstimateChart:
    def note_on(estimate: Mapping[str, Any]) -> str:
        ends = [f"{100 * end:.1f}%" if unit == SHARE else f"{end:.2f}" for end in estimate.get("runs", ())]
        return f"depends on the run of learning: {' to '.join(ends)}" if ends else ""

    entries = [
        EstimateChartEntry(label, estimate_in(each), note=note_on(each)) for label, each in estimates.items()
    ]
    return EstimateChart(title, EstimateChartStyle.BARS, unit, entries, footnotes=[*footnotes])


def _split_chart(names: list[str], cells: Mapping[str, Mapping[str, Any]]) -> EstimateChart:
    if len(names) == 1:
        shares = {f"{group} ({row['']['games']:,})": row[""]["share"] for group, row in cells.items()}
        return _bar_chart(f"Wins by {names[0]}", shares)
    title = f"Wins in %, by {names[0]} down and {names[1]} across, ± the longer arm of the interval"
    entries = [
        EstimateChartEntry(label, estimate_in(cell["share"]), column=column)
        for label, row in cells.items()
        for column, cell in row.items()
    ]
    return EstimateChart(
        title,
        EstimateChartStyle.MARGIN_MATRIX,
        SHARE,
        entries,
        columns=sorted({each.column for each in entries}),
    )


def _charts(data: Mapping[str, Any]) -> Iterator[EstimateChart]:
    """Yield the charts of a simulation, some of which may be empty."""
    shares, never = data["shares"], data["never"]
    wins = {f"seat {seat}": share for seat, share in enumerate(shares["seats"], 1)}
    wins |= {"shared win": shares["shared_wins"], "draw or no winner": shares["no_winner"]}
    left_out = (
        f"Left out of these, since the model cannot decide them: {name} ({games:,})."
        for name, games in data["left_out"].items()
        if games
    )
    yield _bar_chart("Wins", wins, footnotes=left_out)
    roles = {
        f"{name} ({role['games_dealt']:,})": role["share"]
        for name, role in data.get("roles", {}).items()
        if role["dealt"]
    }
    yield _bar_chart("Wins by role, of the games in which it was dealt against other roles", roles)
    if any(role["won_alone"] != role["games_won"] for role in data.get("roles", {}).values()):
        alone = {name: role["share_alone"] for name, role in data["roles"].items() if role["dealt"]}
        yield _bar_chart("Sole wins by role, of the same games", alone)
    if "by" in data:
        yield _split_chart(**data["by"])
    for key, words, unit in (("share", "the share of games", SHARE), ("mean", "the mean", NUMBER)):
        measures = {name: measure[key] for name, measure in data["measures"].items() if key in measure}
        yield _bar_chart(f"The file's own measures: {words}", measures, unit)
    yield _bar_chart("How games ended", {name: ending["share"] for name, ending in data["endings"].items()})
    yield _bar_chart(
        "When games ended", {f"turn {turn}": each["share"] for turn, each in data["last_turn"].items()}
    )
    yield _bar_chart("VP by seat", {f"seat {seat}": vp for seat, vp in data["vp_by_seat"].items()}, NUMBER)
    by_turn = {f"turn {turn}": vp for turn, vp in data["vp_by_turn"].items()}
    yield _bar_chart("VP by turn, of all players together", by_turn, NUMBER)
    by_rule = {name: vp for name, vp in data["vp_by_rule"].items() if name not in data["tiers"]}
    never_scored = [f"Never scored: {'; '.join(never['rules'])}."] if never["rules"] else []
    yield _bar_chart("VP by rule, in a game", by_rule, NUMBER, never_scored)
    for section, title in _SECTION_TITLES.items():
        seen = {
            name + ("" if section == "goals" else f" (×{each['times']:,})"): each["share"]
            for name, each in data[section].items()
            if each["games"]
        }
        unseen = [f"Never: {'; '.join(never[section])}."] if never[section] else []
        yield _bar_chart(f"{title}: the share of games with each" if seen else title, seen, footnotes=unseen)

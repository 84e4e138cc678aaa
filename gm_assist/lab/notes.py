"""Says how a study's games go: their endings and length, the race for VP, and what never comes up."""

from collections.abc import Iterator

from gm_assist.lab.measures import Measure, cells_for, figure_for, measures_of
from gm_assist.lab.report import NUMBER, SHARE, Chart, Headline, Matrix, Row, amount, with_interval
from gm_assist.lab.sentences import what_it_depends_on, with_players
from gm_assist.lab.sums import together
from gm_assist.lab.trial import Trial
from gm_assist.playtest.findings import can_happen
from gm_assist.text import counted, listing

_SECTIONS = {
    "goals": "way to win",
    "actions": "action",
    "cards": "card",
    "tiers": "tier",
    "vp_by_rule": "score",
}
_OFTEN_UNDECIDED = 0.25
_MOST_NAMED = 8


def never_came_up(trial: Trial) -> dict[str, list[str]]:
    def is_missed(section: str, name: str) -> bool:
        return (section, name) not in trial.came_up and bool(
            section != "actions" or trial.book.actions[name].phases
        )

    return {
        section: never
        for section, names in can_happen(trial.book).items()
        if trial.done and (never := [trial.worded(one) for one in names if is_missed(section, one)])
    }


def _note(trial: Trial, measure: Measure) -> Headline:
    figures = {
        arm: one
        for arm, sums in enumerate(trial.sums)
        if (one := figure_for(sums, measure.key, measure.unit))
    }
    parts = [
        with_interval(figure, measure.unit) + with_players(trial, [arm]) for arm, figure in figures.items()
    ]
    if not together(cell for sums in trial.sums for cell in cells_for(sums, measure.key)).scatter > 1e-9:
        value = next(iter(figures.values())).value
        how = ("always" if value else "never") if measure.unit == SHARE else f"always {value:g}"
        parts = [f"{how}, in {counted(sum(one.games for one in figures.values()), 'game')}"]
    elif len(figures) > 3:
        parts = [f"from {parts[0]} to {parts[-1]}"]
    last = max(figures)
    depends = what_it_depends_on(figures[last], measure.unit)
    if len(figures) > 1:
        depends = depends.replace(" It runs", f" With {trial.arms[last].label} it runs")
    return Headline(
        "course", "", f"{measure.name}:", f"{listing(parts)}.{depends}", trial.typical(last, measure.key)
    )


def warnings_of(trial: Trial) -> Iterator[Headline]:
    """What is bad enough to stand among the findings."""
    key = "course", "no winner"
    figures = {arm: one for arm, sums in enumerate(trial.sums) if (one := figure_for(sums, key, SHARE))}
    if often := {arm: figure for arm, figure in figures.items() if figure.low > _OFTEN_UNDECIDED}:
        parts = (
            f"{amount(figure.value, SHARE)}%{with_players(trial, [arm])}" for arm, figure in often.items()
        )
        yield Headline(
            "course", "", "Many games have no winner:", f"{listing(parts)}.", trial.typical(max(often), key)
        )


def notes_of(trial: Trial) -> Iterator[Headline]:
    yield from (_note(trial, one) for one in measures_of(trial))
    if trial.done and not trial.book.schedule.is_scored:
        yield Headline(
            "course", "", "There are no VP,", "so nobody leads, and the winner is known only at the end."
        )
    for name in sorted({name for sums in trial.sums for name in sums.subjects("left out")}):
        yield _note(
            trial, Measure(("left out", name), f"Left out, since the model cannot decide {name}", SHARE)
        )
    for section, names in never_came_up(trial).items():
        named = (
            [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
            if len(names) > _MOST_NAMED + 1
            else names
        )
        lead = (
            f"The {_SECTIONS[section]} that never came up:"
            if len(names) == 1
            else f"Never came up, by {_SECTIONS[section]}:"
        )
        yield Headline("never", "", lead, f"{'; '.join(named)}.")


def _by_turn(trial: Trial, kind: str, title: str) -> Iterator[Chart | Matrix]:
    for arm, sums in enumerate(trial.sums):
        turns = sorted(sums.subjects(kind), key=int)
        rows = [Row(f"turn {turn}", one) for turn in turns if (one := figure_for(sums, (kind, turn), SHARE))]
        if len(rows) > 1 and arm == len(trial.arms) - 1:
            yield Chart("course", title + with_players(trial, [arm]), SHARE, rows)


def course_charts(trial: Trial) -> Iterator[Chart | Matrix]:
    """For the most players."""
    arm = len(trial.arms) - 1
    for title, kinds in (("How games end", ("ending",)), ("The file's own measures", ("own",))):
        for unit in (SHARE, NUMBER):
            own = (one for one in measures_of(trial) if one.key[0] in kinds and one.unit == unit)
            rows = [
                Row(trial.worded(one.key[1]), figure)
                for one in own
                if (figure := figure_for(trial.sums[arm], one.key, unit))
            ]
            if rows:
                yield Chart(
                    "course",
                    title + with_players(trial, [arm]) + ("" if unit == SHARE else ", as means"),
                    unit,
                    rows,
                )
    yield from _by_turn(trial, "last turn", "When games end")
    yield from _by_turn(trial, "leader after", "How often the leader after each turn goes on to win")

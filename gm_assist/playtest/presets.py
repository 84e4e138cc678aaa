"""The four kinds of experiment, `simulate`, `compare`, `study` and `sweep`, and what each measures."""

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest import designs, samples
from gm_assist.playtest.comparison_report import comparison_report
from gm_assist.playtest.experiment import (
    ExperimentKind,
    PlaytestExperiment,
)
from gm_assist.playtest.findings import is_settled
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.role_stories import sample_role_stories
from gm_assist.playtest.samples import StatisticsToCollect
from gm_assist.playtest.simulation_report import simulation_report
from gm_assist.playtest.study_report import study_report
from gm_assist.playtest.sweep_report import sweep_report


def create_experiment(
    book: Rulebook, plan: ExperimentUserChoices, jobs: int | None = None
) -> PlaytestExperiment:
    """Return the experiment that a plan asks for, ready to play. A wrong plan raises `InvalidInput`."""
    return PlaytestExperiment(PRESETS[plan.preset], book, plan, jobs)


_COUNTING_SAMPLERS = (
    samples.sample_result,
    samples.sample_ending,
    samples.sample_counts,
    samples.sample_names_in_play,
)
_SIMULATION_SAMPLERS = (
    *_COUNTING_SAMPLERS,
    samples.sample_wins_by_player,
    samples.sample_sole_winner,
    samples.sample_wins_by_game,
    samples.sample_totals,
)
_COMPARISON_SAMPLERS = (*_COUNTING_SAMPLERS, samples.sample_wins_by_game)
_SWEEP_SAMPLERS = (*_COUNTING_SAMPLERS, samples.sample_win_shares, samples.sample_race_for_vp)
_STUDY_SAMPLERS = (
    *_SWEEP_SAMPLERS,
    sample_role_stories,
    samples.sample_role_pair,
    samples.sample_luck,
    samples.sample_handicap,
)

PRESETS = {
    "simulate": ExperimentKind(
        designs.design_simulation, StatisticsToCollect(_SIMULATION_SAMPLERS), simulation_report
    ),
    "compare": ExperimentKind(
        designs.design_comparison,
        StatisticsToCollect(_COMPARISON_SAMPLERS, compare_pair=samples.sample_changes_and_baseline),
        comparison_report,
    ),
    "study": ExperimentKind(
        designs.design_study, StatisticsToCollect(_STUDY_SAMPLERS, traced=True), study_report, is_settled
    ),
    "sweep": ExperimentKind(
        designs.design_sweep,
        StatisticsToCollect(_SWEEP_SAMPLERS, traced=True, compare_pair=samples.sample_changes),
        sweep_report,
    ),
}
"""Each kind of experiment, by the name of its command."""

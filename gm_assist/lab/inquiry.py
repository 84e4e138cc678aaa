"""Runs a trial as a study or as a sweep, whichever its plan is."""

from collections.abc import Generator

from gm_assist.lab.findings import has_settled
from gm_assist.lab.report import Report
from gm_assist.lab.study import study_report
from gm_assist.lab.sweep import sweep_report
from gm_assist.lab.trial import Trial


def play(trial: Trial, *, beside_threads: bool = False) -> Generator[int, None, None]:
    """A sweep plays all its games, since every value needs the same ones."""
    return trial.run(
        lambda trial, arm: not trial.plan.sweep and has_settled(trial, arm), beside_threads=beside_threads
    )


def report_of(trial: Trial) -> Report:
    return sweep_report(trial) if trial.plan.sweep else study_report(trial)

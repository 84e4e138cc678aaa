"""Plays an experiment in a background thread, and keeps its latest report ready for the lab's screen."""

import time

from gm_assist.errors import GmError
from gm_assist.playtest.experiment import PlaytestExperiment
from gm_assist.playtest.report import PlaytestReport, with_changes_marked

_SECONDS_BETWEEN_REPORTS = 0.5


class BackgroundExperiment:
    """A playtesting experiment that is played in a background thread, with its latest report for the screen.

    The screen reads the attributes from its own thread, so each is only ever replaced whole.
    """

    def __init__(self, experiment: PlaytestExperiment, earlier_report: PlaytestReport | None = None) -> None:
        """Prepare the run. The earlier report is from before the scenario file was edited."""
        self.experiment, self.earlier_report = experiment, earlier_report
        self.report: PlaytestReport | None = None
        self.training_progress: float | None = None
        """The fraction of the tactician's training that is done, or None while it is not training."""
        self.finished = False

    @property
    def changed_settings(self) -> tuple[str, ...]:
        """The settings that this run tries out: a comparison's variant, or a sweep's fairest value so far."""
        plan = self.experiment.plan
        if plan.sweep:
            fairest = self.report and self.report.data["fairest"]
            return (*plan.settings, f"{plan.swept_option}={fairest}") if fairest else ()
        return () if plan.variant_book else (*plan.settings, *plan.variant_settings)

    def play(self) -> str | None:
        """Train the bots and play the games. Return the message of any error that stopped them."""
        experiment, next_report = self.experiment, 0.0
        try:
            for fraction in experiment.train(beside_threads=True):
                self.training_progress = fraction
            self.training_progress = None
            for _ in experiment.play(beside_threads=True):
                if time.monotonic() > next_report:
                    self._update_report()
                    next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        except (GmError, OSError) as error:
            experiment.stop = True
            return str(error)
        finally:
            self._update_report()
            self.training_progress, self.finished = None, True
        return None

    def _update_report(self) -> None:
        if self.experiment.games_played:
            report = self.experiment.report()
            self.report = with_changes_marked(report, self.earlier_report) if self.earlier_report else report

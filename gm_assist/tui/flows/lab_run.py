"""One study or sweep, played beside the screen that shows it."""

import time
from collections.abc import Sequence

from gm_assist.bots.tactics.lessons import lesson_for, recall
from gm_assist.bots.tactics.worths import Weights
from gm_assist.errors import GmError
from gm_assist.lab.changes import beside
from gm_assist.lab.inquiry import play, report_of
from gm_assist.lab.report import Report
from gm_assist.lab.trial import Trial

_SECONDS_BETWEEN_REPORTS = 0.5


class LabRun:
    """`play` is for a thread. The screen reads `report`, which is only ever replaced whole."""

    def __init__(self, trial: Trial, before: Report | None = None, learned: Sequence[Weights] = ()) -> None:
        """`before` and `learned` are of an earlier version of the file."""
        self.trial, self.before, self._learned = trial, before, learned
        self.report: Report | None = None
        self.learning: float | None = None
        self.finished = False

    def play(self) -> str | None:
        """Why the games stopped, if something went wrong."""
        trial, setup = self.trial, self.trial.arms[0].setups[0]
        try:
            lesson = lesson_for(trial.book, setup.model, setup.options)
            if self._learned and setup.needs_learning and not recall(trial.book, lesson):
                trial.borrow(self._learned)
            for share in trial.learn(beside_threads=True):
                self.learning = share
            self.learning, due = None, 0.0
            for _ in play(trial, beside_threads=True):
                if time.monotonic() > due:
                    self._renew()
                    due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
        except (GmError, OSError) as error:
            trial.stop = True
            return str(error)
        finally:
            self._renew()
            self.learning, self.finished = None, True
        return None

    def _renew(self) -> None:
        if self.trial.done:
            report = report_of(self.trial)
            self.report = beside(report, self.before) if self.before else report

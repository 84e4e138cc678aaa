"""Has the tactician learn a scenario in the background, while people play against what it knows so far."""

from contextlib import closing
from functools import partial

from gm_assist.bots.minds import Minds
from gm_assist.bots.tactics.lessons import Lesson, keep
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError
from gm_assist.playtest.processes import all_cores
from gm_assist.playtest.teaching import teach
from gm_assist.tui.flows.host import GameHost


class Learning:
    """One lesson at a time."""

    def __init__(self, host: GameHost, book: Rulebook, minds: Minds) -> None:
        self._host, self._book, self._minds = host, book, minds
        self._lesson: Lesson | None = None
        self.share: float | None = None
        """How much is done, while it is at work."""

    def follow(self) -> None:
        """Begins on whatever the bots are going without."""
        if (lesson := self._minds.unlearned) and lesson != self._lesson:
            self._lesson, self.share = lesson, 0
            self._host.in_background(partial(self._learn, lesson), partial(self._learned, lesson))

    def stop(self) -> None:
        self._lesson = None

    def _learn(self, lesson: Lesson) -> list[Weights]:
        """Learn a lesson, in a thread. Return no weights if it is stopped."""
        try:
            with closing(teach(self._book, lesson, all_cores(), beside_threads=True)) as teaching:
                for progress in teaching:
                    if self._lesson != lesson:
                        return []
                    self.share = progress.share
        except GmError as error:
            self.share = None
            raise GmError(f"The bots have stopped learning, and play on as they are. {error}") from None
        keep(self._book, lesson, progress.runs)
        return progress.runs

    def _learned(self, lesson: Lesson, runs: list[Weights]) -> None:
        if runs:
            self.share = None
            self._minds.take(lesson, runs)

"""The bots of one live game, with the best that has been learned of its scenario so far."""

from gm_assist.bots.kinds import TACTICIANS, make_bot
from gm_assist.bots.policies import Bot
from gm_assist.bots.tactics.lessons import RUNS, Lesson, lesson_for, nearest, recall
from gm_assist.bots.tactics.policy import Policy
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.view import TabletopView


class Minds:
    """Nothing is read until a tactician is first asked for."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._lesson: Lesson | None = None
        self._weights: Weights = {}
        self._bots: dict[str, Bot] = {}
        self.unlearned: Lesson | None = None
        """What the tacticians are going without."""

    def bot(self, kind: str) -> Bot:
        if kind in TACTICIANS:
            self._recall()
        return self._bots.get(kind) or self._bots.setdefault(kind, make_bot(kind, self._weights, live=True))

    def policy(self) -> Policy:
        policy = self.bot("tactician")
        assert isinstance(policy, Policy)
        return policy

    def take(self, lesson: Lesson, runs: list[Weights]) -> None:
        """Each game has one of the runs, so that opponents differ."""
        if lesson == self._lesson:
            self._weights, self._bots, self.unlearned = runs[self._game.seed % RUNS], {}, None

    def _recall(self) -> None:
        view, book = View(self._game, TABLE), self._game.book
        lesson = lesson_for(book, "table" if TabletopView(view).mode() else "odds", view.options())
        if lesson != self._lesson:
            self._lesson, runs = lesson, recall(book, lesson)
            self.take(lesson, runs or nearest(book, lesson))
            self.unlearned = None if runs else lesson

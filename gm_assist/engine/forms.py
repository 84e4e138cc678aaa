"""Builds a command from answers to one question at a time, asked from the action's own definition."""

from gm_assist.engine.actions import ACTOR, Action, Command, refusal, situation
from gm_assist.engine.game import Game
from gm_assist.engine.questions import BY_THE_APP, Interview, Question
from gm_assist.scenario.types import Args, Value


class Form:
    """It keeps only the answers and asks again from the top, so going back is forgetting the last one."""

    def __init__(self, game: Game, viewer: int, action: Action, *, forced: bool = False) -> None:
        self._game, self.viewer, self.action, self.forced = game, viewer, action, forced
        self._answers: list[Value] = []
        self.actor = self._obvious_actor() if action.has_actor else None
        """Whose move it is, where that needs no asking."""
        self.trail: list[tuple[str, str]] = []
        """Each question so far, with its answer in words."""
        self.step = self._replay(self._answers)
        """The open question, or the finished command."""

    def answer(self, value: Value) -> None:
        """Raises a `Refusal`, and stays as it was, if the answer will not do."""
        question = self.step
        assert isinstance(question, Question)
        self.step = self._replay([*self._answers, value])
        self._answers.append(value)
        labels = {choice.value: choice.label for choice in question.choices}
        picked = value if question.style == "several" else [value]
        self.trail.append((question.prompt, ", ".join(labels.get(item, str(item)) for item in picked)))

    def back(self) -> bool:
        if not self._answers:
            return False
        del self._answers[-1], self.trail[-1]
        self.step = self._replay(self._answers)
        return True

    def overrule(self) -> None:
        self.forced = True
        self.step = self._replay(self._answers)

    def _replay(self, answers: list[Value]) -> Question | Command:
        interview = self._interview()
        try:
            question = next(interview)
            for answer in answers:
                question = interview.send(answer)
        except StopIteration as finished:
            return Command(self.action.name, finished.value, self.forced)
        return question

    def _interview(self) -> Interview:
        action, things, wording = self.action, self._game.state.things, self._game.book.wording
        args: Args = {}
        for param in action.params:
            at = situation(action, param, things, args, self.forced, wording)
            value: Value
            if param.name == ACTOR and self.actor:
                value = self.actor
            else:
                value = yield from param.interview(at)
            if value != BY_THE_APP:
                if error := at.refusal(value):
                    raise error
                args = {**args, param.name: value}
        return args

    def _obvious_actor(self) -> int | None:
        """The viewer; or the one player whose go it is to make an open choice."""
        if self.viewer > 0:
            return self.viewer
        if self.action.owed is None or self.forced:
            return None
        things = self._game.state.things
        able = [
            seat
            for seat in self.action.params[0].options(things, {})
            if not refusal(self.action, things, {ACTOR: seat}, False, self._game.book.wording)
        ]
        return able[0] if len(able) == 1 else None

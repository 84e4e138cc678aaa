"""The list of every saved game."""

from collections.abc import Sequence
from functools import partial

from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.journal.saves import Summary, summarise
from gm_assist.journal.versions import Version
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.text.saves import describe_save

SAVES_AT_ONCE = 20


class SavedGames(Pick):
    """Its keys work at once, and each file's name gives way to its game once that has been read."""

    def __init__(self, host: GameHost, saves: Sequence[Version], start: int) -> None:
        self._host, self._saves, self._end = host, saves, start + SAVES_AT_ONCE
        self._page = saves[start : self._end]
        super().__init__(
            "Saved games",
            self._listing([save.path.name for save in self._page]),
            lambda run: run(),
            wide=True,
        )

    def start(self) -> None:
        super().start()
        self.host.in_background(partial(summarised, self._page), self._describe)

    def _describe(self, summaries: list[Summary]) -> None:
        if self in self._host.pages:
            self.asking.ask(self._listing(list(map(describe_save, summaries))), again=True)

    def _listing(self, labels: Sequence[str]) -> Question:
        choices = [
            Choice(partial(self._host.resume, save.path), label)
            for save, label in zip(self._page, labels, strict=True)
        ]
        if len(self._saves) > self._end:
            choices.append(
                Choice(
                    lambda: self._host.open_page(SavedGames(self._host, self._saves, self._end)),
                    "Older games…",
                )
            )
        return Question("Which game?", "pick", tuple(choices))


def summarised(saves: Sequence[Version]) -> list[Summary]:
    return [summarise(save) for save in saves]

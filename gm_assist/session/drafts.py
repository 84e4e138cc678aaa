"""Keeps text that was typed at the laptop but not yet sent, in memory and separately for each viewer.

A draft is no part of the game: it is not saved, and no view, log line or refusal depends on it.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from gm_assist.engine.arguments.questions import FormQuestion
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.events import FieldChangedEvent
from gm_assist.engine.model.viewers import TABLE, Viewer
from gm_assist.engine.rules.action import Action
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.menus import ActionMenu
from gm_assist.scenario.field_store import GAME


@dataclass(eq=False)
class UnsentTextDraft:
    """One piece of unsent text. An input updates it at every key press, so no interruption can lose it."""

    text: str = ""

    def discard(self) -> None:
        self.text = ""


class ViewerTextDrafts:
    """One viewer's unsent texts, grouped by the place where each was typed. A place can hold several."""

    def __init__(self) -> None:
        self._by_place = defaultdict[Hashable, list[UnsentTextDraft]](list)

    def unsent(self, place: Hashable) -> list[UnsentTextDraft]:
        """List the drafts of a place that hold any words, the oldest first."""
        return [draft for draft in self._by_place[place] if draft.text.strip()]

    def add(self, place: Hashable, text: str = "") -> UnsentTextDraft:
        """Begin and return a new draft in a place. The place's older drafts are offered again once it is
        gone.
        """
        self._by_place[place].append(draft := UnsentTextDraft(text))
        return draft

    def resume(self, place: Hashable) -> UnsentTextDraft:
        """Return the newest draft of a place, or a new empty draft if the place has none."""
        return unsent[-1] if (unsent := self.unsent(place)) else self.add(place)


class UnsentTextStore:
    """The store of all unsent text since the app was started, by game and by viewer."""

    def __init__(self) -> None:
        self.outside_games = ViewerTextDrafts()
        self._by_viewer = defaultdict[Hashable, ViewerTextDrafts](ViewerTextDrafts)

    def of(self, game: Game, viewer: Viewer) -> ViewerTextDrafts:
        """Return one viewer's drafts in one game. They are still there when the game is opened again."""
        names_and_options = repr(
            [event for event in game.opening.events if isinstance(event, FieldChangedEvent)]
        )
        return self._by_viewer[game.seed, names_and_options, viewer, _joined_at(game, viewer)]


def _joined_at(game: Game, viewer: Viewer) -> int:
    """Return the serial number of the step that seated a latecomer, or 0 for any other viewer.

    This tells two latecomers apart when an undo gives the second the seat that the first had.
    """
    if viewer <= game.opening.players:
        return 0
    seated = (past.serial for past in game.done if viewer in past.after.things[GAME]["players"])
    return next(seated, 0)


def place_of_answer(game: Game, viewer: Viewer, action: Action, prompt: str) -> Hashable:
    """Return the key under which drafts for one question of an action are kept.

    On a private screen, the `note` and `memo` commands share their drafts.
    """
    is_private_note = viewer != TABLE and action.name == "note"
    return (game.book.builtin("memo") if is_private_note else action).name, prompt


def place_of_private_note(game: Game) -> Hashable:
    """Return the key under which the drafts of a player's private note are kept."""
    memo = game.book.builtin("memo")
    return memo.name, memo.params[-1].prompt


class FormQuestionDrafts:
    """The unsent text for each of the text questions in one open form."""

    def __init__(self, store: UnsentTextStore, game: Game, form: CommandForm) -> None:
        self._game, self._form = game, form
        self._drafts = store.of(game, form.viewer) if _drafts_outlast(game, form) else ViewerTextDrafts()
        self._asked: dict[tuple[int, str], UnsentTextDraft] = {}

    def for_open_question(self) -> UnsentTextDraft | None:
        """Return the draft for the question that the form is asking, or None if it does not ask for text."""
        form, question = self._form, self._form.step
        if not isinstance(question, FormQuestion) or question.style != "text":
            return None
        if (key := (len(form.trail), question.prompt)) not in self._asked:
            place = place_of_answer(self._game, form.viewer, form.action, question.prompt)
            earlier = [draft for (step, _), draft in self._asked.items() if step < len(form.trail)]
            draft = self._drafts.resume(place)
            self._asked[key] = self._drafts.add(place) if draft in earlier else draft
        return self._asked[key]

    def discard_sent(self) -> None:
        """Discard the drafts that became the form's answers, once its command has been carried out."""
        for step, (prompt, _) in enumerate(self._form.trail):
            if draft := self._asked.get((step, prompt)):
                draft.discard()


def _drafts_outlast(game: Game, form: CommandForm) -> bool:
    """Say whether a form's drafts are kept after the form closes.

    A secret that is typed at the table has no one owner to come back to. A flip or a roll belongs to its
    moment, and an old one could run into the next.
    """
    menu, action = ActionMenu(game, form.viewer), form.action
    if form.viewer == TABLE and (menu.is_private(action) or menu.carries_secret(action)):
        return False
    return any(param.is_text for param in action.params) or not any(param.chance for param in action.params)

"""What one viewer may know of a game. It is built up from what they see, and only when asked for."""

from typing import Any

from gm_assist.engine.views.as_json import view_as_json
from gm_assist.engine.views.facts import FactsView
from gm_assist.engine.views.log import LogView
from gm_assist.engine.views.notes import NotesView
from gm_assist.engine.views.outcome import OutcomeView
from gm_assist.engine.views.progress import ProgressView
from gm_assist.engine.views.scores import ScoreView
from gm_assist.engine.views.viewpoint import Viewpoint


class View(Viewpoint):
    """All that screens, phones and reports get. A mechanic's section is made from it: `HandView(view)`."""

    @property
    def progress(self) -> ProgressView:
        return ProgressView(self)

    @property
    def notes(self) -> NotesView:
        return NotesView(self)

    @property
    def scores(self) -> ScoreView:
        return ScoreView(self)

    @property
    def facts(self) -> FactsView:
        return FactsView(self)

    @property
    def log(self) -> LogView:
        return LogView(self)

    @property
    def outcome(self) -> OutcomeView:
        return OutcomeView(self)

    def as_json(self) -> dict[str, Any]:
        return view_as_json(self)

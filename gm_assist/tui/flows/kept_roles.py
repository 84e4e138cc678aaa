"""Keeping and forgetting sets of roles on screen. The file is read and written in workers."""

from collections.abc import Callable
from functools import partial

from gm_assist.engine.arguments.questions import Question
from gm_assist.session.role_sets import RoleSet, forget_set, keep_set, kept_sets, spelling_of
from gm_assist.text import quoted
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.host import GameHost


class KeptRolesFlow:
    """The kept sets as they were last read, and the questions that change them."""

    def __init__(self, host: GameHost) -> None:
        self._host = host
        self.sets: dict[str, RoleSet] = {}

    def read(self) -> None:
        self._host.in_background(kept_sets, self._take)

    def ask_to_keep(self, roles: RoleSet) -> None:
        question = Question("What is this set called?", "text")
        self._host.open_page(Pick("Keep this set", question, partial(self._keep, roles)))

    def ask_to_forget(self, name: str) -> None:
        forget = partial(self._change, partial(forget_set, name), f"Forgot {quoted(name)}.")
        words = [f"{name}: {self.sets[name].described()}"]
        self._host.open_page(Confirm("Forget this set", words, "Yes, forget it", forget))

    def _keep(self, roles: RoleSet, name: str) -> None:
        def keep(replace: bool) -> None:
            self._change(partial(keep_set, name, roles, replace=replace), f"Kept {quoted(name)}.")

        twin = spelling_of(name, self.sets)
        if twin is None or self.sets[twin] == roles:
            return keep(False)
        words = [f"{quoted(twin)} is already kept, as: {self.sets[twin].described()}"]
        return self._host.open_page(Confirm("Keep this set", words, "Yes, replace it", partial(keep, True)))

    def _change(self, change: Callable[[], object], done: str) -> None:
        def work() -> dict[str, RoleSet]:
            change()
            return kept_sets()

        self._host.in_background(work, partial(self._take, done=done))

    def _take(self, sets: dict[str, RoleSet], done: str = "") -> None:
        self.sets = sets
        if done:
            self._host.page.tell(done)

"""The screen that deals a typed list of roles with no scenario file, and stores such lists for next time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.widgets import Button, OptionList, SelectionList

from gm_assist.engine.arguments.questions import FormQuestion
from gm_assist.engine.arguments.words import SEPARATORS
from gm_assist.engine.run.game import Game
from gm_assist.errors import GmError, InvalidInput
from gm_assist.session.any_roles import new_deal
from gm_assist.session.role_lists import EXAMPLE
from gm_assist.session.role_sets import (
    RoleSet,
    forget_set,
    keep_set,
    kept_sets,
    on_one_line,
    parse_roles,
    spelling_of,
)
from gm_assist.session.roster import read_roster, roster_from_line, spell_roster
from gm_assist.text import is_plain, listing, quoted
from gm_assist.tui.dialogs import ConfirmDialog, QuestionDialog
from gm_assist.tui.home.new_game import OptionSelect
from gm_assist.tui.page import AppInterfaceForPages, BasePage, back
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, StyledLine, line, styled
from gm_assist.tui.widgets.inputs import TextInput, UnsubmittedFormValues
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import HeaderBar, TextPanel, retitle

_LONGEST_LIST = 1200
_REFEREE = {"no": "No: nobody can see another's role.", "yes": "Yes: one person may see every role."}


class CommaListInput(TextInput):
    """A one-line input for a list. Pasted rows or columns are rewritten as one line by `on_one_line`."""

    @dataclass
    class PastedIntoListInput(Message):
        """The message that text was pasted into a list's input.

        The screen handles it, to show any refusal.
        """

        field: "CommaListInput"
        text: str

    def __init__(self, value: str, placeholder: str, on_one_line: Callable[[str], str]) -> None:
        super().__init__(value, most=_LONGEST_LIST, placeholder=placeholder)
        self._on_one_line = on_one_line

    def on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()
        self.post_message(self.PastedIntoListInput(self, event.text))

    def take_paste(self, text: str) -> None:
        """Insert pasted text at the cursor: a single line as it is, and rows or columns as a list."""
        start, end = sorted(self.selection)
        before, after, text = self.value[:start], self.value[end:], text.strip("\r\n")
        if not is_plain(text) or len(text) > _LONGEST_LIST:
            text = self._on_one_line(text)
            text = f", {text}" if before.strip() and before.rstrip()[-1] not in SEPARATORS else text
            text = f"{text}, " if after.strip() and after.lstrip()[0] not in SEPARATORS else text
        if len(before + text + after) > _LONGEST_LIST:
            raise InvalidInput(
                f"That is too long for one deal: a list has at most {_LONGEST_LIST:,} characters."
            )
        self.replace(text, start, end)


class CustomRolesDealScreen(BasePage):
    """The form that deals a typed list of roles to a typed list of players, with no scenario file.

    Enter goes from field to field, and deals from the button.
    """

    CSS_PATH = "../styles/any_roles.tcss"
    BINDINGS: ClassVar = [
        Binding("enter", "onward", "Next", priority=True, key_display="Enter"),
        Binding("up", "move(-1)", "Move", priority=True, key_display="↑↓"),
        Binding("down", "move(1)", show=False, priority=True),
        Binding("ctrl+s", "deal", "Deal now"),
        Binding("ctrl+k", "keep", "Keep this set", priority=True),
        Binding("delete,backspace", "forget", "Forget", key_display="Del"),
        back(),
    ]
    AUTO_FOCUS = ""
    interruptible = False

    def __init__(
        self,
        roles: RoleSet | None = None,
        names: Sequence[str] = (),
        *,
        referee: bool = False,
    ) -> None:
        super().__init__()
        self._sets = StoredRoleSetsFlow(self.host)
        self._header, self._kept, self._no_sets = HeaderBar(), KeyMenu(), TextPanel()
        defaults = {
            "roles": roles.spelled() if roles else "",
            "names": spell_roster(names),
            "knowing": sorted(roles.knowing if roles else ()),
            "referee": "yes" if referee else "no",
        }
        self._draft = draft = UnsubmittedFormValues(self.host.drafts.outside_games, "any roles", defaults)
        self._roles = CommaListInput(draft.values["roles"], f"e.g. {EXAMPLE}", on_one_line)
        self._names = CommaListInput(
            draft.values["names"],
            "Names, between commas or spaces",
            lambda text: spell_roster(read_roster(text)),
        )
        self._knowing_list = SelectionList[str](compact=True)
        self._knowing_label = _label("Which roles know each other?", "Space ticks")
        self._referee = OptionSelect(_REFEREE, draft.values["referee"])
        self._preview, self._button = TextPanel(id="pile"), Button("Deal", compact=True)
        self._knowing = set[str](draft.values["knowing"])
        """The roles whose players are to know each other. A role stays here while its name is retyped."""
        self._shared: list[str] = []
        """The roles that several players get, which are the ones that can be ticked as knowing each other."""
        self._dealing = False

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            with VerticalScroll(id="kept", classes="box", can_focus=False) as box:
                retitle(box, "Kept sets")
                yield from (self._no_sets, self._kept)
            with VerticalScroll(id="form", classes="box", can_focus=False) as box:
                retitle(box, "This deal")
                yield from (_label("Which roles?", '"..." fills the seats left'), self._roles)
                yield from (_label("Who is playing?"), self._names, self._preview)
                yield from (self._knowing_label, self._knowing_list)
                yield from (_label("Is there a neutral referee?"), self._referee, self._button)

    def start(self) -> None:
        self._header.title, self._header.middle = "Any roles", styled("Just deal", STRONG)
        self.set_focus(self._button if self._names.value and not self._draft.is_resumed else self._roles)
        self.tell(self._draft.NOTICE if self._draft.is_resumed else "")
        self._sets.read()

    def redraw_key(self) -> object:
        return self._entered(), self._sets.sets

    def draw(self) -> None:
        self._draft.keep(self._entered())
        sets = self._sets.sets
        items = [
            MenuItem(None, styled(name, STRONG), partial(self._use_kept_set, name), detail=roles.described())
            for name, roles in sets.items()
        ]
        self._kept.show(items, min(self._kept.highlighted or 0, len(items) - 1) if items else None)
        self._kept.display = bool(sets)
        self._no_sets.show_or_hide([] if sets else [line("None yet. Ctrl+K keeps these roles.", MUTED)])
        retitle(self.query_one("#kept"), "Kept sets", "↑ comes here" if sets else "")
        if self.focused is self._kept and not sets:
            self.set_focus(self._roles)
        try:
            roles = parse_roles(self._roles.value)
        except InvalidInput as fault:
            self._list_shared_roles([])
            self._preview.show([line(str(fault), MUTED)] if self._roles.value.strip() else [])
        else:
            self._list_shared_roles(roles.shared)
            knowing = listing(self._role_set().knowing)
            ticked = [line(f"Know each other: {knowing}.", MUTED)] if knowing else []
            self._preview.show(_pile_lines(roles, self._names.value) + ticked)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "forget":
            return self.focused is self._kept
        if action in ("onward", "move"):
            return not self._referee.expanded  # its list has these keys
        return super().check_action(action, parameters)

    def on_input_changed(self) -> None:
        self.redraw()

    def on_select_changed(self) -> None:
        self.redraw()

    def on_comma_list_input_pasted_into_list_input(self, event: CommaListInput.PastedIntoListInput) -> None:
        self.host.act(partial(event.field.take_paste, event.text))

    def on_selection_list_selection_toggled(self, event: SelectionList.SelectionToggled[str]) -> None:
        self._knowing ^= {event.selection.value}
        self.redraw()

    def on_button_pressed(self) -> None:
        self.host.act(self.action_deal)

    def action_move(self, step: int) -> None:
        """Move the cursor up or down: through the items of a list, and from its end to the next field."""
        field = self.focused
        if isinstance(field, OptionList) and 0 <= (field.highlighted or 0) + step < field.option_count:
            field.highlighted = (field.highlighted or 0) + step
        else:
            self._step_through_fields(step)

    def action_onward(self) -> None:
        if self.focused is self._button:
            self.action_deal()
        elif self.focused is self._kept:
            self._kept.action_select()
        else:
            self._step_through_fields(1)

    def action_keep(self) -> None:
        self._sets.ask_to_keep(self._role_set())

    def action_forget(self) -> None:
        if self._kept.highlighted is not None:
            self._sets.ask_to_forget(list(self._sets.sets)[self._kept.highlighted])

    def action_deal(self) -> None:
        roles, names, options = self._role_set(), self._players(), {"referee": str(self._referee.value)}

        def prepare() -> Game | GmError:
            try:
                return new_deal(roles, names, options)
            except GmError as error:
                return error

        if not self._dealing:
            self._dealing = True
            self.host.in_background(prepare, self._begin)

    def _step_through_fields(self, step: int) -> None:
        """Move the focus to the next field that is shown, or with a negative `step` to the previous one.

        Textual's own order goes by position, so quick keys would skip a field that is not yet laid out.
        """
        fields = (self._kept, self._roles, self._names, self._knowing_list, self._referee, self._button)
        shown = [field for field in fields if field.display]
        index = next((index for index, field in enumerate(shown) if field is self.focused), -1)
        self.set_focus(shown[(index + step) % len(shown)])

    def _begin(self, game: Game | GmError) -> None:
        self._dealing = False
        if self.host.page is not self:  # Esc came first
            return
        if isinstance(game, GmError):
            raise game
        self.host.start_game(game, just_deal=True)
        self._draft.discard()

    def _entered(self) -> dict[str, object]:
        """Return what the form holds now, as its draft keeps it."""
        return {
            "roles": self._roles.value,
            "names": self._names.value,
            "knowing": sorted(self._knowing),
            "referee": self._referee.value,
        }

    def _role_set(self) -> RoleSet:
        roles = parse_roles(self._roles.value)
        return roles.with_knowing(self._knowing.intersection(roles.shared))

    def _players(self) -> list[str]:
        return roster_from_line(self._names.value)

    def _use_kept_set(self, name: str) -> None:
        roles = self._sets.sets[name]
        self._knowing = set(roles.knowing)
        self._list_shared_roles([])
        self._roles.replace_all(roles.spelled())
        self._list_shared_roles(roles.shared)
        self.set_focus(self._names)

    def _list_shared_roles(self, shared: list[str]) -> None:
        """List these roles with tick boxes, under the question of which roles know each other."""
        self._knowing_list.display = self._knowing_label.display = bool(shared)
        if shared != self._shared:
            self._shared = shared
            self._knowing_list.clear_options()
            self._knowing_list.add_options((styled(name), name, name in self._knowing) for name in shared)
            self._knowing_list.highlighted = 0 if shared else None


def _label(question: str, hint: str = "") -> TextPanel:
    label = TextPanel()
    label.show([StyledLine(styled(question, MUTED) + styled(f"  {hint}", FAINT))])
    return label


def _pile_lines(roles: RoleSet, players: str) -> list[StyledLine]:
    """Return a line that says how the roles and the players have been read, or why they do not fit."""
    try:
        if names := roster_from_line(players):
            return [line(f"✓ {roles.pile_in_words(len(names))}.", STRONG)]
    except InvalidInput as fault:
        return [line(str(fault), MUTED)]
    fewest, most = roles.player_counts[0], roles.player_counts[-1]
    sizes = str(fewest) if fewest == most else f"{fewest} to {most}"
    return [line(f"For {sizes} players: {roles.counts_in_words()}.", MUTED)]


class StoredRoleSetsFlow:
    """Holds the user's stored sets of roles, and opens the dialogs that store or forget a set.

    The file of sets is read and written in worker threads.
    """

    def __init__(self, host: AppInterfaceForPages) -> None:
        self.host = host
        self.sets: dict[str, RoleSet] = {}

    def read(self) -> None:
        """Read the stored sets in a worker thread, and put them in `sets`."""
        self.host.in_background(kept_sets, self._take_sets)

    def ask_to_keep(self, roles: RoleSet) -> None:
        """Ask for a name, and store a set of roles under it."""
        question = FormQuestion("What is this set called?", "text")
        self.host.open_page(QuestionDialog("Keep this set", question, partial(self._keep, roles)))

    def ask_to_forget(self, name: str) -> None:
        """Ask for confirmation, and delete the stored set with this name."""
        forget = partial(self._change, partial(forget_set, name), f"Forgot {quoted(name)}.")
        words = [f"{name}: {self.sets[name].described()}"]
        self.host.open_page(ConfirmDialog("Forget this set", words, "Yes, forget it", forget))

    def _keep(self, roles: RoleSet, name: str) -> None:
        def keep(replace: bool) -> None:
            self._change(partial(keep_set, name, roles, replace=replace), f"Kept {quoted(name)}.")

        twin = spelling_of(name, self.sets)
        if twin is None or self.sets[twin] == roles:
            return keep(False)
        words = [f"{quoted(twin)} is already kept, as: {self.sets[twin].described()}"]
        return self.host.open_page(
            ConfirmDialog("Keep this set", words, "Yes, replace it", partial(keep, True))
        )

    def _change(self, change: Callable[[], object], done: str) -> None:
        def work() -> dict[str, RoleSet]:
            change()
            return kept_sets()

        self.host.in_background(work, partial(self._take_sets, done=done))

    def _take_sets(self, sets: dict[str, RoleSet], done: str = "") -> None:
        self.sets = sets
        if done:
            self.host.page.tell(done)

"""The screen that deals any roles with no scenario file, and keeps sets of them for next time."""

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

from gm_assist.engine.arguments.words import SEPARATORS
from gm_assist.engine.run.game import Game
from gm_assist.errors import GmError, Invalid
from gm_assist.session.any_roles import new_deal
from gm_assist.session.role_lists import EXAMPLE
from gm_assist.session.role_sets import RoleSet, on_one_line, parse_roles
from gm_assist.session.roster import read_roster, roster_from_line, spell_roster
from gm_assist.text import is_plain, listing
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.flows.kept_roles import KeptRolesFlow
from gm_assist.tui.page import Page, back
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, Line, line, styled
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.inputs import OptionSelect, TextInput
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import Panel, retitle

_LONGEST_LIST = 1200
_REFEREE = {"no": "No: nobody can see another's role.", "yes": "Yes: one person may see every role."}


class ListInput(TextInput):
    """A list on one line. What is pasted into it is rewritten by `on_one_line`, or refused."""

    @dataclass
    class Pasted(Message):
        """Text was pasted into a field. The screen takes it, so that it can show a refusal."""

        field: "ListInput"
        text: str

    def __init__(self, value: str, placeholder: str, on_one_line: Callable[[str], str]) -> None:
        super().__init__(value, most=_LONGEST_LIST, placeholder=placeholder)
        self._on_one_line = on_one_line

    def on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()
        self.post_message(self.Pasted(self, event.text))

    def take_paste(self, text: str) -> None:
        """Insert one line as it is. Insert several lines, or columns, as the entries that they hold."""
        start, end = sorted(self.selection)
        before, after, text = self.value[:start], self.value[end:], text.strip("\r\n")
        if not is_plain(text) or len(text) > _LONGEST_LIST:
            text = self._on_one_line(text)
            text = f", {text}" if before.strip() and before.rstrip()[-1] not in SEPARATORS else text
            text = f"{text}, " if after.strip() and after.lstrip()[0] not in SEPARATORS else text
        if len(before + text + after) > _LONGEST_LIST:
            raise Invalid(f"That is too long for one deal: a list has at most {_LONGEST_LIST:,} characters.")
        self.replace(text, start, end)


class AnyRolesScreen(Page):
    """Enter goes from one field to the next, and deals from the last."""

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
        host: GameHost,
        roles: RoleSet | None = None,
        names: Sequence[str] = (),
        *,
        referee: bool = False,
    ) -> None:
        super().__init__()
        self._host, self._sets = host, KeptRolesFlow(host)
        self._header, self._kept, self._no_sets = HeaderBar(), KeyMenu(), Panel()
        self._roles = ListInput(roles.spelled() if roles else "", f"e.g. {EXAMPLE}", on_one_line)
        self._names = ListInput(
            spell_roster(names),
            "Names, between commas or spaces",
            lambda text: spell_roster(read_roster(text)),
        )
        self._know = SelectionList[str](compact=True)
        self._know_label = _label("Which roles know each other?", "Space ticks")
        self._referee = OptionSelect(_REFEREE, "yes" if referee else "no")
        self._preview, self._button = Panel(id="pile"), Button("Deal", compact=True)
        self._knowing = set(roles.knowing if roles else ())
        """The roles that are ticked. A tick outlasts a half-typed line."""
        self._shared: list[str] = []
        """The roles that can be ticked."""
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
                yield from (self._know_label, self._know)
                yield from (_label("Is there a neutral referee?"), self._referee, self._button)

    def start(self) -> None:
        self._header.title, self._header.middle = "Any roles", styled("Just deal", STRONG)
        self.set_focus(self._button if self._names.value else self._roles)
        self._sets.read()

    def showing(self) -> object:
        return self._roles.value, self._names.value, self._sets.sets, set(self._knowing)

    def draw(self) -> None:
        sets = self._sets.sets
        items = [
            MenuItem(None, styled(name, STRONG), name, detail=roles.described())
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
        except Invalid as fault:
            self._offer_ticks([])
            self._preview.show([line(str(fault), MUTED)] if self._roles.value.strip() else [])
        else:
            self._offer_ticks(roles.shared)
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

    def on_list_input_pasted(self, event: ListInput.Pasted) -> None:
        self.host.act(partial(event.field.take_paste, event.text))

    def on_selection_list_selection_toggled(self, event: SelectionList.SelectionToggled[str]) -> None:
        self._knowing ^= {event.selection.value}
        self.redraw()

    def on_key_menu_chosen(self, event: KeyMenu.Chosen) -> None:
        self.host.act(partial(self._use, event.item.value))

    def on_button_pressed(self) -> None:
        self.host.act(self.action_deal)

    def action_move(self, step: int) -> None:
        """Through the lines of a list, and from its end to the next field."""
        field = self.focused
        if isinstance(field, OptionList) and 0 <= (field.highlighted or 0) + step < field.option_count:
            field.highlighted = (field.highlighted or 0) + step
        elif step > 0:
            self.focus_next()
        else:
            self.focus_previous()

    def action_onward(self) -> None:
        if self.focused is self._button:
            self.action_deal()
        elif self.focused is self._kept:
            self._kept.action_select()
        else:
            self.focus_next()

    def action_keep(self) -> None:
        self._sets.ask_to_keep(self._role_set())

    def action_forget(self) -> None:
        if self._kept.highlighted is not None:
            self._sets.ask_to_forget(self._kept.items[self._kept.highlighted].value)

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

    def _begin(self, game: Game | GmError) -> None:
        self._dealing = False
        if self.host.page is not self:  # Esc came first
            return
        if isinstance(game, GmError):
            raise game
        self._host.start_game(game, just_deal=True)

    def _role_set(self) -> RoleSet:
        roles = parse_roles(self._roles.value)
        return roles.with_knowing(self._knowing.intersection(roles.shared))

    def _players(self) -> list[str]:
        return roster_from_line(self._names.value)

    def _use(self, name: str) -> None:
        roles = self._sets.sets[name]
        self._knowing = set(roles.knowing)
        self._offer_ticks([])
        self._roles.replace_all(roles.spelled())
        self._offer_ticks(roles.shared)
        self.set_focus(self._names)

    def _offer_ticks(self, shared: list[str]) -> None:
        self._know.display = self._know_label.display = bool(shared)
        if shared != self._shared:
            self._shared = shared
            self._know.clear_options()
            self._know.add_options((styled(name), name, name in self._knowing) for name in shared)
            self._know.highlighted = 0 if shared else None


def _label(question: str, hint: str = "") -> Panel:
    label = Panel()
    label.show([Line(styled(question, MUTED) + styled(f"  {hint}", FAINT))])
    return label


def _pile_lines(roles: RoleSet, players: str) -> list[Line]:
    """Say how the roles and the line of players have been read, or why they do not fit."""
    try:
        if names := roster_from_line(players):
            return [line(f"✓ {roles.pile_in_words(len(names))}.", STRONG)]
    except Invalid as fault:
        return [line(str(fault), MUTED)]
    fewest, most = roles.player_counts[0], roles.player_counts[-1]
    sizes = str(fewest) if fewest == most else f"{fewest} to {most}"
    return [line(f"For {sizes} players: {roles.counts_in_words()}.", MUTED)]

"""The list of every saved game, to search, open or delete."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from gm_assist.club.entries import Entry
from gm_assist.club.index import Index
from gm_assist.errors import SaveInUse
from gm_assist.journal.disk import is_open
from gm_assist.journal.saves import Version, delete_save
from gm_assist.text import counted, unaccented
from gm_assist.tui.dialogs.confirm import Confirm
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.flows.index_reading import follow_index
from gm_assist.tui.page import Page, back
from gm_assist.tui.text.paragraphs import MUTED, STRONG, line, styled
from gm_assist.tui.text.saves import save_details, save_row, searched_text
from gm_assist.tui.widgets.choice_keys import key_at
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.inputs import TextInput
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import Panel, retitle

SAVES_AT_ONCE = 20


class SavedGames(Page):
    """Its keys work at once, and each file's name gives way to its game once that has been read."""

    BINDINGS: ClassVar = [
        Binding("slash", "search", "Search"),
        Binding("enter,down", "to_the_list", "To the list", priority=True, key_display="Enter"),
        Binding("x,delete", "delete", "Delete", key_display="x"),
        Binding("n", "turn(1)", "Older"),
        Binding("p", "turn(-1)", "Newer"),
        back(action="back"),
    ]
    AUTO_FOCUS = "#saves"

    def __init__(
        self, host: GameHost, saves: Sequence[Version], deleted: Callable[[Version], object]
    ) -> None:
        super().__init__()
        self._host, self._saves, self._deleted = host, list(saves), deleted
        self._entries: dict[str, Entry] = {}
        self._texts: dict[str, str] = {}
        """What a search looks through, by file name."""
        self._found, self._start, self._unread = self._saves, 0, 0
        self._open: set[Path] = set()
        self._header, self._list, self._details = HeaderBar(), KeyMenu(id="saves"), Panel(id="details")
        self._search = TextInput(most=80, placeholder="/ searches by player, scenario, date or result")

    def body(self) -> ComposeResult:
        yield from (self._header, self._search, self._list, self._details)

    def start(self) -> None:
        self._header.title = "Saved games"
        follow_index(self._host, self, self._take_index)
        self._watch_locks()
        self.set_interval(1, self._watch_locks)

    @property
    def _shown(self) -> list[Version]:
        return self._found[self._start : self._start + SAVES_AT_ONCE]

    @property
    def _chosen(self) -> Version | None:
        at = self._list.highlighted or 0
        return self._shown[at] if at < len(self._shown) else None

    def showing(self) -> object:
        listed = self._shown, len(self._found), self._entries, self._open
        return listed, self._search.value, self._chosen, self.focused

    def draw(self) -> None:
        shown, width = self._shown, self.app.size.width - 9
        rows = [
            MenuItem(
                key_at(place),
                save_row(entry, width, in_play=save.path in self._open)
                if (entry := self._entries.get(save.path.name))
                else styled(save.path.name, MUTED),
                save.path,
            )
            for place, save in enumerate(shown)
        ]
        self._list.show(rows, min(self._list.highlighted or 0, len(rows) - 1) if rows else None)
        found = f"{len(self._found):,} of " if self._search.value.strip() else ""
        self._header.middle = styled(found + counted(len(self._saves), "save"), STRONG)
        self._header.subtitle = f"reading {self._unread:,} more…" if self._unread else ""
        several_pages = len(self._found) > SAVES_AT_ONCE
        retitle(self._list, "", f"{self._start + 1} to {self._start + len(shown)}" if several_pages else "")
        if save := self._chosen:
            self._details.show(save_details(save.path, self._entries.get(save.path.name)))
        else:
            self._details.show([line("No save matches. Esc lists them all." if self._saves else "No saves.")])
        self.refresh_bindings()

    def menus(self) -> Sequence[KeyMenu]:
        return [self._list]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "turn":
            start = self._start + (SAVES_AT_ONCE if parameters == (1,) else -SAVES_AT_ONCE)
            return 0 <= start < len(self._found)
        if action == "delete":
            return self._chosen is not None and self.focused is not self._search
        if action in ("search", "to_the_list"):
            return (self.focused is self._search) == (action == "to_the_list")
        return super().check_action(action, parameters)

    def on_key_menu_chosen(self, event: KeyMenu.Chosen) -> None:
        self.host.act(partial(self._host.resume, event.item.value))

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._start, self._list.highlighted = 0, 0
        self.host.act(self._find)

    def action_search(self) -> None:
        self.set_focus(self._search)

    def action_to_the_list(self) -> None:
        self.set_focus(self._list)

    def action_back(self) -> None:
        """Out of a search first."""
        if self._search.value or self.focused is self._search:
            self._search.clear()
            self.action_to_the_list()
        else:
            self.action_close()

    def action_turn(self, pages: int) -> None:
        self._start += pages * SAVES_AT_ONCE
        self._list.highlighted = 0
        self._watch_locks()

    def action_delete(self) -> None:
        if (save := self._chosen) is None:
            return
        if is_open(save.path):
            raise SaveInUse("That game is open in another gm-assist. Close it there first.")
        entry = self._entries.get(save.path.name)
        warning = "This cannot be undone."
        if others := sum(other.game == save.game for other in self._saves) - 1:
            warning += f" The game is also in {counted(others, 'other file')}, which will be kept."
        elif entry and entry.is_a_result:
            warning += " Its result will leave the standings."
        words = [*(one.body.plain for one in save_details(save.path, entry)), warning]
        self.host.open_page(
            Confirm("Delete this save?", words, "Yes, delete it", partial(self._delete, save))
        )

    def _delete(self, save: Version) -> None:
        delete_save(save.path)
        self._deleted(save)
        self._saves = [other for other in self._saves if other != save]
        self._find()
        follow_index(self._host, self, self._take_index)  # its other versions now stand differently
        self.tell(f"{save.path.name} is deleted.")

    def _take_index(self, index: Index) -> None:
        self._entries, self._unread = {entry.file: entry for entry in index.entries}, index.unread
        self._texts, chosen = {}, self._chosen if self._start or self._list.highlighted else None
        self._sort_by_date()
        self._find()
        if chosen in self._found:  # the cursor stays on the save that it was moved to
            page, self._list.highlighted = divmod(self._found.index(chosen), SAVES_AT_ONCE)
            self._start = page * SAVES_AT_ONCE

    def _sort_by_date(self) -> None:
        """Order the saves by the dates that their rows show, with the versions of one game together."""
        dates: dict[str, float] = {}
        for save in self._saves:
            dates.setdefault(save.game, self._entries.get(save.path.name, save).played)
        self._saves.sort(key=lambda save: dates[save.game], reverse=True)

    def _find(self) -> None:
        words = unaccented(self._search.value).split()
        self._found = [save for save in self._saves if all(word in self._text_of(save) for word in words)]
        self._start = min(self._start, max(len(self._found) - 1, 0) // SAVES_AT_ONCE * SAVES_AT_ONCE)
        self._watch_locks()

    def _text_of(self, save: Version) -> str:
        if (name := save.path.name) not in self._texts:
            self._texts[name] = unaccented(searched_text(name, self._entries.get(name)))
        return self._texts[name]

    def _watch_locks(self) -> None:
        """It takes microseconds to ask of one save."""
        if self._open != (now := {save.path for save in self._shown if is_open(save.path)}):
            self._open = now
            self.redraw()

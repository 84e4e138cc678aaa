"""Textual's footer, rebuilt less often."""

from textual.screen import Screen
from textual.widgets import Footer


class SteadyFooter(Footer):
    """Rebuilding is the slowest thing that a key can lead to, so it is done only for keys that are new."""

    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._listed: object = None
        self._held = False

    def on_mount(self) -> None:
        self._held = len(self.app.screen_stack) <= 2

    def on_show(self) -> None:
        """A whole screen's first frame does not wait for its footer."""
        if self._held:
            self.call_after_refresh(self._fill)

    def _fill(self) -> None:
        self._held = False
        self.bindings_changed(self.screen)

    def bindings_changed(self, screen: Screen[object]) -> None:
        keys = [one.binding for one in screen.active_bindings.values() if one.binding.show]
        if keys != self._listed and not self._held:
            cells = sum(len(self.app.get_key_display(one) + one.description) + 3 for one in keys)
            self.set_class(cells > self.app.size.width, "-tight")
            self._listed = keys if self.app.app_focus else None  # without the focus, it is put off
            super().bindings_changed(screen)

"""Keeps keys in order, however fast they come.

Textual passes each key to the focused widget's queue and goes straight on to the next. So of two keys typed
together, the second could reach a screen that the first is about to replace. Here each waits its turn.
"""

import asyncio
import time

from textual import events, work
from textual.message_pump import MessagePump

from gm_assist.tui.guarded import GuardedApp

_PATIENCE = 2
"""Seconds that a key waits for the one before it to be dealt with."""
_QUIET_PASSES = 3
_DOUBLE_CLICK = 0.4
_MODIFIERS = ("shift", "control", "alt", "super", "hyper", "meta")
_NOT_KEYS = {"caps_lock", "num_lock", "scroll_lock", "iso_level3_shift", "iso_level5_shift"}
_NOT_KEYS |= {f"{side}_{key}" for side in ("left", "right") for key in _MODIFIERS}
"""The kitty keyboard protocol reports these when they are pressed alone."""


class OrderedKeysApp(GuardedApp):
    """Each key is applied to the screen that the one before it led to."""

    def __init__(self, *, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self._waiting_keys = asyncio.Queue[events.Key | events.Paste]()
        self._last_click: tuple[object, float] = (None, 0)

    def accepts(self, event: events.Event) -> bool:
        """Called for each key, paste, click and scroll, just before its turn."""
        return True

    async def keys_taken(self) -> None:
        """Waits until every key so far has been dealt with."""
        await self._waiting_keys.join()
        await self._settle()

    def on_mount(self) -> None:
        self._take_keys()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            if not (isinstance(event, events.Key) and event.key.rpartition("+")[2] in _NOT_KEYS):
                self._waiting_keys.put_nowait(event)
        elif (
            isinstance(event, events.MouseDown | events.MouseScrollDown | events.MouseScrollUp)
            and not event.is_forwarded
        ):
            if self.accepts(event):
                await super().on_event(event)
        elif not self._is_a_stray_click(event):
            await super().on_event(event)

    def _is_a_stray_click(self, event: events.Event) -> bool:
        """The second half of a double click would land on whatever the first has brought up."""
        if not isinstance(event, events.MouseUp) or event.is_forwarded:
            return False
        place, at = self._last_click
        self._last_click = (event.screen_offset, event.time)
        return place == event.screen_offset and event.time - at < _DOUBLE_CLICK

    @work(name="keys")
    async def _take_keys(self) -> None:
        while True:
            event = await self._waiting_keys.get()
            try:
                await self._settle()
                if isinstance(event, events.Key) and event.character and event.character.isupper():
                    event = events.Key(event.character, event.character)  # some terminals say "shift+r"
                with self.batch_update():  # one frame for all that the key leads to
                    if self.accepts(event):
                        await super().on_event(event)
                        await self._settle()
                for screen in self.screen_stack[-1:]:
                    screen.check_idle()
            finally:
                self._waiting_keys.task_done()

    async def _settle(self) -> None:
        quiet, deadline = 0, time.monotonic() + _PATIENCE
        while quiet < _QUIET_PASSES and time.monotonic() < deadline:
            await asyncio.sleep(0)
            quiet = 0 if self._is_busy() else quiet + 1

    def _is_busy(self) -> bool:
        """Whether a key, or a message that it led to, is still on its way through the top screen."""
        if not self.screen_stack or not self.is_running:
            return False
        pumps: list[MessagePump] = [self, *self.screen.walk_children(with_self=True)]
        return not self.screen.is_mounted or any(pump.message_queue_size for pump in pumps if pump.is_running)

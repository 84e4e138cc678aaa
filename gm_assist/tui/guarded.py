"""Closes the ways in which Textual itself could let a secret out."""

import asyncio
import os
import signal
import threading
from contextlib import suppress

from rich.text import Text
from textual import constants
from textual.app import App

from gm_assist.crash import crash_message

_PATIENCE = 2
"""Seconds. Nothing is lost by not waiting: every command is already on disk."""
_WIPE = "\x1b[2J"
constants.SCREENSHOT_DELAY = -1  # type: ignore[misc]  # TEXTUAL_SCREENSHOT would also end the app


class GuardedApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False  # it offers a screenshot
    ALLOW_SELECT = False  # selected text would outlive the screen, on the clipboard

    def leave(self) -> None:
        self._wipe()
        self.exit()

    def catch_signals(self) -> None:
        """Left alone, these end the process with its last frame still on the terminal."""
        loop = asyncio.get_running_loop()

        def leave(*_: object) -> None:
            # Textual never finishes if its terminal has gone, and would keep the save locked.
            deadline = threading.Timer(_PATIENCE, os._exit, [1])
            deadline.daemon = True
            deadline.start()
            loop.call_soon_threadsafe(self.leave)

        for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGINT", "SIGBREAK"):
            if not self.is_headless and (number := getattr(signal, name, None)):
                signal.signal(number, leave)

    def save_screenshot(
        self, filename: str | None = None, path: str | None = None, time_format: str | None = None
    ) -> str:
        """Never: TEXTUAL_SCREENSHOT would write whatever is showing to a file."""
        return ""

    def deliver_screenshot(
        self, filename: str | None = None, path: str | None = None, time_format: str | None = None
    ) -> None:
        """Never, as above."""

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report prints every local variable."""
        self._return_code = 1
        if self._exception is None:
            self._exception = error
            self._exception_event.set()
            self._wipe()
        self._exit_renderables[:] = [Text(crash_message(self._exception))]
        self._close_messages_no_wait()

    def _wipe(self) -> None:
        """For terminals that keep the last frame after a program ends."""
        self._begin_batch()
        if self._driver and not self.is_headless:
            with suppress(Exception):
                self._driver.write(_WIPE)

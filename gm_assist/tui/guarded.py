"""Closes the ways in which Textual itself could let a secret out."""

import asyncio
import os
import signal
import threading
from contextlib import suppress

from rich.console import Console
from textual import constants
from textual.app import App
from textual.driver import Driver

_PATIENCE = 2
"""Seconds. Nothing is lost by not waiting: every command is already on disk."""
_WIPE = "\x1b[2J"

constants.SCREENSHOT_DELAY = -1  # type: ignore[misc]  # TEXTUAL_SCREENSHOT would also end the app


class GuardedApp(App[None], inherit_bindings=False):
    """No screenshot, no selected text, no traceback, and no last frame left on the terminal."""

    ALLOW_SELECT = False  # selected text would outlive the screen, on the clipboard

    def __init__(self, *, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.error_console = Console(quiet=True)  # Textual's own report prints every local variable
        self.crash: BaseException | None = None
        """The fault that ended the app, where it is known."""

    def get_driver_class(self) -> type[Driver]:
        class WipingDriver(super().get_driver_class()):  # type: ignore[misc]
            """For terminals that keep the last frame after a program ends."""

            def stop_application_mode(self) -> None:
                with suppress(Exception):
                    self.write(_WIPE)
                super().stop_application_mode()

        return WipingDriver

    def action_leave(self) -> None:
        self.exit()

    def copy_to_clipboard(self, text: str) -> None:
        """Never: an input may hold a secret."""

    def catch_signals(self) -> None:
        """Left alone, these end the process with its last frame still on the terminal."""
        loop = asyncio.get_running_loop()

        def leave(*_: object) -> None:
            # Textual never finishes if its terminal has gone, and would keep the save locked.
            deadline = threading.Timer(_PATIENCE, os._exit, [1])
            deadline.daemon = True
            deadline.start()
            loop.call_soon_threadsafe(self.exit)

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

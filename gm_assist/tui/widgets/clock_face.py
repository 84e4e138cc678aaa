"""A countdown in digits large enough to read across the table."""

from textual.widgets import Digits

from gm_assist.session.clock import ClockReading
from gm_assist.tui.widgets.panel import retitle

CLOCK_WIDTH = 28
_LAST_SECONDS = 30


class ClockFace(Digits):
    """Hidden where the phase has no clock."""

    def show(self, reading: ClockReading | None) -> None:
        self.display = reading is not None
        if reading is None:
            return
        minutes, seconds = divmod(reading.left, 60)
        face = (
            f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
        )
        if face != self.value:
            self.update(face)
        state = "TIME IS UP" if not reading.left else "" if reading.running else "PAUSED"
        retitle(
            self,
            f"{state} · {reading.label}" if state else reading.label,
            f"t {'Pause' if reading.running else 'Start'} T Restart + -",
        )
        self.set_class(reading.left <= _LAST_SECONDS, "-urgent")
        self.set_class(not reading.running, "-paused")

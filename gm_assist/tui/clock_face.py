"""A countdown in digits large enough to read across the table."""

from gm_assist.session.clock import ClockReading
from gm_assist.tui.rows import Role, Row

_GLYPHS = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# ### ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# ..# ..#",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    ":": ". # . # .",
}
_HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
_LAST_SECONDS = 30


def time_left(reading: ClockReading) -> str:
    minutes, seconds = divmod(reading.left, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def clock_title(reading: ClockReading) -> str:
    state = "TIME IS UP" if not reading.left else "running" if reading.running else "PAUSED"
    return f"{reading.label} · {state}"


def clock_rows(reading: ClockReading, width: int, height: int) -> list[Row]:
    """As large as fits. A dot is as many half rows high as it is cells wide, which makes it square."""
    dots = [
        ".".join(row) for row in zip(*(_GLYPHS[sign].split() for sign in time_left(reading)), strict=True)
    ]
    scale = max(min(width // len(dots[0]), height * 2 // len(dots)), 1)
    halves = ["".join(dot * scale for dot in row) for row in dots for _ in range(scale)]
    halves += ["." * len(halves[0])] * (len(halves) % 2)
    role: Role = "error" if reading.left <= _LAST_SECONDS else "strong" if reading.running else "muted"
    drawn = (
        "".join(_HALVES[top + bottom] for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(halves[::2], halves[1::2], strict=True)
    )
    return [Row(lead=((text.center(width), role),)) for text in drawn]

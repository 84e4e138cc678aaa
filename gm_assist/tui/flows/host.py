"""Another name for `PageHost`, for the flows that import it from here."""

from gm_assist.tui.page import PageHost

GameHost = PageHost

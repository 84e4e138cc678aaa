"""Dark or light, remembered from one start to the next."""

from contextlib import suppress

from textual.app import App

from gm_assist.folders import home

_DARK, _LIGHT = "textual-dark", "textual-light"


def chosen_theme() -> str | None:
    with suppress(OSError, ValueError):
        return {"dark": _DARK, "light": _LIGHT}.get((home() / "theme").read_text(encoding="utf-8").strip())
    return None


def switch_theme(app: App[None]) -> None:
    app.theme = _LIGHT if app.current_theme.dark else _DARK
    with suppress(OSError):  # it still holds for now
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        (home() / "theme").write_text("light" if app.theme == _LIGHT else "dark", encoding="utf-8")

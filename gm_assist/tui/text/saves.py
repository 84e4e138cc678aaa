"""Saved games and scenarios, in the few words that the home screen has room for."""

from datetime import datetime

from textual.content import Content

from gm_assist.engine.views.view import View
from gm_assist.journal.saves import Summary
from gm_assist.scenario.schema.phases import PhaseSpec
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import listing
from gm_assist.tui.text.notes import title_of
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import FAINT, MUTED, Line, fitted, joined, line, spaced, styled


def when(played: datetime, now: datetime) -> str:
    days = (now.date() - played.date()).days
    return (
        f"{played:%H:%M} today"
        if days == 0
        else f"{played:%H:%M} yesterday"
        if days == 1
        else f"{played:%d %b %H:%M}"
    )


def how_it_stands(view: View) -> str:
    if view.over:
        return f"✓ {view.outcome.result()}"
    scored = view.scores.has_vp() and view.turn
    points = ", ".join(f"{view.name(seat)} {view.value(seat, 'vp')}" for seat in view.seats if scored)
    return f"{view.progress.stage()}: {points}" if points else view.progress.stage()


def describe_save(save: Summary) -> str:
    if (view := save.view) is None:
        return f"{save.path.name} · cannot be opened"
    parts = [title_of(view), listing(map(view.name, view.seats)), f"{save.played:%d %b %H:%M}", save.relation]
    return " · ".join(filter(None, [*parts, "damaged" if save.damaged else None]))


def save_row(save: Summary, width: int) -> Content:
    """In columns: when, the scenario, the players, and how it stands."""
    if (view := save.view) is None:
        return styled(describe_save(save), MUTED)
    paint, column = Painter(view), max((width - 18) // 3, 12)
    state = "damaged" if save.damaged else save.relation or how_it_stands(view)
    players = " ".join(map(view.name, view.seats))
    cells = [
        styled(fitted(when(save.played, datetime.now()), 16), MUTED),
        styled(fitted(view.book.scenario.title, column)),
    ]
    return joined([*cells, paint(fitted(players, column)), paint(fitted(state, column - 1), MUTED)], " ")


def seats_of(scenario: Scenario) -> str:
    seats = scenario.players
    return str(seats.min) if seats.min == seats.max else f"{seats.min} to {seats.max}"


def preview_lines(scenario: Scenario) -> list[Line]:
    turns = scenario.turns or "no limit"
    option = scenario.options.get(turns.removeprefix("options."))
    secrets = [
        spec.label or name.replace("_", " ")
        for name, spec in scenario.fields.player.items()
        if spec.seen == "owner" and spec.type and not spec.internal
    ]
    facts = {
        "Game": scenario.game,
        "Players": seats_of(scenario),
        "Turns": str(option.number or next(iter(option.choices)))
        if option
        else turns
        if turns.isdecimal() or not scenario.turns
        else "",
        "Secrets": listing(secrets),
        "Set-up": _phase_names(scenario.phases.setup),
        "A turn": _phase_names(scenario.phases.turn),
    }
    listed = [Line(styled(text), styled(f"{label:<9}", FAINT)) for label, text in facts.items() if text]
    return spaced([[line(scenario.summary)] if scenario.summary else [], listed])


def _phase_names(phases: list[PhaseSpec]) -> str:
    names = (phase.name or phase.id.replace("-", " ") for phase in phases)
    return " → ".join(name[:1].upper() + name[1:] for name in names)

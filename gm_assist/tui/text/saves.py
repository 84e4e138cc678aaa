"""Saved games and scenarios, in the few words that the home screen has room for."""

from datetime import datetime
from pathlib import Path

from textual.content import Content

from gm_assist.club.entries import Entry
from gm_assist.club.reading import date_of
from gm_assist.journal.saves import Summary
from gm_assist.scenario.field_store import Seat
from gm_assist.scenario.schema.phases import PhaseSpec
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import listing
from gm_assist.tui.text.notes import title_of
from gm_assist.tui.text.paint import colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, Line, fitted, joined, line, spaced, styled

_WHEN = len("31 Dec 12:00")


def when(played: datetime, now: datetime) -> str:
    if played.date() == now.date():
        return f"{played:%H:%M} today"
    return f"{played:%d %b %H:%M}" if played.year == now.year else f"{played:%d %b %Y}"


def describe_save(save: Summary) -> str:
    if (view := save.view) is None:
        return f"{save.path.name} · cannot be opened"
    parts = [
        title_of(view),
        listing(map(view.name, view.seats)),
        f"{date_of(save):%d %b %H:%M}",
        save.relation,
    ]
    return " · ".join(filter(None, [*parts, "damaged" if save.damaged else None]))


def save_row(entry: Entry, width: int, *, in_play: bool = False) -> Content:
    """In columns: when, the scenario, the players, and how it stands."""
    if not entry.players:
        return styled(fitted(f"{entry.file} · cannot be opened", width), MUTED)
    room = max(width - _WHEN - 3, 36)
    title = min(room * 35 // 100, 26)
    players = (room - title) * 50 // 100
    cells = [
        styled(fitted(when(entry.when, datetime.now()), _WHEN), MUTED),
        styled(fitted(entry.title, title)),
        _names(entry, " ").truncate(players, ellipsis=True, pad=True),
        styled(fitted("open elsewhere" if in_play else _state(entry), room - title - players), MUTED),
    ]
    return joined(cells, " ")


def save_details(path: Path, entry: Entry | None) -> list[Line]:
    """All that its row may have cut short."""
    if entry is None or not entry.players:
        return [line(path.name, MUTED)]
    notes = filter(
        None, [f"{entry.when:%Y-%m-%d %H:%M}", path.name, entry.relation, entry.damaged and "damaged"]
    )
    return [
        Line(joined([styled(entry.title, STRONG), _names(entry, ", "), styled(entry.standing)])),
        line(" · ".join(map(str, notes)), MUTED),
    ]


def searched_text(file: str, entry: Entry | None) -> str:
    if entry is None or not entry.players:
        return file
    dates = f"{entry.when:%Y-%m-%d %d %B} {when(entry.when, datetime.now())}"
    names = (player.name for player in entry.players)
    return " ".join([file, dates, entry.title, *names, entry.standing, _state(entry)])


def _state(entry: Entry) -> str:
    if entry.damaged:
        return "damaged"
    if entry.relation and not entry.latest:
        return entry.relation
    return f"✓ {entry.standing}" if entry.over else entry.standing


def _names(entry: Entry, between: str) -> Content:
    return joined((styled(one.name, f"bold {colour_of(Seat(one.seat))}") for one in entry.players), between)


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

"""Turns a view into the rows of the game's panels."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from gm_assist.engine.views import Line, View, Words
from gm_assist.text import listing
from gm_assist.tui.asking import seat_key
from gm_assist.tui.rows import Part, Role, Row, line, paragraphs

_NAME_CELLS = 14


def stage_of(view: View) -> str:
    if view.over:
        return "Game over"
    last = view.last_turn()
    return f"Turn {view.turn}{f' of {last}' if last else ''}" if view.turn else "Set-up"


def title_of(view: View) -> str:
    return f"{view.book.scenario.title} · {stage_of(view)}"


def now_rows(view: View) -> list[Row]:
    ending = view.ending()
    return paragraphs([[line(f"{ending}.", "good")] if ending else [], note_rows(view.now(), "strong")])


def phase_tracks(view: View) -> list[tuple[Part, ...]]:
    """The phases of this stage with the present one marked, and a shorter form for a narrow screen."""
    if view.over:
        return []
    phases = view.book.stages[view.book.phases[view.phase].stage]
    here: Part = (view.phase_name(view.phase).upper(), "key")
    track: list[Part] = []
    for phase in phases:
        track += [here if phase.id == view.phase else (view.phase_name(phase.id), "muted"), (" ▸ ", "muted")]
    return [
        tuple(track[:-1]),
        (here, (f" · step {view.book.phases[view.phase].place + 1} of {len(phases)}", "muted")),
        (here,),
    ]


def short_name(name: str, cells: int) -> str:
    return set_cell_size(name, cells) if cell_len(name) <= cells else set_cell_size(name, cells - 1) + "…"


def tag_parts(tags: Sequence[Words]) -> list[Part]:
    parts: list[Part] = []
    for tag in tags:
        parts += [(" · ", "muted"), (tag.text, "muted" if tag.withheld else "secret" if tag.secret else "")]
    return parts[1:]


def player_rows(view: View, *, in_play_order: bool = True) -> list[Row]:
    order = view.order if in_play_order else ()
    seats = sorted(
        view.seats,
        key=lambda seat: order.index(seat) if seat in order else len(order) + view.value(seat, "out"),
    )
    cells = min(max(cell_len(view.name(seat)) for seat in seats), _NAME_CELLS)
    scored = bool(view.ledger())
    rows = []
    for seat in seats:
        out, active = view.value(seat, "out"), in_play_order and seat == view.active
        lead: tuple[Part, ...] = (
            (
                "★" if view.value(seat, "won") else "✝" if out else "▶" if active else " ",
                "muted" if out else "key",
            ),
            (f" {seat_key(seat)} ", "muted"),
            (short_name(view.name(seat), cells) + "  ", "muted" if out else "strong" if active else ""),
            (f"{view.value(seat, 'vp'):>2} VP  " * scored, "strong"),
        )
        rows.append(Row(tuple(tag_parts(view.tags(seat))), lead))
    return rows


def log_rows(lines: Iterable[Line], fresh_after: int | None = None) -> list[Row]:
    rows, turn = [], None
    for entry in lines:
        role: Role = (
            "secret"
            if entry.private
            else "strong"
            if fresh_after is not None and entry.serial > fresh_after
            else ""
        )
        margin = "" if entry.turn == turn or not entry.turn else f"T{entry.turn}"
        rows.append(
            Row(
                ((("(secret) " if entry.private else "") + entry.text, role),),
                ((f"{margin or '·':<3}", "muted"),),
            )
        )
        turn = entry.turn
    return rows


def note_rows(notes: Iterable[Words], role: Role = "") -> list[Row]:
    return paragraphs(
        [*[line(note.title, "heading")] * bool(note.title), line(note.text, role)] for note in notes
    )


def reminder_rows(view: View) -> list[Row]:
    return [
        Row(((f"{note.title}: " if note.title else "", "strong"), (note.text, "")), (("• ", "muted"),))
        for note in view.reminders()
    ]


def result_rows(view: View) -> list[Row]:
    names = listing(map(view.name, view.winners))
    headline = f"{names} {'wins' if len(view.winners) == 1 else 'win'}." if names else "Nobody wins."
    groups = [[Row(((headline, "good" if names else "strong"), (f"  {view.ending()}.", "muted")))]]
    for seat in sorted(view.seats, key=lambda seat: seat not in view.winners):
        won, reasons = seat in view.winners, view.verdict(seat)
        score = [Words("", f"{view.value(seat, 'vp')} VP")] * bool(view.ledger())
        tags = tag_parts(view.tags(seat) + score)
        outcome = "Won: " if won else "Lost: "
        why: Part = (
            (f"{'; '.join(reasons)}.", "")
            if reasons
            else ("did not meet a goal that is still secret.", "muted")
        )
        groups.append(
            [
                Row(((f"{view.name(seat)}  ", "strong"), *tags), (("★ " if won else "  ", "good"),)),
                Row((why,), ((f"    {outcome}", "good" if won else "muted"),)),
            ]
        )
    return paragraphs([groups[0], [row for group in groups[1:] for row in group]])

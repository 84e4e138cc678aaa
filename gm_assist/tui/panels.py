"""Turns a view into the rows of the game's panels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from gm_assist.engine.views.log import LogEntry
from gm_assist.engine.views.menus import Menu
from gm_assist.engine.views.scores import PendingPoints
from gm_assist.engine.views.view import View
from gm_assist.engine.views.viewpoint import ShownNote
from gm_assist.mechanics.battlefield.schema import BattlefieldKey
from gm_assist.mechanics.variants.schema import VariantsKey
from gm_assist.scenario.field_store import Seat
from gm_assist.text import listing
from gm_assist.tui.asking import seat_key
from gm_assist.tui.rows import GAP, Part, Role, Row, content, line, paragraphs
from gm_assist.tui.variant_cards import reached_rows, set_up_rows, summary_rows

_NAME_CELLS = 14


def title_of(view: View) -> str:
    return f"{view.book.scenario.title} · {view.progress.stage()}"


def alert_rows(view: View) -> list[Row]:
    return [line(f"! {alert}", "error")] if (alert := view.notes.alert()) else []


def phone_rows(view: View, menu: Menu) -> list[Row]:
    seats = menu.awaited(on_phones=True) if view.phones else []
    return [line(f"Waiting for {listing(map(view.name, seats))}, by phone.", "key")] if seats else []


def now_rows(view: View) -> list[Row]:
    ending, deck = view.outcome.ending(), VariantsKey.of(view.book.scenario).variants
    notes = [row for row in note_rows(view.notes.now(), "strong") if row != GAP]
    notes += set_up_rows(view) if deck and deck.set_up_in == view.phase else []
    return paragraphs([alert_rows(view), [line(f"{ending}.", "good")] if ending else [], notes])


def phase_tracks(view: View) -> list[tuple[Part, ...]]:
    """The phases of this stage with the present one marked, and a shorter form for a narrow screen."""
    if view.over:
        return []
    phases = view.book.schedule.stages[view.book.schedule.phases[view.phase].stage]
    here: Part = (view.progress.phase_name(view.phase).upper(), "key")
    track: list[Part] = []
    for phase in phases:
        track += [
            here if phase.id == view.phase else (view.progress.phase_name(phase.id), "muted"),
            (" ▸ ", "muted"),
        ]
    return [
        tuple(track[:-1]),
        (here, (f" · step {view.book.schedule.phases[view.phase].place + 1} of {len(phases)}", "muted")),
        (here,),
    ]


def short_name(name: str, cells: int) -> str:
    return set_cell_size(name, cells) if cell_len(name) <= cells else set_cell_size(name, cells - 1) + "…"


def tag_parts(tags: Sequence[ShownNote]) -> list[Part]:
    parts: list[Part] = []
    for tag in tags:
        parts += [(" · ", "muted"), (tag.text, "muted" if tag.withheld else "secret" if tag.secret else "")]
    return parts[1:]


def name_column(view: View) -> dict[Seat, str]:
    """The names, all of one width. Two that are cut to look alike end with their seats' keys."""
    cells = min(max(cell_len(view.name(seat)) for seat in view.seats), _NAME_CELLS)
    names = {seat: short_name(view.name(seat), cells) for seat in view.seats}
    twins = {name for name, times in Counter(names.values()).items() if times > 1}
    return {
        seat: short_name(view.name(seat), cells - 1) + seat_key(seat) if name in twins else name
        for seat, name in names.items()
    }


def award_parts(awards: Sequence[PendingPoints]) -> tuple[Part, ...]:
    reasons = (
        f"{award.points * times} for {award.why}" + f" ×{times}" * (times > 1)
        for award, times in Counter(awards).items()
    )
    return ((" · ".join(reasons), "muted"),)


def player_rows(view: View, width: int) -> list[Row]:
    order = () if view.just_deal else view.order
    seats = sorted(
        view.seats,
        key=lambda seat: order.index(seat) if seat in order else len(order) + view.value(seat, "out"),
    )
    names, scores, rows = name_column(view), _score_column(view), []
    for seat in seats:
        out, active = view.value(seat, "out"), seat == view.active and not view.just_deal
        lead: tuple[Part, ...] = (
            ("✝" if out else "▶" if active else " ", "muted" if out else "key"),
            ("★", "good") if view.value(seat, "won") else (" ", ""),
            (f"{seat_key(seat)} ", "muted"),
            (names[seat] + "  ", "muted" if out else "strong" if active else ""),
            *scores.get(seat, ()),
        )
        tags = tag_parts(
            [ShownNote("", "bot", withheld=True)] * (seat in view.bots)
            + [ShownNote("", "phone")] * (seat in view.phones)
            + view.notes.tags(seat)
        )
        room = width - content(lead).cell_length
        if tags and room < min(content(tags).cell_length, _NAME_CELLS + 4):
            rows += [Row(lead=lead), Row(tuple(tags), (("    ", ""),))]
        else:
            rows.append(Row(tuple(tags), lead))
    return rows


def _waiting(view: View, seat: Seat) -> str:
    points = sum(award.points for award in view.scores.waiting(seat))
    return (f"{points:+}" * bool(points) or "+" * view.scores.undecided(seat)) + "?" * view.scores.undecided(
        seat
    )


def waiting_note(view: View) -> str:
    waiting = "".join(_waiting(view, seat) for seat in view.seats)
    return "+ to come · ? needs answers" if "?" in waiting else "+ is not scored yet" * bool(waiting)


def _score_column(view: View) -> dict[Seat, tuple[Part, ...]]:
    if not (view.scores.has_vp() and (view.turn or view.scores.ledger())):
        return {}
    waiting = {seat: f"{_waiting(view, seat)} ".lstrip() for seat in view.seats}
    cells = max(map(len, waiting.values()))
    return {
        seat: ((f"{view.value(seat, 'vp'):>2} VP ", "strong"), (waiting[seat].ljust(cells), "good"))
        for seat in view.seats
    }


def _titled(notes: Iterable[ShownNote]) -> list[Row]:
    return [Row(((f"{note.title} " * bool(note.title), "strong"), (note.text, ""))) for note in notes]


def standing_rows(view: View) -> list[Row]:
    """The scenario's own panel, and the effects that last."""
    pieces = [] if BattlefieldKey.of(view.book.scenario).battlefield else view.notes.loose_pieces()
    lasting = [Row(((text, ""),), (("• ", "key"),)) for text in view.notes.lasting()]
    return (
        _titled(view.scores.team_totals())
        + summary_rows(view)
        + _titled(view.notes.panel() + pieces)
        + lasting
    )


def log_rows(lines: Iterable[LogEntry], fresh_after: int | None = None) -> list[Row]:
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
                ((f"{margin or '·':<2} ", "muted"),),
            )
        )
        turn = entry.turn
    return rows


def note_rows(notes: Iterable[ShownNote], role: Role = "") -> list[Row]:
    return paragraphs(
        [*[line(note.title, "heading")] * bool(note.title), line(note.text, role)] for note in notes
    )


def reminder_rows(view: View) -> list[Row]:
    return [
        Row(((f"{note.title}: " if note.title else "", "strong"), (note.text, "")), (("• ", "muted"),))
        for note in view.notes.reminders()
    ]


def result_rows(view: View) -> list[Row]:
    anyone, headline = bool(view.winners), view.outcome.result() or ""
    groups = [[Row(((headline, "good" if anyone else "strong"), (f"  {view.outcome.ending()}.", "muted")))]]
    groups[0] += _titled(view.scores.team_totals())
    for seat in sorted(view.seats, key=lambda seat: seat not in view.winners):
        won, reasons = seat in view.winners, view.outcome.verdict(seat)
        score = [ShownNote("", f"{view.value(seat, 'vp')} VP")] * view.scores.has_vp()
        tags = tag_parts(score + view.notes.tags(seat))
        outcome = "Won: " if won else "Lost: " if anyone else "No win: "
        why: Part = (
            (f"{'; '.join(reasons)}.", "")
            if reasons
            else ("did not meet a goal that is still secret.", "muted")
        )
        groups.append(
            [
                Row(((f"{view.name(seat)}  ", "strong"), *tags), (("★ " if won else "  ", "good"),)),
                Row((why,), ((f"    {outcome}", "good" if won else "muted"),)),
                *reached_rows(view, seat),
            ]
        )
    return paragraphs([groups[0], [row for group in groups[1:] for row in group]])

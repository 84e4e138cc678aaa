"""The players as rows, or as the words on their cards, in their order of play."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from textual.content import Content

from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.mechanics.order import OrderView
from gm_assist.scenario.field_store import Seat
from gm_assist.tui.text.paint import Painter, chip, colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, NOTHING, SECRET, STRONG, Line, joined, styled


class PlayerSummary(NamedTuple):
    """All that the table shows of one player."""

    seat: Seat
    name: str
    status: Literal["now", "next", "done", "out", "gone", "won", ""]
    vp: int | None
    """None in a game, or at a stage, without points."""
    due: int
    """What they would score as things stand."""
    undecided: bool
    tags: list[Content]

    def due_in_words(self) -> str:
        if self.undecided:
            return f"{self.due:+}?" if self.due else "+?"
        return f"{self.due:+}" if self.due else ""


STATUS = {
    "now": "▶ NOW",
    "next": "  next",
    "done": "✓ done",
    "out": "✝ out",
    "gone": "  gone",
    "won": "★ won",
    "": "",
}


def player_summaries(view: View, following: Seat | None = None) -> list[PlayerSummary]:
    order, paint = () if view.just_deal else view.order, Painter(view)
    seats = sorted(
        view.seats, key=lambda seat: order.index(seat) if seat in order else len(order) + view.is_out(seat)
    )
    scored = view.scores.has_vp() and bool(view.turn or view.scores.line_count()) and not view.just_deal
    gone = () if view.just_deal else view.progress.have_gone()
    found = []
    for seat in seats:
        status: Literal["now", "next", "done", "out", "gone", "won", ""] = ""
        if seat in view.winners or view.value(seat, "won"):
            status = "won"
        elif view.is_out(seat):
            status = "gone" if view.gone(seat) else "out"
        elif not view.just_deal:
            status = (
                "now"
                if seat == view.active
                else "done"
                if seat in gone
                else "next"
                if seat == following
                else ""
            )
        tags = [
            paint(tag.text, FAINT if tag.withheld else SECRET if tag.secret else "")
            for tag in view.notes.tags(seat)
        ]
        tags += [styled(how, MUTED)] if (how := view.gone(seat)) else []
        drew = None if view.just_deal or view.over else OrderView(view).result_of(seat)
        tags += [paint(drew, MUTED)] if drew else []
        tags += [
            styled(word, MUTED) for word, has in (("bot", view.bots), ("phone", view.phones)) if seat in has
        ]
        due, undecided = view.scores.due(seat) if scored else (0, False)
        vp = view.value(seat, "vp") if scored else None
        if scored and not view.over and all(view.value(one, "vp") < vp for one in view.seats if one != seat):
            tags.append(styled("★ leads", STRONG))
        found.append(PlayerSummary(seat, view.name(seat), status, vp, due, undecided, tags))
    return found


def score_bar(player: PlayerSummary, most: int, cells: int, *, finish: bool) -> Content:
    """Scored, then due, then the way still to go to `most`."""
    cells, vp = min(cells, 2 * most) if finish else cells, player.vp or 0
    scored, due = (min(max(points, 0), most) * cells // most for points in (vp, vp + max(player.due, 0)))
    colour = colour_of(player.seat)
    rest = (
        styled("·" * (cells - due), FAINT) + styled(f"┃{most}", STRONG)
        if finish
        else styled(" " * (cells - due))
    )
    return styled("━" * scored, f"bold {colour}") + styled("┅" * (due - scored), colour) + rest


def roster_lines(view: View, players: Sequence[PlayerSummary], width: int) -> list[Line]:
    names, finish = Painter(view).column(), view.scores.finish_line()
    status_cells = max(len(STATUS[player.status]) for player in players)
    due_cells = max(len(player.due_in_words()) for player in players)
    most = finish or max(max((player.vp or 0) + player.due for player in players), 10)
    margin = status_cells + len(names[view.seats[0]]) + (4 if players[0].vp is None else 28 + due_cells)
    tags = _in_columns([player.tags for player in players], width - margin)
    longest_tags = max(row.cell_length for row in tags)
    bar_cells = min(width - longest_tags - status_cells - due_cells - len(names[view.seats[0]]) - 17, 32)
    lines = []
    for player, row in zip(players, tags, strict=True):
        now = player.status in ("now", "won")
        lead = styled(
            STATUS[player.status].ljust(status_cells), f"bold {colour_of(player.seat)}" if now else FAINT
        )
        name = chip(names[player.seat], player.seat, lit=now)
        lead = lead.pad_right(1 if status_cells else 0) + (
            name.stylize("strike") if player.status == "out" else name
        ).pad_right(1)
        if player.vp is not None:
            lead += styled(f"{player.vp:>2} VP ", STRONG) + styled(
                player.due_in_words().ljust(due_cells + 1), MUTED
            )
            if bar_cells >= 8:
                lead += score_bar(player, most, bar_cells, finish=bool(finish)).pad_right(2)
        lines.append(Line(row, lead))
    return lines


def side_lines(view: View, players: Sequence[PlayerSummary]) -> list[Line]:
    """For the narrow column beside a modelled table."""
    names, table, lines = Painter(view).column(), TabletopView(view), []
    for player in players:
        lead = _status_and_name(player, names[player.seat])
        if player.vp is not None:
            lead += styled(f"{player.vp:>2} VP ", STRONG) + styled(f"{player.due_in_words():<4}", MUTED)
        summary = table.summary(player.seat)
        lines.append(Line(joined([styled(summary, MUTED), *player.tags] if summary else player.tags), lead))
    return lines


def score_strip(view: View, players: Sequence[PlayerSummary], width: int) -> list[Line]:
    """The same in as few rows as can be: names and points."""
    names, rows = Painter(view).column(), [NOTHING]
    for player in players:
        entry = _status_and_name(player, names[player.seat].rstrip())
        if player.vp is not None:
            entry += styled(f" {player.vp} VP ", STRONG) + styled(player.due_in_words(), MUTED)
        rows += [NOTHING] if rows[-1].cell_length + entry.cell_length > width else []
        rows[-1] += entry.pad_right(1 if player.due_in_words() else 0)
    return [Line(lead=row) for row in rows]


def _status_and_name(player: PlayerSummary, name: str) -> Content:
    now = player.status in ("now", "won")
    sign = " " if player.status in ("", "done") else STATUS[player.status][0]
    return styled(sign, f"bold {colour_of(player.seat)}") + chip(name, player.seat, lit=now)


def _in_columns(rows: Sequence[list[Content]], width: int) -> list[Content]:
    """Each player's tags, one under another's if there is room for that."""
    cells = [max(tag.cell_length for tag in column) for column in zip_longest(*rows, fillvalue=styled(""))]
    if sum(cells) + 3 * (len(cells) - 1) > width:
        return [joined(row) for row in rows]
    padded = (
        [tag.pad_right(most - tag.cell_length) for tag, most in zip(row, cells, strict=False)] for row in rows
    )
    return [joined(row, "   ").rstrip() for row in padded]


def roster_footnote(view: View, players: Sequence[PlayerSummary]) -> str:
    notes = [f"{finish} VP wins"] if (finish := view.scores.finish_line()) else []
    if any(player.due for player in players):
        notes.append("+ is due")
    if any(player.undecided for player in players):
        notes.append("? needs answers")
    return " · ".join(notes)

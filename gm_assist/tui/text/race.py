"""The race: each player's VP by turn, and a bar to compare them by."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len

from gm_assist.engine.views.scores import PendingPoints
from gm_assist.engine.views.view import View
from gm_assist.tui.text.paint import Painter, colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, Line, styled
from gm_assist.tui.text.players import PlayerSummary, score_bar

_MOST_TURNS = 6
_LEAST_SCALE = 10


def race_lines(view: View, players: Sequence[PlayerSummary], width: int) -> list[Line]:
    gains, finish, names = view.scores.by_turn(), view.scores.finish_line(), Painter(view).column()
    first = 0 if any(turn == 0 for _, turn in gains) else 1
    margin = cell_len(names[view.seats[0]])
    turns = range(first, max(view.turn, 1) + 1)[-min(_MOST_TURNS, max((width - margin - 22) // 4, 1)) :]
    heads = " " * margin + "".join(f"{f'T{turn}':>4}" for turn in turns) + "   VP  "
    most = finish or max(max((player.vp or 0) + max(player.due, 0) for player in players), _LEAST_SCALE)
    lines = [Line(lead=styled(heads, FAINT))]
    for player in sorted(players, key=lambda player: -(player.vp or 0)):
        figures = "".join(f"{gain:+4}" if (gain := gains[player.seat, turn]) else "   ·" for turn in turns)
        lead = styled(names[player.seat], f"bold {colour_of(player.seat)}") + styled(figures, MUTED)
        lead += styled(f"{player.vp or 0:>5}  ", STRONG)
        lines.append(
            Line(lead=lead + score_bar(player, most, max(width - len(heads) - 5, 4), finish=bool(finish)))
        )
    return lines


def reasons(awards: Sequence[PendingPoints]) -> str:
    """Why points are due, with those that are alike put together."""
    return " · ".join(
        f"{award.points * times} for {award.why}" + (f" ×{times}" if times > 1 else "")
        for award, times in Counter(awards).items()
    )

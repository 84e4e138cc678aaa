"""The words of the end screen: the winners, large, and why each player won or lost."""

from collections import Counter
from itertools import chain

from gm_assist.engine.views.outcome import RESULT_IN_WORDS, placings, who_drew
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import Seat
from gm_assist.text import ordinal
from gm_assist.tui.text.big_letters import big_letters
from gm_assist.tui.text.notes import reminder_lines, titled
from gm_assist.tui.text.paint import Painter, chip, colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, Line, joined, spaced, styled
from gm_assist.tui.text.players import player_summaries
from gm_assist.tui.text.variants import reached_lines


def winners_lines(view: View, width: int, *, large: bool) -> list[Line]:
    paint, lines = Painter(view), []
    names = [big_letters(view.name(seat), width) for seat in view.winners] if large else []
    if names and all(names):
        for row in zip(*filter(None, names), strict=True):
            parts = (
                styled(text, f"bold {colour_of(seat)}") for seat, text in zip(view.winners, row, strict=True)
            )
            lines.append(Line(lead=joined(parts, "       ")))
    if lines and lines[0].lead.cell_length > width:
        lines = []
    result = paint(" ".join(filter(None, [view.outcome.result(), who_drew(view)])), STRONG)
    result += paint(f"  {view.outcome.ending()}.", MUTED)
    lines.append(Line(styled("★  ") + result + styled("  ★") if view.winners else result))
    return [*lines, Line(paint(upset))] if (upset := view.outcome.upset()) else lines


def verdict_lines(view: View, *, roomy: bool) -> list[Line]:
    """Each player unmasked, as far as the table may know, with the winners first."""
    paint, names = Painter(view), Painter(view).column()
    groups = [list(map(Line, titled(view.scores.team_totals(), paint)))]
    summaries = {one.seat: one for one in player_summaries(view)}
    for seat, placing in placings(view).items():
        player = summaries[seat]
        place = styled(f"{ordinal(placing.place)} " if player.vp is not None else "", STRONG)
        won, reasons = player.seat in view.winners, view.outcome.verdict(player.seat)
        score = [styled(f"{player.vp} VP", STRONG)] if player.vp is not None else []
        outcome = f"{RESULT_IN_WORDS[placing.result].capitalize()}: " if placing.result else "No result: "
        why = (
            paint(f"{'; '.join(reasons)}.", "" if won else MUTED)
            if reasons
            else styled("did not meet a goal that is still secret.", FAINT)
        )
        tags = [tag.stylize_before(STRONG) for tag in player.tags]
        groups.append(
            [
                Line(
                    joined(score + tags), place + chip(names[player.seat], player.seat, lit=won).pad_right(1)
                ),
                Line(styled(outcome, STRONG if won else MUTED) + why, styled("  ")),
                *(
                    reached_lines(view, player.seat)
                    or (_points_by_reason(view, player.seat) if roomy else [])
                ),
            ]
        )
    return spaced([*groups, reminder_lines(view)] if roomy else [chain(*groups), reminder_lines(view)])


def _points_by_reason(view: View, seat: Seat) -> list[Line]:
    totals = Counter[str]()
    for entry in view.scores.ledger():
        if entry.seat == seat and not (entry.void or entry.cancels):
            totals[entry.why] += entry.points
    parts = [styled(f"{points:+} {why}", FAINT) for why, points in totals.most_common()]
    return [Line(joined(parts), styled("  "))] if parts else []

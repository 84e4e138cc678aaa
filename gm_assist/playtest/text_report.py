"""Findings as lines of plain text, with bars. A line that starts in the margin is a heading."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from gm_assist.playtest.runs import LEVELS
from gm_assist.text import listing

_BAR = 16
_CELL = 10
_FIGURES = 24
_TITLES = {"goals": "Ways to win", "actions": "Actions", "cards": "Cards played", "tiers": "Tiers scored"}
_MEASURES = {
    "no_winner": "no winner",
    "shared_wins": "shared win",
    "turns": "last turn",
    "total_vp": "VP in all",
}

Figure = Mapping[str, Any]


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, initial_indent="  ", subsequent_indent="    ")


def _chart(title: str, rows: Mapping[str, Figure], width: int, *, percent: bool = True) -> Iterator[str]:
    """█ reaches the low end of the interval, and ▒ the high end. Percentages all have one scale."""
    if not rows:
        return
    top = 1 if percent else max(max(abs(row["high"]), abs(row["low"])) for row in rows.values()) or 1
    room = min(max(map(len, rows)), max(width - _BAR - _FIGURES - 4, 10))
    yield from ("", title)
    for name, row in rows.items():
        near, far = sorted(
            round(_BAR * max(end * (1 if row["value"] >= 0 else -1), 0) / top)
            for end in (row["low"], row["high"])
        )
        value, low, high = (
            f"{100 * row[key]:.1f}" if percent else f"{row[key]:.2f}" for key in ("value", "low", "high")
        )
        *above, last = textwrap.wrap(name, room) or [""]
        yield from (f"  {text}" for text in above)
        bar = "█" * near + "▒" * (far - near)
        yield f"  {last:<{room}}  {bar:<{_BAR}} {value:>6}{'%' if percent else ''} ({low} to {high})"
        if ends := row.get("runs"):
            least, most = (f"{100 * end:.1f}%" if percent else f"{end:.2f}" for end in ends)
            yield f"    depends on the run of learning: {least} to {most}"


def _split(by: Mapping[str, Any], width: int) -> Iterator[str]:
    cells, names = by["cells"], by["names"]
    if len(names) == 1:
        rows = {f"{row} ({own['']['games']:,})": own[""]["share"] for row, own in cells.items()}
        yield from _chart(f"Wins by {names[0]}", rows, width)
        return
    columns = sorted({column for own in cells.values() for column in own})
    room = min(max(map(len, cells), default=0), 24)
    yield from ("", f"Wins in %, by {names[0]} down and {names[1]} across, ± the longer arm of the interval")
    across = max((width - room - 2) // _CELL, 1)
    for part in (columns[start : start + across] for start in range(0, len(columns), across)):
        heads = [textwrap.wrap(column, _CELL - 1) for column in part]
        for words in zip_longest(*heads, fillvalue=""):
            yield " " * (room + 2) + "".join(f"{word:>{_CELL}}" for word in words)
        for row, own in cells.items():
            yield f"  {row[:room]:<{room}}" + "".join(f"{_cell(own.get(column)):>{_CELL}}" for column in part)


def _cell(cell: Figure | None) -> str:
    if cell is None:
        return "·"
    value, low, high = (100 * cell["share"][key] for key in ("value", "low", "high"))
    return f"{value:.0f} ±{max(value - low, high - value):<2.0f}"


def _table(found: Mapping[str, Any]) -> str:
    return f"{found['players']} players, seed {found['seed']}"


def _model(found: Mapping[str, Any], width: int) -> Iterator[str]:
    yield from _wrapped(f"Bots, by seat: {', '.join(found['bots'])}.", width)
    if options := " ".join(f"{name}={value}" for name, value in found["options"].items()):
        yield from _wrapped(f"Options: {options}", width)
    if found["fixed"]:
        yield from _wrapped(f"Fixed: {' '.join(found['fixed'])}", width)
    own = (
        f"own forces in seat {listing(map(str, found['own_forces']))}, and otherwise "
        if found["own_forces"]
        else ""
    )
    about = f"table, with {own}stand-in forces" if found["model"] == "table" else "odds, with no positions"
    yield from _wrapped(f"Model: {about}. {found['why_this_model'] or ''}", width)
    if found["unmodelled"]:
        yield from _wrapped(
            f"Cards that change nothing in this model: {listing(found['unmodelled'])}.", width
        )
    for name, odds in ((name, odds) for name, odds in found["odds"].items() if odds["used"]):
        ends = found.get("odds_at")
        spread = f" (low {ends['low'][name]:g}%, high {ends['high'][name]:g}%)" if ends else ""
        yield from _wrapped(f"odds.{name}={odds['percent']:g}%{spread}: {odds['text']}.", width)


def simulation_lines(found: Mapping[str, Any], width: int) -> Iterator[str]:
    shares, stopped = found["shares"], " (stopped early)" if found.get("interrupted") else ""
    yield f"{found['title']}: {found['games']:,} games{stopped}, {_table(found)}"
    yield from _model(found, width)
    yield from _wrapped("Each figure has its 95% interval in brackets, which is the ▒ of its bar.", width)
    if runs := found["training_runs"]:
        yield from _wrapped(
            f"The tactician learned {runs} times over, and the intervals cover how those runs differ.", width
        )
    seats = {f"seat {seat}": row for seat, row in enumerate(shares["seats"], 1)}
    yield from _chart(
        "Wins",
        {**seats, "shared win": shares["shared_wins"], "draw or no winner": shares["no_winner"]},
        width,
    )
    for name, games in found["left_out"].items():
        yield from _wrapped(
            f"Left out of these, since the model cannot decide them: {name} ({games:,}).", width
        )
    roles = {
        f"{name} ({one['games_dealt']:,})": one["share"]
        for name, one in found.get("roles", {}).items()
        if one["dealt"]
    }
    yield from _chart("Wins by role, of the games in which it was dealt against other roles", roles, width)
    if "by" in found:
        yield from _split(found["by"], width)
    for key, title in (("share", "the share of games"), ("mean", "the mean")):
        own = {name: one[key] for name, one in found["measures"].items() if key in one}
        yield from _chart(f"The file's own measures: {title}", own, width, percent=key == "share")
    yield from _chart(
        "How games ended", {name: one["share"] for name, one in found["endings"].items()}, width
    )
    yield from _chart(
        "When games ended", {f"turn {n}": one["share"] for n, one in found["last_turn"].items()}, width
    )
    for title, rows in (
        ("VP by seat", {f"seat {seat}": row for seat, row in found["vp_by_seat"].items()}),
        (
            "VP by turn, of all players together",
            {f"turn {turn}": row for turn, row in found["vp_by_turn"].items()},
        ),
        (
            "VP by rule, in a game",
            {name: row for name, row in found["vp_by_rule"].items() if name not in found["tiers"]},
        ),
    ):
        yield from _chart(title, rows, width, percent=False)
    if never := found["never"]["rules"]:
        yield from _wrapped(f"Never scored: {'; '.join(never)}.", width)
    for kind, title in _TITLES.items():
        rows = {
            f"{name} (×{one['times']:,})": one["share"] for name, one in found[kind].items() if one["games"]
        }
        yield from _chart(f"{title}: the share of games with each", rows, width)
        if never := found["never"][kind]:
            yield from ("", title) if not rows else ()
            yield from _wrapped(f"Never: {'; '.join(never)}.", width)
    yield from ("", *_wrapped(found["caveat"], width))


def _label(measure: str) -> str:
    kind, _, name = measure.partition(".")
    return _MEASURES.get(measure) or {"own": name, "seats": f"seat {name} wins"}.get(kind, f"{name} wins")


def comparison_lines(found: Mapping[str, Any], width: int) -> Iterator[str]:
    base, variant, stopped = (
        found["base"],
        found["variant"],
        " (stopped early)" if found.get("interrupted") else "",
    )
    yield f"{found['games']:,} pairs of games{stopped} at each level of the odds, {_table(base)}"
    yield from ("", f"Base: {base['title']}", *_model(base, width), "", f"Variant: {variant['title']}")
    yield from (line for line in _model(variant, width) if line not in list(_model(base, width)))
    yield from ("", "The variant less the base, with 95% intervals")
    yield f"    {'base → variant':<17}" + "".join(f"{level + ' odds':>17}" for level in LEVELS)
    for name, measure in found["measures"].items():
        scale, unit, digits = (
            (1, "", 2) if name in ("turns", "total_vp") or name.startswith("own.") else (100, "%", 1)
        )
        label = _label(name)
        means = " → ".join(
            f"{scale * measure['usual'][side]:.{digits}f}{unit}" for side in ("base", "variant")
        )
        changes = [
            {
                key: f"{scale * number:+.{digits}f}"
                for key, number in measure[level]["difference"].items()
                if key != "runs"
            }
            for level in LEVELS
        ]
        yield from ([f"  {label}"] if len(label) > 20 else [])
        yield (
            f"  {label if len(label) <= 20 else '':<21}"
            + "".join(f"{one['value']:>15}  " for one in changes)[:-2]
        )
        yield f"    {means:<17}" + "".join(f" {one['low'] + ' to ' + one['high']:>16}" for one in changes)
    yield from ("", "Verdict")
    for verdict in ("higher", "lower", "depends on the odds", "cannot tell"):
        names = (name for name, measure in found["measures"].items() if measure["verdict"] == verdict)
        if labels := list(map(_label, names)):
            yield from _wrapped(f"{verdict}: {listing(labels)}.", width)
    rule = "A change is called only if its interval leaves out 0 at low, usual and high odds."
    yield from ("", *_wrapped(f"{rule} {found['caveat']}", width))

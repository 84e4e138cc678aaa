"""A game's story as Markdown for a club's forum. Whatever a user wrote stays text."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gm_assist.text import listing, printable

_ACTIVE = re.compile(r"[\\`*_\[\]|~#$^{}@]|^[-+=]|:(?=\S)|(?<=www)\.")
_NUMBERING = re.compile(r"^([0-9]+)([.)])")


def escaped(text: str) -> str:
    """Also against what forums add: links, mentions, emoji and mathematics."""
    safe = html.escape(_NUMBERING.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", printable(text))), quote=False)
    return safe.replace("&amp; ", "& ")


def markdown(story: Mapping[str, Any]) -> str:
    return "\n".join(_lines(story)) + "\n"


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield from ("", f"| {' | '.join(heads)} |", "|" + "---|" * len(heads))
    yield from (f"| {' | '.join(map(str, row))} |" for row in rows)


def _lines(story: Mapping[str, Any]) -> Iterator[str]:
    players = story["players"]
    yield f"# {escaped(story['title'])}"
    about = [story["game"], listing(player["name"] for player in players)]
    about += story["rulings"]
    yield from ("", escaped(" · ".join(filter(None, about))), "")
    if story["over"]:
        yield f"**{escaped(story['result'])}** {escaped(story['ending'] or '')}."
    else:
        yield f"**The game is not over.** {escaped(story['stage'])}."
    if story["viewer"] != "table":
        yield from ("", f"*This report has secrets, as seen by: {escaped(story['viewer'])}.*")
    yield from ("", "## Players", "")
    for player in sorted(players, key=lambda player: not player["won"]):
        yield _player(player, story)
        for tier in player["tiers"]:
            yield f"  - {'Scored' if tier['met'] else 'Missed'} {tier['vp']} VP: {escaped(tier['why'])}."
    for turn in story["turns"]:
        yield from ("", f"## Turn {turn['turn']}" if turn["turn"] else "## Set-up", "")
        told = (line for line in turn["lines"] if line["text"] != f"Turn {turn['turn']} begins.")
        yield from [
            f"- {'*(secret)* ' if line['secret'] else ''}{escaped(line['text'])}" for line in told
        ] or ["Nothing was recorded."]
    if story["ledger"]:
        yield from _ledger(story["ledger"], [player["name"] for player in players])


def _player(player: Mapping[str, Any], story: Mapping[str, Any]) -> str:
    facts = [] if player["vp"] is None else [f"{player['vp']} VP"]
    facts += [*player["tags"], "a bot"] if player["bot"] else player["tags"]
    text = f"- **{escaped(player['name'])}**"
    if facts:
        text += f" ({escaped(', '.join(facts))})"
    if not story["over"]:
        return text
    outcome = "won" if player["won"] else "lost" if story["winners"] else "has no win"
    return f"{text} {outcome}: {escaped('; '.join(player['why'] or ['the reason is still secret']))}."


def _ledger(lines: Sequence[Mapping[str, Any]], names: Sequence[str]) -> Iterator[str]:
    def total(name: str, turn: int | None = None) -> int:
        return sum(line["vp"] for line in lines if line["player"] == name and turn in (None, line["turn"]))

    turns = sorted({line["turn"] for line in lines})
    yield from ("", "## Ledger")
    yield from _table(
        ["Player", *(f"Turn {turn}" for turn in turns), "VP"],
        ([escaped(name), *(total(name, turn) for turn in turns), f"**{total(name)}**"] for name in names),
    )
    yield from _table(
        ["Line", "Turn", "Player", "VP", "Why"],
        (
            (
                line["line"],
                line["turn"],
                escaped(line["player"]),
                f"{line['vp']:+}",
                escaped(line["why"]) + (" *(void)*" if line["void"] else ""),
            )
            for line in lines
        ),
    )

"""Lays a game's story out as a post: headings, paragraphs, lists and tables of plain words."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeAlias

from gm_assist.engine.views.outcome import RESULT_IN_WORDS
from gm_assist.reports.prose import sentence
from gm_assist.text import listing, ordinal, printable

Story: TypeAlias = Mapping[str, Any]


class Heading(NamedTuple):
    """Level 1 is the post's own title."""

    text: str
    level: int = 2


class Paragraph(NamedTuple):
    """Its `lead` comes first, and is stressed."""

    text: str
    lead: str = ""


class Item(NamedTuple):
    """An entry of a list."""

    text: str
    lead: str = ""
    details: Sequence[str] = ()


class Items(NamedTuple):
    """A list."""

    items: Sequence[Item]


class Table(NamedTuple):
    """A table, which can also say each of its rows in words where there are no tables."""

    heads: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    in_words: Sequence[str]


Block: TypeAlias = Heading | Paragraph | Items | Table


def post(story: Story, *, with_ledger: bool = False) -> Iterator[Block]:
    players = {player["name"]: player for player in story["players"]}
    yield Heading(story["title"], 1)
    yield Paragraph(" · ".join(filter(None, [story["game"], _day(story["date"]), listing(players)])))
    if story["over"]:
        result = " ".join(filter(None, [story["result"], story["draw"]]))
        yield Paragraph(sentence(story["ending"]) if story["ending"] else "", result)
        yield from [Paragraph(story["upset"])] if story["upset"] else []
    else:
        yield Paragraph(f"{story['stage']}.", "The game is not over.")
    if story["viewer"] != "table":
        whose = "the referee" if story["viewer"] == "referee" else story["viewer"]
        yield Paragraph(f"This report has secrets, as {whose} knows them.")
    yield Items([_player(players[name], story) for name in story["ranking"]])
    if story["rulings"]:
        yield Paragraph(" · ".join(story["rulings"]), "Rulings.")
    if story["scores"]:
        yield Heading("Score by turn")
        yield _scores(story["scores"])
    for chapter in story["chapters"]:
        yield Heading(chapter["title"])
        yield from (Paragraph(text) for text in chapter["paragraphs"])
    yield from _secrets(story["secrets"])
    if story["corrections"]:
        yield Heading("Corrections")
        yield Items(list(map(_correction, story["corrections"])))
    if with_ledger and story["ledger"]:
        yield Heading("Ledger")
        yield _ledger(story["ledger"])


def _day(iso: str | None) -> str | None:
    return iso and f"{date.fromisoformat(iso):%d %B %Y}".lstrip("0")


def _player(player: Story, story: Story) -> Item:
    # A player who is the only one to draw has beaten nobody, and "1st" would read as a win.
    is_a_lone_draw = [other["result"] for other in story["players"]].count("draw") == 1
    facts = [ordinal(player["place"])] if player["place"] and not is_a_lone_draw else []
    facts += [] if player["vp"] is None else [f"{player['vp']} VP"]
    facts += [*player["tags"], "a bot"] if player["bot"] else player["tags"]
    parts = [f"({', '.join(facts)})"] if facts else []
    if story["over"]:
        outcome = RESULT_IN_WORDS[player["result"]]
        parts.append(sentence(f"{outcome}: {'; '.join(player['why'] or ['the reason is still secret'])}"))
    details = [
        f"Scored {tier['vp']} VP: {tier['why']}."
        if tier["met"]
        else f"Missed {tier['vp']} VP for “{tier['why']}”."
        for tier in player["tiers"]
    ]
    return Item(" ".join(parts), player["name"], details)


def _scores(rows: Sequence[Story]) -> Table:
    def name(row: Story) -> str:
        return f"{row['name']} (team)" if row["is_team"] else str(row["name"])

    def in_words(row: Story) -> str:
        gains = (
            f"{points:+} in {f'turn {turn}' if turn else 'set-up'}"
            for turn, points in row["turns"].items()
            if points
        )
        return f"{name(row)}: {row['vp']} VP ({', '.join(gains)})".removesuffix(" ()")

    return Table(
        ["Player", *(f"Turn {turn}" if turn else "Set-up" for turn in rows[0]["turns"]), "VP"],
        [[name(row), *row["turns"].values(), row["vp"]] for row in rows],
        list(map(in_words, rows)),
    )


def _secrets(secrets: Story) -> Iterator[Block]:
    if not (secrets["known"] or secrets["chapters"]):
        return
    yield Heading("The secrets")
    if secrets["known"]:
        yield Items(list(map(Item, secrets["known"])))
    for chapter in secrets["chapters"]:
        first, *rest = chapter["paragraphs"]
        yield from (Paragraph(first, f"{chapter['title']}, unseen."), *map(Paragraph, rest))
    if secrets["more"]:
        yield Paragraph("Any other secret is still kept.")


def _correction(correction: Story) -> Item:
    during = f"In turn {correction['turn']}:" if correction["turn"] else "In set-up:"
    return Item(correction["text"], "After the end:" if correction["after_the_end"] else during)


def _ledger(lines: Sequence[Story]) -> Table:
    rows = [
        (one["line"], one["turn"], one["player"], one["vp"], one["why"] + (" (void)" if one["void"] else ""))
        for one in lines
    ]
    in_words = [f"Line {line}, turn {turn}: {name} {vp:+} VP, {why}" for line, turn, name, vp, why in rows]
    return Table(["Line", "Turn", "Player", "VP", "Why"], rows, in_words)


_ACTIVE = re.compile(r"[\\`*_\[\]|~#$^{}@]|^[-+=]|:(?=\S)|(?<=www)\.")
_NUMBERING = re.compile(r"^([0-9]+)([.)])")


def escaped(text: str) -> str:
    """Also against what forums add: links, mentions, emoji and mathematics."""
    safe = html.escape(_NUMBERING.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", printable(text))), quote=False)
    return safe.replace("&amp; ", "& ")


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {escaped(text)}"
        case Paragraph(text, lead):
            return _led(lead, text)
        case Items(items):
            return "\n".join(map(_item, items))
        case Table(heads, rows):
            lines = [f"| {' | '.join(map(_cell, row))} |" for row in (heads, *rows)]
            return "\n".join([lines[0], "|" + "---|" * len(heads), *lines[1:]])


def _cell(value: str | int) -> str:
    return escaped(value) if isinstance(value, str) else str(value)


def _led(lead: str, text: str) -> str:
    return " ".join(filter(None, (lead and f"**{escaped(lead.strip())}**", escaped(text))))


def _item(item: Item) -> str:
    return "\n".join([f"- {_led(item.lead, item.text)}", *(f"  - {escaped(one)}" for one in item.details)])

"""The report for chats starts no mention, link or markup, and can be posted a block at a time."""

import re

import pytest
from markdown_it import MarkdownIt

from gm_assist.engine.arguments.words import spell_word
from gm_assist.engine.model.viewers import TABLE
from gm_assist.reports.post import ReportHeading, ReportList, ReportListItem, ReportParagraph, plain_text
from gm_assist.reports.writing import report
from tests.scripted_game import ScriptedGame
from tests.tui.driver import ALLIED

ACTIVE = [
    *("@everyone", "@here", "<@123>", "<!channel>", "#general", "<t:1:R>", ":smile:", ":100:", "1:100:"),
    *(
        "https://a.test/x",
        "www.a.test",
        "discord.gg/x",
        "a@b.test",
        "10.0.0.1",
        "[a](b)",
        "<b|c>",
        "a.3b.test",
    ),
    *(
        "**a**",
        "_a_",
        "~a~",
        "`a`",
        "```",
        "||a||",
        "\\",
        "> a",
        "- a",
        "-# a",
        "+ a",
        "1. a",
        "1) a",
        "/nick a",
    ),
]


@pytest.mark.parametrize("words", ACTIVE)
def test_nothing_that_a_user_typed_is_active(words):
    game = ScriptedGame(*ALLIED, f"rename Ann {spell_word(words)}", f"vp Bob 1 {spell_word(words)}").game
    at_the_start = plain_text(
        [ReportHeading(words), ReportParagraph(words), ReportList([ReportListItem(words, words, [words])])]
    )
    for text in (at_the_start, report(game, TABLE, "text", with_ledger=True)):
        assert not re.search(r"[@#*_~`|\\<>\[\]]|://|:\w+:|\w\.[a-z]|\d\.\d+\.\d|^/", text, re.MULTILINE)
        kinds = {token.type for token in MarkdownIt().parse(text)}
        assert kinds == {"paragraph_open", "inline", "paragraph_close"}


def test_ordinary_writing_is_unchanged():
    words = "O'Brien (李雷) moves 3.5\" at 1:30, and/or waits... Then: +2 VP, -1 VP; 100% & more! 🎲"
    assert plain_text([ReportParagraph(words)]) == f"{words}\n"


def test_what_is_made_harmless_can_still_be_read():
    assert (
        plain_text([ReportParagraph("@Ann: see *this* at club.test")]) == "＠Ann: see ∗this∗ at club․test\n"
    )


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    "words", ["x" * 5000, "🎲" * 3000, "- word " * 900, "One more. " * 500, "a\n\n" * 900]
)
def test_a_text_of_any_length_is_cut_into_blocks_that_fit_and_nothing_is_lost(words):
    text = plain_text([ReportHeading(words), ReportParagraph(words), ReportList([ReportListItem(words)] * 2)])
    assert max(map(units, text.split("\n\n"))) < 2000
    assert len("".join(text.split())) == 4 * len("".join(words.split())) + len("••")
    assert not re.search("^-", text, re.MULTILINE)


def test_a_long_ledger_is_cut_between_its_lines_and_keeps_its_heading():
    table = ScriptedGame(*ALLIED, *(f"vp Ann 1 {'long ' * 15}reason {number}" for number in range(120)))
    blocks = report(table.game, TABLE, "text", with_ledger=True).split("\n\n")
    assert max(map(units, blocks)) < 2000
    ledger = blocks[next(at for at, block in enumerate(blocks) if block.startswith("LEDGER\n• Line 1,")) :]
    lines = [line for block in ledger for line in block.splitlines()][1:]
    assert [line.split()[-1] for line in lines] == list(map(str, range(120)))

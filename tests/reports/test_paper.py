"""The page that `gm-assist print` makes."""

import re
import shutil
from collections import Counter
from html.parser import HTMLParser

import pytest
from playwright.sync_api import sync_playwright

from gm_assist.catalog.loading import compile_scenario, load_scenario
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.reports.paper.cut_outs import printed_decks, printed_slips
from gm_assist.reports.paper.page import map_sheet, printed_page
from tests.scenarios import BASE, FILES

MARKUP = "<script>x</script><b>&amp;"


def book_of(name):
    return load_scenario(next(path for path in FILES if path.stem == name))


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def with_roles(text):
    return compile_scenario(
        BASE
        | {
            "title": MARKUP,
            "values": {"role": {"wolf": {"name": MARKUP, "text": text}, "lamb": {}}},
            "fields": {"player": {"role": {"type": "role?", "seen": "owner"}}},
            "actions": {
                "deal": {
                    **{"label": "Deal", "in": "night"},
                    "deal": {"field": "role", "pile": {"wolf": 1, "lamb": "len(players) - 1"}},
                }
            },
            "battlefield": {
                "width": 24,
                "depth": 12,
                "map": [{"marker": "X", "above": MARKUP, "text": MARKUP}],
            },
        },
        "test",
    )


@pytest.mark.dependencies
def test_a_files_words_stay_text_and_the_page_loads_nothing():
    page = Parsed(printed_page(with_roles(MARKUP)))
    assert page.text.count(MARKUP) > 8
    assert not page.tags & {"script", "link", "img"}
    assert not page.attributes & {"src", "href"}


def test_there_are_cards_for_every_number_of_players():
    [deck] = printed_decks(book_of("lighthouse"))
    assert Counter(card.name for card in deck.cards) == {"Keeper": 6, "Wrecker": 4}
    assert deck.piles[0] == ("5 players:", "Wrecker ×2, Keeper ×3.")


def test_a_role_that_is_never_dealt_has_a_card_and_no_place_in_the_pile():
    [deck] = printed_decks(book_of("masquerade"))
    assert [card.name for card in deck.cards][:4] == ["Host", "Arcanist", "Arcanist", "Guild"]
    assert [(pile.label, "Guild" in pile.text, "Host" in pile.text) for pile in deck.piles] == [
        ("3 players:", False, False),
        ("4 to 5 players:", True, False),
    ]


def test_one_long_card_makes_the_whole_deck_larger():
    [short], [long] = printed_decks(with_roles("Howl.")), printed_decks(with_roles("Howl at the moon. " * 50))
    assert long.size.width > short.size.width


def test_every_strategy_has_a_card_and_a_real_decks_suits_have_none():
    assert [len(deck.cards) for deck in printed_decks(book_of("malifaux-encounter"))] == [26]
    assert list(printed_decks(book_of("alliance-and-betrayal"))) == []


def test_the_card_table_has_every_face():
    book = book_of("alliance-and-betrayal")
    text = Parsed(printed_page(book)).text
    assert [face.name for face in book.scenario.cards.faces if face.text not in text] == []


def test_a_slip_is_signed_unless_only_a_tally_is_shown():
    [ally], (lamp, vote) = (
        printed_slips(book_of("alliance-and-betrayal")),
        printed_slips(book_of("lighthouse")),
    )
    assert (ally.is_signed, ally.has_blank, ally.choices, ally.copies) == (True, True, ["Nobody"], 21)
    assert (lamp.is_signed, lamp.has_blank, lamp.choices) == (False, False, ["tending", "dousing"])
    assert vote.is_signed


def test_the_map_has_a_legal_layout_and_a_scenario_without_one_has_no_sheet():
    sheet = map_sheet(book_of("alchemical-machines"))
    assert (sheet.scale, len(sheet.layout)) == (8, 8)
    assert all(
        BattlefieldGround(48, 36).meets_limits(at, marker.limits, marker.radius)
        for marker, at in sheet.layout
    )
    assert map_sheet(book_of("couriers")) is None


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_each_sheet_is_one_page_no_card_overflows_and_the_map_is_to_scale(tmp_path):
    boxes = """selector => [...document.querySelectorAll(selector)].map(one => {
        const box = one.getBoundingClientRect();
        return [Math.round(box.width), Math.round(box.height), one.scrollHeight > one.clientHeight + 1];
    })"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page()
        for book in map(load_scenario, FILES):
            (path := tmp_path / "page.html").write_text(printed_page(book), encoding="utf-8")
            page.goto(path.as_uri())
            sheets = page.locator(".sheet").count()
            for paper in ("A4", "Letter"):
                assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == sheets, (
                    book.scenario.id
                )
            cards = {tuple(box) for box in page.evaluate(boxes, ".card")}
            assert [overflows for _, _, overflows in cards] in ([], [False])
            if sheet := map_sheet(book):
                [(pixels, _, _)] = page.evaluate(boxes, ".map .table")
                assert pixels / 96 * sheet.scale == pytest.approx(sheet.plan.width, abs=0.3)

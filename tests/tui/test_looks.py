"""Colours, and what more room brings."""

import ast
import re
from pathlib import Path

import pytest
from textual.app import App
from textual.color import Color
from textual.screen import Screen

import gm_assist.tui
from gm_assist.tui.themes import DARK, LIGHT
from tests.tui.driver import ALLIED, FIVE, GATHERING, PLAYING, app_for, using


def luminance(colour):
    parts = (part / 255 for part in Color.parse(colour).rgb)
    linear = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
def test_every_colour_of_text_stands_out_from_the_background(theme):
    colours = theme.variables
    for name in ("foreground", "muted", "faint", "error", *(f"player-{seat}" for seat in range(1, 13))):
        darker, lighter = sorted(map(luminance, (colours[name], colours["background"])))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, name


@pytest.mark.slow
@pytest.mark.parametrize("keys", [[], ["k"], ["p", "1", "space"], ["v"], ["M"], ["colon"], ["ctrl+p"]])
async def test_no_color_paints_no_background(keys, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(app_for(*ALLIED), size=(120, 36)) as user:
        await user.press(*keys)
        styles = {part.style for row in await user.cells() for part in row if part.style}
        assert not [style for style in styles if style.bgcolor and not style.bgcolor.is_default]


async def test_the_table_looks_the_same_whatever_the_secrets_are():
    seen = []
    for deal in (
        "Bob=guild Cy=arcanist Dee=neverborn Eve=outcast",
        "Bob=outcast Cy=guild Dee=arcanist Eve=arcanist",
    ):
        async with using(app_for(FIVE, "host Ann", "next", f"deal {deal}", "next activation")) as user:
            seen.append(
                [
                    [(part.text, part.style.clear_meta_and_links()) for part in row]
                    for row in await user.cells()
                ]
            )
    assert seen[0] == seen[1]


@pytest.mark.slow
async def test_every_role_has_the_same_private_colours():
    seen = []
    for role in ("guild", "outcast", "resurrectionist"):
        deal = f"deal Bob={role} Cy=arcanist Dee=neverborn Eve=arcanist"
        async with using(app_for(FIVE, "host Ann", "next", deal)) as user:
            await user.press("p", "2", "space")
            seen.append(
                {(part.style.color, part.style.bgcolor) for row in await user.cells() for part in row}
            )
    assert seen[0] == seen[1] == seen[2]


@pytest.mark.parametrize(
    ("size", "shown"), [((80, 24), [False, False]), ((120, 36), [True, False]), ((160, 45), [True, True])]
)
async def test_more_room_brings_the_race_and_then_the_map(size, shown):
    async with using(app_for(*ALLIED), size=size) as user:
        screen = await user.sees()
        assert ["Score race" in screen, '48" × 48"' in screen] == shown


async def test_the_score_shows_its_finish_line_only_where_there_is_one():
    async with using(app_for(*GATHERING)) as user:
        assert "16 VP wins" in await user.sees()
    async with using(app_for(*PLAYING)) as user:
        assert "VP" not in await user.sees()


def test_the_screens_use_none_of_textuals_private_members():
    trees = [ast.parse(path.read_bytes()) for path in Path(gm_assist.tui.__file__).parent.rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr)]
    methods = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    own = methods | {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    assert {node.attr for node in attributes} - own <= {
        "_replace",
        "_asdict",
        "_exit",
    }  # named tuples', and os's
    on_every_widget = {name for kind in (App, Screen) for name in dir(kind)}
    assert not {name for name in own & on_every_widget if re.match("_[a-z]", name)}
    assert not [node for node in nodes if isinstance(node, ast.ImportFrom) and "._" in node.module]

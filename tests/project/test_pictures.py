"""The manual's pictures are what the app shows today, and GitHub can show them."""

import asyncio
import base64
import io
import re
from xml.etree import ElementTree

import make_pictures
import pytest
from PIL import Image

from tests.browser import chromium_or_skip
from tests.paths import CHECKOUT, DOCS

PICTURES = DOCS / "pictures"
LARGEST_FILE = 100_000


@pytest.mark.slow
@pytest.mark.parametrize("story", make_pictures.STORIES, ids=lambda story: story.__name__)
async def test_the_pictures_are_current(story):
    if story is make_pictures.phones:
        chromium_or_skip()
    pictures = await make_pictures.pictures_of(story)
    stale = [
        name
        for name, contents in pictures.items()
        if make_pictures.comparable(name, contents)
        != make_pictures.comparable(name, (PICTURES / name).read_bytes())
    ]
    assert pictures
    assert stale == [], "run python docs/make_pictures.py"


def test_every_picture_is_shown_and_every_page_of_the_guide_has_one():
    shown = {
        page: re.findall(r"!\[.+?\]\(.*?pictures/(.+?)\)", page.read_text(encoding="utf-8"))
        for page in (CHECKOUT / "README.md", *(DOCS / "guide").glob("*.md"))
    }
    assert [page.name for page, names in shown.items() if not names] == []
    assert {name for names in shown.values() for name in names} == {path.name for path in PICTURES.iterdir()}


@pytest.mark.parametrize("path", sorted(PICTURES.glob("*.svg")), ids=lambda path: path.name)
def test_a_picture_is_small_and_has_no_script_and_loads_nothing(path):
    picture = ElementTree.parse(path).getroot()
    assert path.stat().st_size < LARGEST_FILE
    assert {part.tag.partition("}")[2] for part in picture.iter()} <= {
        "svg",
        "style",
        "rect",
        "g",
        "path",
        "text",
    }
    assert not re.search(r"url\(|@import|@font-face", picture.find("{*}style").text)


@pytest.mark.slow
async def test_the_recording_moves_when_it_is_shown_as_an_image(browser):
    page, recording = await browser.new_page(), base64.b64encode((PICTURES / "recording.svg").read_bytes())
    await page.set_content(f'<img src="data:image/svg+xml;base64,{recording.decode()}">')

    async def pixels():
        return Image.open(io.BytesIO(await page.screenshot())).tobytes()

    first = await pixels()
    async with asyncio.timeout(30):
        while (later := await pixels()) == first:
            await asyncio.sleep(0.3)
    assert len(set(later)) > 20  # another frame, and not a blank

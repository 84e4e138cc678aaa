"""Writes the README's screenshot, from a game that is played here in a temporary folder."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.folders import shipped_folder
from gm_assist.script import ScriptSession
from gm_assist.tui.app import GmAssistApp
from gm_assist.tui.themes import DARK

GAME = """
new alliance-and-betrayal Ann Bob Cy Dee seed=4
next alliances
ally Ann Bob
ally Bob Ann
next activation
kill Dee by Cy
set Dee within3=1
next alliances
ally Ann Cy
ally Cy Ann
ally Bob Dee
next activation
bribe Dee Bob 1
kill Dee by Ann
"""


async def screenshot(folder: Path) -> str:
    library = ScenarioCatalog(shipped_folder())
    console = ScriptSession(library, folder / "game.jsonl")
    for line in GAME.strip().splitlines():
        console.run(line)
    app = GmAssistApp(library, console.journal)
    async with app.run_test(size=(120, 32)) as pilot:
        app.theme = DARK.name
        await pilot.pause(0.5)
        picture = app.export_screenshot()
    console.close()
    # It should fetch no font from elsewhere.
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["GM_ASSIST_HOME"]:
        picture = asyncio.run(screenshot(Path(os.environ["GM_ASSIST_HOME"])))
    Path(__file__).with_name("screenshot.svg").write_text(picture, encoding="utf-8")

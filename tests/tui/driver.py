"""Runs the app under Textual's Pilot, counts the keys, and reads what is on the screen."""

from contextlib import asynccontextmanager

from gm_assist.journal.saves import save_new
from gm_assist.session.just_deal import begin_just_deal
from gm_assist.tui.app import GmAssistApp
from tests.scripted_game import ScriptedGame, shipped

FIVE = "new masquerade Ann Bob Cy Dee Eve seed=1"
DEALT = (FIVE, "host Ann", "next", "deal Bob=guild Cy=arcanist Dee=resurrectionist Eve=outcast")
PLAYING = (*DEALT, "target Dee Eve", "next initiative", "order Ann Bob Cy Dee Eve", "next")
REAL_HANDS = "new alliance-and-betrayal Ann Bob Cy Dee hands=table seed=1"
DRAWN = (
    "new alliance-and-betrayal Ann Bob Cy Dee seed=1",
    "suits Ann=S Bob=H Cy=D Dee=C",
    "next initiative",
    "order Ann Bob Cy Dee",
    "next",
    "draw Ann=2H,10S Bob=8H,KS Cy=4S,QD Dee=3C,9H",
)
ALLIED = (*DRAWN, "next", "ally Ann Bob", "ally Bob Ann", "ally Cy Dee", "next activation")
MUSTERED = (
    "new alchemical-machines Ann Bob seed=1",
    *("set Ann affinity=fire", "mini Ann Sage focus=2 stones=2", "mini Ann Guard count=2"),
    *("set Bob affinity=water", "mini Bob Seer focus=1", "mini Bob Scout"),
)
GATHERING = (*MUSTERED, "next binding", "bind north=water east=earth south=air west=fire", "next activation")
PLACING = (
    *("new malifaux-encounter Ann Bob seed=1", "encounter individual", "next"),
    *("strategy Ann line-in-the-sand", "strategy Bob claim-jump", "next"),
)
COSTUMES = ("Arcanist", "Guild", "Neverborn", "Resurrectionist", "Outcast")


def app_for(*lines, just_deal=False):
    """An app on a saved game that these commands have been played in; with none, on the home screen."""
    if not lines:
        return GmAssistApp(shipped())
    table = ScriptedGame(lines[0])
    journal = save_new(table.game)
    if just_deal:
        begin_just_deal(table.game)
    table.do(*lines[1:])
    return GmAssistApp(shipped(), journal)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.keys = pilot, pilot.app, 0

    @property
    def game(self):
        return self.app.journal.game

    def view(self, viewer="table"):
        table = ScriptedGame()
        table.console.game = self.game
        return table.view(viewer)

    async def press(self, *keys):
        self.keys += len(keys)
        await self.pilot.press(*keys)
        await self.app.keys_taken()

    async def type(self, text):
        await self.press(*("space" if letter == " " else letter for letter in text))

    async def command(self, text):
        await self.type(f":{text}")
        await self.press("enter")

    async def cells(self):
        """Each row, as pieces of text with their styles."""
        await self.app.keys_taken()
        await self.pilot.pause()
        update = self.app.screen._compositor.render_update(
            full=True, screen_stack=self.app._background_screens
        )
        return [[part for strip in line for part in strip] for line in update.strips]

    async def lines(self):
        return ["".join(part.text for part in row) for row in await self.cells()]

    async def sees(self, part=None):
        """The words of the screen, or of the part that a selector picks, with the borders taken out."""
        lines = await self.lines()
        if part:
            box = self.app.screen.query_one(part).content_region
            lines = [line[box.x : box.right] for line in lines[box.y : box.bottom]]
        text = " ".join(lines)
        return " ".join(text.translate(dict.fromkeys(map(ord, "│║┃▁▂▃▄▅▆▇"), " ")).split())

    async def click(self, words):
        """In the dialog or its footer, if one is open."""
        lines, box = await self.lines(), getattr(self.app.screen, "box", self.app.screen).region
        found = [(line.find(words, box.x), y) for y, line in enumerate(lines) if y in box.line_range]
        found.append((lines[-1].find(words), len(lines) - 1))
        await self.pilot.click(offset=next(place for place in found if place[0] >= 0))
        await self.pilot.pause()


@asynccontextmanager
async def using(app, size=(80, 24)):
    try:
        async with app.run_test(size=size) as pilot:
            yield User(pilot)
    finally:
        app.close_game()


def costumes_in(screen):
    return {role for role in COSTUMES if role in screen.replace("Resurrectionist's", "")}

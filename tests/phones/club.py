"""The app with its phones on, and phones whose every byte is kept."""

import asyncio
import json
import os
import re
from contextlib import asynccontextmanager, suppress

from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.commands.language import parse_command
from gm_assist.session.privacy import issue_token
from gm_assist.tui.app import PhoneServerOptions
from tests.tui.driver import app_for, using


@asynccontextmanager
async def club(*lines, port=0, just_deal=False, host="127.0.0.1", interfaces=()):
    app = app_for(*lines, just_deal=just_deal)
    app.listening = PhoneServerOptions(True, host, port, lambda: interfaces)
    async with using(app) as user:
        await user.pilot.pause()
        yield user


async def until(holds):
    async with asyncio.timeout(20):
        while not holds():
            await asyncio.sleep(0.01)


async def link_from_the_screen(user, seat):
    await user.press(*["J"] * (type(user.app.page).__name__ != "PhonesDialog"), str(seat), "space")
    token = re.search(r"\w{5}-\w{5}-\w{5}-\w{5}", await user.sees())[0]
    await user.press("enter", "enter", "escape")
    return token


async def phone_of(browser, user, seat):
    await user.press(*["escape"] * (type(user.app.page).__name__ == "PhonesDialog"))
    return await Phone().open(browser, user, issue_token(user.game, seat))


def play(user, line):
    """Makes a move behind the screens' back, as a phone does."""
    user.game.play(parse_command(user.game, split_words(line)))


class Phone:
    """A browser of its own, which reaches the server through a relay that keeps what passes."""

    def __init__(self):
        self.received, self.sent, self.problems = [], [], []

    async def open(self, browser, user, token=None, size=(360, 640)):
        async def pump(reader, writer, kept):
            kept.append(record := bytearray())
            with suppress(OSError):
                while data := await reader.read(65536):
                    record += data
                    writer.write(data)
            writer.close()

        async def relay(reader, writer):
            upstream, downstream = await asyncio.open_connection("127.0.0.1", port)
            with suppress(asyncio.CancelledError):
                await asyncio.gather(
                    pump(reader, downstream, self.sent), pump(upstream, writer, self.received)
                )

        port = user.app.phones.port
        self._relay = await asyncio.start_server(relay, "127.0.0.1", 0)
        self.context = await browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme="dark"
        )
        self.page = await self.context.new_page()
        self.page.on("pageerror", self.problems.append)
        self.page.on(
            "console", lambda message: "Security" in message.text and self.problems.append(message.text)
        )
        address = f"http://127.0.0.1:{self._relay.sockets[0].getsockname()[1]}/"
        await self.page.goto(address + (f"s#{token}" if token else ""))
        await self.page.wait_for_selector("#players li")
        return self

    async def tap(self, *labels):
        for label in labels:
            # "Hide" is never in a form, though the form that was just sent may not have closed yet.
            is_in_a_form = label != "Hide" and await self.page.locator("#form[open]").count()
            within = self.page.locator("#form" if is_in_a_form else "main")
            before = await self.page.inner_text("#form")
            await within.get_by_role("button", name=re.compile(f"^{label}")).first.click()
            if not label.startswith(("Show", "Hide", "You have", "Ann offers")):
                await self.page.wait_for_function(
                    "old => document.getElementById('form').innerText !== old", arg=before
                )

    async def sees(self, words):
        await self.page.get_by_text(words).locator("visible=true").first.wait_for(timeout=20_000)

    async def has_in_sight(self, selector):
        """Whether it is on the screen, with nothing drawn over it."""
        return await self.page.locator(selector).first.evaluate("""element => {
          const { x, y, width, height } = element.getBoundingClientRect();
          element.style.pointerEvents = "auto";
          const top = document.elementFromPoint(x + width / 2, y + height / 2);
          element.style.pointerEvents = "";
          return element.contains(top);
        }""")

    async def photograph(self, name, whole=False):
        """Set GM_ASSIST_PHOTOS to a folder to look at the pages."""
        assert await self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("GM_ASSIST_PHOTOS"):
            await self.page.screenshot(path=f"{folder}/{name}.png", full_page=whole)

    def all_received(self):
        """As text, with JSON's escapes undone."""
        text = b"".join(self.received).decode(errors="replace")
        return re.sub(r"\\u[0-9a-f]{4}", lambda found: json.loads(f'"{found[0]}"'), text)

"""A real Chromium, on loopback only."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright

ARGUMENTS = [
    "--no-sandbox",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
async def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("GM_ASSIST_NEEDS_BROWSER") else pytest.skip
        give_up("there is no Chromium on the PATH, so the phone pages are not tested")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=program, args=ARGUMENTS)

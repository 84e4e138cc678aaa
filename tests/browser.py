"""A real Chromium, on loopback only."""

import os
import shutil

import pytest

ARGUMENTS = [
    "--no-sandbox",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def chromium_or_skip():
    """Return the path of Chromium. Without one the test is skipped, or fails where a browser is required."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("GM_ASSIST_NEEDS_BROWSER") else pytest.skip
        give_up("there is no Chromium on the PATH, so web pages are not tested")
    return program

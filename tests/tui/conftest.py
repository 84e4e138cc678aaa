import asyncio

import pytest


@pytest.fixture(autouse=True)
def keys_without_pauses(monkeypatch):
    """Pilot sleeps twice after each key. The app takes keys in order however fast they come."""

    async def no_wait(*_):
        await asyncio.sleep(0)

    monkeypatch.setattr("textual.app.wait_for_idle", no_wait)

"""Sign-up sheets on the new-game screen."""

import pytest
from textual import events

from tests.tui.driver import app_for, using

SHEET = "Una,Holt,una@example.org\nVic,Lee,vic@example.org\nWyn,Ray,wyn@example.org"


@pytest.mark.slow
@pytest.mark.parametrize("sheet", [SHEET, "First name\tSurname\tEmail\n" + SHEET.replace(",", "\t")])
async def test_a_pasted_sheet_fills_a_seat_for_each_row_and_a_refused_one_fills_none(sheet):
    async with using(app_for()) as user:
        await user.press("enter", "4")
        for text, cause in (("Una,Holt\nVic,Lee", "not clear which is the name"), ("U" * 41, "has 41")):
            user.app.post_message(events.Paste(text))
            assert cause in await user.sees()
            assert not any(field.value for field in user.app.screen.query("NameInput"))
        user.app.post_message(events.Paste(sheet))
        await user.pilot.pause()
        await user.press("ctrl+s")
        assert list(user.view()["players"]) == ["Una Holt", "Vic Lee", "Wyn Ray"]


async def test_a_row_that_arrives_as_keys_does_not_seat_its_address():
    async with using(app_for()) as user:
        await user.press("enter", "4")
        await user.type("U,H,u@e.org")
        await user.press("ctrl+s")
        assert "is an e-mail address" in await user.sees("#message")
        assert user.app.journal is None

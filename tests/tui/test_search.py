"""The search screen."""

from tests.tui.driver import ALLIED, app_for, using


async def test_slash_searches_as_one_types_and_no_letter_is_a_key():
    async with using(app_for(*ALLIED)) as user:
        serial = user.game.serial
        await user.press("/")
        for indexing in [one for one in user.app.workers if one.name != "keys"]:
            await indexing.wait()
        assert "This looks in:" in await user.sees()
        await user.type("quncu")
        assert 'Nothing is found for "quncu".' in await user.sees()
        await user.press("ctrl+u", *"greedy")
        assert "K coup: Greedy Bastard. Your joint alliance scores you 2" in await user.sees()
        await user.press("ctrl+u", *"card")
        top = await user.sees()
        await user.press("enter")
        assert await user.sees() != top
        await user.press("escape", "?")
        assert "/ Search the rules, cards and rulings" in await user.sees()
        assert user.game.serial == serial

"""A short run of the monkey in every scenario and mode."""

from collections import Counter

import pytest

from gm_assist.bots import search
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.views.view import ScreenNotesView, View
from tests.tui.driver import ALLIED, PLAYING, app_for, using
from tests.tui.monkey import MODES, check_secrecy, sit


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4 * len(MODES)))
async def test_random_keys_clicks_and_resizes_crash_nothing_and_show_no_secret(seed, monkeypatch):
    monkeypatch.setattr(search, "PLANNER_STEPS", 50)
    visits = Counter()
    await sit(seed, 40, visits)
    assert len(visits) > 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
async def test_random_keys_show_no_card_of_a_hand(seed):
    """A short run from a new game never gets as far as the first draw."""
    await sit(seed, 40, Counter(), app_for(*ALLIED))


async def test_the_monkey_notices_a_secret_on_the_table(monkeypatch):
    monkeypatch.setattr(
        ScreenNotesView,
        "tags",
        lambda view, seat, tags=ScreenNotesView.tags: tags(View(app.pages[0].flow.game, REFEREE).notes, seat),
    )
    async with using(app := app_for(*PLAYING)):
        with pytest.raises(AssertionError):
            check_secrecy(app, thorough=True)

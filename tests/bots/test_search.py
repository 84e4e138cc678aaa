"""The bots that search keep to the time that a live game gives them."""

from itertools import count

import pytest

from gm_assist.bots import search
from gm_assist.bots.kinds import SEARCHING
from tests.bots.bot_games import play_on, with_bots


@pytest.mark.parametrize("kind", SEARCHING)
def test_a_search_whose_time_is_up_plays_no_rollout(kind, monkeypatch):
    searches, rounds = [], []
    search_for = search.RolloutSearch._search
    monkeypatch.setattr(search.time, "monotonic", count(step=10).__next__)
    monkeypatch.setattr(
        search.RolloutSearch, "_search", lambda *args: searches.append(1) or search_for(*args)
    )
    monkeypatch.setattr(search.RolloutSearch, "_play_a_round", lambda *args: rounds.append(1))
    _, live = with_bots("new malifaux-encounter Ann Bob seed=1", kind=kind)
    play_on(live, until=lambda: len(searches) > 10)
    assert (len(searches), rounds) == (11, [])

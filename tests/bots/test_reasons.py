"""What a tactician says of its moves, and when."""

from random import Random
from types import SimpleNamespace

import pytest

from gm_assist.autoplay.choices import NoMoveReason
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots import pool
from gm_assist.bots.positional.aims import OrderAims
from gm_assist.bots.reasons import public_reason
from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import TABLE
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import hint_for, live_game, log_of, played_out
from tests.scripted_game import ScriptedGame

GAMES = [
    "masquerade Ann Bob Cy Dee Eve",
    "alliance-and-betrayal Ann Bob Cy turns=2",
    "malifaux-encounter Ann Bob",
    "alchemical-machines Ann Bob",
]


def each_reason(monkeypatch, note, *lines):
    def noting(situation, tactician, choice):
        note(situation, tactician, choice, reason := public_reason(situation, tactician, choice))
        return reason

    monkeypatch.setattr(pool, "public_reason", noting)
    return played_out(*lines)


@pytest.mark.parametrize("game", GAMES)
def test_a_move_that_is_drawn_by_learned_weights_has_no_reason(game, monkeypatch):
    reasons = []
    each_reason(monkeypatch, lambda *args: reasons.append(args[-1]), f"new {game} seed=2")
    assert len(reasons) > 10
    assert not any(reasons)


def test_an_order_has_a_reason_only_if_it_would_change_without_one(monkeypatch):
    reasons, lines = [], ("new malifaux-encounter Ann Bob seed=2 turns=3", "lay-table screen")

    def note(situation, tactician, choice, reason):
        if isinstance(choice, MiniatureOrder):
            reasons.append(reason)

    each_reason(monkeypatch, note, *lines)
    assert any(reasons)
    reasons.clear()
    monkeypatch.setattr(OrderAims, "depends_on", lambda *args: False)
    each_reason(monkeypatch, note, *lines)
    assert reasons
    assert not any(reasons)


def test_the_table_is_told_the_same_whatever_the_secrets_are(monkeypatch):
    pairs = []

    def note(situation, tactician, choice, reason):
        if isinstance(choice, MiniatureOrder) and len(pairs) < 12:
            other = situation.copy(resample_secrets(situation.game, TABLE, len(pairs)), Random(1))
            pairs.append((reason, public_reason(other, tactician, choice)))

    each_reason(monkeypatch, note, "new alliance-and-betrayal Ann Bob Cy turns=2 seed=2", "lay-table screen")
    assert any(real for real, _ in pairs)
    assert all(real == other for real, other in pairs)


def test_it_gives_public_reasons_in_vp():
    log = log_of(played_out("new alchemical-machines Ann Bob seed=1", "lay-table screen"))
    at = next(at for at, line in enumerate(log) if line.endswith("aim: to gain 2 VP."))
    assert log[at].split()[0][:3] in log[at + 1]
    assert "activates" in " ".join(log[at : at + 4])


def real_reasons(table):
    return [line for line in log_of(table) if "real reason" in line]


def test_its_real_reasons_come_out_only_with_the_secrets():
    table = played_out("new masquerade Ann Bob Cy Dee Eve seed=3", "lay-table screen")
    assert real_reasons(table) == []
    table.do("reveal")
    assert any("as the" in line and "because" in line for line in real_reasons(table))


def test_a_trade_is_explained_by_its_cards_only_afterwards():
    table = played_out("new alliance-and-betrayal Ann Bob Cy Dee seed=1")
    assert real_reasons(table) == []
    table.do("reveal")
    assert any("VP" in line for line in real_reasons(table))


def test_a_hint_is_given_for_a_choice_that_is_open_before_it_is_due():
    table = ScriptedGame("new masquerade Ann Bob Cy Dee seed=1", "host Bob", "next", "deal")
    seat_at_the_start(table.game, dict.fromkeys((2, 3, 4), "tactician"), alone=True)
    hint = hint_for(table.game, 1)
    assert hint.endswith((": Cy.", ": Dee."))
    assert "Ann" not in hint


@pytest.mark.parametrize("kind", ["master", "planner"])
def test_a_search_lasts_as_long_whether_or_not_a_secret_gives_it_a_choice(kind, monkeypatch):
    now, ends = [0.0], []
    clock = SimpleNamespace(monotonic=lambda: now[0], sleep=lambda seconds: ends.append(now[0] + seconds))
    monkeypatch.setattr(pool, "time", clock)
    monkeypatch.setattr(pool, "SEARCH_SECONDS", 0.9)
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy seed=1", "next announce")
    seat_at_the_start(table.game, {2: kind, 3: kind}, alone=True)
    live = live_game(table.game)

    def think(cursor, prompt):
        now[0] = 0.6 * (prompt.seat == 2)
        return NoMoveReason.PASSED

    monkeypatch.setattr(pool, "make_bot", lambda *args: think)
    while live.has_more():
        now[0] = 0
        live.step()
    assert len(ends) > 1
    assert ends == pytest.approx([0.9] * len(ends))

"""A person's marks of whom they suspect: three keys, their own secret, and kept with the game."""

from gm_assist.journal.format import decode_record, encode_record
from gm_assist.session.suspicions import mark_suspicion, suspicions_of
from tests.scripted_game import ScriptedGame
from tests.tui.bot_driver import with_bots
from tests.tui.driver import app_for, using

ANN, BOB, CY = 1, 2, 3
DEALT = ("new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next")
PLAYING = (*DEALT, "deal Bob=guild Cy=arcanist Dee=neverborn Eve=outcast", "next initiative")


async def test_alone_three_keys_put_a_mark_beside_a_name_and_three_rub_it_out():
    async with using(with_bots(PLAYING, 2, 3, 4, 5)) as user:
        await user.press("S", "2", "3")
        assert any("Bob" in row and "Neverborn?" in row for row in await user.lines())
        await user.press("escape")
        assert "Neverborn?" not in await user.sees()
        await user.press("S", "2", "0")
        assert "PRIVATE" in await user.sees() and "Neverborn?" not in await user.sees()


async def test_the_question_lists_what_each_guest_was_seen_to_do():
    deeds = (
        "next activation",
        "tried Dee kill Ann",
        "tried Dee kill Ann",
        "force guess Dee guild",
        "set Cy markers=1",
    )
    async with using(with_bots((*PLAYING, *deeds), 2, 3, 4, 5)) as user:
        await user.press("S")
        screen = await user.sees()
        assert "Dee · went for Ann ×2 · not Guild" in screen and "Cy · Scheme Markers ×1" in screen


async def test_among_people_a_mark_is_made_behind_the_curtain_and_nobody_else_sees_it():
    async with using(app_for(*PLAYING)) as user:
        await user.press("S", "2")
        assert "Pass the laptop to Bob" in await user.sees()
        await user.press("space")
        views = [user.view(viewer) for viewer in ("table", "referee", "Cy")]
        await user.press("3", "5")
        assert "Outcast?" in await user.sees()
        assert [user.view(viewer) for viewer in ("table", "referee", "Cy")] == views
        await user.press("escape", "escape", "p", "3", "space")
        assert "You are the Arcanist" in await user.sees() and "Outcast?" not in await user.sees()


def test_a_mark_outlasts_a_resume_and_an_undo():
    table, lines = ScriptedGame(*PLAYING), []
    resumed = table.game.after_steps(len(table.game.done))
    table.game.keep = lambda record: lines.append(encode_record(1, record, 0).strip())
    mark_suspicion(table.game, ANN, BOB, "outcast")
    resumed.restore(decode_record(1, lines[0], {}))
    resumed.undo()
    assert (suspicions_of(resumed, ANN), suspicions_of(resumed, CY)) == ({BOB: "Outcast"}, {})


def test_a_mark_goes_when_the_role_is_shown_or_dealt_again():
    table = ScriptedGame(*DEALT, "deal")
    mark_suspicion(table.game, ANN, BOB, "outcast")
    table.do("deal")
    assert suspicions_of(table.game, ANN) == {}
    mark_suspicion(table.game, ANN, BOB, "guild")
    table.do("next activation")
    assert suspicions_of(table.game, ANN) == {BOB: "Guild"}
    table.do("unmask Bob")
    assert suspicions_of(table.game, ANN) == {}

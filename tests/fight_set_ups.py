"""Scripts that bring a game on screen to the first activation, with two enemies near one another."""

from gm_assist.autoplay.live import LiveGameWithBots
from gm_assist.bots.pool import BotPool
from gm_assist.session.seats import seat_at_the_start
from tests.scripted_game import ScriptedGame


def encounter(ann="reconnoiter", seed=2):
    """Ann's A1 and Bob's B1 are in melee, and the hands are still to be drawn."""
    return (
        *(f"new malifaux-encounter Ann Bob seed={seed}", "lay-table screen", "encounter individual", "next"),
        *(f"strategy Ann {ann}", "strategy Bob reconnoiter", "next", "deploy"),
        *("force place A1 18,18", "force place B1 19.8,18", "next initiative", "order Ann Bob", "next"),
    )


def trench(seed=1):
    """Ann's A1 is 5" from Bob's B1, in the open ground at the centre."""
    return (
        *(f"new alliance-and-betrayal Ann Bob Cy seed={seed}", "lay-table screen", "suits Ann=S Bob=H Cy=D"),
        *("next initiative", "force place A1 21,24", "force place B1 27,24", "order Ann Bob Cy", "next"),
        *("draw Ann=KS,QS Bob=KH,QH Cy=KD,QD", "next activation"),
    )


def live_game(lines, *bots):
    """Return the scripted game and its bots' runner, played on until a person is needed."""
    table = ScriptedGame(*lines)
    seat_at_the_start(table.game, dict.fromkeys(bots, "random"), alone=False)
    live = LiveGameWithBots(table.game, BotPool(table.game))
    while live.has_more():
        live.step()
    return table, live

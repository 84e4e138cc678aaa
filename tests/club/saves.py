"""Saved games for the club's tests."""

from gm_assist.club.index import index_in_steps
from gm_assist.journal.saves import save_new
from tests.scripted_game import ScriptedGame
from tests.tui.driver import PLAYING

ARCANIST_WINS = (*PLAYING, "kill Cy by Bob", "next")
"""A Masquerade that Cy wins as the Arcanist, with the other guests' Costumes still secret."""


def saved(*lines, before=None):
    """`before` is given the game as soon as it is saved."""
    table = ScriptedGame(lines[0])
    with save_new(table.game) as journal:
        if before:
            before(table.game)
        table.do(*lines[1:])
    return journal.path


def battle(scores, *, before=None, finished=True):
    """Alliance & Betrayal, from each name's VP."""
    names = " ".join(f'"{name}"' for name in scores)
    points = [f'vp "{name}" {vp}' for name, vp in scores.items() if vp]
    lines = [f"new alliance-and-betrayal {names}", "next activation", *points]
    return saved(*lines, *(["finish", "next over"] if finished else []), before=before)


def play_on(path, *lines):
    ScriptedGame(*lines, journal=path).console.close()


def read_index():
    """The entries of all the saved games, once every step of indexing is done."""
    return [*index_in_steps()][-1].entries

"""A scenario's model of the table: what bots may attempt, and how likely it is to come off."""

from gm_assist.engine.compile.rulebook import Mechanic
from gm_assist.mechanics.playtest_model.compiling import add_playtest_model

PLAYTEST_MODEL = Mechanic(
    "playtest",
    add_playtest_model,
)

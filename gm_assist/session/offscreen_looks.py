"""Looks at secrets from outside the screens, by a report or a script. Each takes the PIN, and is logged."""

from collections.abc import Callable
from typing import TypeAlias

from gm_assist.engine.model.viewers import REFEREE, TABLE, Viewer, seat_of
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.scenario.field_store import Phrase
from gm_assist.session.pins import has_pin, pin_matches

PinPrompt: TypeAlias = Callable[[str], str]
"""Asks a person for a PIN. It is given the name of the PIN's owner."""


def has_more_than_the_table(game: Game, viewer: Viewer) -> bool:
    """Say whether a viewer may be shown anything that the table is not: a secret, or a private note."""
    table = View(game, TABLE)
    has_secrets = game.book.field_rules.has_secrets and not table.sees_everything()
    return viewer != TABLE and (has_secrets or table.log.has_memos())


def admit(game: Game, viewer: Viewer, ask_pin: PinPrompt | None) -> bool:
    """Check the viewer's PIN, if an unfinished game has one. Return whether a PIN was passed over.

    With no `ask_pin` a program is asking. It cannot be asked, so it is let in, and the log should say so.
    """
    table = View(game, TABLE)
    if table.over or not has_pin(game, viewer):
        return False
    whose = table.name(seat) if (seat := seat_of(viewer)) else "The referee"
    if ask_pin and not pin_matches(game, viewer, ask_pin(whose)):
        raise Invalid("That is not the PIN.")
    return ask_pin is None


def notice_of_look(opening: str, viewer: Viewer, ending: str = ".") -> Phrase:
    """Word the log's line about a look, as in "A script looked at" + "Bob's secrets" + "."."""
    if viewer == REFEREE:
        return f"{opening} every secret{ending}", ()
    return f"{opening} {{player}}'s secrets{ending}", (viewer,)

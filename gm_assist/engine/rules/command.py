"""A command: an action with its arguments, as a person, a phone or a bot gives it."""

from typing import NamedTuple

from gm_assist.scenario.field_store import Args


class Command(NamedTuple):
    """It has not been checked yet."""

    action: str
    args: Args
    """Chance that is left out is drawn by the app."""
    forced: bool = False


NEXT = Command("next", {"phase": None})

"""Which key each choice of a question gets. A choice keeps its key while others come and go."""

from collections.abc import Hashable, Sequence
from itertools import chain

from gm_assist.engine.arguments.questions import BY_THE_APP, Choice, Question
from gm_assist.engine.views.viewpoint import Viewpoint
from gm_assist.scenario.field_store import Seat

# Never y, which confirms, nor o, which overrules, nor c, which plays a card.
KEYS = "123456789abdefghijkmnqstvwxz" + "ABDEFGHIJKLMNQSTVWXZ"
CARD_KEYS = "1234567890" + "ABCDEFGHIJKLMNOQSTVWXYZ"


def seat_key(seat: Seat, view: Viewpoint) -> str:
    return KEYS[view.seat_number(seat) - 1]


def key_at(place: int) -> str | None:
    """Past the last key there are the arrows and the mouse."""
    return KEYS[place] if place < len(KEYS) else None


class KeyMemory:
    """The keys that have been given out in one viewer's menus."""

    def __init__(self) -> None:
        self._menus: dict[str, dict[Hashable, str]] = {}

    def keys_for(self, menu: str, values: Sequence[Hashable], keys: str) -> list[str | None]:
        """A new value takes a digit that nothing has had; failing that, the first key that is free now."""
        given = self._menus.setdefault(menu, {})
        for value in values:
            if given.get(value, "") not in tuple(keys):
                in_use = {given.get(other) for other in values}
                unused = (key for key in keys if key.isdigit() and key not in given.values())
                if key := next(chain(unused, (key for key in keys if key not in in_use)), None):
                    for gone in [other for other, its in given.items() if its == key]:
                        del given[gone]
                    given[value] = key
        return [given.get(value) for value in values]


def keys_of(
    question: Question, view: Viewpoint | None = None, memory: KeyMemory | None = None
) -> list[str | None]:
    """A player has their seat's number, a piece its place among its like, and "none of these" 0."""
    choices = question.choices
    wanted = [one.key if question.lettered else _own_key(one, choices, view) for one in choices]
    own = [None if key in wanted[:place] else key for place, key in enumerate(wanted)]
    free = "".join(key for key in KEYS if key not in own and (key.isalpha() or not question.lettered))
    rest = [one.value if memory else place for place, one in enumerate(choices) if not own[place]]
    given = iter((memory or KeyMemory()).keys_for(question.prompt, rest, free))
    return [key or next(given) for key in own]


def _own_key(choice: Choice, choices: Sequence[Choice], view: Viewpoint | None) -> str | None:
    if choice.seat and view:
        return seat_key(choice.seat, view)
    if choice.piece and view:
        return key_at(view.pieces_like([one.piece for one in choices if one.piece]).index(choice.piece))
    return "0" if choice is choices[-1] and choice.value in (None, BY_THE_APP) else choice.key

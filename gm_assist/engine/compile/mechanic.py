"""What a mechanic is: a reusable procedure, such as a deck of cards, that a scenario file switches on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from gm_assist.engine.model.events import Event
from gm_assist.engine.rules.facts import Facts
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.problems import Problems
from gm_assist.scenario.schema.actions import ActionSpec
from gm_assist.scenario.schema.base import FileModel
from gm_assist.scenario.schema.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Mechanic:
    """The hooks by which a mechanic adds to a rulebook.

    Every hook is called for every scenario, so each begins by looking for its own keys.
    """

    name: str
    """Its main key in a file, which faults in its fields are reported under."""
    register: Callable[[Vocabulary, Registry], None]
    """Called once the file's own actions are compiled. It adds actions and effects, or completes those."""
    events: tuple[type[Event], ...] = ()
    reserved_words: tuple[str, ...] = ()
    """What no action of a file may be called, whether or not the file uses the mechanic."""
    fields: Callable[[Scenario], Iterable[tuple[str, Field]]] | None = None
    """Fields for the game or each player, with their owners. Expressions can read them."""
    add_scoring: Callable[[Vocabulary, Facts, Registry], None] | None = None
    """Called before the phases are compiled, so that it can add score lines and questions to them."""
    prepare_action: Callable[[ActionSpec], ActionSpec] | None = None
    """Fills in the keys of an action that the mechanic's own key implies."""
    try_out: Callable[[Rulebook, Problems, bool], None] | None = None
    """Looks for faults that show only in play. It is told whether the rulebook is fit to be played."""
    describe: Callable[[FileModel], Iterable[str]] | None = None
    """What `gm-assist show` says of its keys in an action or a phase."""
    sections: Callable[[Scenario], Mapping[str, Iterable[str]]] | None = None
    """Further sections for `gm-assist show`, by title."""

"""A secret choice that several players make at once, and that is shown by name, as a tally or never."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.compile.arguments import argument_type
from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.run.limits import store_within_limits
from gm_assist.engine.run.resets import clear_marks
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.types import require_type
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import DEALT, GAME, Args, FieldStore, FieldValue
from gm_assist.scenario.outline import each_player
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.actions import ActionSpec
from gm_assist.scenario.schema.spec import Spec
from gm_assist.scenario.schema.text_types import Name, Source
from gm_assist.text import quoted


class BallotSpec(Spec, heading="A ballot"):
    """Each player seals a choice behind the curtain, and can change it until the phase ends. The action's
    `do` runs each time, so count the choices in the phase's `leave`. They stay until the phase is next
    entered.
    """

    field: Name
    """The hidden player field that holds the choice. Its type has a `?`."""
    who: Source = "True"
    """Which players, as `me`, take part."""
    shown: Literal["names", "tally", "never"]
    """What the table is told as the phase ends: `names`, only a `tally`, or `never` anything."""


class BallotKey(Spec, extends=ActionSpec):
    """The key `ballot` of an action."""

    ballot: BallotSpec | None = None
    """Makes it a secret choice that players make at once. It has `me` and one more argument."""


def prepare_ballot(spec: ActionSpec) -> ActionSpec:
    if (ballot := BallotKey.of(spec).ballot) is None:
        return spec
    if len(spec.args) != 2 or ACTOR not in spec.args or spec.owed:
        raise Mistake('the "ballot" does not fit its action; give that "me", one more argument and no "owed"')
    return spec.replaced(
        args={name: arg.replaced(secret=name != ACTOR) for name, arg in spec.args.items()},
        private="True",
        owed=ballot.who,
        musts={"{me} has no part in this choice.": ballot.who, **spec.musts},
        slips=spec.slips or ("False" if ballot.shown == "names" else None),
    )


def add_ballots(vocabulary: Vocabulary, registry: Registry) -> None:
    for name, spec in vocabulary.scenario.actions.items():
        if (ballot_spec := BallotKey.of(spec).ballot) and name in registry.actions:
            with vocabulary.at(f"actions.{name}.ballot"):
                declared, field = registry.actions[name], vocabulary.stored("player", ballot_spec.field)
                if field.seen == "all" or not field.type.optional or field.type.item or field.start:
                    hint = 'make it one hidden value with no "start", and end its type with "?"'
                    raise Mistake(f"{quoted(field.name)} cannot hold a secret choice; {hint}")
                if len(declared.params) != 2 or declared.params[1].many or declared.params[1].chance:
                    raise Mistake("the choice will not do; make it one argument that the player gives")
                choice = spec.args[declared.params[1].name]
                require_type(argument_type(choice, vocabulary), field.type, choice.type)
                ballot = _Ballot(ballot_spec, field, declared)
                registry.actions[name] = ballot.action()
                for phase in declared.phases:
                    registry.on_entering.setdefault(phase, []).append(ballot.open)
                    registry.on_leaving.setdefault(phase, []).append(ballot.close)


class _Ballot:
    def __init__(self, spec: BallotSpec, field: Field, declared: Action) -> None:
        self._shown, self._field, self._declared = spec.shown, field, declared
        self._cast = DEALT.key(field.name)
        self._slot = f"{{{field.type.name}}}"

    def action(self) -> Action:
        takes_part = self._declared.choice.owed
        assert takes_part is not None

        def owed(things: FieldStore, args: Args) -> bool:
            return not things[args[ACTOR]].get(self._cast) and takes_part(things, args)

        return replace(self._declared, effect=self._seal, choice=self._declared.choice._replace(owed=owed))

    def open(self, tx: Transaction, args: Args) -> None:
        for seat in tx.things[GAME]["players"]:
            if tx.things[seat].get(self._cast):
                tx.set(seat, self._field.name, None)
                clear_marks(tx, seat, self._field.name)

    def close(self, tx: Transaction, args: Args) -> None:
        things, label = tx.things, self._declared.label
        cast = {
            seat: things[seat][self._field.name]
            for seat in things[GAME]["players"]
            if things[seat].get(self._cast)
        }
        if self._shown == "never" or not cast:
            return
        tx.discloses = True
        values: list[FieldValue] = []
        if self._shown == "names":
            for seat, choice in cast.items():
                tx.reveal(seat, self._field.name)
                values += [seat, choice]
            tx.say("{text}: " + ", ".join([f"{{player}} {self._slot}"] * len(cast)) + ".", label, *values)
        else:
            # Sorted, because the order in which the choices were met would tell whose they were.
            tally = sorted(Counter(cast.values()).items(), key=lambda entry: (-entry[1], str(entry[0])))
            values += [value for choice, count in tally for value in (count, choice)]
            tx.say(
                "{text}: " + ", ".join([f"{{number}} for {self._slot}"] * len(tally)) + ".", label, *values
            )

    def _seal(self, tx: Transaction, args: Args) -> None:
        me, choice = args[ACTOR], args[self._declared.params[1].name]
        clear_marks(tx, me, self._field.name)
        store_within_limits(tx, me, self._field, choice)
        tx.set(me, self._cast, True)
        tx.say("{text}: {player} has chosen.", self._declared.label, me)
        tx.say(f"{{player}} chose {self._slot}.", me, choice, audience=(me,))
        self._declared.effect(tx, args)


def _describe(spec: Spec) -> Iterator[str]:
    if ballot := BallotKey.of(spec).ballot:
        yield f"a secret choice of {ballot.field}, by {each_player(ballot.who)}; shown: {ballot.shown}"


BALLOTS = Mechanic(
    "ballot", add_ballots, keys=(BallotKey,), prepare_action=prepare_ballot, describe=_describe
)

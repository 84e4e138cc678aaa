"""A secret choice that several players make at once, and that is shown by name, as a tally or never."""

from collections import Counter
from dataclasses import replace

from gm_assist.engine.compile.arguments import argument_type
from gm_assist.engine.compile.places import store_within_limits
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.action import ACTOR, Action
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.run.turns import clear_marks
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.types import require_type
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldValue
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.moves import ActionSpec, BallotSpec
from gm_assist.text import quoted


def prepare_ballot(spec: ActionSpec) -> ActionSpec:
    if spec.ballot is None:
        return spec
    if len(spec.args) != 2 or ACTOR not in spec.args or spec.owed:
        raise Mistake('the "ballot" does not fit its action; give that "me", one more argument and no "owed"')
    return spec.model_copy(
        update={
            "args": {
                name: arg.model_copy(update={"secret": name != ACTOR}) for name, arg in spec.args.items()
            },
            "private": "True",
            "owed": spec.ballot.who,
            "musts": {"{me} has no part in this choice.": spec.ballot.who, **spec.musts},
            "slips": spec.slips or ("False" if spec.ballot.shown == "names" else None),
        }
    )


def add_ballots(vocabulary: Vocabulary, registry: Registry) -> None:
    for name, spec in vocabulary.scenario.actions.items():
        if spec.ballot and name in registry.actions:
            with vocabulary.at(f"actions.{name}.ballot"):
                declared, field = registry.actions[name], vocabulary.stored("player", spec.ballot.field)
                if field.seen == "all" or not field.type.optional or field.type.item or field.start:
                    hint = 'make it one hidden value with no "start", and end its type with "?"'
                    raise Mistake(f"{quoted(field.name)} cannot hold a secret choice; {hint}")
                if len(declared.params) != 2 or declared.params[1].many or declared.params[1].chance:
                    raise Mistake("the choice will not do; make it one argument that the player gives")
                choice = spec.args[declared.params[1].name]
                require_type(argument_type(choice, vocabulary), field.type, choice.type)
                ballot = _Ballot(spec.ballot, field, declared)
                registry.actions[name] = ballot.action()
                for phase in declared.phases:
                    registry.entering.setdefault(phase, []).append(ballot.open)
                    registry.leaving.setdefault(phase, []).append(ballot.close)


class _Ballot:
    def __init__(self, spec: BallotSpec, field: Field, declared: Action) -> None:
        self._shown, self._field, self._declared = spec.shown, field, declared
        self._cast = f"dealt:{field.name}"
        self._slot = f"{{{field.type.name}}}"

    def action(self) -> Action:
        takes_part = self._declared.owed
        assert takes_part is not None
        return replace(
            self._declared,
            effect=self._seal,
            owed=lambda things, args: not things[args[ACTOR]].get(self._cast) and takes_part(things, args),
        )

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

"""What `correct` can change in a scenario, and what the table is told of each change."""

from functools import partial

from gm_assist.engine.arguments.kinds import MemberKind, NumberKind, OptionalKind, ValueKind, YesNoKind
from gm_assist.engine.arguments.thing_kinds import ANY_PLAYER, PieceKind
from gm_assist.engine.model.private_fields import GONE
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.model.visibility import may_see
from gm_assist.engine.rules.correctable import Correctable
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.limits import store_within_limits
from gm_assist.engine.run.turns import bring_back, take_out
from gm_assist.errors import Illegal
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Phrase, Seat, ThingId, always, never


def correctables_of(book: Rulebook) -> dict[str, dict[str, Correctable]]:
    """By owner and name. A field of the file's wins over a mechanic's entry of the same name."""
    found: dict[str, dict[str, Correctable]] = {
        owner: {} for owner in ("game", "player", *book.scenario.pieces)
    }
    for one in book.registry.correctables:
        found[one.owner][one.name] = one
    stored = [(owner, field) for owner, field in book.field_rules.stored if not field.locked]
    for owner, field in sorted(stored, key=lambda entry: bool(entry[1].spec and entry[1].spec.internal)):
        found[owner][field.name] = Correctable(
            owner,
            field.name,
            field.label,
            _kind_of(book, field),
            partial(_correct_field, field),
            is_list=field.type.item is not None,
            secret=never if field.seen == "all" else always,
            current=partial(_in_words, book, field),
        )
    for owner in ("player", *book.scenario.pieces):
        current = partial(_in_words, book, book.field_rules.fields[owner]["out"])
        found[owner]["out"] = Correctable(
            owner, "out", "out of the game", YesNoKind(), _correct_out, current=current
        )
    return found


def _kind_of(book: Rulebook, field: Field) -> ValueKind:
    single = field.type.item or field.type
    kind: ValueKind
    if piece := book.scenario.pieces.get(single.name):
        kind = PieceKind(single.name, book.vocabulary.noun(single.name), piece.plural)
    elif single.members:
        members = book.scenario.values[single.name]
        kind = MemberKind(
            book.vocabulary.noun(single.name), {key: one.name or key for key, one in members.items()}
        )
    else:
        plain = {"player": ANY_PLAYER, "number": NumberKind(field.least, field.most), "yesno": YesNoKind()}
        kind = plain.get(single.name, ValueKind())
    word = "nobody" if single.name == "player" else "none"
    return OptionalKind(kind, word, word.capitalize()) if single.optional else kind


def _in_words(book: Rulebook, field: Field, things: FieldStore, thing: ThingId) -> str:
    return book.field_rules.wording.value(
        (field.type.item or field.type).name, things[thing][field.name], things
    )


def _whose(things: FieldStore, thing: ThingId) -> Phrase:
    """A player is named by a slot, since players get renamed."""
    if thing == GAME:
        return "the game", ()
    if thing in things[GAME]["players"]:
        return "{player}", (thing,)
    return "{text}", (things[thing]["name"],)


def _correct_field(field: Field, tx: Transaction, thing: ThingId, value: FieldValue) -> None:
    things, whose = tx.things, _whose(tx.things, thing)
    public = field.seen == "all" or may_see(things, TABLE, thing, field)
    store_within_limits(tx, thing, field, value)
    words = f"Correction: {{phrase}}, {{text}}: now {{{(field.type.item or field.type).name}}}."
    tx.discloses = tx.discloses or field.seen != "all"
    if public:
        return tx.say(words, whose, field.label, value)
    holder = Seat(thing) if thing in things[GAME]["players"] else things[thing].get("owner")
    own = (holder,) if field.seen == "owner" and holder in things[GAME]["players"] else ()
    tx.say("Correction: the referee has put a secret right: {phrase}, {text}.", whose, field.label)
    tx.say(words, whose, field.label, value, audience=own)
    # Where a condition says who sees it, everyone is called, so that who does stays secret.
    for seat in own if isinstance(field.seen, str) else things[GAME]["living"]:
        tx.call_to_look(seat)
    return None


def _correct_out(tx: Transaction, thing: ThingId, out: FieldValue) -> None:
    if thing not in tx.things[GAME]["players"]:
        tx.set(thing, "out", out)
    elif out:
        take_out(tx, Seat(thing))
    elif how := GONE.of(tx.things[thing]):
        raise Illegal(f'{tx.things[thing]["name"]} has {how}, which only "undo" or a new deal takes back.')
    else:
        bring_back(tx, Seat(thing))
    tx.say("Correction: {phrase} is {text} the game.", _whose(tx.things, thing), "out of" if out else "in")

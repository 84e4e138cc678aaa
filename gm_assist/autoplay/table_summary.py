"""Says what a game on the app's table rests on: its fighting kit, forces, terrain and assumptions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gm_assist.autoplay.forces import GivenTable
from gm_assist.autoplay.models import tabletop_of
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.enlisting import not_modelled, own_force
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import CHOSEN_STAND_INS, TERRAIN
from gm_assist.scenario.field_store import GAME, FieldStore, Seat
from gm_assist.text import counted, listing

NO_TABLE: Mapping[str, Any] = {"fighting": None, "forces": [], "terrain": None, "assumes": []}
"""The keys of `table_as_json` for games that have no positions."""


def assumptions(rules: MiniatureRules) -> list[str]:
    """List the rules that a table's model leaves out or assumes: the kit's, and then the scenario's."""
    return [*(rules.kit.spec.assumes if rules.kit else ()), *rules.spec.assumes]


def table_as_json(
    rules: MiniatureRules, things: FieldStore, given: GivenTable | None = None
) -> dict[str, Any]:
    """Describe a game's table as JSON values. `given` supplies the names that the command line used."""
    laid = TERRAIN.of(things[GAME])
    return {
        "fighting": rules.kit.spec.name if rules.kit else None,
        "forces": [_force_as_json(rules, things, seat, given) for seat in things[GAME]["players"]],
        "terrain": {
            "layout": given.terrain if given else None,
            "pieces": sum(kind.count for kind in rules.spec.terrain) if laid is None else len(laid),
            "by_the_app": laid is None,
        },
        "assumes": assumptions(rules),
    }


def _force_as_json(
    rules: MiniatureRules, things: FieldStore, seat: Seat, given: GivenTable | None
) -> dict[str, Any]:
    is_own, chosen = bool(own_force(things, seat)), CHOSEN_STAND_INS.of(things[seat])
    force = given.forces.get(seat) if given else None
    is_known = is_own or chosen or len(rules.forces) == 1  # or else it depends on how set-up goes
    profiles = rules.force_of(things, seat) if is_known else ()
    notes = [*force.notes] if force else []
    if is_own and not notes and (borrowing := [each.name for each in profiles if each.like]):
        notes.append(f"Based on stand-in figures: {listing(borrowing)}.")
    return {
        "seat": things[GAME]["players"].index(seat) + 1,
        "stand_ins": not is_own,
        "name": (force.source if force else None) if is_own else chosen,
        "miniatures": [profile.name_and_count for profile in profiles],
        "not_modelled": {each.name: texts for each in profiles if (texts := not_modelled(rules, each))},
        "notes": notes,
    }


def fighting_in_words(kit_name: str | None) -> str:
    """Say by which rules miniatures fight, in words that can follow a label."""
    return (
        f"by the rules of {kit_name}." if kit_name else "an attack is one roll, which kills or does nothing."
    )


def terrain_in_words(terrain: Mapping[str, Any]) -> str:
    """Say where a table's terrain comes from, given its JSON, in words that can follow a label."""
    pieces = counted(terrain["pieces"], "piece")
    if terrain["by_the_app"]:
        return f"the app's own layouts, of up to {pieces}." if terrain["pieces"] else "none."
    return f"the layout {terrain['layout']}, of {pieces}." if terrain["layout"] else f"{pieces}."


def force_in_words(force: Mapping[str, Any]) -> str:
    """Say which force a side has and what is in it, given its JSON, in words that can follow a label."""
    if force["stand_ins"]:
        name = f"the stand-ins {force['name']}" if force["name"] else "the scenario's usual stand-ins"
    else:
        name = f"own force from {force['name']}" if force["name"] else "own force"
    return f"{name} ({'; '.join(force['miniatures'])})." if force["miniatures"] else f"{name}."


def force_remarks(force: Mapping[str, Any]) -> list[str]:
    """Return the sentences on how a side's list was read and what the model lacks of it, given its JSON."""
    lacking = (f"{name}: {', '.join(texts)}." for name, texts in force["not_modelled"].items())
    return [*force["notes"], *([f"Not modelled. {' '.join(lacking)}"] if force["not_modelled"] else [])]


def remarks_on_given_forces(game: Game, given: GivenTable) -> Iterator[str]:
    """Yield the remarks on each force that a game has been given, with the name of its player."""
    things = game.state.things
    for seat in given.forces:
        for remark in force_remarks(_force_as_json(tabletop_of(game.book), things, seat, given)):
            yield f"{things[seat]['name']}'s force: {remark}"


def table_paragraphs(table: Mapping[str, Any]) -> Iterator[str]:
    """Yield the paragraphs that name a table's kit, terrain and forces. Seats that are alike share one."""
    if table["terrain"] is None:
        return
    yield f"Fighting: {fighting_in_words(table['fighting'])} Terrain: {terrain_in_words(table['terrain'])}"
    seats_by_text: dict[str, list[str]] = {}
    for force in table["forces"]:
        text = " ".join([force_in_words(force), *force_remarks(force)])
        seats_by_text.setdefault(text, []).append(str(force["seat"]))
    for text, seats in seats_by_text.items():
        whose = f"Force of seat{'s' * (len(seats) > 1)} {listing(seats)}"
        yield f"{whose if len(seats_by_text) > 1 else 'Every force'}: {text}"


def assumption_paragraphs(assumes: Sequence[str]) -> list[str]:
    """Return the paragraph that lists what a model leaves out or assumes, or none if it lists nothing."""
    return [f"What the model leaves out or assumes. {' '.join(assumes)}"] if assumes else []

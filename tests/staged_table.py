"""Positions on the table that a test sets up, and then plays on with given dice and cards.

Ann's miniatures are A1, A2 and so on, Bob's begin with B, and Cy's with C. Ann goes first.
"""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gm_assist.autoplay.fights import fight_options, fight_result
from gm_assist.autoplay.order_menu import order_menu
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.errors import IllegalCommand
from gm_assist.mechanics.miniatures.attempts import attack_step, weapon_for
from gm_assist.mechanics.miniatures.fighting.resolution import OUTCOMES, chances_of, code_of
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.force_schema import MiniatureSpec
from gm_assist.mechanics.miniatures.profiles import MiniatureProfile, figures_given
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import put_at
from gm_assist.mechanics.miniatures.store import DUEL_DISCARDS, DUEL_HAND, FORCE, MARKERS, OWN_FORCE, PENDING
from gm_assist.mechanics.miniatures.view import positions_as_json
from gm_assist.scenario.field_store import GAME
from tests.bots.bot_games import live_game
from tests.scripted_game import ScriptedGame

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve")
HERE = (10, 18)
"""Where a staged miniature stands if the test gives it no place."""
KITS = {
    "trench-crusade": {"trench-crusade-fighting": {}},
    "malifaux": {"malifaux-fighting": {}},
    "first-edition": {"malifaux-fighting": {"first_edition": True}},
    "alkemy": {"alkemy-fighting": {}},
}
"""The `use` by which a scenario takes each game's fighting."""


def skirmish(kit, **table):
    """Return a small scenario such as a user would write, with one of `KITS`, or with None for no kit.

    Order 1 is an attack, and order 2 drops a marker. Everyone may deploy anywhere.
    """
    return {
        **{"format": 1, "id": "skirmish", "title": "Skirmish", "players": {"min": 2, "max": 3}},
        "use": {"kills": {}, "most-vp": {}, **KITS.get(kit, {})},
        "phases": {"setup": [{"id": "deployment"}]},
        "battlefield": {
            **{"width": 48, "depth": 36},
            "map": [{"for": "p in players", "zone": "edges", "of": "p", "text": "Deploy anywhere"}],
        },
        "playtest": {
            "actions": 2,
            "table": {
                "deploy_in": "deployment",
                "forces": {"miniatures": [{"name": "Fighter", "count": 2}]},
                "orders": [
                    {"attack": True, "action": "kill", "with": {"victim": "foe"}, "odds": "kill"}
                    | {"pursue": True},
                    {"drops": "S", "apart": 4, "unengaged": True, "label": "Drop a marker"},
                ],
                **table,
            },
        },
    }


def library_with(document):
    """Return a library of one scenario, which is loaded from a file so that it can use kits."""
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "skirmish.json").write_text(json.dumps(document, indent=1))
        library, book = ScenarioCatalog(), load_scenario(path)
    library.books.add(book.scenario, lambda: book)
    return library


@cache
def skirmish_library(kit):
    return library_with(skirmish(kit))


class Figure(NamedTuple):
    """A miniature to stage: its place, and its keys as a force file would give them."""

    at: tuple | float
    """A point, or the gap between bases at which the miniature stands due east of A1."""
    keys: dict


def figure(like=None, at=HERE, **keys):
    return Figure(at, keys | ({"like": like} if like else {}))


def gun(**keys):
    return {"name": "Gun", "ranged": True, "range": 24} | keys


def blade(**keys):
    return {"name": "Blade"} | keys


def box(west, north, east, south, *traits):
    """Return the command that adds a rectangle of terrain."""
    corners = f"{west}/{north}+{east}/{north}+{east}/{south}+{west}/{south}"
    return f"add-terrain Piece {corners} {' '.join(traits)}"


class StagedTable(ScriptedGame):
    """A scripted game whose miniatures a test can place and inspect. It applies a fight's results itself."""

    # Staging. These write the state directly, so a game that is to be saved or undone must not use them.

    def _write(self, change):
        game = self.game
        change(tx := begin_transaction(game.book, game.state, game.seed, game.serial, game.done))
        game.state = tx.state
        return self

    def deploy(self, *sides, terrain=()):
        """Deploy a list of figures for each player, on a table with only the given terrain."""
        kit = self.rules.kit
        for seat, side in enumerate(sides, 1):
            force = []
            for number, one in enumerate(side, 1):
                spec = MiniatureSpec.model_validate({"name": f"Model{number}"} | one.keys)
                usual = kit.profiles[spec.like] if spec.like else MiniatureProfile(spec.name)
                force.append(tuple(usual.changed(figures_given(spec))))
            self._write(lambda tx, seat=seat, force=force: tx.put(seat, OWN_FORCE, tuple(force)))
        self.do("remove-terrain", *terrain, "deploy 1")
        for name, side in zip(NAMES, sides, strict=False):
            for number, one in enumerate(side, 1):
                self.put(f"{name[0]}{number}", one.at)
        return self

    def put(self, label, at):
        """Put a miniature or a marker at a point, or at a gap between bases due east of A1."""
        if not isinstance(at, tuple):
            first, own = self.things[self.id_of("A1")], self.things[self.id_of(label)]
            at = first["at"][0] + first["radius"] + at + own["radius"], first["at"][1]
        return self._write(lambda tx: put_at(self.rules, tx, self.id_of(label), at))

    def wound(self, label, **fields):
        """Give a miniature some `health` or some `wound_markers`."""
        for name, value in fields.items():
            self._write(lambda tx, name=name, value=value: tx.set(self.id_of(label), name, value))
        return self

    def holding(self, **hands):
        """Skip the filling of hands for duels. The named players hold these cards, and the others none."""
        for seat in self.things[GAME]["players"]:
            hand = tuple(sorted(hands.get(self.things[seat]["name"], ())))
            self._write(lambda tx, seat=seat, hand=hand: tx.put(seat, DUEL_HAND, hand))
        return self._write(lambda tx: tx.put(GAME, PENDING, ()))

    def with_whole_decks(self):
        """Shuffle everyone's discards back into their decks."""
        for seat in self.things[GAME]["players"]:
            self._write(lambda tx, seat=seat: tx.put(seat, DUEL_DISCARDS, ()))
        return self

    # Playing

    def do(self, *lines):
        for line in lines:
            super().do(line)
            self.apply_results()
        return self

    def apply_results(self):
        """Apply whatever a fight has come to, with the scenario's own actions, as the app does."""
        while (step := next_step(self.things)) and step.kind in OUTCOMES:
            book = self.game.book
            self.game.play(*fight_result(orders_of(book), book, self.things, step).commands)
        return self

    def roll(self, *rolls):
        return self.do(*(f"roll {results}" for results in rolls))

    def attack(self, attacker, target, *rolls, weapon=None):
        """Make an attack, which is order 1, with the results of its first rolls."""
        return self.do(f"try {attacker} 1 roll {target}" + f" weapon={weapon}" * bool(weapon)).roll(*rolls)

    def pass_to(self, label):
        """Let miniatures do nothing, in this turn, until it is the go of one miniature's player."""
        owner = self.miniature(label)["owner"]
        if self.table["acting"]:
            self.do("rest")
        while (active := self.things[self.things[GAME]["active"]]["name"]) != owner:
            ready = (one for one in self.table["miniatures"] if one["ready"] and one["owner"] == active)
            self.do(f"rest {next(ready)['label']}")
        return self

    # Looking

    @property
    def things(self):
        return self.game.state.things

    @property
    def rules(self):
        return self.game.book.registry.find(MiniatureRules)

    @property
    def table(self):
        """The key `table` of the referee's view."""
        return positions_as_json(self.game.book, self.things, REFEREE)["table"]

    def id_of(self, label):
        things = self.things
        forces = (one for seat in things[GAME]["players"] for one in FORCE.of(things[seat]))
        return next(one for one in (*forces, *MARKERS.of(things[GAME])) if things[one]["label"] == label)

    def miniature(self, label):
        """Return what the view shows of a miniature or a marker."""
        table = self.table
        return next(one for one in table["miniatures"] + table["markers"] if one["label"] == label)

    def at(self, label):
        one = self.miniature(label)
        return one["x"], one["y"]

    def player(self, name):
        return self.view("referee")["players"][name]

    @property
    def pending(self):
        """The kind of step that a fight waits for, or None."""
        return (step := next_step(self.things)) and step.kind

    @property
    def chooser(self):
        """The name of the player whose choice a fight waits for, or None."""
        step = next_step(self.things)
        return step and step.chooser and self.things[step.chooser]["name"]

    @property
    def options(self):
        return [option.words for option in fight_options(self.rules, self.things, next_step(self.things))]

    def allows(self, line):
        """Say whether a command would be accepted, and leave the game as it is."""
        try:
            super().do(line)
        except IllegalCommand:
            return False
        self.game.undo()
        return True

    def chances(self, attacker="A1", target="B1", *, order=1, weapon=None, charging=False):
        """Return the exact chances that the app gives for an attack or a duel."""
        rule, miniature, aim = self.rules.orders[order - 1], self.id_of(attacker), self.id_of(target)
        place = weapon_for(
            self.rules, self.things, rule, {"miniature": miniature, "aim": aim, "weapon": weapon}
        )
        step = attack_step(rule, miniature, aim, place)._replace(circumstances=("charge",) * charging)
        return chances_of(self.rules, self.things, step)

    @property
    def dice_wanted(self):
        """How many dice or cards the pending roll takes."""
        kit, step = self.rules.kit, next_step(self.things)
        return len(code_of(kit).rolls[step.kind].draw(kit, self.things, step, RandomStream(0, "count", 0)))

    def menu(self, label):
        """Return the entries of the menu of orders that a person has for a miniature."""
        return order_menu(live_game(self.game).cursor, self.id_of(label))


def staged(kit, *sides, terrain=(), hands=None, library=None):
    """Return the first activation of the small scenario, with a figure or a list of them for each player."""
    names = " ".join(NAMES[: len(sides)])
    table = StagedTable(
        f"new skirmish {names} seed=1", "lay-table screen", library=library or skirmish_library(kit)
    )
    table.deploy(*map(as_a_side, sides), terrain=terrain)
    return table.do("next", f"order {names}", "next").holding(**hands or {})


def as_a_side(side):
    return [side] if isinstance(side, Figure) else side

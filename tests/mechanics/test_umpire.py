"""Whole games under the independent umpire, and fouls planted in them to show that it can find one."""

import ast
import json
from functools import cache
from math import dist, inf
from pathlib import Path

import pytest
from shapely import Polygon

from tests import umpire
from tests.scripted_game import shipped
from tests.table_games import table_game, words_and_views
from tests.umpire import Foul, check
from tests.umpire.battlefield import Base, Battlefield

ALLIANCE, MASQUERADE = "alliance-and-betrayal", "masquerade"
ENCOUNTER, MACHINES = "malifaux-encounter", "alchemical-machines"
MOST_GAMES_SEARCHED = 40
every_scenario = pytest.mark.parametrize("scenario", list(shipped().books))


@cache
def moves_of(scenario, number, stand_ins=False):
    return [*words_and_views(table_game(scenario, number, stand_ins=stand_ins))]


@every_scenario
def test_the_umpire_finds_no_foul_in_a_few_games(scenario):
    checked = check(moves_of(scenario, 0)) + check(moves_of(scenario, 1, stand_ins=True))
    assert checked["commands"] == len(moves_of(scenario, 0)) + len(moves_of(scenario, 1, stand_ins=True))
    assert all(checked[what] for what in ("paths", "attacks", "wounds", "miniatures in views"))


@pytest.mark.slow
@every_scenario
@pytest.mark.parametrize("stand_ins", [False, True])
def test_the_umpire_finds_no_foul_in_many_games(scenario, stand_ins):
    games = (table_game(scenario, number, stand_ins=stand_ins) for number in range(20))
    tallies = [check(words_and_views(game)) for game in games]
    assert sum(checked["kills"] for checked in tallies)
    assert sum(checked["facts"] for checked in tallies) or scenario == MACHINES  # which asks for no fact


def test_the_umpire_imports_nothing_of_the_program():
    for path in Path(umpire.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                assert not any(name.startswith("gm_assist") for name in names)
                assert all(name.startswith("tests.umpire") for name in names if name.startswith("tests"))


def test_the_umpire_measures_a_charge_round_a_wall():
    wall = {
        "number": 1,
        "name": "Wall",
        "points": [[13, 6], [14, 6], [14, 14], [13, 14]],
        "blocks_move": True,
    }
    field, runner = Battlefield(36, 36, [wall]), Base("A1", (10, 10), 0.5)
    # Two tangents of 4.975", two arcs of 0.514" and the end of the wall
    assert 11.8 < field.shortest_way(runner, (17, 10), [], 12) <= 11.98
    assert field.shortest_way(runner, (17, 10), [], 11) == inf


# A "plant" takes a game's moves, and returns them with a foul, or None if this game has no place for it.


class Spot:
    """One move of a real game, at which a foul may be planted."""

    def __init__(self, moves, place):
        (self.words, self.view_after), self.view_before = moves[place], moves[place - 1][1]
        self.earlier, self.later = (
            [words for words, _ in part] for part in (moves[:place], moves[place + 1 : place + 4])
        )
        self.line = " ".join(self.words)

    @property
    def table(self):
        return self.view_before()["table"]

    @property
    def model(self):
        return next(one for one in self.table["miniatures"] if one["label"] == self.words[1])

    def others(self, *, friends):
        """List the moving miniature's friends or enemies, the nearest first."""
        model = self.model
        others = (one for one in self.table["miniatures"] if one["standing"] and one != model)
        return sorted(
            (one for one in others if (one["owner"] == model["owner"]) == friends),
            key=lambda one: dist(at(one), at(model)),
        )

    def walk_to(self, point):
        paid = [word for word in self.words if word.startswith("ap=")]
        return " ".join(["walk", self.words[1], f"{point[0]}/{point[1]}", *paid])


def at(shown):
    return shown["x"], shown["y"]


def rewriting(command, change):
    """Make a plant that replaces the first such command for which `change` returns lines to put there."""

    def plant(moves):
        for place, (words, view) in enumerate(moves):
            if words[0] == command and (lines := change(Spot(moves, place))) is not None:
                return [*moves[:place], *((line.split(), view) for line in lines), *moves[place + 1 :]]
        return None

    return plant


def in_every_view(change):
    """Make a plant that changes what every view shows."""

    def changed(view):
        shown = json.loads(json.dumps(view()))
        change(shown)
        return shown

    return lambda moves: [(words, lambda view=view: changed(view)) for words, view in moves]


def misreporting(key, wrong):
    """Make a plant by which the views misreport every miniature, once the first turn has begun."""

    def change(view):
        for shown in view["table"]["miniatures"] if view["turn"] else ():
            shown[key] = wrong(shown[key])

    return in_every_view(change)


def wrong_fact(name):
    def change(view):
        for player in view["players"].values():
            player[name] = (player[name] or 0) + 1

    return in_every_view(change)


def everywhere(trait):
    """Make a plant that gives a trait to all the terrain that can be walked through."""

    def change(view):
        for piece in view["table"]["terrain"]:
            piece[trait] = piece[trait] or not piece["blocks_move"]

    return in_every_view(change)


def without_cover(view):
    for piece in view["table"]["terrain"]:
        piece["cover"] = False


def doubled_terrain(view):
    view["table"]["terrain"].append(view["table"]["terrain"][0])


def little_terrain(view):
    del view["table"]["terrain"][4:]


def deployed_at_the_centre(view):
    view["table"]["miniatures"][0].update(x=view["table"]["width"] / 2, y=view["table"]["depth"] / 2 + 1)


def deployed_on_a_friend(view):
    first, second, *_ = view["table"]["miniatures"]
    first.update(x=second["x"], y=second["y"])


def twice(spot):
    return [spot.line] * 2


def left_out(spot):
    return []


def one_more_die(after):
    return lambda spot: [f"{spot.line} 1"] if spot.earlier[-1][0] == after else None


def into_a_wall(spot):
    wall = next(piece for piece in spot.table["terrain"] if piece["blocks_move"])
    return [spot.walk_to(Polygon(wall["points"]).representative_point().coords[0])]


def onto(*, friends):
    def change(spot):
        others = spot.others(friends=friends)
        return [spot.walk_to(at(others[0]))] if others and dist(at(others[0]), at(spot.model)) < 3 else None

    return change


def three_times_over(spot):
    """Go over a straight walk three times."""
    start = "{}/{}".format(*at(spot.model))
    is_long = (
        spot.words[-1] == "via=direct" and dist(at(spot.model), [*map(float, spot.words[2].split("/"))]) > 3.9
    )
    return [" ".join([*spot.words[:-1], f"via={spot.words[2]}+{start}"])] if is_long else None


def an_attack(change):
    return lambda spot: change(spot) if spot.words[3] == "roll" and "weapon=" in spot.line else None


def aimed_at(spot, target):
    return [" ".join([*spot.words[:4], target["label"], *spot.words[5:]])]


def at_the_furthest_enemy(spot):
    enemy = spot.others(friends=False)[-1]
    return aimed_at(spot, enemy) if dist(at(enemy), at(spot.model)) > spot.model["reach"] + 3 else None


def with_the_gun(spot):
    is_armed = spot.words[-1] == "weapon=2" and spot.model["engaged"]
    return [spot.line.replace("weapon=2", "weapon=1")] if is_armed else None


def when_engaged(line):
    def change(spot):
        model = spot.model
        is_engaged = model["engaged"] and spot.view_before()["phase"] == "activation"
        return [line.format(model["label"], model["engaged"][0])] if is_engaged else None

    return change


def walking_in_place_of_it(spot):
    return [spot.line.replace("retreat", "walk")]


def up_to_the_target(spot):
    """Walk up to the target of a Charge that begins an activation."""
    target = next(one for one in spot.table["miniatures"] if one["label"] == spot.words[2])
    (x, y), (u, v), inches = at(spot.model), at(target), dist(at(spot.model), at(target))
    is_near = inches < 6 and spot.earlier[-1][0] == "rest" and target == spot.others(friends=False)[0]
    is_near &= spot.later[0][0] == "roll" and len(spot.later[0]) == 2  # no roll for terrain comes first
    return [spot.walk_to((u + (x - u) * 1.8 / inches, v + (y - v) * 1.8 / inches))] if is_near else None


def a_low_charge_die(spot):
    """Give a die of 1 to a Charge that went over 7"."""
    if (charge := spot.earlier[-1])[0] != "charge":
        return None
    start, end = (
        next(at(one) for one in table["miniatures"] if one["label"] == charge[1])
        for table in (spot.table, spot.view_after()["table"])
    )
    return ["roll 1"] if dist(start, end) > 7.1 else None


def by_the_totem(spot):
    """Give the first walk's place to an Interact by that side's Totem."""
    totem = next(one for one in (spot.model, *spot.others(friends=True)) if one["kind"] == "totem")
    return [f"try {totem['label']} 4 done A1", f"deliver {totem['owner']}"]


def failing_a_dash(spot):
    is_plain = spot.earlier[-1][0] == "dash" and len(spot.words) == 3
    return ["roll 1 2"] if is_plain and spot.later[0][0] == "try" else None


def a_light_injury(spot):
    is_fatal = [words[0] for words in spot.later[:2]] == ["resolve", "kill"]
    return ["roll" + " 2" * (len(spot.words) - 1)] if is_fatal else None


def card_from_nowhere(spot):
    hand = spot.table["hands"][spot.words[1]]["cards"]
    return [f"cheat {spot.words[1]} {min(set(range(1, 14)) - set(hand))}"]


def host_draws_the_black_joker(spot):
    """The Black Joker is a Costume, and so is not in the Host's deck."""
    is_the_host = spot.words[1] == spot.view_before()["host"]
    return [" ".join([*spot.words[:-1], "black"])] if is_the_host else None


def cheating_on_a_minus(spot):
    is_damage = spot.earlier[-1][0] == "cheat" and len(spot.words) == 4
    return [spot.line, f"cheat {spot.earlier[-1][1]}"] if is_damage and spot.later[0][0] == "rest" else None


def sixes_on_a_wounded_die(spot):
    attack = spot.earlier[-1]
    if attack[0] != "try":
        return None
    attacker = next(one for one in spot.table["miniatures"] if one["label"] == attack[1])
    return ["roll 6 6"] if attacker["full_health"] - attacker["health"] >= 5 else None


def the_other_result(spot):
    return [f"morale {spot.words[1]} {'fail' if spot.words[2] == 'pass' else 'pass'}"]


def without_the_healing(moves):
    """Call a right guess by a wounded Host wrong, in a game that goes on to another phase."""

    def change(spot):
        view = spot.view_before()
        host = next(one for one in view["table"]["miniatures"] if one["owner"] == view["host"])
        is_right = spot.words[2] == view["players"][spot.words[1]]["role"]
        heals = is_right and host["health"] < host["full_health"]
        return [f"guess {spot.words[1]} host"] if heals else None

    return rewriting("guess", change)(moves)


def with_a_runaway_wagon(moves):
    def change(view):
        for marker in view["table"]["markers"] if view["turn"] else ():
            marker.update(x=18, y=18)

    has_a_wagon = any(marker["sign"] == "W" for marker in moves[-1][1]()["table"]["markers"])
    return in_every_view(change)(moves) if has_a_wagon else None


def first_move(line):
    """Make a plant that puts a line in place of a game's first walk. It can name the walker's keys."""
    return rewriting("walk", lambda spot: line.format(**spot.model).split("; "))


FOULS = [
    # Terrain and deployment
    (ALLIANCE, in_every_view(doubled_terrain), "is too near"),
    (ALLIANCE, in_every_view(little_terrain), "too little terrain"),
    (MACHINES, in_every_view(little_terrain), "too little terrain"),
    (ENCOUNTER, in_every_view(little_terrain), "not about a third"),
    *((one, in_every_view(deployed_at_the_centre), "outside its zone") for one in shipped().books),
    (ALLIANCE, in_every_view(deployed_on_a_friend), "overlaps"),
    # Paths
    *((one, rewriting("walk", three_times_over), "moved too far") for one in (ALLIANCE, MACHINES)),
    (ENCOUNTER, everywhere("difficult"), "moved too far"),
    (ALLIANCE, first_move("walk {label} 0.3/0.3"), "left the table"),
    (MACHINES, rewriting("walk", into_a_wall), "impassable terrain"),
    (ENCOUNTER, rewriting("walk", onto(friends=False)), "went through"),
    (ALLIANCE, rewriting("walk", onto(friends=True)), "overlaps"),
    (MACHINES, rewriting("walk", lambda spot: [spot.walk_to((24, 5))]), "went through the north machine"),
    (ENCOUNTER, with_a_runaway_wagon, "Wagon left its line"),
    (ALLIANCE, rewriting("roll", a_low_charge_die), "moved too far"),
    # Activations
    (ALLIANCE, rewriting("rest", left_out), "two miniatures"),
    (MACHINES, first_move("rest {label}; rest {label}"), "twice in a turn"),
    (
        MACHINES,
        rewriting(
            "walk", lambda spot: [f"rest {spot.words[1]}", f"rest {spot.others(friends=True)[0]['label']}"]
        ),
        "out of turn",
    ),
    (ENCOUNTER, rewriting("walk", lambda spot: twice(spot) if "ap=2" in spot.words else None), "overspent"),
    (ALLIANCE, rewriting("walk", twice), "took walk twice"),
    (ALLIANCE, rewriting("walk", lambda spot: [spot.line, f"charge {spot.words[1]} A1"]), "two of Move"),
    (ALLIANCE, rewriting("roll", failing_a_dash), "after its activation had ended"),
    # Sight, range and engagement
    (ALLIANCE, rewriting("try", an_attack(lambda spot: aimed_at(spot, spot.model))), "no enemy"),
    (ENCOUNTER, rewriting("try", an_attack(at_the_furthest_enemy)), "out of range"),
    (ALLIANCE, everywhere("blocks_sight"), "out of sight"),
    (ENCOUNTER, rewriting("try", an_attack(with_the_gun)), "shot while engaged"),
    (MACHINES, rewriting("try", when_engaged("charge {} {}")), "charged while engaged"),
    (MASQUERADE, rewriting("try", when_engaged("try {} 3 done centre")), "interacted while engaged"),
    *((one, rewriting("retreat", walking_in_place_of_it), "walked out of melee") for one in shipped().books),
    (ALLIANCE, rewriting("charge", up_to_the_target), "without a Charge"),
    (MACHINES, misreporting("engaged", lambda labels: []), "engaged"),
    # Dice, cards and wounds
    (ALLIANCE, rewriting("roll", one_more_die("dash")), "Success Roll takes"),
    (ALLIANCE, in_every_view(without_cover), "Success Roll takes"),
    (MACHINES, rewriting("roll", one_more_die("charge")), "the attack takes 3"),
    (MASQUERADE, rewriting("roll", one_more_die("charge")), "the duel takes"),
    (MACHINES, rewriting("roll", sixes_on_a_wounded_die), "no such face"),
    (ALLIANCE, rewriting("roll", a_light_injury), "nothing called for `kill`|rules call for `roll`"),
    (ENCOUNTER, rewriting("kill", twice), "nothing called for `kill`"),
    (ALLIANCE, rewriting("spend", lambda spot: [f"spend {spot.words[1]} 7"]), "too few Blood Markers"),
    (ALLIANCE, rewriting("lucky", twice), "without a 2 or a 12"),
    (ALLIANCE, misreporting("wound_markers", lambda count: 0), "wound_markers"),
    (ALLIANCE, misreporting("knocked_down", lambda is_down: False), "knocked_down"),
    (MACHINES, misreporting("health", lambda health: health + 1), "health"),
    (MASQUERADE, without_the_healing, "health|rules call for `resolve`"),
    (ENCOUNTER, rewriting("cheat", card_from_nowhere), "not in the hand"),
    (ENCOUNTER, rewriting("roll", cheating_on_a_minus), "nothing called for `cheat`"),
    (ENCOUNTER, rewriting("refill", lambda spot: [f"{spot.line} red red"]), "not in the deck"),
    (MASQUERADE, rewriting("refill", host_draws_the_black_joker), "not in the deck"),
    (MASQUERADE, rewriting("refill", lambda spot: [f"{spot.line} 7"]), "begins the turn with"),
    # Morale, objectives and facts
    (ALLIANCE, rewriting("morale", the_other_result), "Morale Check was a"),
    (ALLIANCE, rewriting("test", lambda spot: ["next"]), "took no Morale Check"),
    (MACHINES, first_move("try {label} 5 done; gather {owner} {name}"), "gathered in its zone"),
    (MACHINES, first_move("try {label} 1 done north; control {owner} {name} north"), "out of range"),
    (ENCOUNTER, rewriting("walk", by_the_totem), "Insignificant"),
    (ALLIANCE, wrong_fact("within3"), "within3 is"),
    (MASQUERADE, wrong_fact("markers"), "markers is"),
    (ENCOUNTER, wrong_fact("across"), "across is"),
]


@pytest.mark.parametrize(("scenario", "plant", "foul"), FOULS)
def test_the_umpire_finds_a_planted_foul(scenario, plant, foul):
    planted = (plant(moves_of(scenario, number)) for number in range(MOST_GAMES_SEARCHED))
    moves = next(filter(None, planted))
    with pytest.raises(Foul, match=f"^[^;]*({foul}).*, at move"):
        check(moves)

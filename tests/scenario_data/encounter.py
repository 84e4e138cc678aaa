"""Malifaux Encounters between Ann and Bob, set up for tests.

Helpers that take `strategies` take one ID for the Shared form, or Ann's and Bob's for the Individual.
"""

import re

from tests.scripted_game import ScriptedGame

NAMES = ("Ann", "Bob")
STRATEGIES = [
    "line-in-the-sand",
    "claim-jump",
    "contain-power",
    "deliver-a-message",
    "destroy-the-evidence",
    "distract",
    "escape-and-survive",
    "plant-evidence",
    "reconnoiter",
    "slaughter",
    "supply-wagon",
    "treasure-hunt",
    "turf-war",
]
QUARTERS = ["nw", "ne", "sw", "se"]


def new(options="", seed=1):
    return ScriptedGame(f"new malifaux-encounter Ann Bob seed={seed} {options}")


def choosing(kind, **more):
    """In `strategies`, with none settled."""
    return new(**more).do(f"encounter {kind}", "next")


def placing(*strategies, **more):
    """In `placement`, with nothing answered."""
    if len(strategies) == 1:
        return choosing("shared", **more).do(f"strategy {strategies[0]}", "next")
    picks = (f"strategy {name} {strategy}" for name, strategy in zip(NAMES, strategies, strict=True))
    return choosing("individual", **more).do(*picks, "next")


def game(*strategies, attacker="Ann", **more):
    """Turn 1's activation. Where it is asked, each crew has 8 models and is worth 30 Soulstones."""
    table = placing(*strategies, **more)
    if strategies == ("line-in-the-sand",):
        table.do(f"attacker {attacker}")
    for name, strategy in zip(NAMES, (strategies * 2)[:2], strict=True):
        if strategy == "escape-and-survive":
            table.do(f"set {name} hired=8")
        if strategies == ("slaughter",):
            table.do(f"set {name} crew_value=30")
    return table.do("next activation")


def to_turn(table, turn):
    """On to that turn's activation."""
    return table.do(*["next activation"] * (turn - table.view()["turn"]))


def column(table, key):
    return [player[key] for player in table.view()["players"].values()]


def last_line(table):
    return table.view()["log"][-1]


def facts(names, values):
    return " ".join(f"{name}={value}" for name, value in zip(names, values, strict=True))


def scored(table, **answers):
    """Ann's and Bob's VP once the game is called and each gives these facts, such as Ann="across=2"."""
    table.do("finish", *(f"set {name} {given}" for name, given in answers.items() if given), "next")
    assert table.view()["over"]
    return column(table, "vp")


def unanswered(table):
    """What `next` is refused for want of, as a set of (player, fact)."""
    message = table.refused("next")
    assert message.startswith("Still to be answered: ")
    wanted = re.findall(r"(\w+) for (Ann and Bob|Ann|Bob)", message)
    return {(name, fact) for fact, names in wanted for name in names.split(" and ")}


def answer(table, wanted):
    """Gives some possible answer to each (player, fact)."""
    shared = table.view()["kind"] == "shared"  # then the one Treasure cannot be in both zones
    words = {"treasure": "elsewhere" if shared else "loose"} | dict.fromkeys(
        ["killed_totems", "master_across", "others_across", "wagon_centre", "in_enemy_zone"], "yes"
    )
    return table.do(*(f"set {name} {fact}={words.get(fact, 1)}" for name, fact in sorted(wanted)))


def check_final_asks(table, wanted):
    """`next` names these and no others, holds out for the last of them, and then ends the game."""
    table.do("finish")
    left = sorted(wanted)
    while left:
        assert unanswered(table) == set(left)
        answer(table, [left.pop()])
    assert table.do("next").view()["over"]

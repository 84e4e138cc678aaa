"""Games of The Alchemical Machines, set up for tests.

Ann's element is fire and Bob's is water. Each has a Sage (an Alchemist of focus 2) and a Grunt.
"""

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from tests.scripted_game import ScriptedGame

ELEMENTS = ["water", "earth", "air", "fire"]
BOUND = {"north": "water", "east": "earth", "south": "air", "west": "fire"}
BIND = "bind " + " ".join(f"{machine}={element}" for machine, element in BOUND.items())
AFFINITIES = ["set Ann affinity=fire", "set Bob affinity=water"]
TAKES = {"controlled": "control", "activated": "activate", "awakened": "awaken"}


def new(options="", seed=1):
    return ScriptedGame(f"new alchemical-machines Ann Bob seed={seed} {options}")


def mustered(options="", seed=1, store=0):
    """Still in `forces`, with all that it needs. `store` is that of Ann's Sage."""
    minis = [f"Ann Sage focus=2 stones={store}", "Ann Grunt", "Bob Sage focus=2", "Bob Grunt"]
    return new(options, seed).do(*AFFINITIES, *(f"mini {mini}" for mini in minis))


def game(*lines, **more):
    """Turn 1's activation, then these lines. Each side also has a spare Alchemist for `hold`."""
    spares = [f"mini {name} Mason focus=3" for name in ("Ann", "Bob")]
    return mustered(**more).do(*spares, "next binding", BIND, "next", "order Ann Bob", "next", *lines)


def carrying(who, *elements):
    """The lines by which a miniature, such as "Ann Sage", gathers these: one for each of its dice."""
    name = who.split()[0]
    return [f"gather {who}{' 6' * len(elements)}", *(f"choose {name} {element}" for element in elements)]


def hold(table, name, **states):
    """The side's Mason takes neutral machines to these states, such as north="awakened"."""
    table.do(*carrying(f"{name} Mason", *ELEMENTS))
    for place, state in states.items():
        stone = BOUND[place] if state == "activated" else ""
        table.do(f"{TAKES[state]} {name} Mason {place} {stone}")
    return table


def minis(table, name):
    return table.view()["players"][name]["minis"]


def stones(table, who):
    """The kinds of stone that a miniature holds, and how many of each."""
    name, mini = who.split()
    held = minis(table, name)[mini]
    return {element: held[element] for element in ELEMENTS if held[element]}


def machine(table, place):
    shown = table.view()["machines"][place]
    return shown["state"], shown["owner"]


def column(table, key):
    return [player[key] for player in table.view()["players"].values()]


def outcome(table):
    return table.view()["over"], table.view()["winners"]


def last_line(table):
    return table.view()["log"][-1]


def instructions(table):
    """What the app tells the table to do in this phase."""
    return "\n".join(words.text for words in View(table.game, TABLE).notes.now())

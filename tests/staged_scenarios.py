"""The shipped scenarios on screen, in their first activation, with miniatures where a test wants them."""

from functools import cache

from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.scenario_data.alliance import DECK, SUITS
from tests.scripted_game import shipped
from tests.staged_table import NAMES, StagedTable, as_a_side


def masquerade_set_up(players=3, *hiring):
    """Return the Masquerade before its deployment. Ann hosts, Bob is the Neverborn and Cy the Outcast."""
    names = NAMES[:players]
    costumes = zip(names[1:], ("neverborn", "outcast", "arcanist", "arcanist"), strict=False)
    return StagedTable(
        *(f"new masquerade {' '.join(names)} seed=1", "lay-table screen", "host Ann", "next"),
        *("deal " + " ".join(f"{name}={costume}" for name, costume in costumes), "next", *hiring, "next"),
        "order " + " ".join(names[1:]),
        *(
            f"quarter {name} {quarter}"
            for name, quarter in zip(names[1:], ("nw", "ne", "sw", "se"), strict=False)
        ),
    )


def begin(table):
    """Go on to the first activation, with the players in their seating order."""
    return table.do("next initiative", "order " + " ".join(table.view()["players"]), "next")


def masquerade(*sides, terrain=(), hands=None):
    table = masquerade_set_up(len(sides)).deploy(*map(as_a_side, sides), terrain=terrain)
    return begin(table).holding(**hands or {})


def alliance_set_up():
    """Return Alliance & Betrayal just before its deployment. Ann has spades, Bob hearts and Cy diamonds."""
    return StagedTable(
        *("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen"),
        "suits " + " ".join(f"{name}={SUITS[name]}" for name in NAMES[:3]),
        *("next deployment", "order Ann Bob Cy", "zone Ann nw", "zone Bob ne", "zone Cy sw"),
    )


def alliance(*sides, terrain=(), cards=None, allies=None, announcing=()):
    """Return the first activation of three Warbands. `cards` gives any of them one card, as {"Ann": "4S"}.

    The rest of each hand is Bribes and the like, which change nothing on the table. `announcing` are
    commands for the phase in which alliances are shown.
    """
    cards, allies = cards or {}, allies or {}
    spare = (card for card in DECK if card[:-1] in ("8", "9", "10") and card not in cards.values())
    table = alliance_set_up().deploy(*map(as_a_side, sides), terrain=terrain)
    hands = (f"{name}={cards.get(name) or next(spare)},{next(spare)}" for name in NAMES[:3])
    begin(table).do("draw " + " ".join(hands), "next")
    table.do(*(f"ally {name} {other}" for name, other in allies.items()), "next", *announcing, "next")
    named = {name: player["ally"] for name, player in table.view()["players"].items() if player["ally"]}
    if alone := [name for name in NAMES[:3] if name not in (*named, *named.values())]:
        table.do("draw " + " ".join(f"{name}={next(spare)}" for name in alone))
    return table.do("next")


def encounter_set_up(*strategies):
    """Return the Encounter just before its deployment, with one Shared Strategy, or with Ann's and Bob's.

    Ann's zone is the south, and Bob's the north.
    """
    table = StagedTable("new malifaux-encounter Ann Bob seed=1", "lay-table screen")
    if len(strategies) == 2:
        picks = (f"strategy {name} {one}" for name, one in zip(NAMES, strategies, strict=False))
        return table.do("encounter individual", "next", *picks, "next")
    table.do("encounter shared", "next", f"strategy {strategies[0]}", "next")
    return table.do("attacker Ann") if strategies == ("line-in-the-sand",) else table


def encounter(strategies, *sides, terrain=()):
    """Return the Encounter's first activation. `strategies` is one ID, or two with a space between them."""
    table = encounter_set_up(*strategies.split()).deploy(*map(as_a_side, sides), terrain=terrain)
    return begin(table).holding()


def machines_set_up():
    """Return The Alchemical Machines just before its deployment. A1 is Ann's Sage, and A2 her Guard."""
    return StagedTable(
        *("new alchemical-machines Ann Bob seed=1", "lay-table screen"),
        *("set Ann affinity=fire", "mini Ann Sage focus=2", "mini Ann Guard"),
        *("set Bob affinity=water", "mini Bob Scout"),
        *("next", "order Ann Bob", "quarters Ann nw-se", "next deployment"),
    )


@cache
def _simulator(scenario):
    book = shipped().find(scenario)
    return GameSimulator(book, make_setup(book, None, 1, ["random"], [], model="table"))


def bot_game(scenario, number, watcher=None):
    """Return a whole game of `random` bots on the table. `watcher` is called with it after each step."""
    simulator = _simulator(scenario)
    game = simulator.playout(number)
    game.watcher = watcher and (lambda: watcher(game))
    simulator.play(game, number)
    return game

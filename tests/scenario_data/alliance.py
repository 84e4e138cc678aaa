"""Games of Alliance & Betrayal, set up for tests. Ann has spades, Bob hearts, Cy diamonds and Dee clubs."""

from tests.scripted_game import ScriptedGame

SUITS = {"Ann": "S", "Bob": "H", "Cy": "D", "Dee": "C"}
NAMES = list(SUITS)
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
DECK = [rank + suit for rank in RANKS for suit in "SHDC"]
PHASES = ["initiative", "draw", "alliances", "announce", "bonus", "activation", "morale", "end-of-turn"]
JOINT = "Ann=Bob Bob=Ann"


def new(options="", players=4, seed=1, journal=None):
    names = " ".join(NAMES[:players])
    return ScriptedGame(f"new alliance-and-betrayal {names} seed={seed} {options}", journal=journal)


def suited(options="", players=4, **more):
    """With `aligned=yes`, Ann and Bob are Faithful and the others Fallen."""
    names = NAMES[:players]
    table = new(options, players, **more).do("suits " + " ".join(f"{name}={SUITS[name]}" for name in names))
    if "aligned=yes" in options:
        table.do(*(f"set {name} alignment={'faithful' if name in NAMES[:2] else 'fallen'}" for name in names))
    return table


def game(phase, cards="", allies="", options="", players=4, **more):
    """Turn 1 as the phase begins, played in seating order.

    `cards`, such as "Ann=3S,8H Bob=KS", are among those drawn. Low cards make up the rest of each draw.
    `allies`, such as "Ann=Bob", are the names that are sealed.
    """
    names, named = NAMES[:players], _pairs(allies)
    chosen = {name: text.split(",") for name, text in _pairs(cards).items()}
    spare = (card for card in DECK if not any(card in hand for hand in chosen.values()))

    def draw(hands, count):
        full = {name: hand + [next(spare) for _ in range(count - len(hand))] for name, hand in hands.items()}
        typed = " ".join(f"{name}={','.join(hand)}" for name, hand in full.items())
        return "draw" if "hands=table" in options else f"draw {typed}"

    alone = [name for name in names if name not in (*named, *named.values())]
    moves = {
        "initiative": [f"order {' '.join(names)}"],
        "draw": [draw({name: chosen.get(name, []) for name in names}, 2)],
        "alliances": [f"ally {name} {other}" for name, other in named.items()],
        "bonus": [draw({name: [] for name in alone}, 1)] if alone else [],
    }
    table = suited(options, players, **more).do("next initiative")
    for earlier in PHASES[: PHASES.index(phase)]:
        table.do(*moves.get(earlier, []), "next")
    return table


def _pairs(text):
    return dict(word.split("=") for word in text.split())


def column(table, key, viewer="table"):
    return [player[key] for player in table.view(viewer)["players"].values()]


def hand(table, name):
    return set(table.view(name)["players"][name]["hand"])


def piles(table):
    return table.view()["deck_count"], table.view()["discard_count"]


def log(table, viewer="table"):
    return "\n".join(table.view(viewer)["log"])


def scored(table):
    """Everyone's VP once this turn is scored."""
    return column(table.do("next initiative"), "vp")

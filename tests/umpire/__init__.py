"""An independent umpire, who checks a game on the table model against the games' rules.

It imports nothing of the program. It reads a game's commands as words, with their dice and cards, and keeps
every position, wound, marker, deck and hand itself. From the JSON views it takes the terrain, the deployment,
the order of play, the alliances and the end of a charge, and it compares the rest with what it has kept.

- `record.py` hands out the commands, and `figures.py` has the stand-ins' figures.
- `battlefield.py` measures paths, sight and cover, and `set_up.py` checks terrain and deployment.
- `game.py` follows phases and activations, and `objectives.py` checks Interacts and measured facts.
- `trench_crusade.py`, `malifaux.py` and `alkemy.py` have each game's movement and fighting.
"""

from tests.umpire.alkemy import AlkemyUmpire
from tests.umpire.malifaux import FirstEditionUmpire, ThirdEditionUmpire
from tests.umpire.record import EndOfRecord, Foul, Record
from tests.umpire.trench_crusade import TrenchCrusadeUmpire

__all__ = ["Foul", "check"]

UMPIRES = {
    "masquerade": ThirdEditionUmpire,
    "alliance-and-betrayal": TrenchCrusadeUmpire,
    "malifaux-encounter": FirstEditionUmpire,
    "alchemical-machines": AlkemyUmpire,
}


def check(moves):
    """Check a game, and return a Counter of what was checked. Raises `Foul` at the first broken rule.

    Each move is a command's words, and a function that returns the referee's JSON view after it. The game may
    stop anywhere, even in the middle of an attack.
    """
    record = Record(moves)
    try:
        while record.take()[0] != "deploy":
            pass
        view = record.view()
        UMPIRES[view["scenario"]](record, view).follow_the_game()
    except EndOfRecord:
        pass
    except Foul as foul:
        raise Foul(f"{foul}, at {record.whereabouts()}") from None
    return record.checked

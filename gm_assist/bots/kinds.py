"""The kinds of bot by name: makes a bot of each kind, and reads which kinds the players ask for."""

from collections.abc import Mapping
from math import inf

from gm_assist.autoplay.choices import Bot, BotDecisionContext, Decision, DecisionRequest
from gm_assist.autoplay.models import model_of
from gm_assist.bots.bargaining.bot import BargainingBot, BargainingTactician
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.search import master, planner
from gm_assist.bots.tactician import TacticianBot
from gm_assist.engine.arguments.kinds import ANY_PLAYER, YesNoArgumentType
from gm_assist.engine.run.game import Game
from gm_assist.errors import InvalidInput
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.session.roster import read_roster
from gm_assist.text import fold, quoted, suggestion

KINDS = {
    "planner": "searches, with no learning",
    "random": "has no goal",
    "novice": "for a first game",
    "tactician": "plays to win",
    "master": "a tactician that also searches",
}
"""The name of each kind of bot, with the few words that describe it in a menu."""
DEFAULT = "tactician"
TACTICIANS = ("novice", "tactician", "master")
"""The kinds of bot that play by learned weights."""
SEARCHING = ("master", "planner")
"""The kinds of bot that search. They are slow, and need a game that keeps its history."""
_NOVICE_RANDOMNESS = 2 / 3
"""The share of its choices that a novice makes at random."""


def make_bot(kind: str, weights: Weights, seconds: float = inf) -> Bot:
    """Return a bot of the named kind. `seconds` limits how long a search thinks about one choice.

    Every kind but `random` bargains, in a scenario that has bargains.
    """
    if kind == "random":
        return random_bot
    if kind == "tactician":
        return BargainingTactician(weights)
    tactician = TacticianBot(weights)
    if kind in SEARCHING:
        return BargainingBot(master(weights, seconds) if kind == "master" else planner(seconds), tactician)

    def novice(situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
        return (random_bot if situation.random() < _NOVICE_RANDOMNESS else tactician)(situation, prompt)

    return BargainingBot(novice, tactician)


def check_kind(kind: str) -> None:
    """Raise an error that suggests the nearest name, unless there is a kind of bot with this name."""
    if kind not in KINDS:
        raise InvalidInput(f"There is no bot {quoted(kind)}{suggestion(kind, KINDS)}")


def check_seating(game: Game, bots: Mapping[Seat, str]) -> None:
    """Raise an error if any of these seats is given an unknown kind of bot, or if bots cannot
    play the game.
    """
    for kind in bots.values():
        model_of(game.book)
        check_kind(kind)


def seating_from(game: Game, bots: str | None, solo: str) -> tuple[dict[Seat, str], bool]:
    """Read the options `bots=` and `solo=`, and return each bot's kind by seat and whether one person plays
    all.

    `bots` is `all`, or names such as `Bob,Cy:random`. `solo` is a yes or a no.
    """
    things, seats = game.state.things, dict[Seat, str]()
    entries = read_roster(bots or "")
    if bots is not None and not entries:
        raise InvalidInput("The option bots names nobody. Write bots=all, or bots=NAME,NAME.")
    for entry in entries:
        name, colon, kind = entry.partition(":")
        named = things[GAME]["players"] if fold(name) == "all" else [ANY_PLAYER.parse(name, things)]
        seats |= dict.fromkeys(named, fold(kind.strip()) if colon else DEFAULT)
    if fold(solo) not in YesNoArgumentType.WORDS:
        raise InvalidInput(f"The option solo takes yes or no, not {quoted(solo)}.")
    check_seating(game, seats)
    return seats, YesNoArgumentType().parse(solo, things)

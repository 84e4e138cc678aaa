"""The kinds of bot, by name."""

from math import inf

from gm_assist.bots.legal_moves import Decision, Prompt
from gm_assist.bots.policies import BOTS, Bot, random_bot
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.master import Master
from gm_assist.bots.tactics.policy import Policy
from gm_assist.bots.tactics.worths import Weights
from gm_assist.errors import Invalid
from gm_assist.text import quoted, suggestion

DEFAULT = "tactician"
TACTICIANS = ("novice", "tactician", "master")
"""Those that play by what was learned."""
KINDS = {
    "planner": "searches, with no learning",
    "random": "has no goal",
    "novice": "for a first game",
    "tactician": "plays to win",
    "master": "a tactician that also searches",
}
SEARCHING = ("master", "planner")
"""They redraw a game from its history, and take long over each choice."""
SECONDS = 0.9
"""What a live search may take."""
_CARELESS = 2 / 3
"""The share of its choices that a novice makes at random."""


def check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise Invalid(f"There is no bot {quoted(kind)}{suggestion(kind, KINDS)}")


def make_bot(kind: str, weights: Weights, *, live: bool = False) -> Bot:
    """One that is `live` announces its attempts, and keeps nobody waiting."""
    if kind == "master":
        return Master(weights, SECONDS if live else inf)
    if kind not in TACTICIANS:
        return BOTS[kind]
    policy = Policy(weights, rolls=not live)

    def novice(scheduler: Scheduler, prompt: Prompt) -> Decision:
        return (random_bot if scheduler.rng.random() < _CARELESS else policy)(scheduler, prompt)

    return novice if kind == "novice" else policy

"""Measures how much a best response gains against the tactician, in three games whose solutions are known.

Run with `python -m benchmarks.solved_games`. Each game's whole tree is walked through the engine, so the
figures are exact for the weights that were learned. A gain is in chance of winning, as a mean of both seats.
"""

from collections import defaultdict
from itertools import permutations
from pathlib import Path
from random import Random

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.phase_moves import autoplay_rules
from gm_assist.bots.self_play import learn
from gm_assist.bots.tactician import TacticianBot
from gm_assist.bots.targets import weigh_move_targets
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.commands.language import parse_command, read_line
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.view import View

FOLDER = Path(__file__).parent / "solved"
DEALS = {"kuhn": [f"deal A={one} B={other}" for one, other in permutations(("jack", "queen", "king"), 2)]}


def after(game, command):
    other = game.branch(0)
    other.play(parse_command(other, read_line(other, command)) if isinstance(command, str) else command)
    return other


class GameTree:
    """The whole tree of a small game, with the probability that a tactician gives each of its moves.

    A node is the first seat's chance of a win, a list of equally likely nodes, or a dict for a seat's choice.
    """

    def __init__(self, book, policy):
        self._book, self._policy = book, policy
        first = Game(book, open_game(book, ["A", "B"], {}))
        deals = DEALS.get(book.scenario.id)
        self.root = [self._node(after(first, deal)) for deal in deals] if deals else self._node(first)

    def _node(self, game):
        if (view := View(game, -1)).over:
            return float(1 in view.winners)
        for owed in autoplay_rules(self._book, None).phases[view.phase].owed:
            for args in owed.open_choices(game.state.things):
                if not owed.finders:
                    return [self._node(after(game, f"{owed.action.name} {die}")) for die in range(1, 5)]
                return self._turn(game, args["me"], *owed.finders)
        return self._node(after(game, "next"))

    def _turn(self, game, seat, finder):
        choices = weigh_move_targets(self._policy, AutoplayCursor(game, {}, Random(0)), seat, finder)
        seen = View(game, seat).as_json()
        knows = repr([seat, *(seen[key] for key in seen if key not in ("log", "ledger"))])
        moves = {
            repr(args): (
                share / sum(choices.shares),
                self._node(after(game, Command(finder.action.name, args))),
            )
            for args, share in zip(choices.options, choices.shares, strict=True)
        }
        return {"seat": seat, "knows": knows, "moves": moves}


def best_response(root, seat):
    """Return a seat's chance of a win if it knows the other's policy, but sees only its own view."""
    alike, best = defaultdict(list), {}

    def gather(node, reach):
        if isinstance(node, list):
            for child in node:
                gather(child, reach / len(node))
        elif isinstance(node, dict):
            if node["seat"] == seat:
                alike[node["knows"]].append((node, reach))
            for share, child in node["moves"].values():
                gather(child, reach * (1 if node["seat"] == seat else share))

    def worth(node):
        if isinstance(node, float):
            return node if seat == 1 else 1 - node
        if isinstance(node, list):
            return sum(map(worth, node)) / len(node)
        if node["seat"] != seat:
            return sum(share * worth(child) for share, child in node["moves"].values())
        if (knows := node["knows"]) not in best:
            best[knows] = max(
                node["moves"],
                key=lambda move: sum(reach * worth(one["moves"][move][1]) for one, reach in alike[knows]),
            )
        return worth(node["moves"][best[knows]][1])

    gather(root, 1)
    return worth(root)


def gain(book, weights):
    """Return how much a best response gains against these weights, in chance of winning, over both seats."""
    root = GameTree(book, TacticianBot(weights).policy).root
    return (best_response(root, 1) + best_response(root, 2) - 1) / 2


def main():
    for name in ("hands", "kuhn", "sticks"):
        book = load_scenario(FOLDER / f"{name}.json")
        gains = sorted(gain(book, learn(book, "odds", {}, run)) for run in range(4))
        print(
            f"{name}: {gain(book, {}):.1%} untrained; {', '.join(f'{one:.1%}' for one in gains)} by run",
            flush=True,
        )


if __name__ == "__main__":
    main()

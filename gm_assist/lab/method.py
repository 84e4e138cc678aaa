"""What a report says of how it was made."""

from dataclasses import replace
from typing import Any

from gm_assist.lab.trial import Trial
from gm_assist.playtest.findings import CAVEAT
from gm_assist.text import counted, fold, listing

_GAMES = (
    "Bots play the games. They take the model's low, usual and high odds in turn, and with tacticians also "
    "four separate runs of learning, so each figure is a mean over all of those."
)
_VERDICTS = (
    "A verdict of high or low needs an interval that leaves out the fair figure, and the same side of it in "
    "every run and at every level of the odds. Fair means shown to be within a margin: 4 points of wins, 8 "
    "of lead for a pair, and 2 for a card. A fair share is the mean of the shares in its chart."
)
_INTERVALS = (
    "As far as the luck of the games goes, the intervals of all verdicts hold together in 95 of 100 reports, "
    "however early the games are stopped: they are Robbins's mixture boundary, with the risk shared out by "
    "Bonferroni's rule. For the luck of learning, each is at least Student's 95% interval for the four runs, "
    "which holds for each finding alone. A figure without a verdict has an ordinary 95% interval."
)
_EFFECTS = (
    "A card's effect is from the luck of the draw: which card came, given that one was drawn from a known "
    "deck. So is that of a turn's order. An action's effect, and that of skill, is from pairs of games with "
    "one seed, in one of which a seat may never take the action, or plays at random."
)
_PAIRED = "Every value plays the same seeds, and each change is measured game by game."


def method_of(trial: Trial) -> list[str]:
    return [_GAMES, _VERDICTS, _INTERVALS, _PAIRED if trial.plan.sweep else _EFFECTS, CAVEAT]


def what_was_played(trial: Trial) -> list[str]:
    about, counts = trial.about, sorted({arm.setups[0].players for arm in trial.arms})
    bots = listing(dict.fromkeys(about["bots"]))
    model = "on the table" if about["model"] == "table" else "by the odds"
    end = "" if not trial.stop or trial.progress == 1 else ", stopped early"
    games = f"{counted(trial.done, 'game')} of {listing(map(str, counts))} players{end}"
    found = [f"{games}: {bots} bots {model}, seed {about['seed']}."]
    unswept = (one for one in trial.plan.settings if fold(one.partition("=")[0].strip()) != trial.plan.option)
    if given := [*unswept, *trial.plan.fixes]:
        found.append(f"With {listing(given)}.")
    if trial.plan.fixes:
        found.append("Whatever is fixed goes together, so a seat's edge can show as a role's, or a place's.")
    if len(set(about["bots"])) > 1:
        seats = listing(f"seat {seat} {kind}" for seat, kind in enumerate(about["bots"], 1))
        found.append(f"The bots differ ({seats}), so a verdict on a seat is also one on its bot.")
    if trial.plan.by:
        found.append("A split by something that happens in play can be a result of winning, and not a cause.")
    if trial.is_borrowing:
        found.append(
            "The bots go by what they learned of an earlier version of the file. "
            "The command learns this one, so its games will differ."
        )
    elif trial.plan.sweep and trial.learned and not trial.plan.relearn:
        found.append(f"The bots play every value as they learned to with {trial.plan.option} unchanged.")
    if about["unmodelled"]:
        found.append(f"Cards that change nothing in this model: {listing(about['unmodelled'])}.")
    return found


def command_of(trial: Trial) -> str:
    """One that was stopped is given the games that it had come to."""
    if trial.progress == 1 or not trial.done:
        return trial.plan.command()
    return replace(trial.plan, games=max(sums.count() for sums in trial.sums)).command()


def common_data(trial: Trial) -> dict[str, Any]:
    return {
        **{key: value for key, value in trial.about.items() if key != "players"},
        "training_runs": len(trial.learned),
        "players": sorted({arm.setups[0].players for arm in trial.arms}),
        "games": trial.done,
        "interrupted": trial.progress < 1,
        "command": command_of(trial),
        "method": method_of(trial),
        "timing": {"seconds": round(trial.seconds, 3), "jobs": trial.jobs},
    }

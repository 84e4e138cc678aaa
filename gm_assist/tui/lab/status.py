"""Builds the status text and progress figures that the lab's screen shows for a run of games."""

from gm_assist.text import counted
from gm_assist.tui.lab.run import BackgroundExperiment
from gm_assist.tui.text.paragraphs import fitted


def house_rule_hint(run: BackgroundExperiment | None) -> str:
    """Return the hint that `h` saves a run's settings as a house rule, or "" if the run changed no settings.

    The hint is shown with the status because the footer has no room for that key.
    """
    return "h keeps it as a house rule" if run and run.changed_settings else ""


def state_of(run: BackgroundExperiment | None) -> str:
    """Return the header's word for whether a run is playing, stopped or done."""
    if run is None:
        return ""
    return "playing" if not run.finished else "stopped" if run.experiment.progress < 1 else "done"


def progress_of(run: BackgroundExperiment) -> float:
    """Return the fraction that is done of a run's training, or after that of its games."""
    training_progress = run.training_progress
    return run.experiment.progress if training_progress is None else training_progress


def excuse_for(run: BackgroundExperiment) -> str:
    """Return the sentence that says why a run has nothing to show."""
    if run.training_progress is not None:
        if run.experiment.learning_mode == "quick":
            return "The tactician is having a brief run of learning."
        return "The tactician is learning this file, which it does only once."
    return "These games have shown nothing of this." if run.finished else "The first games are being played."


def status_of(run: BackgroundExperiment | None, width: int) -> list[str]:
    """Return the lines under the progress bar: the games so far, the players and model, and the bots."""
    if run is None:
        return ["Not played yet"]
    experiment, setup, counts = run.experiment, run.experiment.described_setup, run.experiment.player_counts
    players = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
    bots = fitted(", ".join(dict.fromkeys(setup.bots)), width)
    return [
        "Learning" if run.training_progress is not None else counted(experiment.games_played, "game"),
        f"{players} players, {setup.model}",
        "Not fully learned" if experiment.could_learn_more else bots,
    ]

"""What the commands that play many games share: their flags, and their progress."""

import shutil
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Protocol, TypeVar

import click

from gm_assist.cli.scenario_options import with_scenarios
from gm_assist.text import printable

if TYPE_CHECKING:
    from gm_assist.playtest.runs import Runner

Step = TypeVar("Step")

_OPTIONS = (
    click.option("--seed", type=int, default=1, metavar="N", help="The same seed gives the same results."),
    click.option(
        "--jobs", type=click.IntRange(1, 256), metavar="N", help="The default is one for each core."
    ),
    click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="NAME",
        help="tactician (the default), novice, master, planner or random. "
        "Several fill the seats in order, the last taking the rest.",
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="OPTION=VALUE",
        help="Change an option, or the model's odds as odds.NAME=PERCENT.",
    ),
    click.option(
        "--model",
        type=click.Choice(["table", "odds"]),
        help="table has positions, and is the default where the scenario describes forces. odds has none.",
    ),
    click.option("--force", "forces", multiple=True, metavar="SEAT=FILE", help="A seat's own miniatures."),
    click.option(
        "--fix",
        "fixes",
        multiple=True,
        metavar="[SEAT.]NAME=VALUE",
        help="Settle a chance or a choice in every game, as 1.role=ROLE or initiative=2.",
    ),
    click.option(
        "--by",
        multiple=True,
        metavar="NAME[,NAME]",
        help="Split the wins by seat, initiative or a field, such as a role. Two make a matrix.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the results as JSON."),
    with_scenarios,
)


class Stoppable(Protocol):
    """Work that ends early, with its results so far, once `stop` is set."""

    stop: bool

    @property
    def done(self) -> int:
        """How many games have been played."""


def with_bot_options(
    players: str, games: str, default_games: int | None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`players` and `games` are the help of those flags."""
    own = (
        click.option("--players", type=int, metavar="N", help=players),
        click.option("--games", type=click.IntRange(min=1), default=default_games, metavar="N", help=games),
    )

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed((*own, *_OPTIONS)):
            command = option(command)
        return command

    return decorate


@contextmanager
def with_workers(steps: Generator[Step, None, None]) -> Iterator[Iterator[Step]]:
    """Give the steps of work that is done in other processes, and end those when the block ends.

    That is so even on SIGTERM. The workers would also end by themselves, but on macOS with a warning.
    """
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with closing(steps):
            yield steps
    finally:
        signal.signal(signal.SIGTERM, before)


def show_learning(learning: Generator[float, None, None]) -> None:
    """Wait for the tactician to learn, with a progress bar. It shows nothing if there is nothing to learn."""
    with with_workers(learning) as shares:
        if next(shares, None) is None:
            return
        label = "The tactician is learning this scenario, which it does only once"
        with click.progressbar(
            length=100, label=label, file=sys.stderr, width=10, hidden=not sys.stderr.isatty()
        ) as bar:
            for share in shares:
                bar.update(int(100 * share) - bar.pos)


def play_and_report(work: Stoppable, play: Callable[[], None], report: Callable[[], None]) -> None:
    """Play the games and then report them. After Ctrl+C or a worker's death, report those that are done."""
    from gm_assist.playtest.processes import WorkerDied

    try:
        with _stopped_by_ctrl_c(work):
            play()
    except WorkerDied:
        work.stop = True
        if work.done:
            report()
        raise
    report()


@contextmanager
def _stopped_by_ctrl_c(work: Stoppable) -> Iterator[None]:
    def stop(*_: object) -> None:
        work.stop = True
        signal.signal(signal.SIGINT, before)  # a second Ctrl+C does not wait

    before = signal.signal(signal.SIGINT, stop)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, before)


def report_width() -> int:
    return max(min(shutil.get_terminal_size().columns, 110), 60)


def save_game(runner: "Runner", number: int) -> None:
    from gm_assist.playtest.saving import save_played

    path, trouble = save_played(runner, number)
    click.echo(printable(str(path)))
    click.echo(
        printable(trouble or '"gm-assist resume" opens it. There, H steps through it on the map.'), err=True
    )

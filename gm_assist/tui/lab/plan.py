"""The forms in which the lab's user says what a study, a simulation or a comparison is to play."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.widgets import Static

from gm_assist.autoplay.models import odds_used
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.arguments.kinds import NumberArgumentType
from gm_assist.engine.arguments.questions import FormAnswerOption, FormQuestion
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.playtest.bot_play import BOT_NAMES, DEFAULT_BOT
from gm_assist.playtest.plan import DEFAULT_GAMES_IN_ALL, ExperimentUserChoices
from gm_assist.playtest.settings import SettableNumber, settable_numbers
from gm_assist.playtest.simulator import usual_odds
from gm_assist.playtest.splits import SEAT, suggested_names
from gm_assist.text import fold, quoted
from gm_assist.tui.dialogs import QuestionDialog, TextFieldsDialog
from gm_assist.tui.lab.text import PlaytestQuestion
from gm_assist.tui.text.paragraphs import FAINT, styled

_GAMES_TO_COMPARE = 1000
_MORE_NUMBERS = "  and any number that n lists in the lab"
_BOTS_LABEL = f"Bots by seat: {', '.join(BOT_NAMES)}"


def _parse_number(text: str) -> int:
    return NumberArgumentType(0, 0).parse(text, [])


def _parse_games(text: str) -> int:
    if (games := _parse_number(text)) < 1:
        raise InvalidInput("Play at least one game.")
    return games


def _without_spaces_at_equals(text: str) -> str:
    return re.sub(" *= *", "=", text)


def _parse_words(text: str) -> tuple[str, ...]:
    """Split a field into words at its spaces and commas, keeping each NAME = VALUE together."""
    return tuple(_without_spaces_at_equals(text).replace(",", " ").split())


def study_form(
    book: Rulebook, plan: ExperimentUserChoices, on_accept: Callable[[ExperimentUserChoices], object]
) -> TextFieldsDialog:
    """Return the form that changes what the lab's study and sweeps play."""

    def accept(typed: list[str]) -> None:
        players, games, seed, model, bots, settings, fixes, by = typed
        if fold(model) not in ("", "table", "odds"):
            raise InvalidInput(f"The model is table or odds, not {quoted(fold(model))}.")
        changed = replace(
            plan,
            players=_parse_number(players) if players else None,
            games=_parse_games(games) if games else None,
            seed=_parse_number(seed) if seed else 1,
            model=fold(model) or None,
            bots=_parse_words(bots),
            settings=_parse_words(settings),
            fixes=_parse_words(fixes),
            by=_parse_words(by),
        )
        on_accept(changed)

    fields = {
        "Players (empty for every number)": str(plan.players or ""),
        f"Games for each number or value (empty for {DEFAULT_GAMES_IN_ALL:,} in all)": str(plan.games or ""),
        "Seed": str(plan.seed),
        "Model: table or odds": plan.model or "",
        _BOTS_LABEL: " ".join(plan.bots),
        "Options and numbers, as NAME=VALUE": " ".join(plan.settings),
        "Fix, as SEAT.NAME=VALUE or initiative=SEAT": " ".join(plan.fixes),
        f"Split by: {', '.join([SEAT, *suggested_names(book)])}": " ".join(plan.by),
    }
    return TextFieldsDialog("What to play", fields, accept)


def number_picker(book: Rulebook, on_pick: Callable[[SettableNumber], object]) -> QuestionDialog:
    """Return the dialog that lists every number of a scenario, for the user to pick one to vary."""
    numbers = {number.name: number for number in settable_numbers(book)}
    choices = tuple(
        FormAnswerOption(name, f"{name}={number.value}  {number.about}".strip())
        for name, number in numbers.items()
    )
    question = FormQuestion("Which number do you want to change?", "pick", choices)
    return QuestionDialog("Numbers", question, lambda name: on_pick(numbers[str(name)]), wide=True)


def values_form(
    question: PlaytestQuestion,
    values: str,
    plan: ExperimentUserChoices,
    on_accept: Callable[[ExperimentUserChoices], object],
) -> TextFieldsDialog:
    """Return the form that asks which values to try. One starts a comparison, and several start a sweep."""

    def accept(typed: list[str]) -> None:
        setting = f"{question.option}={typed[0]}"
        if typed[0] and not re.search(r",|\.\.|[0-9] *(?:[-–… ;]|to) *[0-9]", typed[0]):
            on_accept(
                replace(
                    plan, preset="compare", games=plan.games or _GAMES_TO_COMPARE, variant_settings=(setting,)
                )
            )
        else:
            on_accept(replace(plan, preset="sweep", sweep=setting))

    return TextFieldsDialog(
        question.label, {"One new value, or several as V1,V2,… or LOW..HIGH": values}, accept
    )


class SimulationForm(TextFieldsDialog):
    """A dialog that asks what to simulate, and optionally what variant to compare the scenario with."""

    def __init__(
        self,
        book: Rulebook,
        library: ScenarioCatalog,
        last_typed: Sequence[str],
        on_accept: Callable[[ExperimentUserChoices, Sequence[str]], object],
    ) -> None:
        """Prepare the form. `on_accept` gets the plan, and the answers to pass as `last_typed` next time."""

        def accept(typed: list[str]) -> None:
            games, players, bots, seed, settings, variant = typed
            plan = ExperimentUserChoices(
                book.scenario.id,
                "simulate",
                games=_parse_games(games),
                players=_parse_number(players),
                seed=_parse_number(seed),
                bots=_parse_words(bots),
                settings=_parse_words(settings),
            )
            words = [word.whole for word in split_words(_without_spaces_at_equals(variant))]
            on_accept(plan.compared_with(words, library) if words else plan, typed)

        defaults = {
            "Games": str(_GAMES_TO_COMPARE),
            "Players": str(book.scenario.players.max),
            _BOTS_LABEL: DEFAULT_BOT,
            "Seed": "1",
            "Settings of options and numbers, as NAME=VALUE": "",
            "Compare with: settings, another scenario, or both": "",
        }
        super().__init__(
            "Simulate or compare", defaults | dict(zip(defaults, last_typed, strict=False)), accept
        )
        options = (book.options[name] for name in book.scenario.options)
        self._known_settings = [
            f"{option.name}={'|'.join(option.choices) or option.default}" for option in options
        ]
        used = odds_used(book, "odds") | (
            odds_used(book, "table") if book.registry.find(MiniatureRules) else set()
        )
        self._known_settings += [
            f"odds.{name}={percent:g}" for name, percent in usual_odds(book).items() if name in used
        ]

    def contents(self) -> ComposeResult:
        yield from super().contents()
        yield Static(styled("Settings: " + "  ".join(self._known_settings) + _MORE_NUMBERS, FAINT))

"""Works out the arms that each kind of experiment plays: a simulation, a comparison, a study or a sweep."""

from dataclasses import replace

from gm_assist.autoplay.models import odds_used
from gm_assist.catalog.number_names import numbers_in
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.playtest.conditions import setups_for_each_condition
from gm_assist.playtest.experiment import ExperimentArm, ExperimentArmsAndSetup
from gm_assist.playtest.plan import ExperimentUserChoices, sweep_values
from gm_assist.playtest.simulator import ODDS_LEVELS, SimulationSetup, parsed_settings
from gm_assist.text import quoted

_USUAL = ODDS_LEVELS.index("usual")


def design_simulation(book: Rulebook, plan: ExperimentUserChoices) -> ExperimentArmsAndSetup:
    """Design a simulation: one arm, at the usual odds."""
    setup = plan.setup(book)
    return ExperimentArmsAndSetup([ExperimentArm(str(setup.players), book, [setup])], setup)


def design_comparison(book: Rulebook, plan: ExperimentUserChoices) -> ExperimentArmsAndSetup:
    """Design a comparison: an arm for the base and then one for the variant, at each level of odds in turn.

    Both sides are played by one model, which is the odds model if either side needs that. If neither rolls
    against any odds, every level would give the same games, so only the usual one is played.
    """
    variant_book = plan.variant_book or book
    seats = [book.scenario.players, variant_book.scenario.players]
    most_players = min(each.max for each in seats)
    if most_players < max(each.min for each in seats):
        raise InvalidInput("The two scenarios have no number of players in common.")
    plan = replace(plan, players=most_players) if plan.players is None else plan
    apart = [plan.setup(book), plan.setup(variant_book, *plan.variant_settings)]
    model = "odds" if any(setup.model == "odds" for setup in apart) else "table"
    plan = replace(plan, model=model)
    reason = apart[0].why_this_model or apart[1].why_this_model
    has_odds = any(odds_used(each, model) for each in (book, variant_book))
    arms, levels = [], ODDS_LEVELS if has_odds else ("usual",)
    for level in levels:
        base = replace(plan.setup(book, level=level), why_this_model=reason)
        variant = replace(
            plan.setup(variant_book, *plan.variant_settings, level=level), why_this_model=reason
        )
        base_arm = ExperimentArm(f"base at {level} odds", book, [base])
        arms += [base_arm, ExperimentArm(f"variant at {level} odds", variant_book, [variant], base_arm)]
    return ExperimentArmsAndSetup(arms, arms[2 * levels.index("usual")].setups[0])


def design_study(book: Rulebook, plan: ExperimentUserChoices) -> ExperimentArmsAndSetup:
    """Design a study: an arm for each number of players, less any that the plan's other flags rule out."""
    seats, arms, refusals = book.scenario.players, [], []
    for players in range(seats.min, seats.max + 1) if plan.players is None else [plan.players]:
        try:
            arms.append(
                ExperimentArm(
                    str(players), book, setups_for_each_condition(book, replace(plan, players=players))
                )
            )
        except InvalidInput as refusal:
            refusals.append(refusal)
    if not arms:
        raise refusals[-1]
    return ExperimentArmsAndSetup(arms, arms[-1].setups[_USUAL])


def design_sweep(book: Rulebook, plan: ExperimentUserChoices) -> ExperimentArmsAndSetup:
    """Design a sweep: an arm for each value, compared with the option's current value or else the first."""
    option = plan.swept_option
    settings = {value: f"{option}={value}" for value in sweep_values(plan.sweep)}
    if option == "players" and option not in book.options:
        raise InvalidInput(
            'The number of players is no option. "gm-assist study" plays every number of them.'
        )
    with_every_value = plan.setup(book, *settings.values())
    plan = replace(plan, model=with_every_value.model)
    arms = [
        ExperimentArm(value, book, setups_for_each_condition(book, plan, each))
        for value, each in settings.items()
    ]
    _check_that_values_differ(arms)
    unswept = replace(plan.setup(book), why_this_model=with_every_value.why_this_model)
    current_value = _value_in(book, unswept, option)
    current = next(
        (arm for arm in arms if _value_in(book, arm.setups[_USUAL], option) == current_value), None
    )
    baseline = current or arms[0]
    for arm in arms:
        arm.is_current_value = arm is current
        arm.baseline = None if arm is baseline else baseline
        arm.training_setup = None if plan.relearn else unswept
    return ExperimentArmsAndSetup(arms, unswept)


def _value_in(book: Rulebook, setup: SimulationSetup, name: str) -> object:
    """Return the value that an option, a number or some odds have in a setup's games."""
    if option := book.options.get(name):
        return option.spelling_of(setup.options.get(name, option.default))
    if (odds_name := name.removeprefix("odds.")) in setup.odds:
        return setup.odds[odds_name]
    return setup.numbers.get(name, numbers_in(book.document)[name].value)


def _check_that_values_differ(arms: list[ExperimentArm]) -> None:
    """Refuse a sweep in which two values are spellings of the same one, as `yes` and `y` are."""
    meanings = [parsed_settings(arm.book, arm.setups[_USUAL]) for arm in arms]
    for arm, meaning in zip(arms, meanings, strict=True):
        if (first := arms[meanings.index(meaning)]) is not arm:
            raise InvalidInput(
                f"{quoted(first.label)} and {quoted(arm.label)} are the same value; leave one out."
            )

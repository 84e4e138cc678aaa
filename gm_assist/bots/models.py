"""Which of a scenario's two models is played: the table, with positions, or the odds alone."""

from collections.abc import Mapping, Sequence

from gm_assist.bots.phase_moves import model_of, moves_of_model
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.errors import Invalid
from gm_assist.mechanics.miniatures.rules import Tabletop


def tabletop_of(book: Rulebook) -> Tabletop:
    if (table := book.registry.find(Tabletop)) is None:
        raise Invalid(f'{book.scenario.title} has no table: its "playtest" block describes no forces.')
    return table


def lay_table(book: Rulebook, mode: str) -> Command:
    return Command(tabletop_of(book).names["lay-table"], {"mode": mode})


def odds_used(book: Rulebook, model: str) -> set[str]:
    table = tabletop_of(book) if model == "table" else None
    orders = (rule.spec.odds for rule in table.orders) if table else ()
    return set(filter(None, (*orders, *(move.odds for move in moves_of_model(book, table)))))


def choose_model(
    book: Rulebook, asked: str | None, changed: Sequence[str], *, has_forces: bool
) -> tuple[str, str | None]:
    """The model; and the reason, if it is odds that were changed which decide it."""
    if has_forces and asked == "odds":
        raise Invalid("A force is for the table model, so --force does not go with --model odds.")
    if book.registry.find(Tabletop) is None and asked != "table" and not has_forces:
        return "odds", None
    on_the_table, by_odds = odds_used(book, "table"), odds_used(book, "odds")
    old = next((name for name in changed if name not in on_the_table), None)
    model = asked or ("odds" if old and not has_forces else "table")
    for name in changed:
        if name in (by_odds - on_the_table if model == "table" else on_the_table - by_odds):
            raise Invalid(f"The {model} model has no use for odds.{name}.")
    return (
        model,
        f"The table has no use for odds.{old}, so this is the odds model." if old and not asked else None,
    )


def open_first(book: Rulebook, players: int, options: Mapping[str, str], model: str) -> Game:
    """A game for bots alone, which others are played on from."""
    game = Game(book, open_game(book, [f"P{seat}" for seat in range(1, players + 1)], options))
    if model == "table":
        game.play(lay_table(book, "screen"))
    return game


def role_field(book: Rulebook) -> str | None:
    name = model_of(book).spec.roles or "role"
    field = book.field_rules.fields["player"].get(name)
    return name if field and field.type.members else None

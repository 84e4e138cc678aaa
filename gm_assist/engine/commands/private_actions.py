"""The commands that are about one viewer's privacy: `memo` and `clear-pin`."""

from collections.abc import Sequence

from gm_assist.engine.arguments.kinds import ANY_PLAYER, ValueKind
from gm_assist.engine.arguments.param import ACTOR, ParamContext
from gm_assist.engine.arguments.params import SingleParam
from gm_assist.engine.arguments.questions import Choice
from gm_assist.engine.arguments.syntax import Syntax
from gm_assist.engine.model.private_fields import PINS_CLEARED, REFEREED
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.viewers import REFEREE, Viewer
from gm_assist.engine.rules.action import Action, Presentation, Secrecy
from gm_assist.engine.rules.rulebook import Rulebook, builtin_action_name
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Seat, always, never
from gm_assist.text import fold


class ViewerKind(ValueKind):
    """A player, or the referee where there is one."""

    style = "pick"
    names_players = True

    def parse(self, text: str, things: FieldStore) -> Viewer:
        return REFEREE if fold(text) == "referee" else ANY_PLAYER.parse(text, things)

    def word(self, value: Viewer, things: FieldStore) -> str:
        return "referee" if value == REFEREE else ANY_PLAYER.word(Seat(value), things)

    def options(self, things: FieldStore) -> Sequence[Viewer]:
        return [*things[GAME]["players"], *([REFEREE] if REFEREED.of(things[GAME]) else [])]

    def fault(self, value: Viewer, things: FieldStore) -> str | None:
        if value in self.options(things):
            return None
        return "This game has no referee." if value == REFEREE else "There is no such player."


class ViewerParam(SingleParam):
    """In a form, each player has their usual key."""

    def choice(self, value: FieldValue, tried_as: FieldValue, at: ParamContext) -> Choice:
        choice = super().choice(value, tried_as, at)
        return (
            choice._replace(label="The referee", key="r") if value == REFEREE else choice._replace(seat=value)
        )


def private_actions(book: Rulebook) -> list[Action]:
    ever = book.vocabulary.phases_named(None)
    return [
        Action(
            builtin_action_name("memo", book.scenario),
            "Write a private note",
            _memo,
            ever,
            "",
            Syntax.from_usage(
                "ME TEXT...",
                ViewerParam(ACTOR, ViewerKind(), "For whom?"),
                SingleParam("text", ValueKind(), "Note", many=True),
                shown_as="NAME|referee TEXT...",
            ),
            presentation=Presentation(
                "A note that only that viewer and the referee ever see.",
                menu="more",
                offered=lambda things, args: ACTOR in args,
            ),
            secrecy=Secrecy(private=always),
        ),
        Action(
            builtin_action_name("clear-pin", book.scenario),
            "Clear a forgotten PIN",
            _clear_pin,
            ever,
            "",
            Syntax.from_usage("WHO", ViewerParam("who", ViewerKind(), "Whose?"), shown_as="NAME|referee"),
            presentation=Presentation(
                "By the referee, or else by the other players' agreement. The log says so.", offered=never
            ),
        ),
    ]


def _memo(tx: Transaction, args: Args) -> None:
    if args[ACTOR] == REFEREE:
        tx.say("Referee's private note: {text}", args["text"], audience=(REFEREE,))
    else:
        tx.say("{player}'s private note: {text}", args[ACTOR], args["text"], audience=(args[ACTOR], REFEREE))


def _clear_pin(tx: Transaction, args: Args) -> None:
    who, of_game = args["who"], tx.things[GAME]
    tx.put(GAME, PINS_CLEARED, (*PINS_CLEARED.of(of_game), int(who)))
    if who == REFEREE:
        tx.say("The referee's PIN is cleared, by the players' agreement.")
    elif REFEREED.of(of_game):
        tx.say("{player}'s PIN is cleared by the referee.", who)
    else:
        tx.say("{player}'s PIN is cleared, by the other players' agreement.", who)
    tx.discloses = True  # so that an undo cannot take the line out of the log

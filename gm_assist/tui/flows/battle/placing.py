"""Putting a miniature or a marker somewhere else: in deployment, or to bring the map nearer a real table."""

from functools import partial

from gm_assist.engine.arguments.questions import Choice
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.view import Token
from gm_assist.reports.map_shapes import Highlight
from gm_assist.scenario.field_store import PieceId
from gm_assist.tui.flows.battle.asking import Asking, Battle, say_how_to_point
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import STRONG, Line


class Placing:
    """It remembers what has been picked up."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self.held: PieceId | None = None

    def movable(self) -> list[Token]:
        table, people = self._battle.table, self._battle.flow.view.people
        if table.mode() == "miniatures":
            return sorted(table.tokens(), key=lambda one: one.is_marker)
        own = [one for one in table.tokens() if one.owner in people and not one.is_marker]
        return own if table.is_in_deployment() else []

    def offer(self) -> Offer:
        real = self._battle.table.mode() == "miniatures"
        return Offer("C", "Correct the map" if real else "Move one of your miniatures", self._ask_which)

    def pick_up(self, token: Token | None) -> None:
        self.held, self._battle.cursor = token.id if token else None, None

    def asking(self) -> Asking | None:
        battle = self._battle
        if (token := next((one for one in self.movable() if one.id == self.held), None)) is None:
            return None
        here = Offer("enter", "At the +", partial(self.put_down, battle.cursor)) if battle.cursor else None
        offers = [here or Offer("enter", "Aim with ←↑↓→, or click", say_how_to_point)]
        if battle.table.mode() == "miniatures":
            for number, area in enumerate(battle.table.places()[:9], 1):
                label = f"{'In' if area.width and area.depth else 'Near'} {area.name}"
                offers.append(Offer(str(number), label, partial(self.put_down, area.middle)))
            if not token.is_marker:
                offers.append(
                    Offer("k", "Take it off the table", partial(self._play, battle.table.removal(token.id)))
                )
        offers.append(Offer("escape", "Leave it", partial(self.pick_up, None)))
        lines = [Line(Painter(battle.flow.view)(f"Where is {token.name} ({token.label})?", STRONG))]
        return Asking(lines, offers, Highlight(token.id, cursor=battle.cursor), has_cursor=True)

    def put_down(self, point: Point) -> None:
        self._play(Command(self._battle.table.command("place"), {"token": self.held, "to": point}))

    def _ask_which(self) -> None:
        view, choices = self._battle.flow.view, []
        for token in self.movable():
            whose = f"{view.name(token.owner)}'s " if token.owner else ""
            choices.append(Choice(partial(self.pick_up, token), f"{token.label} {whose}{token.name}"))
        self._battle.pick("The map", "Which one?", choices)

    def _play(self, command: Command) -> None:
        self._battle.flow.play(command)
        self.pick_up(None)

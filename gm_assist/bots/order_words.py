"""Orders, and the ways that they can go, in words for someone who has the miniatures in front of them."""

from gm_assist.bots.order_results import Declared, Result
from gm_assist.bots.orders import Order
from gm_assist.engine.model.wording import Wording
from gm_assist.mechanics.battlefield.ground import ground_of
from gm_assist.mechanics.miniatures.store import described
from gm_assist.scenario.field_store import Evaluator, FieldStore, PieceId


class OrderWords:
    """For one state of the game."""

    def __init__(self, things: FieldStore, wording: Wording) -> None:
        self._things, self._wording = things, wording

    def token(self, token: PieceId) -> str:
        return self._wording.phrase(described(self._things[token]), self._things)

    def instruction(self, order: Order, fallback: Order | None = None) -> str:
        """Which miniature, where, what, and what else."""
        rule = order.search.rule
        if order.aim is None or rule.only_walks:
            return f"{self.plan(order)}."
        within = rule.range_of(self._things[order.miniature])
        otherwise = self.deed(fallback) if fallback else "walk as far as it can"
        near = f'within {within:g}"' if within else "there"
        return f"{self.plan(order)}. If it cannot get {near}, {otherwise}."

    def plan(self, order: Order) -> str:
        rule, who = order.search.rule, self.token(order.miniature)
        if not rule.number:
            way = ground_of(order.search.table.areas, self._things).compass_direction(
                self._things[order.miniature]["at"], order.goal
            )
            return f'{who}: walk {order.gap:.1f}" {way}'
        if order.aim is None:
            return f"{who}: {self.deed(order)}"
        aim, within = self._aim(order), rule.range_of(self._things[order.miniature])
        if rule.only_walks:
            return f'{who}: walk to within {within:g}" of {aim}' if within else f"{who}: walk into {aim}"
        deed = self.deed(order) + (
            f', {rule.spec.apart:g}" or more from its others' if rule.spec.apart else ""
        )
        if order.gap:
            return f"{who}: walk towards {aim} and {deed}"
        return f"{who}: attack {aim}" if rule.spec.attack else f"{who}: at {aim}, {deed}"

    def deed(self, order: Order) -> str:
        rule = order.search.rule
        return self._filled(rule.say, order) or rule.label[:1].lower() + rule.label[1:]

    def short_name(self, order: Order) -> str:
        """For a menu."""
        rule = order.search.rule
        if order.aim is None or rule.spec.drops:
            return rule.label
        link = " to" if rule.only_walks else ":" if " " in rule.label else ""
        return f"{rule.label}{link} {self.short_aim(order)}"

    def short_aim(self, order: Order) -> str:
        if isinstance(order.aim, str | None):
            return self._aim(order).removeprefix("the ")
        return str(self._things[order.aim]["label"])

    def outcomes(self, declared: Declared, fallback: Order | None) -> dict[Result, str]:
        """Those that this order can have."""
        order, blow = declared.order, declared.blow(self._things)
        rule, found = order.search.rule, dict[Result, str]()
        if rule.spec.attack and blow and not isinstance(blow.aim, str | None):
            found = {
                "done": f"{self.token(blow.aim)} is killed",
                "failed": f"{self.token(blow.aim)} survives",
            }
        elif rule.only_walks:
            found = {"done": "it gets there"}
        else:
            found = {"done": self._filled(rule.done, order) or "it is done", "failed": "it tries, and fails"}
        if order.aim is not None or order.gap:
            instead = self._filled(fallback.search.rule.done, fallback) if fallback else ""
            found["short"] = f"too far, so {instead}" if instead else "it falls short"
        return {result: words[:1].upper() + words[1:] for result, words in found.items()}

    def _aim(self, order: Order) -> str:
        assert order.aim is not None
        return (
            order.search.table.areas[order.aim].name if isinstance(order.aim, str) else self.token(order.aim)
        )

    def _filled(self, template: Evaluator | None, order: Order) -> str:
        return self._wording.phrase(template(self._things, order.names), self._things) if template else ""

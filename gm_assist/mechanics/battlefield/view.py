"""The section of a view that shows the battlefield."""

from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.mechanics.battlefield.features import Battlefield
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.battlefield.schema import BattlefieldKey


class MapView(ViewSection):
    """The map, with only the features that the viewer may know of."""

    def has_map(self) -> bool:
        return self.book.registry.find(Battlefield) is not None

    def pieces_drawn(self) -> set[str]:
        """The kinds of piece that the map has a feature for each of."""
        spec = BattlefieldKey.of(self.book.scenario).battlefield
        lists = {feature.each.split()[-1] for feature in (spec.map if spec else ()) if feature.each}
        return {kind for kind, piece in self.book.scenario.pieces.items() if piece.plural in lists}

    def is_on_screen(self) -> bool:
        """Whether the scenario puts the map on the game screen in this phase."""
        compiled = self.book.registry.find(Battlefield)
        return compiled is not None and self._view.phase in compiled.on_screen

    def battlefield(self) -> BattlefieldMap | None:
        compiled = self.book.registry.find(Battlefield)
        return compiled.drawn(self._things, self.viewer, self.book.field_rules.wording) if compiled else None

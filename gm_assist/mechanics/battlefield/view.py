"""The section of a view that shows the battlefield's map."""

from gm_assist.engine.views.viewpoint import BaseViewSection
from gm_assist.mechanics.battlefield.features import CompiledBattlefield
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.battlefield.schema import BattlefieldSchemaMixin


class MapView(BaseViewSection):
    """The part of a view that gives the battlefield's map, with the features that the viewer may know of."""

    def has_map(self) -> bool:
        return self.book.registry.find(CompiledBattlefield) is not None

    def pieces_drawn(self) -> set[str]:
        """Return the kinds of piece that the map shows, with one feature for each piece of the kind."""
        spec = BattlefieldSchemaMixin.of(self.book.scenario).battlefield
        looped_over = {feature.each.split()[-1] for feature in (spec.map if spec else ()) if feature.each}
        return {kind for kind, piece in self.book.scenario.pieces.items() if piece.plural in looped_over}

    def is_on_screen(self) -> bool:
        """Say whether the scenario puts the map on the game screen in this phase."""
        compiled = self.book.registry.find(CompiledBattlefield)
        return compiled is not None and self._view.phase in compiled.on_screen

    def battlefield(self) -> BattlefieldMap | None:
        """Return the map as the viewer may know it now, or None if the scenario has no map."""
        compiled = self.book.registry.find(CompiledBattlefield)
        wording = self.book.field_rules.wording
        return compiled.map_for(self._things, self.viewer, wording) if compiled else None

"""The section of a view that shows the battlefield."""

from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.mechanics.battlefield.features import Battlefield
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap


class MapView(ViewSection):
    """The map, with only the features that the viewer may know of."""

    def has_map(self) -> bool:
        return self.book.registry.find(Battlefield) is not None

    def is_on_screen(self) -> bool:
        """Whether the scenario puts the map on the game screen in this phase."""
        compiled = self.book.registry.find(Battlefield)
        return compiled is not None and self._view.phase in compiled.on_screen

    def battlefield(self) -> BattlefieldMap | None:
        compiled = self.book.registry.find(Battlefield)
        return compiled.drawn(self._things, self.viewer, self.book.field_rules.wording) if compiled else None

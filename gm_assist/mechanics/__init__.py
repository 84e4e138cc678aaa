"""Reusable pieces of rules. Each reads its own keys of a scenario file and supplies the procedure."""

from gm_assist.engine.rulebook import Mechanic
from gm_assist.mechanics.deal import add_deals
from gm_assist.mechanics.order import add_order

MECHANICS: tuple[Mechanic, ...] = (add_order, add_deals)

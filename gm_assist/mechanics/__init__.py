"""Reusable pieces of rules. Each reads its own keys of a scenario file and supplies the procedure."""

from gm_assist.engine.parts import Mechanic
from gm_assist.mechanics.ballots import add_ballots, prepare_ballot
from gm_assist.mechanics.battlefield import add_battlefield
from gm_assist.mechanics.cards import add_cards, card_fields
from gm_assist.mechanics.charts import add_charts
from gm_assist.mechanics.clock import add_clock
from gm_assist.mechanics.deal import add_deals
from gm_assist.mechanics.model import add_model
from gm_assist.mechanics.order import add_order

MECHANICS = (
    Mechanic(add_order),
    Mechanic(add_deals),
    Mechanic(add_ballots, prepare=prepare_ballot),
    Mechanic(add_cards, card_fields),
    Mechanic(add_charts),
    Mechanic(add_clock),
    Mechanic(add_battlefield),
    Mechanic(add_model),
)

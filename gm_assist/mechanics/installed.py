"""The mechanics that scenario files can use, in the order in which they are compiled."""

from gm_assist.engine.rules.registry import Mechanic
from gm_assist.mechanics.ballots import add_ballots, prepare_ballot
from gm_assist.mechanics.battlefield.features import add_battlefield
from gm_assist.mechanics.cards import add_cards, card_fields
from gm_assist.mechanics.charts import add_charts
from gm_assist.mechanics.clock import add_clock
from gm_assist.mechanics.deal import add_deals
from gm_assist.mechanics.order import add_order
from gm_assist.mechanics.table_model.compiling import add_table_model

MECHANICS = (
    Mechanic(add_order),
    Mechanic(add_deals),
    Mechanic(add_ballots, prepare=prepare_ballot),
    Mechanic(add_cards, card_fields),
    Mechanic(add_charts),
    Mechanic(add_clock),
    Mechanic(add_battlefield),
    Mechanic(add_table_model),
)

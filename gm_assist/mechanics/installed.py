"""The mechanics that scenario files can use."""

from gm_assist.mechanics.ballots import BALLOTS
from gm_assist.mechanics.battlefield import BATTLEFIELD
from gm_assist.mechanics.cards import CARDS
from gm_assist.mechanics.charts import CHARTS
from gm_assist.mechanics.clock import CLOCK
from gm_assist.mechanics.deal import DEALS
from gm_assist.mechanics.just_deal import JUST_DEAL
from gm_assist.mechanics.miniatures import TABLETOP
from gm_assist.mechanics.order import ORDER_OF_PLAY
from gm_assist.mechanics.playtest_model import PLAYTEST_MODEL
from gm_assist.mechanics.variants import VARIANTS

# In the order in which they are compiled. The models come last, since their moves can name anyone's actions.
MECHANICS = (
    ORDER_OF_PLAY,
    DEALS,
    BALLOTS,
    CARDS,
    CHARTS,
    CLOCK,
    VARIANTS,
    BATTLEFIELD,
    JUST_DEAL,
    PLAYTEST_MODEL,
    TABLETOP,
)

"""The tuned numbers of the table evaluator, in one record.

They started as guesses, tried in the shipped scenarios on a seed that no benchmark uses. `benchmarks/tune.py`
tunes them by self-play in scenarios of its own, and rewrites each one that it can show to be better.
None is below 0, and setting one to 0 takes its consideration away, which is how `aims.py` tests a reason.
"""

from typing import NamedTuple


class EvaluatorTuning(NamedTuple):
    """How much each consideration counts when a tactician scores a miniature's options."""

    # Scoring areas and objectives
    area: float = 1.0
    """The factor on the VP that a miniature adds by standing in a scoring area."""
    later_turns: float = 0.6
    """What the turns to come add to an area that is scored in every turn, as a share of this turn's VP."""
    helping: float = 0.91
    """The share of a step up in VP that a miniature is credited with, if the step needs one more as well."""
    hurry: float = 0.34
    """The spare activations with which a miniature has an even chance of getting somewhere in time."""
    area_delay: float = 0.1
    """The rate at which a scoring area loses worth with each activation that it takes to walk there."""
    objective: float = 1.6
    """The factor on the VP of an objective order, such as arming a marker."""
    objective_delay: float = 0.34
    """The rate at which an objective loses worth with each activation that it takes to get there."""
    progress: float = 0.49
    """The VP for an action that pays nothing yet, but changes something that the scoring reads."""
    preparation: float = 0.84
    """The VP for an order that changes nothing which the scoring reads, such as gathering a stone."""
    crowding: float = 0.72
    """The rate at which an objective loses worth with each friend who is nearer to it."""

    # Lives
    life: float = 0.52
    """The VP that any miniature is worth while there are turns to come."""
    life_with_checks: float = 1.5
    """The VP that are added to that if losses force checks that can rout a side, before it has any."""
    near_a_rout: float = 2.5
    """How much more that is when nearly half of the side has been lost, as a multiple of it."""
    past_half: float = 0.2
    """What is left of it once half has been lost, and the side has to check anyway, as a multiple of it."""
    steadying: float = 1.0
    """How much more it is for a miniature that gives its side a bonus in the checks, as a multiple of it."""
    sitting_on_a_lead: float = 0.15
    """How much more that is for each VP by which the player leads, since a rout is then the way to lose."""
    fighting_strength: float = 0.62
    """The VP for each kill that a miniature can be expected to make in the turns that are left."""
    kill_vp: float = 0.99
    """The factor on the VP that a kill pays by itself, or by changing a count of survivors."""
    enemy_in_area: float = 0.99
    """The factor on the VP that a rival would lose with a miniature that counts in a scoring area."""
    friend_in_area: float = 0.73
    """The same factor for one's own miniatures."""
    enemy_at_objective: float = 0.48
    """The share of an objective's VP that is added to the life of an enemy who is about to reach it."""
    carrier: float = 0.34
    """The share of a carried marker's VP that is added to the life of its carrier."""
    leader: float = 0.24
    """The rate at which a rival counts for more than the others, for each VP that they are ahead."""
    bystander: float = 0.2
    """Among several rivals a fight helps those who keep out, so lives scale by this power of their number."""

    # Fighting
    attack: float = 1.5
    """The factor on the worth of an attack that the miniature makes in this activation."""
    wound: float = 0.82
    """What damage that does not kill is worth, as a share of its part of a kill."""
    wounded: float = 1.0
    """1 if a miniature that is wounded or knocked down is seen to be easier to kill, and otherwise 0."""
    next_attack: float = 0.25
    """What an attack in the miniature's next activation is worth, as a share of an attack now."""
    closing_in: float = 0.068
    """The rate at which that worth falls with each further inch to the enemy."""
    engaging: float = 0.58
    """The share of an enemy's objective that is won by engaging it, if an engaged miniature cannot do it."""
    danger: float = 0.63
    """The factor on the harm that enemies are expected to do to a miniature where it stops."""
    being_an_objective: float = 1.5
    """The factor on the VP that a rival could score by reaching this miniature, as to deliver a message."""
    next_turn_danger: float = 0.44
    """The chance that an enemy activates in the next turn before the miniature has moved again."""
    cover: float = 0.97
    """The share of the protection of cover and of being out of sight that a miniature counts on."""
    hazard: float = 0.26
    """The share of its life that a miniature reckons to lose by a move through dangerous terrain."""
    leaving_melee: float = 0.96
    """The factor on the harm of the blows that a miniature risks by leaving a melee."""

    # Places that matter for another reason
    screening: float = 0.2
    """The share of a carried marker's VP that is won by standing between its carrier and the nearest enemy.
    """
    guarding: float = 0.15
    """The share of a rival's objective that is won by guarding it, if an engaged miniature cannot do it."""
    clear_path: float = 1.5
    """The share of a drifting marker's VP that is lost by standing in the way of one's own."""
    blocking: float = 0.69
    """The share of a drifting marker's VP that is won by standing in the way of a rival's."""


TUNED = EvaluatorTuning()

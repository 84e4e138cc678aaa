"""The tuned numbers for playing by motives. A worth is in the scenario's units, in which a win is 100."""

from dataclasses import dataclass


@dataclass(slots=True)
class HiddenRoleTuning:
    """The numbers by which a tactician infers the other players' roles and weighs its own moves.

    The numbers for inference were chosen for the least log loss, and the others by watching games and
    counting wins. Both used seeds that `benchmarks/hidden_roles.py` does not.
    """

    reading_sharpness: float = 1.3
    """The power to which a deed's worth is raised, to give the relative chance that a player picks it."""
    worth_of_idling: float = 10
    """The worth that doing nothing is taken to have for another player."""
    whim: float = 0.2
    """The share of another player's deeds that are taken to be picked at random."""
    erratic: float = 0.3
    """The prior probability that a player's deeds are unrelated to their role, as with a novice or a bluffer.

    It keeps a bot from reading much into deeds that fit no role well.
    """
    pose_in_reading: float = 1.5
    """The factor on a pose's worth when a bot infers another player's role.

    It is above 1 because a deed serves a pose even if the attempt fails.
    """
    repeat_exponent: float = 0.55
    """The exponent that discounts repeats as evidence: a deed done n times counts as n to this power."""
    wrong_guess: float = 1e-4
    """The factor on the odds that a player has a role, after a guess that they have it has failed.

    It is not 0, in case somebody made a mistake.
    """
    noise: float = 0.2
    """The scale of the Gumbel noise on the logarithm of a deed's worth, which makes a bot's play vary."""
    pose_fading: float = 0.5
    """The factor on a pose's worth for each time that the bot has done that deed already."""
    later_pose_share: float = 0.4
    """The factor on a pose's worth if the deed cannot be done in this activation."""
    wound_share: float = 0.7
    """What taking all but the last of a miniature's health is worth, as a share of killing it."""
    threat_once_attacked: float = 0.6
    """The lowest probability that a bot assumes for a player repeating a deed that they tried on it."""
    later_share: float = 0.8
    """The factor on an order's worth for each action point that it needs beyond this activation."""
    least_worth_of_life: float = 30
    """The lowest worth that a bot puts on its miniature's life when it weighs crossing dangerous terrain."""
    least_gain: float = 1
    """The worth by which a move must beat doing nothing."""


TUNING = HiddenRoleTuning()

"""The kinds of log line. Reports and screens tell lines apart by kind, so that their wording can change."""

from enum import StrEnum


class LineKind(StrEnum):
    """What a line of the log is about.

    Saved games hold these names, so they never change. Where a kind lists the values of its phrase, reports
    read them by position, and every line of that kind must have them in that order.
    """

    EVENT = "event"
    """Any event that reports tell as it was written. A scenario's `say` lines are of this kind."""
    STANDING_RULE = "standing rule"
    """A `say` line of one of the scenario's `rules`, which run after every command."""
    ROUTINE = "routine"
    """Bookkeeping that reports leave out, such as the start of a turn."""
    NOTICE = "notice"
    """A public line about a look, an undo or a setting. No undo removes it."""

    POINTS = "points"
    """A player gains or loses VP. Values: the player, "gains" or "loses", the VP, and the reason."""
    NO_POINTS = "no points"
    """A phase was scored, and nobody gained or lost anything."""
    ANSWER = "answer"
    """A fact about a player is recorded. Values: the player, the fact's label, and the answer."""
    AMENDED_ANSWER = "amended answer"
    """A fact of some turn is corrected. Values: the turn, the player, the fact's label, and the answer."""
    OUTRIGHT_WIN = "outright win"
    """A player meets an immediate goal."""
    USUAL_ENDING = "usual ending"
    """The turns end in a way that needs no explanation: after the last turn, or with an outright win."""

    ORDER_OF_PLAY = "order of play"
    """The order of play is set. Values: each player in order, followed by any text about their roll."""
    DEAL = "deal"
    """A pile is dealt. Values: " again" or nothing, the label of the field, and who gets a card."""
    CARD_DEALT = "card dealt"
    """One card of a deal. Values: its holder, the label of the field, and the card."""
    CARDS_DRAWN = "cards drawn"
    """A player draws. Values: the player, the number of cards in words, and any text about a shortfall."""
    CARD_PLAYED = "card played"
    """A card is played. Values: the player, the card, and the name, the side and the text of its face."""
    CHART_RESULT = "chart result"
    """A chart is consulted. Values: what it decides, the flip or roll in words, and the result."""
    CHOICE_SEALED = "choice sealed"
    """A player has made their secret choice in a ballot. The line does not say what they chose."""
    VOTES_BY_CHOICE = "votes by choice"
    """A ballot is opened. Values: its label, and then each total, its choice and its voters."""
    VOTES_BY_VOTER = "votes by voter"
    """A ballot is opened, in an old save. Values: its label, and then each voter and their choice."""
    VOTE_TALLY = "vote tally"
    """A ballot's totals are given without names. Values: its label, and then each total and its choice."""

    WALK = "walk"
    """A miniature walks on the modelled table."""
    HOLD = "hold"
    """A miniature on the modelled table ends its activation without doing anything."""
    BOT_AIM = "bot aim"
    """A bot tells the table why it makes its next move."""

"""The kinds of log line. Reports and screens tell lines apart by kind, so that their wording can change."""

from enum import StrEnum


class LogLineKind(StrEnum):
    """What a line of the log is about.

    Saved games hold these names, so they never change. Where a kind lists the values of its phrase, reports
    read them by position, and every line of that kind must have them in that order.
    """

    EVENT = "event"
    """The kind of an ordinary log line, which reports tell as it was written, such as a scenario's `say`."""
    STANDING_RULE = "standing rule"
    """The kind of a log line written by one of the scenario's `rules`, which run after every command."""
    ROUTINE = "routine"
    """The kind of a bookkeeping log line that reports leave out, such as the start of a turn."""
    NOTICE = "notice"
    """The kind of a public log line about a look, an undo or a setting. No undo removes such a line."""

    POINTS = "points"
    """The kind of log line for a change of VP. Values: the player, "gains" or "loses", the VP, the reason."""
    NO_POINTS = "no points"
    """The kind of log line which says that a phase was scored and nobody gained or lost any VP."""
    ANSWER = "answer"
    """The kind of log line that records a fact. Values: the player, the fact's label, the answer."""
    AMENDED_ANSWER = "amended answer"
    """The kind of log line that amends a fact. Values: the turn, the player, the label, the answer."""
    OUTRIGHT_WIN = "outright win"
    """The kind of log line which says that a player has met an immediate goal."""
    USUAL_ENDING = "usual ending"
    """The kind of log line which says that the last turn was played, or that somebody won outright."""

    ORDER_OF_PLAY = "order of play"
    """The kind of log line for the order of play. Values: each player, then any text about their roll."""
    DEAL = "deal"
    """The kind of log line for a deal. Values: " again" or nothing, the field's label, those who
    get a card.
    """
    CARD_DEALT = "card dealt"
    """The kind of log line for one card of a deal. Values: its holder, the field's label, the card."""
    CARDS_DRAWN = "cards drawn"
    """The kind of log line for a draw. Values: the player, how many cards in words, any shortfall."""
    CARD_PLAYED = "card played"
    """The kind of log line for a played card. Values: the player, the card, its face's name, side, text."""
    CHART_RESULT = "chart result"
    """The kind of log line for a chart's result. Values: what it decides, the flip or roll, the result."""
    CHOICE_SEALED = "choice sealed"
    """The kind of log line which says that a player has made a secret choice, but not what it was."""
    VOTES_BY_CHOICE = "votes by choice"
    """The kind of log line for open votes. Values: a label, then each total, its choice, its voters."""
    VOTES_BY_VOTER = "votes by voter"
    """The kind of log line for open votes in old saves. Values: a label, then each voter and choice."""
    VOTE_TALLY = "vote tally"
    """The kind of log line for anonymous votes. Values: a label, then each total and its choice."""

    WALK = "walk"
    """The kind of log line which says that a miniature walks on the modelled table."""
    HOLD = "hold"
    """The kind of log line which says that a miniature ends its activation without doing anything."""
    BOT_AIM = "bot aim"
    """The kind of log line in which a bot tells everyone why it makes its next move."""

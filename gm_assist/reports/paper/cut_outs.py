"""Works out what players cut out of the printed sheets: dealt cards, variant cards and voting slips."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.opening import opening_moments, option_settings
from gm_assist.errors import GmError
from gm_assist.mechanics.ballots import BallotSchemaMixin
from gm_assist.mechanics.cards.schema import CardsSchemaMixin
from gm_assist.mechanics.deal import piles_of
from gm_assist.mechanics.deal.params import DealtCardsParam
from gm_assist.mechanics.variants import VariantsSchemaMixin, variants_in
from gm_assist.reports.paper.fitting import PrintedCardSize, card_size
from gm_assist.reports.player_rules import RulesParagraph, capitalised, variant_section
from gm_assist.scenario.field_store import GAME

_SLIPS_ACROSS, _SLIPS_ON_A_SHEET = 3, 21
_MOST_MOMENTS, _MOST_SETTINGS = 40, 20
"""How many moments of set-up, and how many settings of the options, are searched for a deal's pile."""
_MOST_COPIES = 24


class PrintedCard(NamedTuple):
    """The face of one card to print and cut out: its name and its paragraphs of rules."""

    name: str
    form: str
    """The kind of variant card that this is, which is printed above the name. A dealt card has none."""
    entries: list[RulesParagraph]


class PrintedDeck(NamedTuple):
    """A deck of cards to print. All have the same size and type, so that none can be told from afar."""

    noun: str
    cards: list[PrintedCard]
    size: PrintedCardSize
    piles: list[RulesParagraph]
    """Which cards to shuffle together, for each number of players."""
    secret: bool


class PrintedSecretChoiceSlips(NamedTuple):
    """The printed paper slips on which players write down one secret choice, such as a vote."""

    title: str
    question: str
    choices: list[str]
    """The answers that can be ticked."""
    has_blank: bool
    """Whether a slip has a line to write the answer on."""
    is_signed: bool
    """Whether a slip has a line for the name of the player who fills it in."""
    has_turn: bool
    """Whether a slip has a line for the number of the turn."""
    copies: int


def printed_decks(book: Rulebook) -> Iterator[PrintedDeck]:
    """Yield a scenario's decks to print: one for each pile that is dealt, and one of its variant cards."""
    playing_cards = CardsSchemaMixin.of(book.scenario).cards
    for pile in piles_of(book):
        action = book.actions[pile.action]
        deal = action.params[0]
        assert isinstance(deal, DealtCardsParam)
        if not (playing_cards and playing_cards.suits == deal.field.type.name):  # real cards show a suit
            yield _dealt_deck(book, action, deal)
    if spec := VariantsSchemaMixin.of(book.scenario).variants:
        cards = [
            PrintedCard(variant.spec.name, variant.spec.form, variant_section(variant).entries)
            for variant in variants_in(book)
        ]
        yield _deck(spec.name, cards, [], secret=spec.discloses)


def _deck(noun: str, cards: list[PrintedCard], piles: list[RulesParagraph], *, secret: bool) -> PrintedDeck:
    size = card_size([[" ".join(entry) for entry in card.entries] for card in cards])
    return PrintedDeck(capitalised(noun), cards, size, piles, secret)


def _dealt_deck(book: Rulebook, action: Action, deal: DealtCardsParam) -> PrintedDeck:
    """Return the deck for one deal, with enough copies of each card for any number of players and options."""
    seats, members = book.scenario.players, book.scenario.values.get(deal.field.type.name, {})
    usual = {players: _pile(book, action, deal, players, {}) for players in range(seats.min, seats.max + 1)}
    others = (
        _pile(book, action, deal, seats.max, options)
        for options in islice(option_settings(book), _MOST_SETTINGS)
    )
    # A member that is described and never dealt, such as an elected leader, still gets a card to read.
    copies = Counter({key: 1 for key, member in members.items() if member.text})
    for pile in (*usual.values(), *others):
        copies |= pile
    names = {key: member.name or capitalised(key) for key, member in members.items()}
    cards = [
        PrintedCard(names[key], "", [RulesParagraph("", member.text)] if member.text else [])
        for key, member in members.items()
        for _ in range(min(copies[key], _MOST_COPIES))
    ]
    piles = []
    for pile, with_this_pile in groupby(usual, key=usual.__getitem__):
        counts = list(with_this_pile)
        players = " to ".join(dict.fromkeys(map(str, (counts[0], counts[-1]))))
        held = ", ".join(
            f"{names[key]} ×{count}" if count > 1 else names[key] for key, count in pile.items() if count
        )
        piles += [RulesParagraph(f"{players} players:", f"{held}.")] if held else []
    return _deck(deal.field.label, cards, piles, secret=deal.secret)


def _pile(
    book: Rulebook, action: Action, deal: DealtCardsParam, players: int, options: dict[str, str]
) -> Counter[str]:
    """Count the cards of a deal's pile, for so many players, as the pile is when the deal comes.

    For a deal after the first turn has begun, this is the pile as it would be before then.
    """
    pile = Counter[str]()
    with suppress(GmError):
        for things in islice(opening_moments(book, players, options), _MOST_MOMENTS):
            with suppress(GmError):
                pile = deal.pile(things)
            if things[GAME]["phase"] in action.choice.due:
                break
    return pile


def printed_slips(book: Rulebook) -> Iterator[PrintedSecretChoiceSlips]:
    """Yield the slips for each action of a scenario in which a player makes one secret choice."""
    scenario = book.scenario
    for name, spec in scenario.actions.items():
        action, ballot = book.actions[name], BallotSchemaMixin.of(spec).ballot
        secret = [param.name for param in action.params if param.secret and param.name in spec.args]
        if not (action.has_actor and len(secret) == 1):
            continue
        argument = spec.args[secret[0]]
        choices = _choices(book, kind := argument.type.removesuffix("?"))
        nothing = argument.none_label or ("Nobody" if kind in ("player", "anyone") else "None")
        each_turn = any(phase.id in action.phases for phase in scenario.phases.turn)
        rows = -(-scenario.players.max // _SLIPS_ACROSS)
        yield PrintedSecretChoiceSlips(
            spec.label,
            argument.ask or "",
            [*choices, nothing] if argument.type.endswith("?") else list(choices),
            has_blank=not choices,
            is_signed=ballot is None or ballot.shown != "tally",
            has_turn=each_turn,
            copies=_SLIPS_ON_A_SHEET if each_turn else rows * _SLIPS_ACROSS,
        )


def _choices(book: Rulebook, kind: str) -> Sequence[str]:
    """Return the answers of this type to print on a slip, or none if an answer has to be written in."""
    if kind == "yesno":
        return "Yes", "No"
    if piece := book.scenario.pieces.get(kind):
        return [] if piece.owned else piece.names
    return [member.name or key for key, member in book.scenario.values.get(kind, {}).items()]

"""Finds a bot's reason for an answer or a broken promise: a fact that changed its choice.

Each fact is taken out of the outlook in turn, and the choice is made again. If no single fact changes the
choice, there is no reason. An outlook holds only what is public, so a reason tells no secret.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from gm_assist.bots.bargaining.outlook import Outlook
from gm_assist.mechanics.bargains.talks import Proposal
from gm_assist.scenario.field_store import Seat
from gm_assist.text import counted


def reason_for_answer(outlook: Outlook, proposal: Proposal, names: Mapping[Seat, str]) -> str | None:
    """Return why a bot accepts a proposal or does not, in words that can follow "because"."""
    me, other, terms = proposal.to, proposal.by, proposal.terms
    accepts = outlook.accepts(me, other, terms)
    if accepts and terms.amounts() and not outlook.accepts(me, other, -(-terms).offered()):
        return f"{names[other]} adds {terms.amounts()}"
    if not accepts and (-terms).amounts() and outlook.accepts(me, other, terms.offered()):
        return "the price is too high"
    for words, without in _facts(outlook, me, other, names, in_favour=accepts):
        if without.accepts(me, other, terms) != accepts:
            return words
    if accepts or (instead := outlook.alternative(me, other)[1]) is None:
        return None
    without = replace(outlook, approaches=outlook.approaches | {(me, instead)})
    return f"it would rather deal with {names[instead]}" if without.accepts(me, other, terms) else None


def reason_for_breaking_word(
    outlook: Outlook, me: Seat, keeps_word: Callable[[Outlook], bool], names: Mapping[Seat, str]
) -> str | None:
    """Return why a bot breaks its promise, in words, or None if no single fact decided that.

    `keeps_word` says whether the bot would keep the promise, given an outlook with one fact changed.
    """
    partner = outlook.partners[me]
    facts = [*_facts(outlook, me, partner, names, in_favour=False)]
    if not outlook.turns_left:
        facts.append(("this is the last turn", replace(outlook, turns_left=outlook.numbers.open_ended_turns)))
    return next((words for words, without in facts if keeps_word(without)), None)


def _facts(
    outlook: Outlook, me: Seat, other: Seat, names: Mapping[Seat, str], *, in_favour: bool
) -> Iterator[tuple[str, Outlook]]:
    """Yield the facts for or against `other` as a partner, depending on `in_favour`.

    Each item is the fact in words, and a copy of the outlook in which that fact does not hold.
    """
    name, vp = names[other], outlook.vp
    counted_for = [one for one in outlook.record if one.seat == other and one.kept == in_favour]
    if counted_for:
        without = replace(outlook, record=[one for one in outlook.record if one not in counted_for])
        yield (
            f"{name} has {'kept' if in_favour else 'broken'} {counted(len(counted_for), 'promise')}",
            without,
        )
    if not in_favour and (partner := outlook.partners.get(me)) and partner != other:
        deals = {seat: to for seat, to in outlook.partners.items() if me not in (seat, to)}
        yield f"it has a deal with {names[partner]}", replace(outlook, partners=deals)
    if rivals := [seat for seat in vp if seat not in (me, other)]:
        best = max(rivals, key=vp.__getitem__)
        level = replace(outlook, vp={**vp, other: vp[best]})
        if in_favour and vp[other] < vp[best]:
            yield f"{name} is behind {names[best]}", level
        elif not in_favour and vp[other] > vp[best]:
            yield (f"{name} leads" if vp[other] > vp[me] else f"{name} is its closest rival"), level

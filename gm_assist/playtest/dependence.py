"""Says in words what a figure depends on: the bots' learning, the odds, the forces or the terrain.

Each of those is a *factor*, and a *part* is one level of a factor, such as the low odds or one terrain
layout.
"""

from collections.abc import Iterator

from gm_assist.playtest.conditions import USUAL_FORCES
from gm_assist.playtest.evidence import FORCES, HIGH, LEARNING, LOW, ODDS, TERRAIN, StratifiedEstimate
from gm_assist.playtest.findings import FINDING_KINDS, FairnessFinding
from gm_assist.playtest.report import UNIT_SUFFIXES, format_value
from gm_assist.text import listing

_CAUSES = {
    LEARNING: "how the bots learned to play",
    ODDS: "the odds",
    FORCES: "the forces",
    TERRAIN: "the terrain",
}


def causes_in_words(estimate: StratifiedEstimate) -> str:
    """Name the factors that an estimate depends on, such as `the odds and the forces`, or else return ""."""
    return listing(_CAUSES[factor] for factor in estimate.depends_on)


def _under(factor: str, names: list[str]) -> str:
    """Return words for some parts of a factor, such as `at low odds` or `on terrain layouts 2 and 7`."""
    if factor == FORCES:
        kinds = listing(name if name == USUAL_FORCES else f'"{name}"' for name in names)
        return f"with the {kinds} forces"
    if factor == TERRAIN:
        return f"on terrain layout{'s' * (len(names) > 1)} {listing(sorted(names, key=int))}"
    return f"at {listing(names)} odds"


def dependence_sentences(estimate: StratifiedEstimate, unit: str) -> Iterator[str]:
    """Yield a sentence for each factor that an estimate depends on, giving the lowest and highest value."""
    for factor in estimate.depends_on:
        values = estimate.parts[factor]
        least, most = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
        low, high = (format_value(values[name], unit) + UNIT_SUFFIXES[unit] for name in (least, most))
        if low == high:
            continue
        if factor == LEARNING:
            yield f"It runs from {low} to {high}, by {_CAUSES[factor]}."
        else:
            yield f"It runs from {low} {_under(factor, [least])} to {high} {_under(factor, [most])}."


def parts_that_hold(finding: FairnessFinding) -> dict[str, list[str]]:
    """Return the forces and the terrain layouts for which a finding's verdict of high or low holds.

    The verdict holds for a part whose value is beyond the margin from fair, in the verdict's direction. A
    factor is listed only if the verdict holds for some of its parts and not for others.
    """
    side, margin = {HIGH: 1, LOW: -1}.get(finding.verdict, 0), FINDING_KINDS[finding.kind].margin
    found = {}
    for factor in (factor for factor in (FORCES, TERRAIN) if side and factor in finding.estimate.depends_on):
        gaps = finding.estimate.gaps_by(factor, finding.fair)
        if 0 < len(holding := [name for name, gap in gaps.items() if side * gap > margin]) < len(gaps):
            found[factor] = holding
    return found


def holding_sentences(finding: FairnessFinding) -> Iterator[str]:
    """Yield the sentences that say for which forces and terrain a finding holds, if not for them all."""
    for factor, holding in parts_that_hold(finding).items():
        others = [name for name in finding.estimate.parts[factor] if name not in holding]
        if len(holding) > len(others):
            sentence, shown = f"It does not hold {_under(factor, others)}", others[0]
        else:
            sentence, shown = f"It holds only {_under(factor, holding)}", holding[0]
        yield f"{sentence}."
        if factor == TERRAIN and (arm := finding.arm):
            yield f"Game {arm.label}/{arm.tally.by_condition[factor, shown].first_game} has layout {shown}."

"""`gm-assist create`: a first scenario from a few answers, with comments that say what to change."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gm_assist.authoring.copying import SCHEMA

SCORING = {
    "objectives": "having the most models at an objective",
    "tokens": "carrying tokens home",
    "kills": "killing enemy models",
}
SECRETS = {
    "nothing": "it is all in the open",
    "objectives": "each player chooses a secret objective",
    "roles": "a traitor, whom the others try to vote out",
}
LEAST_FOR_ROLES = 4


class Answers(NamedTuple):
    """`scoring` has keys of `SCORING`, and `secret` is one of `SECRETS`."""

    id: str
    title: str
    fewest: int
    most: int
    turns: int
    scoring: Sequence[str]
    secret: str


_KITS = {
    "objectives": """\
// Each objective, with its VP a turn. The app asks how many models each player has near it.
"majority": {"objectives": {"centre": 2, "tower": 1}, "distance": 3},""",
    "tokens": """\
// Each token, with its VP for being delivered.
"carried-tokens": {"tokens": {"red": 2, "green": 2, "blue": 2}, "noun": "crate"},""",
    "kills": """\
// Add "cap": 5 to limit what kills can give.
"kills": {"vp": 1},""",
}
_SECRET_OBJECTIVES = """\
// Each player chooses behind the curtain, and shows an objective to score it.
"secret-objectives": {
  "choose": 1,
  "pool": {
    "hunt":   {"name": "The Hunt", "text": "Kill the model that your note names.", "vp": 3, "note": true},
    "breach": {"name": "The Breach", "text": "End a turn with a model at an enemy's table edge.", "vp": 2},
    "hold":   {"name": "Hold Fast", "text": "End a turn with no enemy in your zone.", "vp": 1, "times": 3}
  }
},"""
_ROLES = """\
// The traitors win on being half of those left, and everyone else when they are all out.
"hidden-roles": {
  "roles": {
    "traitor": {"name": "Traitor", "team": "traitors", "count": "max(len(players) // 4, 1)",
                "text": "Remove the others by night, and do not be voted out."},
    "loyal":   {"name": "Loyal", "team": "loyalists", "text": "Find the traitors, and vote them out."}
  },
  "everyone_else": "loyal", "know_each_other": "traitors", "hunted": "traitors"
},
// Everyone names someone each night, and only the traitors' choice counts.
"night": {"killers": "traitors"},
// Then everyone votes, and whoever has the most votes is out.
"votes": {},"""
_MOST_VP = """\
// The most VP wins.
"most-vp": {},"""


def _kits(answers: Answers) -> Iterator[str]:
    if answers.secret == "roles":
        yield _ROLES
        return
    yield '// Initiative, activations and the end of the turn. Or "flip", "draw", "pick", "rotate".'
    yield '"skirmish-turn": {"initiative": "roll"},'
    yield from (_KITS[one] for one in answers.scoring)
    yield from [_SECRET_OBJECTIVES] if answers.secret == "objectives" else []
    yield _MOST_VP


def scenario_text(answers: Answers) -> str:
    kits = "\n".join(f"    {line}" for kit in _kits(answers) for line in kit.splitlines())
    return f"""\
// After a change, "gm-assist check" on this file finds any fault. "gm-assist kits" explains every kit.
{{
  "$schema": "{SCHEMA}",
  "format": 1,
  "id": {json.dumps(answers.id, ensure_ascii=False)},
  "title": {json.dumps(answers.title, ensure_ascii=False)},
  // For the home screen and the rules page.
  "summary": "",
  "players": {{"min": {answers.fewest}, "max": {answers.most}}},
  "turns": {answers.turns},

  // Kits bring the rules. Take one out, or change what it is given.
  "use": {{
{kits}
  }},
}}
"""

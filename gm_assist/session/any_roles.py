"""Turns a typed set of roles into an ordinary scenario, so that it is dealt, saved and resumed like any
other.

A role's name is only ever a label. Expressions know the roles as `role-1`, `role-2` and so on.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from gm_assist.catalog.loading import trusted_book
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.session.just_deal import ANY_ROLES, just_deal_options
from gm_assist.session.role_sets import RoleSet, RoleWithCount, restore_roles

_KNOW_EACH_OTHER = "They know each other."


def new_deal(roles: RoleSet, names: Sequence[str], options: Mapping[str, str]) -> Game:
    """Start a game that deals a set of roles to these players. A set that does not fit them is refused."""
    roles.pile(len(names))
    book = trusted_book(scenario_for(roles))
    return Game(book, open_game(book, names, just_deal_options(book, options)))


def roles_of(book: Rulebook) -> RoleSet:
    """Recover the set of roles from a rulebook that `scenario_for` wrote."""
    members = book.scenario.values.get("role", {}).values()
    knowing = (member.name or "" for member in members if member.text == _KNOW_EACH_OTHER)
    return restore_roles(book.scenario.summary).with_knowing(knowing)


def scenario_for(roles: RoleSet) -> dict[str, Any]:
    """Return the JSON of a scenario that deals a set of roles.

    It has no goals and its closing phase repeats, so it is never over and never counts as a result.
    """
    members = {f"role-{number}": role for number, role in enumerate(roles.roles, 1)}
    pile = {member: _how_many(role, roles) for member, role in members.items()}
    in_play = ", ".join(f"{{{pile[member]}}} × {_as_words(role.name)}" for member, role in members.items())
    knowing = " or ".join(f"me.role == '{key}'" for key, role in members.items() if role.know_each_other)
    return {
        "format": 1,
        "id": ANY_ROLES,
        "title": "Any roles",
        "summary": roles.stored(),
        "players": {"min": roles.player_counts[0], "max": roles.player_counts[-1]},
        "values": {
            "role": {
                member: {"name": role.name, "text": _KNOW_EACH_OTHER if role.know_each_other else ""}
                for member, role in members.items()
            }
        },
        "fields": {"player": {"role": {"type": "role?", "seen": "owner"}}},
        "phases": {
            "setup": [{"id": "roles"}],
            "turn": [{"id": "playing", "now": f"Dealt: {in_play}."}],
            "closing": [{"id": "ended", "repeat": True, "now": "The game is ended. A deal has no result."}],
        },
        "actions": _actions(pile),
        "screen": {
            "tags": {"if": "dealt(me.role)", "text": "{me.role}", "hidden": "role hidden"},
            "briefing": _briefing(knowing),
        },
        "just_deal": {"waits_in": "playing", "offers": ["unmask", "unmask-all"]},
        "reference": [
            {"title": "The deal", "text": f"Each player gets one secret role from: {roles.spelled()}"},
            {"title": "Roles", "values": "role"},
        ],
    }


def _how_many(role: RoleWithCount, roles: RoleSet) -> str:
    """Return the expression for the number of players who get a role."""
    return f"max(len(players) - {roles.seats - role.seats}, 0)" if role.fills else str(role.seats)


def _as_words(name: str) -> str:
    """Escape the braces in a role's name, so that a text template shows it as it is."""
    return name.replace("{", "{{").replace("}", "}}")


def _actions(pile: Mapping[str, str]) -> dict[str, Any]:
    return {
        "deal": {
            "label": "Deal the roles",
            "in": "roles",
            "default_text": "The app deals the roles",
            "deal": {"field": "role", "pile": pile, "ask": "Which role did you draw?"},
        },
        "unmask": {
            "label": "Show my role to the table",
            "key": "s",
            "in": ["playing", "ended"],
            "args": {"me": "player"},
            "private": True,
            "warning": "Everyone will see this role, and it stays shown.",
            "musts": {"{me} has no role to show.": "dealt(me.role) and not shown(me.role)"},
            "do": [{"reveal": "me.role", "discloses": True, "say": "{me} shows their role: {me.role}."}],
        },
        "unmask-all": {
            "label": "Show everyone's role",
            "key": "e",
            "in": ["playing", "ended"],
            "warning": "Everyone at the table will see every role.",
            "musts": {"Every role is shown.": "any(not shown(p.role) for p in players)"},
            "do": [
                {"for": "p in players", "reveal": "p.role", "discloses": True},
                {"say": "Every role is shown."},
            ],
        },
    }


def _briefing(knowing: str) -> list[dict[str, Any]]:
    """Return the notes for a player's private screen. `knowing` is the condition for roles that know each
    other.

    If any role knows its fellows, every role gets that note, so that a glance at the screen tells nothing.
    """
    notes: list[dict[str, Any]] = [
        {"if": "me.role == None", "title": "No role yet", "text": "It will be shown here."},
        {"if": "me.role != None", "title": "Your role", "text": "{me.role}"},
    ]
    if knowing:
        fellows = f"[p for p in players if p != me and p.role == me.role and ({knowing})]"
        title = "Others you know in this role"
        notes.append({"if": "me.role != None", "title": title, "text": f"{{{fellows}}}", "discloses": True})
    return notes

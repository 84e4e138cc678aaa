"""What a page asks for only when it is wanted: the ledger, and a search of the rules."""

from typing import Any

from gm_assist.engine.views.view import View
from gm_assist.library.rule_search import RuleSearch
from gm_assist.phones.page_wording import for_a_phone

_MOST_SECTIONS = 8


def ledger_picture(view: View) -> dict[str, Any]:
    return {
        "lines": [
            {
                "number": one.number,
                "turn": one.turn,
                "name": view.name(one.seat),
                "points": one.points,
                "why": one.why,
                "void": one.void,
            }
            for one in view.scores.ledger()
        ],
        "due": [
            {"name": view.name(seat), "points": one.points, "why": one.why}
            for seat in view.seats
            for one in view.scores.waiting(seat)
        ],
    }


def search_picture(search: RuleSearch, query: str) -> dict[str, Any]:
    found = [
        {
            "title": section.title.text,
            "notes": [{"title": hit.label.text, "text": for_a_phone(hit.text.text)} for hit in section.hits],
        }
        for section in search.find(query)[:_MOST_SECTIONS]
    ]
    return {"found": found, "titles": search.titles()}

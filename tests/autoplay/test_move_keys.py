"""The keys that moves and orders share are checked in the same way for both."""

import copy

import pytest

from gm_assist.catalog.loading import compile_scenario
from gm_assist.errors import GmError
from tests.scripted_game import shipped


def with_keys(part, keys):
    """Compile the Masquerade with other keys in its first move or its first order, which are both a kill."""
    document = copy.deepcopy(shipped().find("masquerade").document)
    playtest = document["playtest"]
    (playtest["moves"] if part == "move" else playtest["table"]["orders"])[0].update(keys)
    return compile_scenario(document, "test.json")


@pytest.mark.parametrize("part", ["move", "order"])
@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"action": "kil"}, 'is not an action; did you mean "kill"'),
        ({"odds": "luck"}, 'is not one of the "odds"'),
        ({"else": {"victim": "me"}}, "is not an argument that can be given"),
        ({"say": "strike as the {me.role}"}, "read only what everyone sees"),
        ({"for": "p in [q for q in living if q.role == 'guild']"}, "depends on the secret"),
    ],
)
def test_a_fault_in_a_shared_key_is_reported(part, keys, words):
    with pytest.raises(GmError, match=words):
        with_keys(part, keys)


def test_a_move_may_read_the_bots_own_secret_and_an_order_may_not():
    condition = {"if": "me.role == 'guild'"}
    assert with_keys("move", condition)
    with pytest.raises(GmError, match="read only what everyone sees"):
        with_keys("order", condition)

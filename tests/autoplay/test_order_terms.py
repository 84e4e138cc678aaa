"""What the menu of orders says of an attack, and how a walk is worded."""

import pytest

from gm_assist.autoplay.order_menu import MiniatureOrderDescriber, move_towards
from tests.staged_table import box, figure, gun, staged


@pytest.mark.parametrize(
    ("kit", "trait", "words"),
    [
        ("trench-crusade", "cover", ["in cover"]),
        ("malifaux", "concealing", ["concealed"]),
        ("trench-crusade", "difficult", []),
    ],
)
def test_an_order_says_what_shelters_its_target(kit, trait, words):
    table = staged(kit, figure(weapons=[gun()]), figure(at=(18, 18)), terrain=[box(16, 10, 20, 26, trait)])
    shot = next(entry for entry in table.menu("A1") if entry.name.startswith("Shoot"))
    assert [part for part in shot.terms.split(", ") if part in ("in cover", "concealed")] == words


def test_a_walk_is_worded_by_its_moves():
    table = staged("trench-crusade", figure(), figure(at=(40, 30)))
    walk = move_towards(table.game.book, table.things, table.id_of("A1"), (22, 18))
    assert MiniatureOrderDescriber(table.game).plan(walk).endswith('Move 5.0", Dash 5.0" 58%, heading east')

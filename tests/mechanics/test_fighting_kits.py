"""The fighting kits in a user's own file: whole games, wrong keys and commands, saves, and secret hands."""

import json
from fractions import Fraction
from functools import partial

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand, ScenarioError
from gm_assist.journal.journal import GameJournal
from gm_assist.journal.saves import save_new
from gm_assist.mechanics.miniatures import view as table_view
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.store import DUEL_HAND
from gm_assist.reports.writing import script
from gm_assist.script import ScriptSession
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import live_game, play_on, with_bots
from tests.scripted_game import ScriptedGame
from tests.staged_table import KITS, StagedTable, figure, library_with, skirmish, skirmish_library, staged

FIRST_PROFILES = {"trench-crusade": "trooper", "malifaux": "6ss", "first-edition": "6ss", "alkemy": "troop"}
WOOD = {"name": "Wood", "count": 3, "size": [6, 4], "blocks_move": True, "blocks_sight": True, "apart": 3}
every_kit = pytest.mark.parametrize("kit", KITS)


def in_melee(kit, attacker=None, target=None):
    like = FIRST_PROFILES[kit]
    return staged(kit, figure(like, **attacker or {}), figure(like, 0.02, **target or {}))


# A user's own scenario


@pytest.mark.parametrize("kit", [*KITS, None])
def test_bots_fight_out_a_small_scenario_with_terrain(gm, tmp_path, kit):
    (tmp_path / "mine.json").write_text(json.dumps(skirmish(kit, terrain=[WOOD])))
    result = gm("simulate", "mine.json", "--games=6", "--players=2", "--jobs=1", "--bot=random", "--json")
    found = json.loads(result.out)
    assert (result.status, found["model"]) == (0, "table")
    assert sum(found["wins_by_seat"]) > 0  # only a kill scores


@pytest.mark.parametrize("kit", ["malifaux", "first-edition"])
def test_the_malifaux_kit_gives_two_actions_without_being_told(kit):
    document = skirmish(kit)
    del document["playtest"]["actions"]
    assert (
        staged(kit, figure("6ss"), figure("6ss", 9), library=library_with(document)).miniature("A1")[
            "actions"
        ]
        == 2
    )


@every_kit
def test_beside_real_miniatures_there_are_no_bases_and_no_dice_of_the_kit(kit):
    table = StagedTable(
        *("new skirmish Ann Bob seed=1", "lay-table miniatures", "deploy", "next", "order Ann Bob", "next"),
        *("place A1 10/18", "place B1 10.5/18"),
        library=skirmish_library(kit),
    )
    assert (table.pending, table.miniature("A1")["base"], table.miniature("A1")["engaged"]) == (None, 0, [])
    assert "No dice or cards" in table.refused("try A1 1 roll B1")
    assert not table.do("try A1 1 done B1").miniature("B1")["standing"]


def test_a_files_own_stand_in_fights_as_the_profile_of_its_kind():
    forces = {"miniatures": [{"name": "Boss", "kind": "master"}, {"name": "Pet", "kind": "totem"}]}
    library = library_with(skirmish("malifaux", forces=forces))
    table = StagedTable("new skirmish Ann Bob seed=1", "lay-table screen", "deploy", library=library)
    assert [table.miniature(label)["health"] for label in ("A1", "A2")] == [12, 4]


def test_a_file_can_change_one_of_its_kits_rules():
    library = library_with(skirmish("trench-crusade", fighting={"dice_pool": {"succeeds_on": 8}}))
    assert staged(None, figure("trooper"), figure("trooper", 6), library=library).chances().hit == Fraction(
        5, 12
    )


@pytest.mark.parametrize(
    ("kit", "keys", "message"),
    [
        ("alkemy", {"fighting": {"engagment": {}}}, 'did you mean "engagement"'),
        ("alkemy", {"fighting": {"engagement": {"leaving": "slowed"}}}, 'needs "cards"'),
        ("alkemy", {"fighting": {"dice_pool": {"succeeds_on": 7, "injuries": [2, 7, 9]}}}, "give one of"),
        ("alkemy", {"fighting": {"manoeuvres": {"dash": {"risky": True}}}}, 'needs a "dice_pool"'),
        ("alkemy", {"fighting": {"keywords": {"Quick": "fast"}}}, "keywords.Quick"),
        ("alkemy", {"forces": {"miniatures": [{"name": "A", "like": "trop"}]}}, 'did you mean "troop"'),
        ("alkemy", {"fighting": {"profiles": {"troop": {"like": "hero"}}}}, "profiles.troop"),
        ("malifaux", {"fighting": {"cards": {"hand": "me.hnad"}}}, "hnad"),
        ("malifaux", {"fighting": {"cards": {"without": "3"}}}, "without"),
        ("malifaux", {"events": [{"on": "kill", "action": "cheer"}]}, "cheer"),
        (
            "malifaux",
            {"checks": [{"name": "Nerve", "in": "end-of-turn", "if": True, "action": "kill"}]},
            "dice_pool",
        ),
        (None, {"forces": {"miniatures": [{"name": "A", "like": "troop"}]}}, "troop"),
        (None, {"terrain": [WOOD | {"wholly_in": "nowhere"}]}, "nowhere"),
        (None, {"terrain": [WOOD | {"size": [6]}]}, "size"),
    ],
)
def test_a_wrong_key_is_refused_with_its_place_in_the_file(kit, keys, message):
    with pytest.raises(ScenarioError) as refusal:
        library_with(skirmish(kit, **keys))
    assert message in str(refusal.value)
    assert "skirmish.json:" in str(refusal.value)


def test_terrain_that_cannot_fit_gets_an_error_that_names_it(gm, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(skirmish(None, terrain=[WOOD | {"size": [30, 30]}])))
    result = gm("simulate", "mine.json", "--games=1", "--jobs=1", "--bot=random")
    assert result.status == 1
    assert "Wood" in result.err + result.out


# Miniatures that have `odds` and `tough`


@every_kit
@pytest.mark.parametrize(("roll", "survives"), [(30, False), (31, True)])
def test_a_miniature_with_odds_attacks_with_one_roll_that_kills_or_does_nothing(kit, roll, survives):
    table = in_melee(kit, {"odds": 30}, {"armour": 2})
    assert table.chances().kill == Fraction(3, 10)
    target = table.attack("A1", "B1", roll).miniature("B1")
    assert (target["health"], target["wound_markers"]) == (target["full_health"] * survives, 0)
    assert (table.pending, table.player("Ann")["vp"]) == (None, int(not survives))


KILLING_ROLLS = {
    "trench-crusade": ["3 4", "4 5"],
    "malifaux": ["9 2", 6],
    "first-edition": ["9 2", 6],
    "alkemy": ["3 4", 3],
}


@every_kit
@pytest.mark.parametrize(("save", "survives"), [(25, True), (26, False)])
def test_tough_saves_a_miniature_from_a_kill_by_the_kits_dice(kit, save, survives):
    table = in_melee(kit, target={"tough": 25}).wound("B1", health=1)
    assert table.chances().kill == in_melee(kit).wound("B1", health=1).chances().kill * Fraction(3, 4)
    assert table.attack("A1", "B1", *KILLING_ROLLS[kit], save).miniature("B1")["standing"] == survives


@every_kit
def test_an_enlisted_miniature_keeps_the_meaning_of_odds_tough_and_reach(kit):
    table = StagedTable(
        *("new skirmish Ann Bob seed=1", "lay-table screen", "enlist Ann Sniper reach=18 odds=40"),
        *(
            "enlist Bob Ogre tough=50",
            "deploy",
            "place A1 10/18",
            "place B1 26/18",
            "next",
            "order Ann Bob",
            "next",
        ),
        library=skirmish_library(kit),
    ).holding()
    assert table.chances().kill == Fraction(1, 5)
    assert not table.attack("A1", "B1", 40, 51).miniature("B1")["standing"]


# Wrong commands


@pytest.mark.parametrize(
    ("kit", "line", "message"),
    [
        ("trench-crusade", "roll 3 4", "Nothing is waiting"),
        ("trench-crusade", "resolve", "No result is waiting"),
        ("trench-crusade", "spend Bob 1", "No markers can be spent"),
        ("trench-crusade", "alter dice=1", "No roll is about to be made"),
        ("trench-crusade", "try A1 1 roll A1", "enemy"),
        ("trench-crusade", "try A1 1 roll", "enemy"),
        ("trench-crusade", "try A1 1 roll centre", "enemy"),
        ("trench-crusade", "try A1 1 roll B9", "B9"),
        ("trench-crusade", "try A1 1 roll B1 weapon=5", "no weapon with the number 5"),
        ("trench-crusade", "try A1 2 roll", 'say "done" or "failed"'),
        ("trench-crusade", "charge A1 A1", "aimed at an enemy"),
        ("trench-crusade", "charge B1 A1", "not Bob's go"),
        ("trench-crusade", "walk A1 5/18 via=x", "x"),
        ("malifaux", "cheat Ann 5", "no flip to cheat"),
        ("malifaux", "refill Ann", "no hand to fill"),
        ("malifaux", "discard Ann", "no hand to fill"),
        ("alkemy", "retreat A1 2/18", 'can Disengage 4"'),
    ],
)
def test_a_wrong_command_is_refused_with_its_cause(kit, line, message):
    assert message in in_melee(kit).refused(line)


@pytest.mark.parametrize(
    ("kit", "line", "message"),
    [
        ("trench-crusade", "roll 3", "takes 2 dice, not 1"),
        ("trench-crusade", "roll 3 7", "shows 1 to 6, not 7"),
        ("trench-crusade", "roll 3 red", "red"),
        ("trench-crusade", "alter does=finish", "knocked down"),
        ("trench-crusade", "alter does=cancel", "Only a check"),
        ("trench-crusade", "alter target=A1", "target"),
        ("malifaux", "roll 3 4 5", "takes 2 cards, not 3"),
        ("malifaux", "roll 3 15", "is not a card"),
        ("malifaux", "alter does=finish", "knocked down"),
    ],
)
def test_a_wrong_roll_is_refused_with_its_cause(kit, line, message):
    assert message in in_melee(kit).attack("A1", "B1").refused(line)


@every_kit
@pytest.mark.parametrize("line", ["rest", "retreat A1 7/18", "try A1 1 roll B1", "fall B1"])
def test_nothing_else_is_done_while_a_fight_waits_for_a_roll(kit, line):
    table = in_melee(kit).attack("A1", "B1")
    assert table.refused(line) == table.refused("walk A1 9/18")


def test_a_miniature_that_is_free_has_no_need_to_retreat():
    assert "not engaged" in in_melee("alkemy").put("B1", 3).refused("retreat A1 7/18")


# Saving, undoing and replaying in the middle of a fight

FIGHTS = {
    "trench-crusade": [
        *("try A1 1 roll B1", "roll 3 4", "roll 1 1", "rest", "retreat B1 16/18", "roll", "?"),
    ],
    "malifaux": [
        *("refill Ann 1 2 3 4 5 13", "refill Bob", "try A1 1 roll B1", "roll", "?", "retreat A1 5/18", "?"),
    ],
    "first-edition": ["refill Ann", "refill Bob", "try A1 1 roll B1", "?", "retreat A1 5/18", "?"],
    "alkemy": ["try A1 1 roll B1", "?", "retreat A1 7/18", "roll 1 1 6 6", "?"],
}
"""The commands of a fight under each kit. A `?` leaves everything that is pending to the app."""


def next_line(table):
    """Return the command by which the app takes a pending step, with the plainest answer to a choice."""
    step = next_step(table.game.state.things)
    if step.chooser:
        name = table.game.state.things[step.chooser]["name"]
        return f"cheat {name}" if step.kind.startswith("cheat") else f"spend {name} 1"
    return "resolve" if step.kind == "kill" else "roll"


def standing_of(game):
    """Return the table and the players, as the referee sees them."""
    view = View(game, REFEREE).as_json()
    return view["table"], view["players"]


@every_kit
def test_a_fight_goes_on_the_same_after_a_save_an_undo_or_a_replay_at_any_point(kit, tmp_path):
    library = skirmish_library(kit)
    table, lines, after = ScriptedGame("new skirmish Ann Bob seed=5", library=library), [], []
    with save_new(table.game) as journal:
        table.do(
            "lay-table screen", "deploy 1", "place A2 2/2", "place B2 2/30", "place B1 40/2", "place A1 10/18"
        )
        table.do(f"place B1 {11.5 if kit == 'trench-crusade' else 11.2}/18", "next", "order Ann Bob", "next")
        saves, scripts = [], []
        for entry in FIGHTS[kit]:
            while entry != "?" or next_step(table.game.state.things):
                saves.append(journal.path.read_bytes())
                scripts.append(script(table.game))
                lines.append(next_line(table) if entry == "?" else entry)
                after.append(standing_of(table.do(lines[-1]).game))
                if entry != "?":
                    break
        typed = [line for line in script(table.game).splitlines() if line and line[0] != "#"][-len(lines) :]
        for _ in lines:
            table.do("undo")
        assert [standing_of(table.do(line).game) for line in lines] == after
    assert len({str(state[0]["pending"]) for state in after}) > 2
    for place, (save, text) in enumerate(zip(saves, scripts, strict=True)):
        (path := tmp_path / f"{place}.jsonl").write_bytes(save)
        session = ScriptSession(library, path)
        with session.journal:
            for line in lines[place:]:
                session.run(line)
            assert standing_of(session.game) == after[-1]
        assert (
            standing_of(ScriptedGame(*text.splitlines(), *typed[place:], library=library).game) == after[-1]
        )


SCENARIOS = ["masquerade Ann Bob Cy", "alliance-and-betrayal Ann Bob Cy", "malifaux-encounter Ann Bob"]


@pytest.mark.parametrize("new", SCENARIOS)
def test_bots_finish_a_fight_that_was_saved_in_its_middle(new):
    table = ScriptedGame(f"new {new} seed=2")
    with save_new(table.game) as journal:
        seat_at_the_start(table.game, dict.fromkeys(View(table.game, TABLE).seats, "random"), alone=False)
        live = live_game(table.do("lay-table screen").game)
        play_on(live, lambda: (step := next_step(table.game.state.things)) and step.kind == "harm")
    with GameJournal.open(journal.path) as reopened:
        game, so_far = reopened.game, len(table.game.moves_made())
        assert next_step(game.state.things) == next_step(table.game.state.things) is not None
        play_on(live_game(game), lambda: next_step(game.state.things) is None)
        assert next_step(game.state.things) is None
        assert "roll" in [action for action, _ in game.moves_made()[so_far:]]


# Secret hands


def games_in_progress(new):
    """Yield a game of bots at its first few choices of whether to cheat, and in its second turn."""
    table, live = with_bots(f"new {new} seed=2", "lay-table screen", kind="random")
    game = table.game
    for _ in range(3):
        play_on(live, lambda: (step := next_step(game.state.things)) and step.kind.startswith("cheat"))
        yield game
        turn = game.state.things[0]["turn"]
        play_on(live, partial(lambda turn: game.state.things[0]["turn"] > turn, turn))


def leaks(game, viewer):
    """Say whether what a viewer is shown changes when the secrets that it cannot see are drawn afresh."""
    others = [resample_secrets(game, viewer, seed) for seed in range(2)]
    hands = [[DUEL_HAND.of(one.state.things[seat]) for seat in (1, 2)] for one in (game, *others)]
    assert hands[0] != hands[1] or hands[0] != hands[2]
    return any(View(other, viewer).as_json() != View(game, viewer).as_json() for other in others)


@pytest.mark.parametrize("new", [SCENARIOS[0], SCENARIOS[2]])
def test_no_view_varies_with_another_players_hand(new):
    for game in games_in_progress(new):
        assert not leaks(game, TABLE)
        assert not leaks(game, 1)


def test_a_view_that_showed_the_hands_would_be_caught(monkeypatch):
    monkeypatch.setattr(table_view, "_hand_as_seen", lambda things, viewer, seat: DUEL_HAND.of(things[seat]))
    assert leaks(next(games_in_progress(SCENARIOS[2])), TABLE)


def test_a_hand_is_seen_by_its_owner_and_the_referee_and_its_size_by_all():
    table = staged("malifaux", figure("6ss"), figure("6ss", 0.5), hands={"Ann": [3, 13]})
    seen = [table.view(viewer)["table"]["hands"]["Ann"] for viewer in ("Ann", "referee", "Bob", "table")]
    assert [(hand["count"], hand["cards"]) for hand in seen] == [(2, [3, 13])] * 2 + [(2, None)] * 2


def test_neither_the_chances_nor_who_is_asked_to_cheat_tell_of_a_hand():
    def shown(hand):
        table = staged("malifaux", figure("6ss"), figure("6ss", 0.5), hands={"Bob": hand})
        return (
            table.chances(),
            [entry.terms for entry in table.menu("A1")],
            table.attack("A1", "B1", "9 5").view(),
        )

    assert shown([1, 1]) == shown([13, 14])


@pytest.mark.parametrize("line", ["cheat Ann 12", "roll red 5"])
def test_a_script_that_probes_a_hand_with_a_refused_command_is_logged(tmp_path, line):
    table = ScriptedGame(
        "new skirmish Ann Bob seed=1", library=skirmish_library("malifaux"), journal=tmp_path / "game.jsonl"
    )
    with table.console.journal:
        table.do(
            "lay-table screen", "deploy 1", "place A1 3/3", "place B1 4.5/3", "next", "order Ann Bob", "next"
        )
        table.do(
            "refill Ann 1 2 3 4 5 red",
            "refill Bob",
            "try A1 1 roll B1",
            *["roll 6 7"] * line.startswith("cheat"),
        )
        with pytest.raises(IllegalCommand):
            table.do(line)
        assert "tried a secret move" in table.view()["log"][-1]

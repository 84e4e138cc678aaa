"""Play by motives: what a tactician believes of secret roles, what it may know, and what it does about it."""

import copy
from itertools import islice
from random import Random

import pytest

from benchmarks import hidden_roles as benchmark
from gm_assist.autoplay.audience import announce
from gm_assist.autoplay.choices import FightChoiceRequest, MiniatureOrderRequest, MoveDecisionRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.models import model_of
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.hidden_roles import beliefs
from gm_assist.bots.hidden_roles.coverage import motives_cover_every_turn
from gm_assist.bots.hidden_roles.player import decide_by_motives
from gm_assist.bots.hidden_roles.wishes import Wishes
from gm_assist.bots.private_reasons import gist_of
from gm_assist.bots.resampling import resample_secrets
from gm_assist.bots.tactician import TacticianBot
from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.model.state import GameState, with_values
from gm_assist.engine.model.viewers import TABLE
from gm_assist.errors import GmError
from gm_assist.mechanics.miniatures.fighting.card_duels import is_the_defenders_choice
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.mechanics.motives import ScenarioMotives
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.bots.bot_games import prompts_of
from tests.scenarios import BOOKS
from tests.scripted_game import ScriptedGame

ANN, BOB, CY, DEE, EVE = range(1, 6)
PLAYING = (
    *("new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next"),
    *("deal Bob=guild Cy=arcanist Dee=neverborn Eve=resurrectionist", "target Eve Cy", "next activation"),
)
TACTICIAN = TacticianBot({})


def motives_of(game):
    return game.book.registry.find(ScenarioMotives)


def cursor_on(game, seed=1):
    return AutoplayCursor(game, model_of(game.book).chances(), Random(seed))


def odds_of(table, viewer):
    return beliefs.beliefs_in(cursor_on(table.game), motives_of(table.game)).odds_for(viewer)


def new_game(book, model, number, players=None):
    simulator = GameSimulator(book, make_setup(book, players, 1, ["random"], [], model=model))
    return simulator.set_up_table(simulator.game(number))


def masquerade_with(change):
    document = copy.deepcopy(BOOKS["masquerade"].document)
    change(document["playtest"]["motives"])
    return compile_scenario(document, "a changed file")


# Beliefs


def test_before_any_deed_the_beliefs_are_the_odds_of_the_cards_that_the_viewer_has_not_seen():
    table = ScriptedGame(*PLAYING)
    one_each = ("neverborn", "resurrectionist", "outcast")
    assert odds_of(table, ANN)[BOB] == pytest.approx(
        {"arcanist": 2 / 6} | dict.fromkeys((*one_each, "guild"), 1 / 6)
    )
    assert odds_of(table, BOB)[CY] == pytest.approx({"arcanist": 2 / 5} | dict.fromkeys(one_each, 1 / 5))
    assert odds_of(table, BOB)[BOB] == pytest.approx({"guild": 1})


@pytest.mark.parametrize(
    ("deeds", "role"),
    [
        (["tried Bob kill Ann"] * 2, "neverborn"),
        (["set Bob markers=1", "set Bob markers=2"], "arcanist"),
        (["tried Bob kill Cy"] * 3, "resurrectionist"),
        (["tried Cy kill Ann", "tried Bob kill Cy"], "guild"),
    ],
)
def test_a_deed_points_to_the_role_that_has_a_motive_for_it(deeds, role):
    table = ScriptedGame(*PLAYING)
    before = odds_of(table, TABLE)
    table.do(*deeds)
    after = odds_of(table, TABLE)
    assert after[BOB][role] > 1.2 * before[BOB][role]
    assert after[EVE][role] < before[EVE][role], "the pile has only so many"
    table.do(*["undo"] * len(deeds))
    assert odds_of(table, TABLE)[BOB] == pytest.approx(before[BOB])


def test_a_wrong_guess_rules_a_role_out_and_a_new_deal_forgets_it():
    table = ScriptedGame(*PLAYING, "force guess Bob outcast")
    assert odds_of(table, CY)[BOB]["outcast"] < 0.001
    table.do("leave Eve redeal=yes", "host Ann", "next", "deal", "next activation")
    assert odds_of(table, ANN)[BOB]["outcast"] == pytest.approx(1 / 6)


def test_an_attempt_that_fails_at_a_live_table_is_on_record_as_a_deed():
    table = ScriptedGame(*PLAYING)
    attack = next(
        one for one in cursor_on(table.game).rules.phases["activation"].in_a_go if one.odds == "kill"
    )
    before = odds_of(table, ANN)[DEE]["neverborn"]
    choice = ChosenMove(attack, {"me": DEE, "victims": (ANN,), "killer": DEE})
    announce(table.game, choice, by_a_bot=False).play(table.game, success=False, by_chance=False)
    assert odds_of(table, ANN)[DEE]["neverborn"] > before


def test_a_sealed_vote_is_no_evidence_until_it_is_shown():
    game = new_game(BOOKS["lighthouse"], "odds", 1, players=7)
    cursor, seen = cursor_on(game), []
    for _ in prompts_of(cursor, TACTICIAN):
        if game.state.things[0]["phase"] == "inquest" or seen:
            seen.append(beliefs.beliefs_in(cursor, motives_of(game)).deeds.total())
    assert seen[:8] == [0] * 7 + [7]


def test_too_many_deals_to_weigh_are_sampled_within_the_piles_counts():
    roles = tuple("abcdefghij")
    deals = beliefs._possible_deals(roles, tuple((role, 1) for role in roles), ("a", *[None] * 9))
    holds = deals.holds.reshape(-1, 10, 10)
    assert 1000 < len(holds) < 2000
    assert (holds.sum(axis=1) == 1).all() and holds[:, 0, 0].all()


@pytest.mark.parametrize(("scenario", "players"), [("masquerade", 5), ("lighthouse", 7)])
def test_beliefs_predict_roles_better_than_the_pile(scenario, players):
    games = benchmark.Games(BOOKS[scenario], "odds", 5, players)
    rows = [*filter(None, (benchmark.losses_in_a_game(games, number, TACTICIAN) for number in range(60)))]
    assert sum(own for own, _, _, _ in rows) < 0.97 * sum(pile for _, _, pile, _ in rows)


# Secrecy


def changes_after_resampling(scenario, model):
    """Count the tacticians' choices at which other secrets change a belief, a wish or the move."""
    changed = 0
    for number in (1, 2):
        game = new_game(BOOKS[scenario], model, number)
        cursor, motives = cursor_on(game), motives_of(game)
        in_play = (prompt for prompt in prompts_of(cursor, TACTICIAN) if game.state.things[0]["turn"])
        for count, prompt in enumerate(islice(in_play, 70)):
            if count % 5 == 0:
                answers = []
                for world in (game, resample_secrets(game, prompt.seat, count)):
                    situation = cursor.copy(world, Random(count))
                    wishes = Wishes(situation, motives, prompt.seat)
                    answers.append(
                        (wishes.odds, wishes.worths, wishes.poses, gist_of(TACTICIAN(situation, prompt)))
                    )
                changed += answers[0] != answers[1]
    return changed


@pytest.mark.parametrize(
    ("scenario", "model"), [("masquerade", "odds"), ("masquerade", "table"), ("lighthouse", "odds")]
)
def test_it_believes_and_does_the_same_whatever_it_cannot_see_and_a_cheat_does_not(
    scenario, model, monkeypatch
):
    assert changes_after_resampling(scenario, model) == 0
    monkeypatch.setattr(beliefs, "may_see", lambda *args: True)
    assert changes_after_resampling(scenario, model) > 0


# Acting on beliefs


def moves_of(table, seat, times=40):
    """Return what a player would do in their go by the odds, once for each of many lucks."""
    moves = cursor_on(table.game).rules.phases["activation"].in_a_go
    prompt = MoveDecisionRequest(seat, moves, may_pass=True)
    return [TACTICIAN(cursor_on(table.game, seed), prompt) for seed in range(times)]


def attacks_on(moves, victim):
    return sum(isinstance(move, ChosenMove) and move.args.get("victims") == (victim,) for move in moves)


def test_the_guild_turns_on_whoever_attacks_the_host_and_never_on_the_host():
    table = ScriptedGame(*PLAYING)
    assert attacks_on(moves_of(table, BOB), DEE) == 0
    table.do("tried Dee kill Ann")
    assert (attacks_on(moves_of(table, BOB), DEE), attacks_on(moves_of(table, BOB), ANN)) == (40, 0)


def test_a_secret_arcanist_tempts_the_host_and_a_known_one_does_not():
    table = ScriptedGame(*PLAYING)
    assert attacks_on(moves_of(table, CY), ANN) > 5
    table.do("unmask Cy")
    assert attacks_on(moves_of(table, CY), ANN) == 0


def test_the_host_names_the_role_that_the_deeds_point_to():
    table = ScriptedGame(*PLAYING, *["tried Eve kill Cy"] * 3)
    named = {move.args["costume"] for move in moves_of(table, ANN) if move.args.get("guest") == EVE}
    assert named == {"resurrectionist"}


def first_order_of(role, number):
    """Return the cursor and the request for the first order of a role's player, in a game on the table."""
    cursor = cursor_on(game := new_game(BOOKS["masquerade"], "table", number))
    for prompt in prompts_of(cursor, TACTICIAN):
        if type(prompt) is MiniatureOrderRequest and game.state.things[prompt.seat]["role"] == role:
            return cursor, prompt
    return None


def test_on_the_table_it_finishes_the_wounded():
    cursor, prompt = next(filter(None, (first_order_of("outcast", number) for number in range(20))))
    things = cursor.game.state.things
    own, *_ = STANDING.of(things[prompt.seat])
    guests = [STANDING.of(things[seat])[0] for seat in things[0]["living"] if not things[seat]["hosts"]]
    first, second = [guest for guest in guests if guest != own][:2]
    for wounded, whole in ((first, second), (second, first)):
        places = {(own, "at"): (18, 15), (wounded, "at"): (15.5, 15.5), (whole, "at"): (20.5, 15.5)}
        world = cursor.game.branch(0)
        world.done = cursor.game.done
        world.state = GameState(with_values(things, places | {(wounded, "health"): 1, (whole, "health"): 6}))
        orders = [TACTICIAN(cursor.copy(world, Random(seed)), prompt) for seed in range(20)]
        assert sum(order.target == wounded for order in orders) >= 17


def test_on_the_table_it_gives_no_order_that_is_ruled_out():
    cursor, prompt = first_order_of("host", 1)
    given = set()
    while isinstance(order := TACTICIAN(cursor, prompt), MiniatureOrder):
        assert order.id not in given
        given.add(order.id)
        prompt = MiniatureOrderRequest(prompt.seat, prompt.finders, ruled_out=frozenset(given))
    assert len(given) > 1


def test_the_guild_never_cheats_to_keep_its_mask_on_as_other_guests_do():
    cheats = {"guild": [], "others": []}
    for number in range(8):
        cursor = cursor_on(game := new_game(BOOKS["masquerade"], "table", number))
        for prompt in prompts_of(cursor, TACTICIAN):
            if type(prompt) is FightChoiceRequest and is_the_defenders_choice(prompt.step):
                who = "guild" if game.state.things[prompt.seat]["role"] == "guild" else "others"
                cheats[who] += [TACTICIAN(cursor, prompt).command.args["card"]] * (
                    prompt.step.purpose == "duel"
                )
    assert len(cheats["guild"]) > 5 and not any(cheats["guild"])
    assert any(cheats["others"])


# The file


def test_a_role_or_a_move_without_motives_is_left_to_learning():
    def without_the_outcasts(motives):
        for name, motive in [*motives.items()]:
            roles = motive["role"] if isinstance(motive["role"], list) else [motive["role"]]
            motive["role"] = [role for role in roles if role != "outcast"]
            if not motive["role"]:
                del motives[name]

    assert motives_cover_every_turn(BOOKS["masquerade"], "odds")
    assert motives_cover_every_turn(BOOKS["masquerade"], "table")
    assert not motives_cover_every_turn(BOOKS["lighthouse"], "odds")
    assert not motives_cover_every_turn(masquerade_with(lambda motives: motives.pop("unmask")), "table")
    book, by_motives = masquerade_with(without_the_outcasts), {}
    assert not motives_cover_every_turn(book, "odds")
    for number in range(4):
        cursor = cursor_on(game := new_game(book, "odds", number))
        for prompt in prompts_of(cursor, TACTICIAN):
            if game.state.things[0]["phase"] == "activation" and prompt.finders:
                decision = decide_by_motives(cursor, prompt, motives_of(game), ())
                by_motives[game.state.things[prompt.seat]["role"]] = decision is not None
    assert {role for role, is_so in by_motives.items() if not is_so} == {"outcast"}


@pytest.mark.parametrize(
    ("motive", "words"),
    [
        ({}, "exactly one of"),
        ({"does": "kill", "near": True}, "exactly one of"),
        ({"does": "kil"}, 'did you mean "kill"'),
        ({"does": "kill", "other_is": "gild"}, 'did you mean "guild"'),
        ({"raises": "model"}, "cannot go up or down"),
        ({"raises": "markers", "other_is": "guild"}, "concern no other player"),
        ({"near": True, "other_went_for": "me"}, "needs an action"),
        ({"does": "kill", "other_is_my": "killer"}, "holds one player"),
        ({"does": "kill", "if": "other.role == 'guild'"}, "depends on the secret"),
        ({"does": "kill", "why": "{other} is the {other.role}"}, "reads a secret"),
    ],
)
def test_a_faulty_motive_is_refused_with_its_place(motive, words):
    with pytest.raises(GmError, match=words) as refusal:
        masquerade_with(lambda motives: motives.update(mine={"worth": 1, **motive}))
    assert "motives.mine" in str(refusal.value)

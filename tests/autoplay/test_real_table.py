"""Bots beside real miniatures: their order lists, the answers to them, and the estimate of the table."""

import re
from math import dist
from random import Random

import pytest

from gm_assist.autoplay.choices import HoldPositionDecision, MiniatureOrderRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.fight_questions import fight_question
from gm_assist.autoplay.orders import walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.answers import loss_commands, possible_targets
from gm_assist.autoplay.real_table.imagining import Imagination
from gm_assist.autoplay.real_table.landmarks import Enemies, Place, RoomForAMarker, is_an_objective, target_of
from gm_assist.autoplay.real_table.lines import LineKind, OrderLine, list_in_words
from gm_assist.autoplay.real_table.planning import MOST_LINES, write_order_list
from gm_assist.autoplay.resolvers import AUTOMATIC
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand
from gm_assist.journal.saves import open_saved, save_new
from gm_assist.mechanics.miniatures.store import DUEL_HAND, READY, STANDING, acting, all_standing
from gm_assist.scenario.field_store import GAME
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import live_game, log_of, play_on
from tests.hidden_table.game import HiddenTableGame
from tests.hidden_table.line_reader import LineReader
from tests.scripted_game import ScriptedGame, shipped
from tests.table_games import ACTIVATING

CENTRE = (24, 24)
BETRAYAL = (
    *("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table miniatures", "next initiative"),
    *("order Ann Bob Cy", "next activation"),
)
MACHINES = tuple(line.replace("lay-table screen", "lay-table miniatures") for line in ACTIVATING)
MASQUERADE = (
    *("new masquerade Ann Bob Cy Dee seed=1", "lay-table miniatures", "next initiative"),
    *("order Bob Ann Cy Dee", "next"),
)
GAMES = {"alchemical-machines": 2, "alliance-and-betrayal": 3, "malifaux-encounter": 2, "masquerade": 4}


def encounter(anns, bobs):
    return (
        *("new malifaux-encounter Ann Bob seed=1", "lay-table miniatures", "encounter individual", "next"),
        *(f"strategy Ann {anns}", f"strategy Bob {bobs}", "next initiative", "order Ann Bob", "next"),
    )


class RealTable:
    """Ann against bots, with the app's own steps taken after everything that she does."""

    def __init__(self, *lines):
        self.script = ScriptedGame(*lines)
        self.game = self.script.game
        bots = dict.fromkeys(View(self.game, TABLE).seats[1:], "tactician")
        seat_at_the_start(self.game, bots, alone=True)
        self.live = live_game(self.game)
        self.settle()

    @property
    def things(self):
        return self.game.state.things

    def settle(self):
        play_on(self.live)
        while self.live.cursor.shown_cards:
            self.live.play_card(None)
            play_on(self.live)

    def do(self, *lines):
        for line in lines:
            self.script.do(line)
            self.settle()
        return self

    def token(self, label):
        return next(number for number, thing in enumerate(self.things) if thing.get("label") == label)

    def at(self, label):
        return self.things[self.token(label)]["at"]

    def places(self, seat):
        return [self.things[one]["at"] for one in STANDING.of(self.things[seat])]

    def words(self):
        orders = self.live.order_list
        return list_in_words(self.game.book, self.things, orders.miniature, orders.lines)

    def take(self, line, target=None):
        targets = possible_targets(self.things, self.live.order_list, line)
        self.live.apply_line(line, target or next(iter(targets), None))
        self.settle()

    def end(self, result):
        self.live.end_line(next(one for one in self.live.line_outcomes() if one.result == result))
        self.settle()

    def lists_of_the_turn(self):
        """Yield each list of this phase, which then ends by its last line. Ann records nothing."""
        while any(READY.of(self.things[seat]) for seat in self.game.settings.bots):
            if not (orders := self.live.order_list):
                self.do("done")
                continue
            yield orders
            self.take(orders.lines[-1])
            if self.live.applied_line:
                self.live.end_line(self.live.line_outcomes()[-1])
                self.settle()

    def attack_line(self):
        return next(line for line in self.live.order_list.lines if line.is_an_attack)


def face_to_face():
    """Bob's Henchman is all that he has left to activate, and stands beside Ann's first Minion."""
    table = RealTable(*encounter("slaughter", "slaughter"), "place B2 18,18", "place A4 18,19")
    table.do(*(f"fall B{number}" for number in (1, 3, 4, 5, 6, 7)), "done")
    return table


# The lists


@pytest.mark.parametrize("scenario", GAMES)
def test_a_list_is_short_names_things_by_relation_and_ends_with_a_move(scenario):
    game, seen = HiddenTableGame(shipped().find(scenario), GAMES[scenario], 2), []

    def read(orders, line):
        seen.append(words := list_in_words(game.book, game.app.state.things, orders.miniature, orders.lines))
        assert len(orders.lines) <= MOST_LINES
        assert [line.kind is LineKind.MOVE for line in orders.lines] == [False] * (len(words) - 1) + [True]
        assert all(sentence.startswith("If it ") for sentence in words[:-1])
        assert not re.search(r'[0-9]" (north|east|south|west)|heading', " ".join(words))

    game.on_an_order = read
    game.play(last_turn=2)
    assert any(len(words) > 1 for words in seen)
    assert game.counts["failed"] <= 0.05 * game.counts["orders"]
    assert sum(count for keys, count in game.keys.items() if keys <= 3) >= 0.8 * game.keys.total()


def test_the_hidden_table_notices_an_order_that_cannot_be_carried_out():
    hidden, faults = HiddenTableGame(shipped().find("alchemical-machines"), 2, 2), {}

    def control_a_machine(orders, line):
        for times in () if faults else (1, 2):
            game = hidden.true_game(orders.seat)
            game.state.write(orders.miniature, "at", (37, 19.5))
            deed = next(orders_of(game.book).finders[0].legal_orders(game.state.things, orders.miniature))
            line = OrderLine(LineKind.ACT_AT_TARGET, target_of(game.state.things, deed), (deed,) * times)
            *_, carry_out = LineReader(hidden, game, orders.miniature).read(line)
            faults[times] = carry_out()

    hidden.on_an_order = control_a_machine
    hidden.play(last_turn=1)
    assert faults == {1: None, 2: "Control is not legal."}


def test_a_side_that_holds_the_centre_and_leads_is_attacked():
    table = RealTable(*BETRAYAL)
    list(table.lists_of_the_turn())
    table.do("next end-of-turn", "set Ann within6=yes within3=5", "next activation")
    assert max(table.things[seat]["vp"] for seat in (2, 3)) < table.things[1]["vp"]
    assert sum(dist(at, CENTRE) <= 3 for at in table.places(1)) >= 5
    lists = [*table.lists_of_the_turn()]
    on_ann = [one for one in lists if any(line.is_an_attack and 1 in line.target.sides for line in one.lines)]
    assert len(on_ann) > len(lists) / 2
    assert {one.seat for one in on_ann} == {2, 3}


def test_with_secret_roles_the_list_is_the_same_for_any_aim_behind_the_same_walk():
    game = ScriptedGame(*MASQUERADE).game
    finders, things = orders_of(game.book), game.state.things
    (bob,), far = (
        STANDING.of(things[2]),
        max(
            all_standing(things),
            key=lambda one: dist(things[one]["at"], things[STANDING.of(things[2])[0]]["at"]),
        ),
    )
    asked, ends = [], []

    def hunter(situation, request):
        asked.append(now := situation.game.state.things)
        order = finders.finders[0].order_at(now, bob, far)
        ends.append(order.approach(now).legs[-1].points[-1])
        return order

    def stroller(situation, request):
        now = situation.game.state.things
        return (
            HoldPositionDecision(bob)
            if now[bob]["at"] == ends[0]
            else walk_to(finders.plain_walk, now, bob, ends[0])
        )

    def words(bot):
        request = MiniatureOrderRequest(2, finders.finders)
        orders = write_order_list(bot, AutoplayCursor(game, {}, Random(1)), request, has_looked=False)
        return list_in_words(game.book, things, bob, orders.lines)

    assert words(hunter) == words(stroller)
    assert len(asked) == 1


def test_a_line_does_not_name_what_a_duel_tells_only_if_it_is_won():
    game, said = HiddenTableGame(shipped().find("masquerade"), 4, 1), []
    game.on_an_order = lambda orders, line: said.extend(
        list_in_words(game.book, game.app.state.things, orders.miniature, orders.lines)
    )
    game.play()
    assert any("use Guess Who" in words for words in said)
    assert not any("naming" in words for words in said)


def lists_on_a_hidden_table(scenario, seed, last_turn):
    game, found = HiddenTableGame(shipped().find(scenario), GAMES[scenario], seed), []
    game.on_an_order = lambda orders, line: found.append(orders.lines)
    game.play(last_turn)
    return found


def test_a_miniature_that_shoots_goes_on_towards_its_objective_and_does_not_dodge():
    lists = lists_on_a_hidden_table("alliance-and-betrayal", 0, 2)
    headings = [
        (line.heading, lines[-1].heading)
        for lines in lists
        for line in lines
        if line.kind is LineKind.ATTACK_ON_THE_WAY and is_an_objective(lines[-1].heading)
    ]
    assert len(headings) > 10
    assert all(after_the_attack == objective for after_the_attack, objective in headings)


def test_a_miniature_that_cannot_get_to_a_marker_heads_for_one_that_its_list_names():
    table = RealTable(*encounter("slaughter", "line-in-the-sand"), "place B2 31,16")
    table.do(*(f"fall B{number}" for number in (1, 3, 4, 5, 6, 7)), "done")
    *lines, last = table.live.order_list.lines
    assert last.heading in [line.target for line in lines if line.kind is LineKind.ACT_AT_TARGET]


def henchman_alone(strategy, turn, *placings):
    """Bob's Henchman is the last of his crew, and is about to activate in a given turn."""
    lines = [*encounter("slaughter", strategy), *(f"fall B{number}" for number in (1, 3, 4, 5, 6, 7))]
    lines += ["next", "next activation"] * (turn - 1)
    table = RealTable(*lines, *placings)
    return table if table.live.order_list else table.do("done")


def test_a_miniature_keeps_out_of_charge_range_until_it_has_no_turn_to_spare():
    early, late = (henchman_alone("turf-war", turn, "place B2 18,12", "place A7 18,23") for turn in (2, 6))
    assert early.words()[-1].endswith('but go no nearer than 8" to an enemy.')
    assert late.live.order_list.lines[-1].clearance == 0
    enemies = early.places(1)
    early.take(early.live.order_list.lines[-1])
    if early.live.applied_line:
        early.end("short")
    assert 8 <= min(dist(early.at("B2"), at) for at in enemies) < 11


def test_the_hidden_table_stops_a_wary_move_short_of_the_enemy():
    hidden, gaps = HiddenTableGame(shipped().find("malifaux-encounter"), 2, 47), {}

    def walk_south(orders, line):
        for clearance in () if gaps else (0, 8):
            game, south = hidden.true_game(orders.seat), hidden.table.areas["south"]
            game.state.write(orders.miniature, "at", (18, 18))
            reader = LineReader(hidden, game, orders.miniature)
            *_, carry_out = reader.read(OrderLine(LineKind.MOVE, heading=Place(south), clearance=clearance))
            assert carry_out() is None
            enemies = STANDING.of(reader.things[1])
            gaps[clearance] = min(dist(reader.at, reader.things[one]["at"]) for one in enemies)

    hidden.on_an_order = walk_south
    hidden.play(last_turn=1)
    assert gaps[0] < 8 < gaps[8]


def test_in_the_last_turns_a_gun_fires_on_its_way_to_the_objective():
    lines = [*encounter("slaughter", "turf-war"), *(f"fall B{number}" for number in range(2, 8))]
    table = RealTable(*lines, *["next", "next activation"] * 4, "place B1 18,6", "place A4 18,14")
    attack = (table if table.live.order_list else table.do("done")).attack_line()
    assert (attack.kind, is_an_objective(attack.heading)) == (LineKind.ATTACK_ON_THE_WAY, True)


def test_in_the_last_turn_no_attack_keeps_a_miniature_from_the_place_that_scores():
    table = henchman_alone("turf-war", 6, "place B2 18,11", "place A4 18,15")
    attacks = [line for line in table.live.order_list.lines if line.is_an_attack]
    assert attacks
    assert all(line.must_arrive for line in attacks)
    assert "and still end" in table.words()[0]


def test_a_side_that_is_behind_in_kills_closes_in_on_an_enemy_who_stands_still():
    lines = [*encounter("slaughter", "slaughter"), "fall B3", "kill Bob by Ann minion 4"]
    lasts = [orders.lines[-1] for orders in RealTable(*lines).lists_of_the_turn()]
    assert {(type(line.heading), line.clearance) for line in lasts} == {(Enemies, 0)}


def test_enter_rolls_one_attack_for_a_line_that_also_moves():
    lines = [*encounter("slaughter", "turf-war"), *(f"fall B{number}" for number in range(2, 8))]
    table = RealTable(*lines, *["next", "next activation"] * 4, "place B1 18,6", "place A4 18,14")
    table.take((table if table.live.order_list else table.do("done")).attack_line())
    assert next(one.times for one in table.live.line_outcomes() if one.result == "roll") == 1


def test_a_miniature_that_is_found_dead_in_its_own_go_was_killed_by_the_only_rival():
    table = face_to_face()
    table.game.play(*loss_commands(table.game, table.token("B2")))
    assert table.things[1]["slain"] > 0


def test_an_escort_goes_ahead_of_its_wagon_to_where_that_is_bound():
    last = henchman_alone("supply-wagon", 1).words()[-1]
    assert re.search('within 5" of the centre|head there', last)
    assert "no nearer" not in last


def test_enemies_that_the_estimate_has_put_on_one_spot_are_not_imagined_to_be_engaged():
    game = ScriptedGame(*MASQUERADE, "place B1 16,16", "place C1 16,16", "place D1 16.5,16").game
    (bob,), engagers = STANDING.of(game.state.things[2]), []

    def bot(situation, request):
        engagers.append(situation.game.state.things[bob]["engaged_by"])
        return HoldPositionDecision(bob)

    request = MiniatureOrderRequest(2, orders_of(game.book).finders)
    Imagination(bot, AutoplayCursor(game, {}, Random(1)), request).activation()
    assert engagers == [()]


def test_a_miniature_that_drops_a_marker_moves_on_to_where_there_is_room_for_another():
    drops = [
        line
        for lines in lists_on_a_hidden_table("masquerade", 7, 3)
        for line in lines
        if line.deeds and line.deeds[0].finder.spec.drops
    ]
    assert any(isinstance(line.heading, RoomForAMarker) for line in drops)
    assert any(isinstance(line.target, RoomForAMarker) for line in drops)


def test_a_host_with_two_guests_in_range_questions_both_in_one_activation():
    hidden = HiddenTableGame(shipped().find("masquerade"), 4, 40).play(last_turn=2)
    turns = [
        past.before.things[GAME]["turn"]
        for past in hidden.app.done
        for move in past.step.moves
        if move.action == "guess" and past.before.things[GAME]["phase"] == "activation"
    ]
    assert len(turns) > len({*turns})
    assert not hidden.failures


def test_the_app_flips_for_one_action_of_two_and_the_bot_then_gives_a_new_list():
    for seed in range(1, 30):
        table = RealTable(
            f"new masquerade Ann Bob Cy Dee seed={seed}", *MASQUERADE[1:], "place A1 18,21", "place C1 18,15"
        )
        if (orders := table.live.order_list) and orders.lines[0].kind is LineKind.ACT_AND_THINK:
            break
    assert table.words()[0].startswith('If it is already within 6" of')
    table.take(orders.lines[0])
    table.end("roll")
    while table.live.awaited_choice():
        table.live.choose(fight_question(table.game).answers[0][1])
        table.settle()
    assert acting(table.things)[:2] == (orders.miniature, 1)
    assert table.live.order_list.miniature == orders.miniature


# The answers


def test_an_attack_that_applies_brings_its_target_within_reach_and_a_kill_takes_it_off():
    table = face_to_face()
    far = table.token("A7")
    assert dist(table.at("A7"), table.at("B2")) > 8
    table.take(table.attack_line(), far)
    table.end("done")
    assert table.things[far]["down"]
    assert dist(table.things[far]["at"], table.at("B2")) <= 2.1
    assert table.things[2]["slain"] == 4


def test_a_charge_that_does_not_apply_pushes_the_enemy_back():
    table = face_to_face()
    assert table.attack_line().kind is LineKind.CHASE
    table.take(table.live.order_list.lines[-1])
    assert dist(table.at("A4"), (18, 18)) > 4


def test_the_app_flips_by_the_kit_and_a_player_cheats_from_a_real_hand():
    for steps in range(20):
        table = face_to_face()
        table.game.seed += steps
        table.take(table.attack_line(), table.token("A4"))
        table.end("roll")
        if table.live.awaited_choice():
            break
    question = fight_question(table.game)
    assert (question.seat, question.hand, question.is_from_a_real_hand) == (1, None, True)
    table.live.choose(question.answers[1][1])
    assert "Ann's Minion-1 (A4) cheats with Red Joker." in log_of(table)
    assert any("flips" in line for line in log_of(table))


def test_a_bot_keeps_a_secret_hand_and_cheats_a_real_flip_with_its_lowest_card_that_will_do():
    table = face_to_face()
    hand = DUEL_HAND.of(table.things[2])
    assert len(hand) == 6
    assert View(table.game, 1).as_json()["table"]["hands"] == {
        "Bob": {"count": 6, "cards": None, "discards": []}
    }
    assert table.live.ask_to_cheat(2, hand[-1] + 1) is None
    assert table.live.ask_to_cheat(2, hand[2]) == hand[2]
    assert len(View(table.game, REFEREE).as_json()["table"]["hands"]["Bob"]["cards"]) == 5
    assert table.live.order_list
    list(table.lists_of_the_turn())
    table.do("next", "next activation")
    assert len(DUEL_HAND.of(table.things[2])) == 6


def test_a_kill_in_a_persons_go_is_theirs_and_shows_where_they_are():
    table = RealTable(*encounter("slaughter", "slaughter"), "place B4 3,18")
    table.game.play(*loss_commands(table.game, table.token("B4")))
    table.settle()
    assert table.things[1]["slain"] == 4
    assert min(dist(at, (3, 18)) for at in table.places(1)) <= 12


def test_a_list_is_dropped_when_its_miniature_is_and_an_old_answer_is_refused():
    table = RealTable(*MACHINES).do("done")
    orders = table.live.order_list
    table.do(f"fall {table.things[orders.miniature]['label']}")
    assert table.live.order_list.miniature != orders.miniature
    with pytest.raises(IllegalCommand, match="no longer in hand"):
        table.live.apply_line(
            OrderLine(LineKind.MOVE, heading=Place(orders_of(table.game.book).table.areas["nw"]))
        )


def test_watching_plays_a_waiting_list_by_the_map():
    table = RealTable(*MACHINES).do("done")
    table.live.resolver = AUTOMATIC
    play_on(table.live)
    assert (table.live.order_list, table.things[0]["active"]) == (None, 1)


# The estimate


def test_a_person_is_assumed_to_send_one_miniature_to_the_objective_in_each_go():
    table = RealTable(*BETRAYAL)
    before = table.places(1)
    table.do("done")
    nearer = [dist(was, CENTRE) - dist(now, CENTRE) for was, now in zip(before, table.places(1), strict=True)]
    assert nearer[0] > 6
    assert not any(nearer[1:])
    list(table.lists_of_the_turn())
    assert all(
        dist(was, CENTRE) - dist(now, CENTRE) > 6 for was, now in zip(before, table.places(1), strict=True)
    )


def test_scoring_facts_correct_the_map_both_ways():
    table = RealTable(*BETRAYAL, "place B1 centre", "place B2 centre").do("next end-of-turn")
    table.do("set Ann within6=yes within3=2", "set Bob within6=no within3=0")
    assert sum(dist(at, CENTRE) <= 3 for at in table.places(1)) == 2
    assert all(dist(at, CENTRE) > 6 for at in table.places(2))


def test_the_map_goes_on_suggesting_a_fact_unless_a_person_has_answered_it_in_this_turn():
    table = ScriptedGame(*encounter("turf-war", "turf-war"), "next", "next activation")
    table.do("set Ann across=5", "next", "next activation", "place A1 18,3", "place B1 18,30")
    while table.view()["turn"] < 6:
        table.do("next", "next activation")
    table.do("set Bob across=3")
    while not table.view()["over"]:
        table.do("next")
    assert [table.view()["players"][name]["across"] for name in ("Ann", "Bob")] == [1, 3]


def test_a_count_of_markers_puts_them_on_the_map_and_takes_them_off():
    table = RealTable(
        "new masquerade Ann Bob Cy seed=1",
        "lay-table miniatures",
        "next initiative",
        "order Ann Bob Cy",
        "next",
    )
    for count in (2, 1):
        markers = View(table.do(f"set Ann markers={count}").game, TABLE).as_json()["table"]["markers"]
        assert [one["owner"] for one in markers] == ["Ann"] * count


def test_a_recorded_action_puts_a_miniature_at_its_place_or_gives_it_the_marker():
    assert dist(RealTable(*MACHINES).do("control Ann Sage south").at("A1"), (24, 31)) <= 1
    table = RealTable(*encounter("treasure-hunt", "slaughter")).do("pickup Ann")
    carrier = table.things[table.token("T1")]["carrier"]
    assert dist(table.things[carrier]["at"], (18, 18)) <= 1
    assert table.do("drop Ann").things[table.token("T1")]["carrier"] is None


def test_the_estimate_and_the_list_outlast_a_resume_and_an_undo():
    table = RealTable(*BETRAYAL)
    start = table.places(1)
    words, places = table.do("done").words(), table.places(1)
    journal = save_new(copy := table.game.restarted(table.game.seed))
    for past in table.game.done:
        copy.adopt(past.step)
    seat_at_the_start(copy, table.game.settings.bots, alone=True)
    journal.close()
    table.take(table.live.order_list.lines[-1])
    for _ in range(table.live.steps_to_undo()):
        table.game.undo()
    assert (table.words(), table.places(1)) == (words, places)
    for _ in range(table.live.steps_to_undo()):
        table.game.undo()
    assert table.places(1) == start != places
    with open_saved(journal.path) as opened:
        table.game, table.live = opened.game, live_game(opened.game)
        table.settle()
        assert (table.words(), table.places(1)) == (words, places)

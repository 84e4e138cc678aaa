"""What all 24 faces of the Betrayal cards share: a phase, a holder, a target and the discards."""

from typing import NamedTuple

import pytest

from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.commands.language import parse_viewer
from gm_assist.engine.views.view import View
from gm_assist.mechanics.cards.faces import HandView
from tests.scenario_data.alliance import JOINT, PHASES, column, game, hand, log, piles, suited

ROLLS = ("activation", "morale")
ANY = tuple(PHASES)
ANNOUNCED = tuple(PHASES[PHASES.index("announce") :])


class Face(NamedTuple):
    """As Ann plays it, while she and Bob name each other and Cy names Dee."""

    card: str
    name: str
    phases: tuple[str, ...] = ("activation",)
    words: str = ""
    target: str = ""
    model: str = ""
    before: tuple[str, ...] = ()

    def line(self, target=None):
        return f"play Ann {self.card} {self.target if target is None else target} {self.model}"

    def table(self, phase=None, hands="app", holder="Ann"):
        phase = phase or self.phases[-1]
        table = game(phase, f"{holder}={self.card}", f"{JOINT} Cy=Dee", f"hands={hands}")
        return table.do(*self.before) if phase in self.phases else table


FACES = [
    Face("2S", "Counter", words="makes the attack instead"),
    Face("2H", "Misdirection", words="new target for a ranged attack"),
    Face("3S", "Power Play", ("announce",), "Cy now names Ann", "Cy"),
    Face("3D", "Tripwires", words="A model about to move has half its Movement"),
    Face("4S", "Coup de Grâce", words="Down with 3+ Blood Markers goes Out of Action"),
    Face("4C", "Revenge", words="+2 Dice", target="Cy", before=("kill Ann by Cy",)),
    Face("5S", "Saboteur", words="An enemy about to move has half its Movement"),
    Face("5H", "Bad Luck", ROLLS, "−1 Dice"),
    Face("6S", "Oh No You Don't", words="Retreat is cancelled"),
    Face("6D", "Valuable Lives", ("end-of-turn",), "10 Ducats"),
    Face("7S", "Hesitation", words="Charge is cancelled"),
    Face("7C", "Malediction", words="+2 Injury Dice"),
    Face("8S", "Double-Cross", ANNOUNCED, "names nobody"),
    Face("8H", "Bribe", ANY, "Cy gains 1 VP", "Cy"),
    Face("9S", "Triple-Cross", ANNOUNCED, "Dee now names Ann", "Dee"),
    Face("9D", "Bribe", ANY, "Cy gains 1 VP", "Cy"),
    Face("10S", "Con", ANNOUNCED, "Bob loses 1 VP", before=("vp Bob +1",)),
    Face("10C", "Large Bribe", ANY, "Cy gains 2 VP", "Cy"),
    Face("JS", "Sure Thing", ROLLS, "+3 Dice"),
    Face("JH", "Good Luck", ROLLS, "+1 Dice"),
    Face("QS", "Flee!", ("morale",), "Cy fails", "Cy"),
    Face("QD", "Hold On!", ("morale",), "rolled again", "Bob", before=("morale Bob fail",)),
    Face("KS", "Greedy Bastard", ("end-of-turn",), "you 2 and your ally 0"),
    Face("KC", "Inglorious", ANY, "Cy's Priest", "Cy", "Priest"),
]
TARGETED = [face for face in FACES if face.target]
DRAWN = PHASES[PHASES.index("alliances") :]


def each(faces):
    return pytest.mark.parametrize("face", faces, ids=lambda face: face.card)


either_way = pytest.mark.parametrize("hands", ["app", "table"])


@each(FACES)
@either_way
def test_a_card_is_announced_and_goes_from_the_hand_to_the_discards_in_each_of_its_phases(face, hands):
    for phase in (phase for phase in DRAWN if phase in face.phases):
        table = face.table(phase, hands)
        deck, earlier = piles(table)[0], table.game.serial
        table.do(face.line())
        news = " ".join(line.text for line in seen_by(table, "table").log.since(earlier))
        assert f"{face.name} ({'coup' if face.card.endswith('S') else 'ruse'})" in news
        assert face.words in news
        assert (column(table, "hand_count")[0], piles(table)) == (1, (deck, 1))
        assert hands == "table" or face.card not in hand(table, "Ann")


@each(FACES)
@either_way
def test_a_card_is_refused_outside_its_phases(face, hands):
    table = face.table("alliances", hands).do("vp Bob +1")
    for phase in [*DRAWN, "initiative", "draw"]:
        assert table.view()["phase"] == phase
        if face.phases not in (ANY, ANNOUNCED) and phase not in face.phases:
            message = table.refused(face.line())
            assert face.name in message and "only" in message
        elif phase not in face.phases:
            assert "need" in table.refused(face.line())
        table.do("next")
    assert "during a turn" in table.do("finish").refused(face.line())
    assert "over" in table.do("next").refused(face.line())


@each([face for face in FACES if face.phases == ANY])
@pytest.mark.parametrize("phase", ["initiative", "draw"])
def test_a_card_for_any_phase_can_be_kept_for_the_start_of_the_next_turn(face, phase):
    assert face.words in log(face.table().do(f"next {phase}", face.line()))


@each(FACES)
def test_a_card_that_is_not_held_is_refused_even_by_force(face):
    table = face.table(holder="Dee")
    assert "own hand" in table.refused(face.line())
    assert "own hand" in table.refused(f"force {face.line()}")


@each(FACES)
@either_way
def test_a_card_among_the_discards_cannot_be_played(face, hands):
    table = face.table(hands=hands).do(face.line())
    assert "discards" in table.refused(face.line())
    if hands == "app":
        assert "discards" in table.refused(f"force {face.line()}")


def test_a_real_card_wins_over_a_slip_that_put_it_among_the_discards():
    table = FACES[0].table(hands="table").do(FACES[0].line())
    assert '"force"' in table.refused(FACES[0].line())
    view = table.do(f"force {FACES[0].line()}").view()
    assert [line for line in view["log"] if "The real card wins" in line]
    assert (view["discard_count"], view["players"]["Ann"]["hand_count"]) == (2, 0)


@each(FACES)
def test_a_real_card_needs_a_player_who_holds_at_least_one(face):
    assert "no cards" in face.table(hands="table").do("give Ann Dee 2").refused(face.line())


@each(TARGETED)
@either_way
def test_a_target_is_another_player_who_is_still_in_the_game(face, hands):
    table = face.table(hands=hands)
    assert "another player" in table.refused(face.line("Ann"))
    assert "Zed" in table.refused(face.line("Zed"))
    assert table.refused(f"play Ann {face.card}")
    table.do(f"flee {face.target}")
    assert "out of the game" in table.refused(face.line())


@each([face for face in FACES if not face.target])
def test_a_card_without_a_target_takes_none(face):
    assert "not expected" in face.table().refused(face.line("Cy"))


@each([face for face in FACES if face.phases in (("activation",), ROLLS) and not face.target])
def test_an_effect_on_the_table_changes_nothing_but_the_cards(face):
    table = face.table("activation")
    before = table.view()
    before["players"]["Ann"]["hand_count"] -= 1
    assert table.do(face.line()).view() | {"log": []} == before | {"log": [], "discard_count": 1}


@each(FACES)
def test_a_hand_says_what_a_card_is_for_its_holder_and_whether_it_can_be_played_now(face):
    def held(table):
        return next(held for held in HandView(seen_by(table, "Ann")).hand(1) if held.card == face.card)

    table = face.table()
    card, side = held(table), "coup" if face.card.endswith("S") else "ruse"
    assert (card.side, card.name, card.closed) == (side, face.name, None)
    assert card.text and held(table.do("finish")).closed


def seen_by(table, viewer):
    return View(table.game, parse_viewer(table.game, split_words(viewer)))


def test_a_card_changes_its_meaning_with_its_holder():
    table = game("activation", "Ann=JH,JS").do("give Ann Bob JH JS", "play Bob JH")
    assert "Sure Thing (coup)" in log(table)
    assert "Good Luck (ruse)" in log(table.do("play Bob JS"))


def test_the_spare_suit_is_a_ruse_for_all_three_players():
    table = game("activation", "Ann=7C Bob=JC Cy=5C", players=3)
    assert log(table.do("play Ann 7C", "play Bob JC", "play Cy 5C")).count("(ruse)") == 3


@either_way
@pytest.mark.parametrize("card", ["AS", "1S", "11H", "KX", "K", "joker"])
def test_only_the_48_are_betrayal_cards(card, hands):
    assert "not a Betrayal card" in game("activation", options=f"hands={hands}").refused(f"play Ann {card}")


@pytest.mark.parametrize("card", ["10h", "TH", "th", "10♥"])
def test_a_card_can_be_spelt_in_several_ways(card):
    assert column(game("activation", "Ann=10H").do(f"play ann {card} b"), "vp") == [0, 2, 0, 0]


@either_way
def test_no_card_is_played_during_set_up(hands):
    table = suited(f"hands={hands}")
    assert "during a turn" in table.refused("play Ann 8H Bob")
    assert "first turn" in table.refused("force play Ann 8H Bob")


def test_force_plays_a_card_outside_its_phase_and_says_so():
    table = game("morale", "Ann=7S").do("force play Ann 7S")
    assert "overruled" in log(table) and piles(table)[1] == 1


def test_a_warband_that_fled_plays_no_card():
    table = game("activation", options="hands=table").do("flee Ann")
    assert "out of the game" in table.refused("play Ann 7S")


@pytest.mark.parametrize("line", ["play Ann QS Cy", "play Ann 8S", "play Ann 10H Ann"])
def test_a_refusal_for_another_reason_does_not_tell_whether_the_card_is_held(line):
    card = line.split()[2]
    assert len({game("activation", f"{holder}={card}").refused(line) for holder in ("Ann", "Bob")}) == 1


def test_the_refusal_of_a_card_not_held_does_not_tell_where_it_is():
    places = ["Bob=JS", "Cy=JS", ""]
    assert len({game("activation", cards).refused("play Ann JS") for cards in places}) == 1

"""What self-play finds that cards are worth."""

from gm_assist.bots.learned.survey import SelfPlayVpAverager
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.bots.bot_games import paid_to_others_by
from tests.scripted_game import shipped


def test_a_survey_finds_what_the_cards_pay():
    book = shipped().find("alliance-and-betrayal")
    runner = GameSimulator(book, make_setup(book, None, 1, ["random"], [], model="odds"))
    survey = SelfPlayVpAverager(book)
    for number in range(4):
        survey.follow(game := runner.playout(number))
        runner.play(game, number)
    found = {heading: mean for (role, heading, _), mean in survey.means() if not role}
    assert found[paid_to_others_by("Large Bribe")] > found[paid_to_others_by("Bribe")] > 0

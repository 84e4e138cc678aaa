"""What holds in every game of every scenario: secrets are kept, undo is exact, a save is the game."""

import copy
import random
from functools import cache

import pytest

from gm_assist.engine.actions import Command
from gm_assist.engine.forms import Form
from gm_assist.engine.language import complete
from gm_assist.engine.menus import Menu
from gm_assist.engine.questions import Question
from gm_assist.engine.redraw import redraw
from gm_assist.engine.sight import TABLE
from gm_assist.engine.views import View
from gm_assist.errors import Refusal
from gm_assist.journal.journal import Journal
from tests.random_games import (
    RandomGame,
    everything_in,
    play_to_the_end,
    random_answer,
    state_of,
    twin,
    viewers,
)
from tests.table import Table, library_of, shipped

every_scenario = pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))


@cache
def moments(book, seed):
    """A few points of one random game, the last among them."""
    history = [twin(game) for game in RandomGame(book, seed).steps()]
    return [*random.Random(seed).sample(history[:-1], min(2, len(history) - 1)), history[-1]]


def redraws(book, seeds):
    for seed in seeds:
        for game in moments(book, seed):
            for viewer in viewers(game):
                yield game, redraw(game, viewer, seed + 1000), viewer


def secrets_in(game):
    things = game.state.things
    return [
        things[thing][field.name]
        for owner, field in game.book.stored
        if field.seen != "all"
        for thing in (viewers(game)[1:] if owner == "player" else [0])
    ]


def shown_to(game, viewer):
    """All that screens and scripts can show this viewer."""
    view, menu, seats = View(game, viewer), Menu(game, viewer), viewers(game)[1:]
    actions = game.book.actions.values()
    mine = [action for action in actions if menu.is_private(action) == (viewer != TABLE)]
    stubs = ["", *(f"{action.name} {rest}" for action in actions for rest in ("", "x ", "x="))]
    return {
        "view": view.as_json(),
        "log": view.log(None),
        "ledger": view.ledger(),
        "notes": [view.now(), view.reminders(), view.ending()],
        "seats": [(view.tags(seat), view.briefing(seat), view.verdict(seat)) for seat in seats],
        "help": [view.in_play(*member) for member in game.book.in_play],
        "undo labels": [past.play.label for past in game.done],
        "menu": [menu.entries(), menu.owed(), menu.awaited(), menu.defaults(), menu.following_player()],
        "forms": [questions(game, viewer, action) for action in mine],
        "completions": [complete(game, stub) for stub in stubs] if viewer == TABLE else None,
        "refusals": [(command, refusal_of(game, command)) for command in candidates(game, viewer)],
    }


def questions(game, viewer, action):
    rng, asked = random.Random(game.serial), []
    try:
        form = Form(game, viewer, action)
        while isinstance(form.step, Question):
            asked.append(form.step)
            if not (answer := random_answer(form.step, rng)):
                break
            form.answer(*answer)
    except Refusal as refusal:
        asked.append(str(refusal))
    return asked


def candidates(game, viewer):
    """Commands, legal or not, that carry no secret. Each viewer tries different ones."""
    rng, things = random.Random(f"{game.serial}/{viewer}"), game.state.things
    for action in game.book.actions.values():
        if any(param.secret and not param.chance for param in action.params):
            continue
        tried = []
        for forced in (False, False, False, True):
            args = {}
            for param in action.params:
                if not param.secret and (options := param.options(things, args)):
                    args[param.name] = rng.choice(options)
            if (command := Command(action.name, args, forced)) not in tried:
                tried.append(command)
        yield from tried


def refusal_of(game, command):
    try:
        twin(game).play(command)
    except Refusal as refusal:
        return type(refusal), str(refusal), getattr(refusal, "forceable", None)
    return None


def check_secrecy(book, seeds):
    for game, other, viewer in redraws(book, seeds):
        assert shown_to(other, viewer) == shown_to(game, viewer), f"seed {game.seed}, viewer {viewer}"


def check_undo(book, seed):
    """Keeps its own stack of states, which the game's has to match at every step."""
    playing = RandomGame(book, seed)
    game, states, notices = playing.game, [state_of(playing.game)], []
    for _ in playing.steps():
        depth = len(game.done)
        if depth and game.done[-1].serial == game.serial:
            states[depth:] = [state_of(game)]
        assert state_of(game) == states[depth]
        assert game.notices[: len(notices)] == notices
        notices = list(game.notices)
    for depth in reversed(range(len(game.done))):
        game.undo()
        assert state_of(game) == states[depth]
    with pytest.raises(Refusal):
        game.undo()
    for state in states[1:]:
        game.redo()
        assert state_of(game) == state
    with pytest.raises(Refusal):
        game.redo()
    assert game.notices[: len(notices)] == notices


def check_reopening(book, seed, path):
    """The reopened game takes over from the live one, so a save of a resumed game is checked too."""
    playing = RandomGame(book, seed)
    journal = Journal.create(path, playing.game)
    for most in (20, 100):
        with journal:
            live = playing.played(most)
        journal = Journal.open(path)
        assert journal.notice is None
        expected, found = everything_in(live), everything_in(journal.game)
        assert found == expected
        playing.game = journal.game
    journal.close()


@every_scenario
def test_random_games_are_varied(book):
    games = [RandomGame(book, seed).played() for seed in range(60)]
    moves = [move for game in games for past in game.done for move in past.play.moves]
    views = [View(game, TABLE) for game in games]
    seats = book.scenario.players
    assert {move.action for move in moves} == set(book.actions)
    assert any(move.forced for move in moves)
    assert {len(view.seats) for view in views} == set(range(seats.min, seats.max + 1))
    assert len({(view.refereed, view.real_cards) for view in views}) == 4
    assert sum(view.over for view in views) > 30
    assert len({view.ending() for view in views if view.over}) > 2
    assert len({len(view.winners) for view in views if view.over}) > 1


@every_scenario
def test_a_random_game_repeats_with_its_seed(book):
    for seed in range(6):
        assert everything_in(RandomGame(book, seed).played()) == everything_in(moments(book, seed)[-1])


@every_scenario
@pytest.mark.parametrize("first", [0, 15, 30])
def test_redrawing_what_a_viewer_cannot_know_changes_nothing_they_are_shown(book, first):
    check_secrecy(book, range(first, first + 15))


@every_scenario
def test_a_redraw_has_other_secrets_and_a_fresh_seed_and_can_be_played_to_the_end(book):
    changed = []
    for game, other, _ in redraws(book, range(15)):
        changed.append(secrets_in(other) != secrets_in(game))
        before = state_of(game)
        assert other.seed != game.seed
        assert not other.settings
        assert play_to_the_end(other, random.Random(0))
        assert state_of(game) == before
    assert sum(changed) > len(changed) / 3 or not book.has_secrets


@every_scenario
def test_a_redraw_owes_nothing_to_the_real_secrets(book):
    for game, other, viewer in redraws(book, range(15)):
        assert secrets_in(redraw(other, viewer, 7)) == secrets_in(redraw(game, viewer, 7))


@every_scenario
def test_undo_and_redo_restore_the_state_exactly(book):
    for seed in range(40):
        check_undo(book, seed)


@every_scenario
def test_a_reopened_journal_equals_the_live_game(book, tmp_path):
    for seed in range(20):
        check_reopening(book, seed, tmp_path / f"{seed}.jsonl")


def a_leaky_log(actions):
    del actions["target"]["do"][0]["tell"]


def a_leaky_refusal(actions):
    actions["kill"]["needs"] = {"Not that one.": "killer == None or killer.role != 'outcast'"}


def a_leaky_menu(actions):
    actions["guess"]["args"]["guest"]["offer"] = "guest.role != 'arcanist'"


@pytest.mark.parametrize("leak", [a_leaky_log, a_leaky_refusal, a_leaky_menu])
def test_the_secrecy_check_notices(leak):
    document = copy.deepcopy(shipped().find("masquerade").document)
    leak(document["actions"])
    with pytest.raises(AssertionError, match="viewer"):
        check_secrecy(library_of(document).find("masquerade"), range(15))


def masquerade(*lines, deal="Bob=arcanist Cy=neverborn Dee=outcast Eve=arcanist"):
    opening = ["new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next", f"deal {deal}"]
    return Table(*opening, "next activation", *lines).game


def redrawn_roles(game, viewer, seat):
    return {View(redraw(game, viewer, seed), seat).value(seat, "role") for seed in range(60)}


COSTUMES = {"arcanist", "guild", "neverborn", "resurrectionist", "outcast"}


def test_a_redraw_reaches_every_costume_that_the_viewer_cannot_rule_out():
    game = masquerade()
    assert redrawn_roles(game, TABLE, 2) == COSTUMES
    assert redrawn_roles(game, 3, 2) == COSTUMES - {"neverborn"}
    assert redrawn_roles(game, 3, 3) == {"neverborn"}


def test_a_redraw_respects_a_wrong_guess():
    assert redrawn_roles(masquerade("guess Bob outcast"), TABLE, 2) == COSTUMES - {"outcast"}


def test_a_redraw_respects_a_promotion_and_a_win_that_did_not_come():
    game = masquerade("kill Ann", deal="Bob=arcanist Cy=resurrectionist Dee=outcast Eve=arcanist")
    assert redrawn_roles(game, TABLE, 2) == COSTUMES - {"guild", "neverborn"}


def test_games_that_differ_only_in_secrets_redraw_alike():
    one = masquerade("guess Cy guild")
    two = masquerade("guess Cy guild", deal="Bob=arcanist Cy=outcast Dee=guild Eve=resurrectionist")
    assert secrets_in(one) != secrets_in(two)
    for viewer in (TABLE, 1, 2):
        assert secrets_in(redraw(one, viewer, 5)) == secrets_in(redraw(two, viewer, 5))


def test_why_a_player_lost_does_not_give_away_who_killed_them():
    def ended(deal):
        opening = ["new masquerade Ann Bob Cy Dee seed=1", "host Ann", "next", f"deal Bob=arcanist {deal}"]
        return View(Table(*opening, "force kill Bob by Cy", "force finish", "next").game, TABLE)

    one, two = ended("Cy=guild Dee=outcast"), ended("Cy=outcast Dee=guild")
    assert 2 in one.winners or one.verdict(2) == two.verdict(2)  # only a win may disclose it

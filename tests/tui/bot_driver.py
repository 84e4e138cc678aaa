"""Opens the app on a game with bots, and presses keys in a way that waits for the bots and for workers."""

import asyncio

from gm_assist.session.seats import seat_at_the_start
from tests.tui.driver import app_for


def with_bots(lines, *seats, kind="random", alone=False):
    app = app_for(*lines)
    seat_at_the_start(app.journal.game, dict.fromkeys(seats, kind), alone=alone)
    return app


def is_busy(app):
    in_background = any(worker.name == "in_background" and not worker.is_finished for worker in app.workers)
    return in_background or bool((bots := app.bots()) and (bots.running or bots.thinking))


async def press(user, *keys):
    """Press each key, and then wait until whatever it started is over and its result has reached
    the screen.
    """
    for key in keys:
        await user.press(key)
        while True:
            while is_busy(user.app):
                await asyncio.sleep(0.005)
            await user.app.keys_taken()  # a worker's result is handed over in a message
            if not is_busy(user.app):
                break

"""Words the message that a user sees when the program crashes because of a bug of its own.

Values may be secrets, so neither the local variables nor the error's own message are ever shown.
"""

import traceback
from pathlib import Path

from gm_assist import __version__


def crash_message(error: BaseException | None) -> str:
    """Return a message that names a crash's type and place, and says how to resume. `error` may be
    unknown.
    """
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    in_package = [
        frame for frame in frames if Path(frame.filename).is_relative_to(Path(__file__).parent)
    ] or frames
    where = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in in_package[-1:])
    cause = f" ({type(error).__name__}{where})" if error else ""
    return (
        f"gm-assist {__version__} stopped because of a fault of its own{cause}.\n"
        'A saved game has every command that was accepted: "gm-assist resume" goes on with it.'
    )

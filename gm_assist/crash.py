"""What a user is told when the program itself is at fault.

Values may be secrets, so neither the local variables nor the error's own message are ever shown.
"""

import traceback
from pathlib import Path

from gm_assist import __version__


def crash_message(error: BaseException | None) -> str:
    """With None, the error is not known."""
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(Path(__file__).parent)] or frames
    where = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in own[-1:])
    cause = f" ({type(error).__name__}{where})" if error else ""
    return (
        f"gm-assist {__version__} stopped because of a fault of its own{cause}.\n"
        'A saved game has every command that was accepted: "gm-assist resume" goes on with it.'
    )

"""The record of a game, which the umpire reads one command at a time."""

from collections import Counter


class Foul(AssertionError):
    """A game has broken a rule."""


class EndOfRecord(Exception):
    """The umpire has read every command."""


def require(holds, foul):
    if not holds:
        raise Foul(foul)


def option(words, name, default=None):
    """Return the value of a command's `name=value` word."""
    return next((word.partition("=")[2] for word in words if word.startswith(name + "=")), default)


def point(word):
    x, y = word.split("/")
    return float(x), float(y)


class Record:
    """A game's commands, the place that the umpire has reached in them, and a tally of what it checked."""

    def __init__(self, moves):
        self.moves = [move for move in moves if move[0][0] != "why"]  # a bot's reasons change nothing
        self.read, self.checked = 0, Counter()

    def peek(self, beyond=0):
        """Return the words of the next command, or of one so many beyond it, and leave it unread."""
        if self.read + beyond >= len(self.moves):
            raise EndOfRecord
        return self.moves[self.read + beyond][0]

    def take(self, name=None):
        """Read the next command. If the rules call for a certain command, give its name."""
        words = self.peek()
        self.read += 1
        self.checked["commands"] += 1
        require(name in (None, words[0]), f"the rules call for `{name}` here")
        return words

    def so_far(self, name):
        """Return the words of every command of this name that has been read."""
        return [words for words, _ in self.moves[: self.read] if words[0] == name]

    def view(self):
        """Return the referee's view after the command that was read last."""
        return self.moves[self.read - 1][1]()

    def whereabouts(self):
        latest = (" ".join(words) for words, _ in self.moves[max(self.read - 6, 0) : self.read])
        return f"move {self.read - 1}, the last of: {'; '.join(latest)}"

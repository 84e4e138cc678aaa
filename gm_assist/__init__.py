"""A terminal game-master assistant for tabletop miniatures games."""

__version__ = "0.2.0"

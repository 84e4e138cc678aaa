"""The bounds on a scenario file, all well above real use. `docs/scenario-format.md` states them."""

LARGEST_FILE = 2_000_000
DEEPEST_FILE = 64
MOST_ENTRIES = 500
"""In one list or object."""
MOST_VALUES = 30_000
MOST_PROBLEMS = 100
MOST_FILES, DEEPEST_BUILD = 40, 8
"""That one scenario is built from, by `use` and `extend`."""

MOST_PLAYERS = 12
MOST_PIECES = 200
"""Of one kind."""
MOST_KINDS = 10
MOST_FIELDS = 200
"""Of the game, a player or a kind of piece."""
MOST_ARGUMENTS = 8
LONGEST_LIST = 200
LARGEST = 1_000_000
LONGEST_LEDGER = 10_000
LONGEST_WORDING = 4000

LONGEST_SOURCE = 2000
LONGEST_QUOTE = 200
DEEPEST_EXPRESSION = 40
LONGEST_CHAIN = 12
"""Of fields that are each worked out from the next."""
MOST_EXPRESSIONS = 10_000

# Work is counted in steps, as if every list were as long as it can be.
COSTLIEST_EXPRESSION = 200_000
COSTLIEST_FILE = 3_000_000
COSTLIEST_COMMAND = 50_000_000

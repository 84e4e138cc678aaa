"""Where the tests find their files."""

from pathlib import Path

TESTS = Path(__file__).parent
CHECKOUT = TESTS.parent


DOCS = CHECKOUT / "docs"

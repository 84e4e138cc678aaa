"""The paths of two small scenarios whose true chances are known."""

from tests.paths import CHECKOUT

RAFFLE = str(CHECKOUT / "benchmarks" / "planted" / "raffle.json")
CONSOLATION = str(CHECKOUT / "benchmarks" / "planted" / "consolation.json")

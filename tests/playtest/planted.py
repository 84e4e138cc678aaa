"""The paths of three small scenarios whose true chances are known."""

from tests.paths import CHECKOUT

RAFFLE = str(CHECKOUT / "benchmarks" / "planted" / "raffle.json")
CONSOLATION = str(CHECKOUT / "benchmarks" / "planted" / "consolation.json")
HUNT = str(CHECKOUT / "benchmarks" / "planted" / "hunt.json")

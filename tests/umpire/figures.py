"""The umpire's own figures for the stand-in miniatures of each game."""

from dataclasses import dataclass, replace

CONTACT = 0.1
"""Two bases count as touching if they are no more than this many inches apart."""


def radius(millimetres):
    return millimetres / 25.4 / 2


@dataclass(frozen=True)
class Weapon:
    range: float
    skill: int
    damage: tuple = ()
    ranged: bool = False
    shots: int = 1
    injury_dice: int = 0
    keywords: tuple = ()


@dataclass(frozen=True)
class Profile:
    move: int
    base: int
    weapons: tuple
    """The gun comes first, if there is one. The last is the melee weapon."""
    health: int = 1
    defence: int = 0
    will: int = 0
    armour: int = 0
    size: int = 2
    actions: int = 2
    reflexes: int = 0
    boxes: tuple = ()
    keywords: tuple = ()


def gun(inches, skill, damage=(), **more):
    return Weapon(inches, skill, damage, ranged=True, **more)


def armed(profile, weapon):
    return replace(profile, weapons=(weapon, *profile.weapons))


TRENCH_CRUSADE = {
    "Trooper": Profile(6, 25, (gun(24, 0), Weapon(1, 0))),
    "Raider": Profile(6, 25, (gun(12, 0, keywords=("ASSAULT",)), Weapon(1, 1)), armour=1),
    "Leader": Profile(
        6,
        32,
        (gun(12, 2, keywords=("ASSAULT",)), Weapon(1, 2, keywords=("CRITICAL",))),
        armour=1,
        keywords=("LEADER", "TOUGH"),
    ),
    # These two are STRONG, which cancels their weapons' HEAVY.
    "Gunner": Profile(6, 32, (gun(36, 1, shots=3, keywords=("RELOAD",)), Weapon(1, -1)), armour=1),
    "Brute": Profile(6, 40, (Weapon(1, 1, injury_dice=1),), armour=2),
}

FOUR_STONES = Profile(5, 30, (Weapon(1, 4, (1, 2, 4)),), health=4, defence=4, will=4)
SIX_STONES = Profile(5, 30, (Weapon(1, 5, (2, 3, 4)),), health=6, defence=5, will=5)
EIGHT_STONES = Profile(5, 30, (Weapon(2, 6, (2, 3, 5)),), health=8, defence=5, will=5)
HENCHMAN = replace(EIGHT_STONES, health=9, will=6)
MASTER = replace(HENCHMAN, health=12)
MASQUERADE = {
    "Minion": FOUR_STONES,
    "Enforcer": SIX_STONES,
    "Henchman": EIGHT_STONES,
    "Gunslinger": armed(SIX_STONES, gun(10, 5, (2, 3, 4))),
    "Bruiser": replace(SIX_STONES, move=4, defence=4, armour=1, base=40),
}
ENCOUNTER = {
    "Master": armed(MASTER, gun(12, 6, (2, 3, 5))),
    "Henchman": HENCHMAN,
    "Totem": replace(FOUR_STONES, weapons=(Weapon(1, 4, (1, 2, 3)),), size=1, keywords=("Insignificant",)),
    "Minion": FOUR_STONES,
    "Gunman": armed(FOUR_STONES, gun(10, 5, (1, 3, 4))),
    "Brute": replace(EIGHT_STONES, base=50, size=3, armour=1),
}
ENCOUNTER_VARIANTS = {
    ("shooters", "Henchman"): armed(HENCHMAN, gun(10, 6, (2, 3, 5))),
    ("brawlers", "Master"): MASTER,
}
"""The models whose figures depend on the stand-in force that they are in."""

TROOP = Profile(4, 30, (Weapon(CONTACT, 3, (1, 2, 3)),), health=7, defence=10, reflexes=3, boxes=(3, 2, 2))
ALCHEMIST = replace(TROOP, weapons=(Weapon(CONTACT, 3, (1, 3, 4)),), health=10, actions=3, boxes=(4, 3, 3))
ALKEMY = {
    "Archer": replace(TROOP, weapons=(gun(12, 3, (1, 2, 3)), Weapon(CONTACT, 2, (1, 1, 2)))),
    "Hero": Profile(
        4, 30, (Weapon(CONTACT, 5, (2, 3, 4)),), health=12, defence=11, actions=4, reflexes=4, boxes=(5, 4, 3)
    ),
}
"""Any other miniature is an Alchemist if it has a focus, and otherwise a troop."""

"""Small lists of miniatures in the shapes that other programs export."""

import json

CREW_WITH_COSTS = """Declared Faction: Guild
Crew Name: Night watch 35ss
Leader: Warden - Cache:(3)
   Lantern 1ss
Hound 3ss
Sergeant 7ss
   Whistle 2ss
Hound 3ss
Sergeant 7ss
"""
CREW_OF_NAMES = """Dawn patrol (Guild)
Leader:
  Warden, the Sleepless
Totem(s):
  Owl
Hires:
  Guard
  Guard
    Whistle
References:
  Stray
"""


def profile(kind, name, **figures):
    characteristics = [{"name": key, "$text": text} for key, text in figures.items()]
    return {"typeName": kind, "name": name, "characteristics": characteristics}


def body(**figures):
    usual = {
        "Movement": '6"/Infantry',
        "Ranged": "+1 Dice",
        "Melee": "-1 Dice",
        "Armour": "0",
        "Base": "25mm",
    }
    return profile("Unit", "Body", **usual | figures)


def selection(kind, name, *profiles, number=1, cost=0, inner=(), **more):
    costs = [{"name": "Ducats", "value": cost}, {"name": "Glory", "value": 1}]
    keys = {"type": kind, "name": name, "number": number, "profiles": profiles, "costs": costs}
    return keys | {"selections": inner, **more}


def weapon(name, number=1, cost=0, **figures):
    return selection("upgrade", name, profile("Weapon", name, **figures), number=number, cost=cost)


def roster(*selections, game="Trench Crusade"):
    forces = [{"selections": selections}]
    return json.dumps({"roster": {"gameSystemName": game, "costs": [{"name": "Ducats"}], "forces": forces}})


WARBAND = roster(
    selection(
        "model",
        "Captain",
        body(Movement='8"/Flying', Armour="-2", Base="30x60mm"),
        profile("Ability", "Rally; regroup"),
        cost=70,
        customName='Ida "Iron" Voss',
        categories=[{"name": "Leader"}],
        rules=[{"name": "Tough"}, {"name": "Assault"}, {"name": "Infiltrator"}],
        inner=[
            weapon("Pistol", cost=6, Range='12"/Melee', Modifiers="+1D to Hit", Keywords="ASSAULT, FIRE"),
            selection("upgrade", "Shield", cost=10),
        ],
    ),
    selection(
        "unit",
        "Gun team",
        inner=[
            selection(
                "model",
                "Gunner",
                body(),
                number=2,
                cost=60,
                inner=[
                    weapon("Gun", 2, 40, Range='36"', Modifiers="3 Attacks, -1D to Injure, Ignores cover")
                ],
            )
        ],
    ),
    selection("model", "Gunner", body(Ranged="N/A"), inner=[weapon("Rifle", Range='24"')]),
)

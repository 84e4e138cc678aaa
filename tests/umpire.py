"""An umpire with a tape measure, who checks a game of the table model against the rule sheets.

It imports nothing of the program. It reads a game's commands as words, and its JSON views. It keeps every
position itself, and has its own figures for the tables, the zones, the ranges and the costs.
"""

from math import dist, hypot

TABLES = {
    "masquerade": (36, 36),
    "alliance-and-betrayal": (48, 48),
    "malifaux-encounter": (36, 36),
    "alchemical-machines": (48, 36),
}
MACHINES = {"north": (24, 5), "east": (37, 18), "south": (24, 31), "west": (11, 18)}
AT_A_MACHINE = ("control", "activate", "awaken", "neutralise")
AT_A_MARKER = {"arm": "D", "disarm": "D", "destroy": "EN", "plant": "FZ", "pickup": "T"}
ORDERED = {*AT_A_MACHINE, *AT_A_MARKER, "gather", "remove", "kill", "deliver", "damage", "guess"}
MASQUERADE_DROPS, MASQUERADE_REMOVES = "3", "4"
"""The numbers of the two orders that have no action of their own."""


class Foul(AssertionError):
    pass


def require(holds, what):
    if not holds:
        raise Foul(what)


def check(moves):
    """Each move is its words, and a function that gives the view after it. Counts the facts measured."""
    umpire = Umpire()
    moves = list(moves)
    for number, (words, view) in enumerate(moves):
        following = [later for later, _ in moves[number + 1 : number + 4] if later[0] != "drop"]
        try:
            umpire.follow(words, view, following[0] if following else ["none"])
        except Foul as foul:
            raise Foul(f"{foul}, at move {number}: {' '.join(words)}") from None
    return umpire.measured


class Umpire:
    def __init__(self):
        self.models, self.markers, self.view = {}, {}, None
        self.acting, self.spent, self.done, self.last_side = None, 0, set(), None
        self.licence, self.measured = None, 0

    def follow(self, words, view, following):
        name, rest = words[0], words[1:]
        if name == "deploy":
            self.deploy(view())
        elif not self.models:
            return
        elif name == "walk":
            self.walk(rest[0], tuple(map(float, rest[1].split("/"))), int(rest[2].removeprefix("ap=")))
        elif name == "try":
            self.attempt(*rest[:3], rest[3] if len(rest) > 3 else None, following, view)
        elif name == "rest":
            self.begin(rest[0] if rest else self.acting)
            self.last_side, self.acting = self.models[self.acting]["owner"], None
        elif name == "fall":  # a counter-attack
            require(rest[0] == self.acting, "a miniature fell to no attack")
            self.fall(rest[0])
            self.licence = "kill"
        elif name == "place":
            self.place(self.models[rest[0]], tuple(map(float, rest[1].split("/"))))
        elif name == "next":
            self.next_phase(view())
        else:
            if name in ORDERED and self.view["phase"] == "activation":
                require(self.licence == name, "an action was taken that no miniature was in place for")
                self.licence = None
            if name in ("play", "kill", "remove", "guess", "flee", "morale"):
                self.look(view())

    # Set-up

    def deploy(self, view):
        self.view, self.scenario = view, view["scenario"]
        self.width, self.depth = TABLES[self.scenario]
        self.centre = self.width / 2, self.depth / 2
        self.models = {
            one["label"]: {**one, "at": (one["x"], one["y"])} for one in view["table"]["miniatures"]
        }
        self.markers = {one["label"]: {**one, "at": (one["x"], one["y"])} for one in view["table"]["markers"]}
        self.south = next(iter(view["players"]))
        corners = {}
        for model in self.models.values():
            self.on_the_table(model["at"])
            require(self.in_its_zone(model, model["at"]), f"{model['label']} deployed outside its zone")
            corners.setdefault(model["owner"], set()).add(self.quarter(model["at"]))
        if self.scenario in ("masquerade", "alliance-and-betrayal"):
            own = [
                quarter for side, found in corners.items() if side != view.get("host") for quarter in found
            ]
            require(len(own) == len(set(own)) == len(corners) - ("host" in view), "sides share a corner")

    def quarter(self, at):
        return ("n" if at[1] < self.centre[1] else "s") + ("w" if at[0] < self.centre[0] else "e")

    def place(self, model, to):
        require(self.view["turn"] == 0, "a miniature was moved by hand")
        self.on_the_table(to)
        require(self.in_its_zone(model, to), f"{model['label']} was placed outside its zone")
        model["at"] = to

    def in_its_zone(self, model, at):
        (x, y), side = at, model["owner"]
        if self.scenario == "masquerade":
            return at == self.centre if side == self.view["host"] else dist(at, self.centre) >= 10
        if self.scenario == "alliance-and-betrayal":
            return min(x, 48 - x) <= 12 and min(y, 48 - y) <= 12
        if self.scenario == "malifaux-encounter":
            return self.from_home(side, at) <= 6
        clear = all(dist(at, machine) >= 13 for machine in MACHINES.values())
        return clear and self.quarter(at) in self.view["players"][side]["quarters"].split("-")

    def from_home(self, side, at):
        return 36 - at[1] if side == self.south else at[1]

    def on_the_table(self, at):
        require(0 <= at[0] <= self.width and 0 <= at[1] <= self.depth, "a miniature left the table")

    # Activations

    def standing(self, side):
        return [one for one in self.models.values() if one["owner"] == side and one["standing"]]

    def begin(self, label):
        require(self.view["phase"] == "activation", "a miniature acted outside the activation phase")
        if self.acting is None:
            require(self.models[label]["standing"], "a dead miniature acted")
            require(label not in self.done, "a miniature activated twice in a turn")
            order = self.view["order"]
            start = order.index(self.last_side) + 1 if self.last_side in order else 0
            waiting = [side for side in order[start:] + order[:start] if self.has_to_go(side)]
            require(
                self.last_side == "anyone" or waiting[0] == self.models[label]["owner"],
                "a side acted out of turn",
            )
            self.acting, self.spent = label, 0
            self.done.add(label)
        require(label == self.acting, "two miniatures acted in one activation")

    def has_to_go(self, side):
        return any(one["label"] not in self.done for one in self.standing(side))

    def spend(self, label, cost):
        self.begin(label)
        self.spent += cost
        player = self.view["players"][self.models[label]["owner"]]
        allowed = 3 if self.scenario == "alchemical-machines" else player.get("action_limit", 2)
        require(self.spent <= allowed and self.models[label]["standing"], "a miniature overspent")

    def walk(self, label, to, cost):
        model = self.models[label]
        carried = [one for one in self.markers.values() if one["carrier"] == label]
        pace = min(model["move"], 4) if carried else model["move"]
        self.spend(label, cost)
        require(dist(model["at"], to) <= cost * pace + 1e-9, "a miniature moved too far")
        self.on_the_table(to)
        for one in (model, *carried):
            one["at"] = to

    def attempt(self, label, number, result, aim, following, view):
        model, action = self.models[label], following[0] if following[0] in ORDERED else None
        dear = action in ("disarm", "deliver") or (action == "pickup" and self.view["kind"] == "shared")
        self.spend(label, 2 if dear else 1)
        self.licence = action
        if self.scenario == "masquerade" and number == MASQUERADE_DROPS:
            self.drop(model, view())
        elif action == "gather":
            require(not self.in_its_zone(model, model["at"]), "a miniature gathered in its zone")
        elif action in AT_A_MACHINE:
            self.within(model, MACHINES[following[3]], 1)
        elif aim in self.markers:
            self.at_a_marker(model, self.markers[aim], action, result)
        else:
            self.at_an_enemy(model, self.models[aim], action, result)
        if action in ("gather", *AT_A_MACHINE):
            require(following[1:3] == [model["owner"], model["name"]], "another miniature took the action")

    def within(self, model, at, inches):
        require(dist(model["at"], at) <= inches + 1e-9, "a miniature acted out of range")

    def at_an_enemy(self, model, enemy, action, result):
        require(enemy["standing"] and enemy["owner"] != model["owner"], "that is no enemy")
        self.within(model, enemy["at"], {"guess": 6, "deliver": 2}.get(action, model["reach"]))
        if result == "done" and action not in ("guess", "deliver"):
            self.fall(enemy["label"])

    def at_a_marker(self, model, marker, action, result):
        self.within(model, marker["at"], 2 if marker["sign"] == "W" else 1)
        require(marker["sign"] in AT_A_MARKER.get(action, "SW"), "that is the wrong kind of marker")
        if action == "pickup":
            marker["carrier"], marker["at"] = model["label"], model["at"]
        elif marker["sign"] in "SENFZ" and result == "done":
            del self.markers[marker["label"]]

    def drop(self, model, view):
        own = [one["at"] for one in self.markers.values() if one["owner"] == model["owner"]]
        require(all(dist(at, model["at"]) >= 4 for at in own), "two Scheme Markers are too close")
        [new] = [one for one in view["table"]["markers"] if one["label"] not in self.markers]
        self.markers[new["label"]] = {**new, "owner": model["owner"], "at": model["at"]}

    def fall(self, label):
        self.models[label]["standing"] = False
        for marker in self.markers.values():
            marker["carrier"] = None if marker["carrier"] == label else marker["carrier"]

    def look(self, view):
        """A card or a death may have changed the order of play, or taken a side off the table."""
        if view["order"] != self.view["order"] and view["phase"] == "activation":
            gone = [side for side in self.view["order"] if side not in view["order"]]
            if (
                view["order"] != [side for side in self.view["order"] if side not in gone]
                or self.last_side in gone
            ):
                self.last_side = "anyone"
        self.view = view
        for model in self.models.values():
            if view["players"][model["owner"]]["out"] and model["standing"]:
                self.fall(model["label"])
                if model["label"] == self.acting:
                    self.acting, self.last_side = None, "anyone"

    # Facts

    def next_phase(self, view):
        if self.view["phase"] == "activation":
            idle = [side for side in self.view["order"] if self.has_to_go(side)]
            require(not idle and self.acting is None, "the phase ended before every miniature had activated")
        self.acting, self.done, self.last_side = None, set(), None
        self.look(view)
        for shown in view["table"]["miniatures"]:
            model = self.models[shown["label"]]
            require(
                ((shown["x"], shown["y"]), shown["standing"]) == (model["at"], model["standing"]),
                "the view differs",
            )
        require({one["label"] for one in view["table"]["markers"]} == set(self.markers), "the markers differ")
        for shown in view["table"]["markers"]:
            marker, at = self.markers[shown["label"]], (shown["x"], shown["y"])
            rolls = marker["sign"] == "W" and view["phase"] == "closing"
            require(dist(marker["at"], at) <= (6 if rolls else 0), "a marker moved")
            marker["at"] = at
        if view["phase"] in ("end-of-turn", "final"):
            for side, player in view["players"].items():
                for name, truth in self.facts(side).items():
                    if player[name] is not None and not player["out"]:
                        require(player[name] == truth, f"{side}'s {name} is {player[name]} and not {truth}")
                        self.measured += 1

    def facts(self, side):
        own = self.standing(side)
        from_centre = [dist(one["at"], self.centre) for one in own]
        if self.scenario == "masquerade":
            markers = (one["at"] for one in self.markers.values() if one["owner"] == side)
            return {"markers": sum(dist(at, self.centre) <= 4 for at in markers)}
        if self.scenario == "alliance-and-betrayal":
            return {"within6": any(d <= 6 for d in from_centre), "within3": sum(d <= 3 for d in from_centre)}
        return self.encounter_facts(side, own) if self.scenario == "malifaux-encounter" else {}

    def encounter_facts(self, side, own):
        [enemy] = set(self.view["players"]) - {side}
        hired = [one for one in self.models.values() if one["owner"] == side]
        across = [one["kind"] for one in own if self.from_home(side, one["at"]) > 18]
        outer = [
            one["at"]
            for one in own
            if hypot(one["at"][0] - 18, one["at"][1] - 18) >= 3 and 18 not in one["at"]
        ]
        kinds, escape = [one["kind"] for one in own], 6 + (6 if self.view["kind"] == "shared" else 8)

        def marked(sign, whose):
            return [
                one for one in self.markers.values() if one["sign"] == sign and one["owner"] in (whose, None)
            ]

        def at_the_claim(whose):
            return sum(any(dist(one["at"], claim["at"]) <= 3 for claim in marked("C", whose)) for one in own)

        at_home = [one["carrier"] for one in marked("T", side) if self.from_home(side, one["at"]) < 6]
        carried = any(label and self.models[label]["owner"] == side for label in at_home)
        return {
            "hired": len(hired),
            "lost": len(hired) - len(own),
            "crew_value": sum(one["cost"] for one in hired),
            "left_value": sum(one["cost"] for one in own),
            "masters": kinds.count("master"),
            "henchmen": kinds.count("henchman"),
            "totems": kinds.count("totem"),
            "killed_totems": not any(one["kind"] == "totem" for one in self.standing(enemy)),
            "at_claim": at_the_claim(side),
            "at_enemy_claim": at_the_claim(enemy),
            "across": len(across),
            "master_across": "master" in across,
            "others_across": "henchman" in across or "totem" in across,
            "in_enemy_zone": any(self.from_home(side, one["at"]) > 30 for one in own),
            "escaped": sum(self.from_home(side, one["at"]) >= escape for one in own),
            "wagon_centre": any(dist(one["at"], self.centre) <= 3 for one in marked("W", side)),
            "treasure": "carried" if carried else "loose" if None in at_home else "elsewhere",
            **{name: sum(self.quarter(at) == name for at in outer) for name in ("nw", "ne", "sw", "se")},
        }

"""Checks movement, fighting and Morale in Trench Crusade, with the Betrayal cards that act on them."""

from collections import Counter
from dataclasses import dataclass

from tests.umpire import figures
from tests.umpire.battlefield import HAIR, SLACK, closest_pass, distance_to_path, gap
from tests.umpire.game import Umpire
from tests.umpire.record import Foul, option, require

D6 = range(1, 7)
ONE_OF = {"walk", "charge", "retreat"}
COUPS = {
    "2": "Counter",
    "4": "Coup de Grâce",
    "5": "Saboteur",
    "6": "Oh No You Don't",
    "7": "Hesitation",
    "J": "Sure Thing",
    "Q": "Flee!",
}
RUSES = {
    "2": "Misdirection",
    "3": "Tripwires",
    "4": "Revenge",
    "5": "Bad Luck",
    "7": "Malediction",
    "J": "Good Luck",
    "Q": "Hold On!",
}
SUCCESS_DICE = {"Sure Thing": 3, "Good Luck": 1, "Bad Luck": -1}


@dataclass
class Changes:
    """What players did to a roll before it was made, with Blood Markers and cards."""

    dice: int = 0
    is_bloodbath: bool = False
    card: str | None = None
    """The card that took the roll's place, such as Counter."""
    new_target: str | None = None


class TrenchCrusadeUmpire(Umpire):
    def __init__(self, record, view):
        super().__init__(record, view)
        self.shaken, self.routed, self.morale = set(), set(), {}
        self.revenge, self.owed_a_card = Counter(), []
        self.stood_up, self.halvings, self.is_cancelled, self.last_kill = False, 0, False, None

    def profile_of(self, shown, force):
        return figures.TRENCH_CRUSADE.get(shown["name"].partition("-")[0])

    def ally_of(self, side):
        return self.view["players"][side]["ally"]

    def are_friends(self, side, other):
        return side == other or (self.ally_of(side) == other and self.ally_of(other) == side)

    def engages(self, enemy, model):
        return gap(enemy, model) <= 1 + HAIR

    def follow(self, words):
        if words[0] == "play":
            self.play(words)
        elif words[0] == "test":
            self.check_morale(words[1])
        elif words[0] == "flee":
            self.look()
        elif words[0] in ("lucky", "deed"):
            self.note_an_event(words)
        elif words[0] != "resolve":
            super().follow(words)

    def read_events(self):
        """Read the cards drawn for a 2 or a 12, and any Glorious Deeds, which are not judged."""
        while self.record.peek()[0] == "resolve" and self.record.peek(1)[0] not in ("kill", "morale"):
            self.record.take()
            if self.record.peek()[0] in ("lucky", "deed"):
                self.note_an_event(self.record.take())

    def note_an_event(self, words):
        if words[0] == "lucky":
            require(words[1] in self.owed_a_card, f"{words[1]} drew a card without a 2 or a 12")
            self.owed_a_card.remove(words[1])

    # Cards

    def play(self, words):
        """Apply a Betrayal card that has just been played, and return its name if it acts on the table."""
        side, rank, suit = words[1], words[2][:-1], words[2][-1]
        is_a_coup = suit == self.view["players"][side]["suit"]
        card = (COUPS if is_a_coup else RUSES).get(rank)
        if card in ("Tripwires", "Saboteur"):
            self.halvings += 1
        elif card in ("Hesitation", "Oh No You Don't"):
            self.is_cancelled = True
        elif card == "Revenge":
            victim, killer = self.last_kill
            require(option(self.record.take("edge"), "on") == killer.label, "Revenge is on the wrong model")
            require(victim.owner == side, "Revenge was played for another side's loss")
            self.revenge[side, killer] += 2
        elif card == "Flee!":
            self.morale[words[3]] = "fail"
        elif card == "Hold On!":
            self.morale.pop(words[3], None)
        elif is_a_coup and rank in ("8", "9", "10"):
            self.look()
        return card

    def changes_to_a_roll(self, bearer, *, is_an_injury=False, attacker=None):
        """Read the cards and the Blood Markers that are used on a roll by, or against, a bearer."""
        changes = Changes()
        self.read_events()
        while not changes.card and self.record.peek()[0] in ("play", "spend"):
            words = self.record.take()
            if words[0] == "spend":
                self.spend_blood(words, bearer, changes, is_an_injury, attacker)
                continue
            card = self.play(words)
            if card in (dice := {"Malediction": 2} if is_an_injury else SUCCESS_DICE):
                added = int(option(self.record.take("alter"), "dice"))
                require(added == dice[card], f"{card} added {added} dice")
                changes.dice += added
            elif card in ("Counter", "Misdirection", "Coup de Grâce", "Flee!"):
                changes.card, changes.new_target = card, option(self.record.take("alter"), "target")
            self.checked["cards on rolls"] += 1
        return changes

    def spend_blood(self, words, bearer, changes, is_an_injury, attacker):
        side, markers, is_bloodbath = words[1], int(words[2]), option(words, "third") == "yes"
        require(bearer and (is_an_injury or not is_bloodbath), "Blood Markers do not act on this roll so")
        cost = markers + (3 if bearer.down else 6) * is_bloodbath
        require(cost <= bearer.blood, f"{bearer.label} has too few Blood Markers")
        require(not cost or not self.are_friends(side, bearer.owner), "an ally spent Blood Markers")
        require(not attacker or side == attacker.owner, "only the attacker spends on an Injury Roll")
        bearer.blood -= cost
        changes.dice += markers if is_an_injury else -markers
        changes.is_bloodbath |= is_bloodbath
        self.checked["Blood Markers spent"] += cost

    # Rolls

    def total(self, modifier, what, kept=2):
        dice = sorted(self.roll([D6] * (kept + abs(modifier)), what))
        return sum(dice[:kept] if modifier < 0 else dice[-kept:])

    def success_roll(self, side, modifier):
        total = self.total(modifier, "the Success Roll")
        if total in (2, 12):
            self.owed_a_card.append(side)
        return total

    def risky_roll(self, model):
        passes = self.success_roll(model.owner, self.changes_to_a_roll(model).dice - model.down) >= 7
        self.is_cut_short |= not passes
        return passes

    def injury_roll(self, model, attacker, modifier):
        changes = self.changes_to_a_roll(model, is_an_injury=True, attacker=attacker)
        total = self.total(modifier + changes.dice, "the Injury Roll", 2 + changes.is_bloodbath)
        self.injure(model, attacker, total - min(model.profile.armour, 3))

    def injure(self, model, attacker, total):
        self.checked["wounds"] += total >= 2
        if total >= 9 and "TOUGH" in model.profile.keywords and not model.has_used_tough:
            model.has_used_tough, total = True, 8
        if total >= 7 and model is self.acting:
            self.is_cut_short = True
        if total >= 9:
            self.read_events()
            self.kill(model, attacker)
        elif total >= 2:
            model.blood = min(model.blood + (2 if total >= 7 and model.down else 1), 6)
            model.down |= total >= 7

    def record_a_kill(self, model, attacker):
        words, self.last_kill = self.record.take("kill"), (model, attacker)
        killer = ["by", attacker.owner] if attacker else []
        require(words[1:] == [model.owner, *killer], "the kill names the wrong players")
        while self.record.peek()[0] == "play" and self.record.peek()[2][0] in "4K":  # Revenge and Inglorious
            self.play(self.record.take())

    # Activations and moves

    def begin_activation(self, model):
        self.stood_up, model.down = model.down, False
        if any(piece.holds(model.at) for piece in self.field.near("dangerous", [model.at])):
            self.brave_the_terrain(model)

    def brave_the_terrain(self, model):
        if not self.risky_roll(model):
            self.injury_roll(model, None, 0)

    def rest(self, words):
        super().rest(words)
        self.is_cancelled, self.halvings = False, 0

    def take_action(self, model, action, weapon=None):
        """Require that a model may take an action now. Returns False if its activation has just ended."""
        require(not self.is_cancelled, "a miniature acted after a card had ended its activation")
        if self.is_cut_short:
            require(not self.actions, "a miniature acted after its activation had ended")
            self.actions.append("stopped as it activated")
            return False
        require(action not in self.actions, f"a miniature took {action} twice")
        self.actions.append(action)
        if action == "shoot" and "ASSAULT" not in weapon.keywords:
            self.actions.append("shoot without ASSAULT")
        taken = set(self.actions)
        require(len(taken & ONE_OF) <= 1, "a miniature took two of Move, Charge and Retreat")
        is_mixed = "shoot without ASSAULT" in taken and taken & {"charge", "fight"}
        require(not is_mixed, "a miniature shot, and also charged or fought")
        return True

    def share_of_a_move(self):
        """Return the share of its distance that the next move has, and use up the cards that halve it."""
        halvings, self.halvings = self.halvings + self.stood_up, 0
        return 0.5**halvings

    def declared_path(self, model, words, is_a_retreat=False):
        path = self.path_of(model, words)
        self.check_path(model, path, model.profile.move * self.share_of_a_move())
        for enemy in self.enemies(model):
            if not self.engages(enemy, model):
                stays_out = closest_pass(model, path, enemy) > 1 - SLACK
                require(stays_out, f"{model.label} entered melee with {enemy.label} without a Charge")
            elif not is_a_retreat:
                furthest = max(closest_pass(model, [at, at], enemy) for at in path)
                require(furthest <= 1 + SLACK, f"{model.label} walked out of melee with {enemy.label}")
        return path

    def travel(self, model, path):
        before = self.engagers(model)
        self.put(model, path[-1])
        require(set(self.engagers(model)) <= set(before), f"{model.label} entered melee without a Charge")
        if self.enters_danger(path):
            self.brave_the_terrain(model)

    def enters_danger(self, path):
        return any(not piece.holds(path[0]) for piece in self.field.crossed("dangerous", path))

    def walk(self, model, words):
        if self.take_action(model, "walk"):
            self.travel(model, self.declared_path(model, words))

    def dash(self, model, words):
        if self.take_action(model, "dash"):
            path = self.declared_path(model, words)
            if self.risky_roll(model):
                self.travel(model, path)

    def retreat(self, model, words):
        if not self.take_action(model, "retreat"):
            return
        engagers, path = self.engagers(model), self.declared_path(model, words, is_a_retreat=True)
        require(engagers, f"{model.label} retreated from nobody")
        self.checked["retreats"] += 1
        is_let_go = all(self.ally_of(enemy.owner) == model.owner for enemy in engagers)
        for enemy in [] if is_let_go else self.listed_engagers(model):
            if model.standing and self.ally_of(enemy.owner) != model.owner and self.sees(enemy, model):
                self.attack(enemy, model, enemy.melee)
        if model.standing and not (model.down or self.is_cut_short):  # as when a Shaken Counter misses
            self.travel(model, path)
            require(not self.engagers(model), f"{model.label} ended its Retreat in melee")

    def charge(self, model, words):
        if not self.take_action(model, "charge"):
            return
        target = self.models[words[2]]
        require(not self.engagers(model), f"{model.label} charged while engaged")
        self.check_target(model, target, 12)
        self.checked["charges"] += 1
        [die] = self.roll([D6], "a Charge")
        inches = min(12, (model.profile.move + die) * self.share_of_a_move())
        path, straight = [model.at, self.shown_position(model)], self.straight_to_contact(model, target)
        others = [enemy for enemy in self.enemies(model) if enemy is not target]
        is_open = straight and all(closest_pass(model, straight, one) > 1 + figures.CONTACT for one in others)
        is_straight = is_open and not self.field.near("difficult", straight, 1)
        self.check_route(model, path[-1], inches)
        self.put(model, path[-1])
        has_reached_others = self.engagers(model) and not self.engages(target, model)
        require(not has_reached_others, f"{model.label} reached another enemy before its target")
        if is_straight:
            due = min(inches, self.field.length(straight))
            is_on_course = distance_to_path(straight, model.at) <= figures.CONTACT
            has_gone_far_enough = self.field.length(path) >= due - figures.CONTACT
            require(is_on_course and has_gone_far_enough, f"{model.label} did not charge the shortest way")
        self.read_events()
        if self.enters_danger(path) if is_straight else self.awaits_a_roll_near_danger(path, inches):
            self.brave_the_terrain(model)

    def awaits_a_roll_near_danger(self, path, inches):
        """Say whether a Charge by a route that the words do not give has run into dangerous terrain."""
        pending = self.field.near("dangerous", path[:1], inches) and self.record.view()["table"]["pending"]
        return bool(pending) and pending["step"] == "risky"

    # Attacks

    def order_an_attack(self, model, target, weapon):
        if not self.take_action(model, "shoot" if weapon.ranged else "fight", weapon):
            return
        self.check_attack(model, target, weapon)
        require(self.ally_of(model.owner) != target.owner, "a miniature attacked an ally")
        for _ in range(weapon.shots):
            if target.standing and not self.is_cut_short:
                self.shoot_or_strike(model, target, weapon)
        self.is_cut_short |= "RELOAD" in weapon.keywords

    def shoot_or_strike(self, model, target, weapon):
        self.read_events()
        own = (
            [one for one in self.listed_engagers(target) if one.owner == model.owner] if weapon.ranged else []
        )
        if own and self.roll([D6], "a shot into melee")[0] <= 3:
            own = [one for one in own if gap(model, one) <= weapon.range + HAIR and self.sees(model, one)]
            if not own:
                return
            target = own[0]
        self.attack(model, target, weapon)

    def attack(self, model, target, weapon, dice=0):
        """Follow one attack. Cards added `dice` to its roll before Misdirection gave it this target."""
        self.checked["attacks"] += 1
        changes = self.changes_to_a_roll(model)
        changes.dice += dice
        if changes.card:
            self.replace_an_attack(model, target, weapon, changes)
            return
        modifier = weapon.skill + changes.dice + self.revenge[model.owner, target] - model.down
        modifier -= bool(self.field.cover([[model.at, target.at]], target, 0.25))
        modifier -= weapon.ranged and gap(model, target) > weapon.range / 2 + HAIR
        total = self.success_roll(model.owner, modifier)
        if total < 7:
            self.is_cut_short |= model is self.acting and model.owner in self.shaken
            return
        critical = (total == 12) * (2 if "CRITICAL" in weapon.keywords else 1)
        self.injury_roll(target, model, weapon.injury_dice + critical + (target.down and not weapon.ranged))

    def replace_an_attack(self, model, target, weapon, changes):
        if changes.card == "Counter" and not weapon.ranged:
            self.attack(target, model, target.melee)
        elif changes.card == "Misdirection" and weapon.ranged:
            self.check_target(model, new := self.models[changes.new_target], weapon.range)
            self.attack(model, new, weapon, changes.dice)
        elif changes.card == "Coup de Grâce" and not weapon.ranged and target.down and target.blood >= 3:
            self.injure(target, model, 9)
        else:
            raise Foul(f"{changes.card} cannot be played on this attack")

    # Morale

    def must_check_morale(self, side):
        warband = [model for model in self.models.values() if model.owner == side]
        lost = sum(model.down or not model.standing for model in warband)
        is_due = side in self.shaken or 2 * lost >= len(warband)
        return is_due and side not in self.morale and not self.view["players"][side]["out"]

    def check_morale(self, side):
        require(self.view["phase"] == "morale" and self.must_check_morale(side), "no Morale Check was due")
        self.checked["Morale Checks"] += 1
        changes = self.changes_to_a_roll(None)
        if changes.card == "Flee!":
            return
        has_a_leader = any("LEADER" in one.profile.keywords and not one.down for one in self.standing(side))
        result = self.morale[side] = (
            "pass" if self.success_roll(side, changes.dice + has_a_leader) >= 7 else "fail"
        )
        self.read_events()
        self.record.take("resolve")
        require(self.record.take("morale")[1:] == [side, result], f"{side}'s Morale Check was a {result}")

    def end_phase(self, phase):
        if self.owed_a_card:
            view, self.owed_a_card = self.record.view(), []
            require(not view["deck_count"] + view["discard_count"], "a 2 or a 12 drew no card")
        if phase != "morale":
            return
        for side in self.view["players"]:
            require(not self.must_check_morale(side), f"{side} took no Morale Check")
        failed = {side for side, result in self.morale.items() if result == "fail"}
        self.routed, self.shaken = failed & self.shaken, failed
        self.morale, self.revenge = {}, Counter()

    def begin_phase(self, phase):
        for side, player in self.view["players"].items() if phase == "end-of-turn" else ():
            require(player["out"] or side not in self.routed, f"{side} failed while Shaken, and did not flee")
            require(player["out"] or player["shaken"] == (side in self.shaken), f"{side}'s Shaken is wrong")

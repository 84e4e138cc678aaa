"""Checks movement and fighting in Alkemy."""

from tests.umpire import figures, set_up
from tests.umpire.battlefield import HAIR, gap
from tests.umpire.game import Umpire
from tests.umpire.record import option, require

WHITE, YELLOW, RED = (1, 2, 3, 4, 5, 6), (1, 2, 3, 4, 4, 5), (1, 2, 3, 3, 3, 4)


def die_of(model):
    """Return the die that a miniature rolls, which has the colour of its first unmarked health box."""
    white, yellow, _ = model.profile.boxes
    marked = model.profile.health - model.health
    return WHITE if marked < white else YELLOW if marked < white + yellow else RED


class AlkemyUmpire(Umpire):
    def profile_of(self, shown, force):
        is_an_alchemist = self.view["players"][shown["owner"]]["minis"][shown["name"]]["focus"] is not None
        usual = figures.ALCHEMIST if is_an_alchemist else figures.TROOP
        return figures.ALKEMY.get(shown["name"].partition("-")[0], usual)

    def check_deployment(self):
        super().check_deployment()
        set_up.check_even_split(self)

    def fixtures(self):
        return [*set_up.MACHINES.values()]

    def engages(self, enemy, model):
        return gap(enemy, model) <= figures.CONTACT + HAIR

    def spend(self, model, cost):
        self.spend_points(model, cost, model.profile.actions)

    def walk(self, model, words):
        cost = int(option(words, "ap", 1))
        self.move(model, words, cost, cost * model.profile.move)

    def dash(self, model, words):
        self.move(model, words, 2, 10)

    def move(self, model, words, cost, inches):
        self.spend(model, cost)
        engagers, path = self.engagers(model), self.path_of(model, words)
        self.check_path(model, path, inches)
        self.put(model, path[-1])
        require(all(self.engages(enemy, model) for enemy in engagers), f"{model.label} walked out of melee")

    def charge(self, model, words):
        self.spend(model, 1)
        target, end = self.models[words[2]], self.shown_position(model)
        require(not self.engagers(model), f"{model.label} charged while engaged")
        self.check_target(model, target, 6 + figures.CONTACT)
        self.check_route(model, end, 6)
        self.put(model, end)
        self.check_attack(model, target, model.melee)
        self.checked["charges"] += 1
        self.attack(model, target, model.melee, bonus_dice=1)

    def retreat(self, model, words):
        self.spend(model, 1)
        engagers, path = self.listed_engagers(model), self.path_of(model, words)
        require(engagers, f"{model.label} disengaged from nobody")
        self.check_path(model, path, model.profile.move)
        self.checked["retreats"] += 1
        best = max(engagers, key=lambda enemy: enemy.profile.reflexes)
        dice = self.roll([die_of(model)] * 2 + [die_of(best)] * 2, "an opposed Reflexes roll")
        if sum(dice[:2]) + model.profile.reflexes <= sum(dice[2:]) + best.profile.reflexes:
            for enemy in engagers:
                if model.standing:
                    self.attack(enemy, model, enemy.melee)
        if model.standing:
            self.put(model, path[-1])

    def order_an_attack(self, model, target, weapon):
        self.spend(model, 1)
        self.check_attack(model, target, weapon)
        self.attack(model, target, weapon)

    def attack(self, model, target, weapon, bonus_dice=0):
        self.checked["attacks"] += 1
        dice = self.roll([die_of(model)] * (2 + bonus_dice), "the attack")
        if sum(sorted(dice)[-2:]) + weapon.skill < target.profile.defence:
            return
        is_in_cover = weapon.ranged and self.field.cover([[model.at, target.at]], target, 1)
        if is_in_cover and sum(self.roll([WHITE] * 2, "cover")) >= 8:
            return
        [level] = self.roll([(1, 2, 3)], "damage")
        self.wound(target, weapon.damage[level - 1], model)

    def record_a_kill(self, model, attacker):
        require(self.record.take("remove")[1:] == [model.owner, model.name], "another miniature was removed")
        if not self.standing(model.owner):
            self.look()

"""Checks movement, duels and the Fate Decks in Malifaux, in its third and first editions."""

from collections import Counter
from itertools import pairwise

from tests.umpire import figures
from tests.umpire.battlefield import (
    HAIR,
    SLACK,
    closest_pass,
    distance_to_path,
    gap,
    lines_between,
    nearest_point,
)
from tests.umpire.game import Umpire
from tests.umpire.record import option, require

BLACK, RED = 0, 14


def card_of(word):
    return {"black": BLACK, "red": RED}[word] if word.isalpha() else int(word)


def card_taken(cards, modifier):
    """Return the card that counts in a flip. Black must be taken, and Red may be even on a minus."""
    if BLACK in cards:
        return BLACK
    return max(cards) if modifier >= 0 or RED in cards else min(cards)


def margin_modifier(margin):
    return -2 if margin == 0 else -1 if margin <= 5 else 0 if margin <= 10 else 1


class FateDeck:
    """One player's cards, by value: those in the deck, in the hand and among the discards."""

    def __init__(self, without=()):
        self.deck = Counter([BLACK, RED, *[*range(1, 14)] * 4]) - Counter(without)
        self.hand, self.discards = [], []

    def reshuffle(self):
        self.deck.update(self.discards)
        self.discards = []

    def draw(self, cards):
        for card in cards:
            require(self.deck[card], f"the card {card} is not in the deck")
            self.deck[card] -= 1
        return cards

    def top_up(self):
        """Reshuffle a deck that has run low, as the kit says that it does before the deck is quite empty."""
        if self.deck.total() < 8:
            self.reshuffle()

    def flip(self, cards):
        self.draw(cards)
        self.discards += cards

    def play(self, card):
        require(card in self.hand, f"the card {card} is not in the hand")
        self.top_up()
        self.hand.remove(card)
        self.discards.append(card)


class MalifauxUmpire(Umpire):
    """The rules that the two editions share."""

    def __init__(self, record, view):
        super().__init__(record, view)
        self.decks = {side: FateDeck(self.cards_left_out(side)) for side in view["players"]}

    def cards_left_out(self, side):
        return ()

    def hand_size(self, side):
        return 6

    def spend(self, model, cost):
        self.spend_points(model, cost, 2)

    # Sight and engagement

    def open_lines(self, model, target):
        """Yield the lines of sight between two models that neither terrain nor another model blocks."""
        size = max(model.profile.size, target.profile.size)
        others = [one for one in self.standing() if one.profile.size >= size and one not in (model, target)]
        for line in lines_between(model, target):
            if self.field.is_clear(line, model, target) and not any(
                distance_to_path(line, other.at) < other.radius - HAIR for other in others
            ):
                yield line

    def sees(self, model, target):
        return any(self.open_lines(model, target))

    def engages(self, enemy, model):
        """Say whether an enemy has a model in melee range and in sight, which only terrain blocks here."""
        return gap(enemy, model) <= enemy.melee.range + HAIR and any(
            self.field.is_clear(line, enemy, model) for line in lines_between(enemy, model)
        )

    def is_concealed(self, model, target):
        return bool(self.field.intervening("concealing", lines_between(model, target)))

    # Cards

    def begin_phase(self, phase):
        if phase != "activation":
            return
        for deck in self.decks.values():
            deck.reshuffle()
        while self.record.peek()[0] in ("discard", "refill"):
            name, side, *words = self.record.take()
            deck, cards = self.decks[side], [*map(card_of, words)]
            if name == "refill":
                deck.hand += deck.draw(cards)
            else:
                for card in cards:
                    deck.play(card)
        for side in self.order:
            held, size = len(self.decks[side].hand), self.hand_size(side)
            require(held == size, f"{side} begins the turn with {held} cards, and not {size}")

    def compare(self, view):
        super().compare(view)
        for side in {model.owner for model in self.standing()}:
            shown, deck = view["table"]["hands"][side], self.decks[side]
            require(sorted(shown["cards"]) == sorted(deck.hand), f"the view gives {side} another hand")
            require(sorted(shown["discards"]) == sorted(deck.discards), f"{side} has other discards")

    def flip(self, what, *flips):
        """Read a flip by one or two players, each given with a modifier, and return the cards that count."""
        counts = [1 + min(abs(modifier), 3) for _, modifier in flips]
        cards, taken = [*map(card_of, self.next_roll(sum(counts), what))], []
        for side, _ in flips:  # after a stray shot, both may be one player
            self.decks[side].top_up()
        for (side, modifier), count in zip(flips, counts, strict=True):
            own, cards = cards[:count], cards[count:]
            self.decks[side].flip(own)
            taken.append(card_taken(own, modifier))
        return taken

    def cheat(self, side, card):
        """Read the choice of a player who may cheat, and return the card that then counts."""
        if not self.decks[side].hand:
            return card
        _, chooser, *played = self.record.take("cheat")
        require(chooser == side, f"it is for {side} to cheat")
        if played:
            self.decks[side].play(card := card_of(played[0]))
            self.checked["cheated cards"] += 1
        return card

    def duel(self, model, skill, modifier, target, resistance):
        """Read an opposed duel, and return the attacker's total less the defender's."""
        self.checked["attacks"] += 1
        sides, modifiers = (model.owner, target.owner), (modifier, 0)
        flipped = self.flip("the duel", *zip(sides, modifiers, strict=True))
        cards = [*flipped]
        for who in (0, 1) if cards[0] + skill < cards[1] + resistance else (1, 0):
            if modifiers[who] >= 0 and flipped[who] != BLACK and flipped[1 - who] != RED:
                cards[who] = self.cheat(sides[who], cards[who])
        return cards[0] + skill - cards[1] - resistance

    def flip_for_damage(self, model, track, modifier, may_cheat=True):
        [card] = self.flip("the damage flip", (model.owner, modifier))
        if may_cheat and modifier >= 0 and card != BLACK:
            card = self.cheat(model.owner, card)
        if card == RED:
            return self.red_damage(model, track)
        return 0 if card == BLACK else track[(card - 1) // 5]

    def strike(self, model, target, weapon, hit=0, harm=0, defence=0, armour=0):
        """Read an attack's duel and damage, with these modifiers."""
        margin = self.duel(model, weapon.skill, hit, target, target.profile.defence + defence)
        if margin >= 0 and (
            damage := self.flip_for_damage(model, weapon.damage, harm + margin_modifier(margin))
        ):
            self.wound(target, max(damage - target.profile.armour - armour, 1), model)

    def order_an_attack(self, model, target, weapon):
        self.spend(model, 1)
        self.check_attack(model, target, weapon)
        self.attack(model, target, weapon)

    # Moves

    def pace(self, model):
        return min(model.profile.move, 4) if self.carried_by(model) else model.profile.move

    def travel(self, model, path):
        self.put(model, path[-1])
        if self.field.length(path) and self.field.crossed("dangerous", path):
            self.wound(model, 1, None)

    def walk(self, model, words):
        self.spend(model, cost := int(option(words, "ap", 1)))
        engagers, path = self.engagers(model), self.path_of(model, words)
        self.check_path(model, path, cost * self.pace(model))
        passed = [enemy for enemy in self.enemies(model) if self.comes_into_melee(model, path, enemy)]
        model.at = path[-1]
        for enemy in (*engagers, *passed):
            stays = gap(model, enemy) <= enemy.melee.range + SLACK
            require(stays, f"{model.label} walked out of melee with {enemy.label}")
        self.travel(model, path)

    def comes_into_melee(self, model, path, enemy):
        """Say whether an enemy engages a model at the nearest point of any leg of its path."""
        if closest_pass(model, path, enemy) > enemy.melee.range - SLACK:
            return False
        start, is_engaged = model.at, False
        for leg in pairwise(path):
            model.at = nearest_point(*leg, enemy.at)
            is_engaged |= gap(model, enemy) < enemy.melee.range - SLACK and self.engages(enemy, model)
        model.at = start
        return is_engaged

    def run_at(self, model, target, inches):
        """Check the straight move of a charge. Returns whether the model can then strike."""
        require(not self.engagers(model), f"{model.label} charged while engaged")
        self.check_target(model, target, inches + model.melee.range)
        self.checked["charges"] += 1
        self.drop_the_treasure(model)
        path = [model.at, self.shown_position(model)]
        self.check_path(model, path, inches)
        self.travel(model, path)
        return model.standing and self.engages(model, target) and self.sees(model, target)

    def begin_to_leave(self, model, words):
        """Check a Disengage as it is declared, and return the engaging enemies and the path."""
        self.spend(model, 1)
        engagers, path = self.listed_engagers(model), self.path_of(model, words)
        require(engagers, f"{model.label} disengaged from nobody")
        self.check_path(model, path, self.pace(model))
        self.actions.append("retreat")
        self.checked["retreats"] += 1
        return engagers, path

    def drop_the_treasure(self, model):
        for marker in self.carried_by(model):
            marker.carrier = None
            if self.record.peek()[0] == "resolve":
                self.record.take()
            self.record.take("drop")


class ThirdEditionUmpire(MalifauxUmpire):
    """The third edition, with the Masquerade's Host and Guess Who."""

    GUESS_WHO = "2"
    """The number of that order."""

    def profile_of(self, shown, force):
        hired = {words[1]: int(words[4]) for words in self.record.so_far("hire")}
        cost = hired.get(shown["owner"], 8 if shown["owner"] == self.view["host"] else 6)
        by_cost = "Minion" if cost <= 4 else "Enforcer" if cost <= 6 else "Henchman"
        return figures.MASQUERADE.get(shown["name"] if force else by_cost)

    def cards_left_out(self, side):
        aces = 3 if len(self.view["players"]) == 3 else 4
        return [BLACK, 2, *[1] * aces] if side == self.view["host"] else ()

    def hand_size(self, side):
        return 6 if side == self.view["host"] else 4

    def spend(self, model, cost):
        has_three = model.owner == self.view["host"] and len(self.view["players"]) == 5
        self.spend_points(model, cost, 3 if has_three else 2)

    def once(self, action):
        require(action not in self.actions, f"a miniature took {action} twice")
        self.actions.append(action)

    def red_damage(self, model, track):
        return track[2] + 1

    def focus(self, model, words):
        self.spend(model, 1)
        self.once("focus")
        model.focus += 1

    def use_focus(self, model):
        bonus = min(model.focus, 1)
        model.focus -= bonus
        return bonus

    def attack(self, model, target, weapon):
        hit = harm = self.use_focus(model)
        cover = 0
        if weapon.ranged:
            cover = bool(self.field.cover(lines_between(model, target), target, 2))
            hit -= self.is_concealed(model, target) + bool(self.engagers(target))
        self.strike(model, target, weapon, hit, harm - cover, defence=cover)

    def charge(self, model, words):
        self.spend(model, 1)
        self.once("charge")
        if self.run_at(model, target := self.models[words[2]], model.profile.move):
            self.attack(model, target, model.melee)

    def retreat(self, model, words):
        engagers, path = self.begin_to_leave(model, words)
        enemy = max(engagers, key=lambda enemy: enemy.melee.skill)
        bonus = self.use_focus(enemy)
        margin = self.duel(enemy, enemy.melee.skill, bonus, model, model.profile.defence)
        if margin >= 0:
            modifier = margin_modifier(margin) + bonus + len(engagers) - 1
            inches = max(model.profile.move - self.flip_for_damage(enemy, (2, 4, 6), modifier), 0)
            if inches < self.field.length(path):
                path = self.part_travelled(path, self.shown_position(model))
                self.check_path(model, path, inches)
        self.travel(model, path)

    def part_travelled(self, path, end):
        legs = [number for number, leg in enumerate(pairwise(path), 1) if distance_to_path(leg, end) <= SLACK]
        require(legs, "a model that was slowed left its path")
        return [*path[: legs[0]], end]

    def attempt(self, words):
        if words[2] != self.GUESS_WHO:
            super().attempt(words)
            return
        target, modifier = self.models[words[4]], 0
        if self.view["phase"] == "end-phase":
            model = self.models[words[1]]
            self.once("Guess Who")
        else:
            self.spend(model := self.activate(words[1]), 1)
            self.once(f"Guess Who on {target.label}")
            self.check_target(model, target, 6)
            modifier = -self.is_concealed(model, target)
        require(model.owner == self.view["host"], "a guest used Guess Who")
        margin = self.duel(model, 5, modifier + self.use_focus(model), target, target.profile.will)
        self.record.take("resolve")
        _, guest, costume = self.record.take("guess")
        require(guest == target.owner and (costume == "miss") == (margin < 0), "the duel had another result")
        if costume == self.view["players"][guest]["role"]:
            model.health = min(model.health + 2, model.profile.health)
            self.checked["heals"] += 1
        if self.record.peek()[0] == "resolve":
            self.record.take()

    def end_phase(self, phase):
        self.actions = []

    def record_a_kill(self, model, attacker):
        killer = ["by", attacker.owner] if attacker else []
        require(self.record.take("kill")[1:] == [model.owner, *killer], "the kill names the wrong players")
        self.look()


class FirstEditionUmpire(MalifauxUmpire):
    """The first edition, which the Encounter uses."""

    def profile_of(self, shown, force):
        name = shown["name"].partition("-")[0]
        return figures.ENCOUNTER_VARIANTS.get((force, name)) or figures.ENCOUNTER.get(name)

    def red_damage(self, model, track):
        return track[2] + self.flip_for_damage(model, track, 0, may_cheat=False)

    def attack(self, model, target, weapon):
        if not weapon.ranged:
            self.strike(model, target, weapon)
            return
        if others := [one for one in self.listed_engagers(target) if one is not model]:
            melee = [*others, target]
            [face] = self.roll([range(1, len(melee) + 1)], "a shot into melee")
            target = melee[face - 1]
        cover = self.field.cover(lines_between(model, target), target, 1)
        hit = -bool(cover) - self.is_concealed(model, target)
        is_hard = any("blocks_move" in piece.traits for piece in cover)
        self.strike(model, target, weapon, hit, defence=len(self.engagers(target)), armour=is_hard)

    def charge(self, model, words):
        self.spend(model, 2)
        if self.run_at(model, target := self.models[words[2]], 6):
            self.strike(model, target, model.melee, harm=1)

    def retreat(self, model, words):
        engagers, path = self.begin_to_leave(model, words)
        if all(self.duel(one, one.melee.skill, 0, model, model.profile.defence) < 0 for one in engagers):
            self.travel(model, path)

    def record_a_kill(self, model, attacker):
        self.drop_the_treasure(model)
        if attacker and attacker.owner != model.owner:  # a stray shot at a friend scores for nobody
            _, victim, _, killer, rank, *cost = self.record.take("kill")
            require((victim, killer) == (model.owner, attacker.owner), "the kill names the wrong players")
            require(rank == model.kind and cost in ([], [str(model.cost)]), "the kill names the wrong model")

"""Decides who can see whom, who is in cover, and who is engaged. Gaps run from base edge to base edge."""

from math import dist

from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.battlefield.routes import circle_in_the_way
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, stats_of
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import STANDING, all_standing, radius_of
from gm_assist.scenario.field_store import GAME, FieldStore, GameObjectFields, PieceId

_NEAR_THE_EDGE = 0.95
"""The share of a base's radius at which a line of sight leaves its side, so that it clears a wall it
touches.
"""


def gap_between(one: GameObjectFields, other: GameObjectFields, at: Point | None = None) -> float:
    """Return the inches between two bases. With `at`, the first is taken to stand there."""
    return dist(at or one["at"], other["at"]) - radius_of(one) - radius_of(other)


def _lines_of_sight(
    kit: FightingKit | None, viewer: GameObjectFields, at: Point, target: GameObjectFields
) -> list[tuple[Point, Point]]:
    end: Point = target["at"]
    lines = [(at, end)]
    if kit and kit.sight.edges and (length := dist(at, end)):
        across, down = (at[1] - end[1]) / length * _NEAR_THE_EDGE, (end[0] - at[0]) / length * _NEAR_THE_EDGE
        for near, far in ((own := radius_of(viewer), its := radius_of(target)), (-own, -its)):
            lines.append(
                ((at[0] + across * near, at[1] + down * near), (end[0] + across * far, end[1] + down * far))
            )
    return lines


def can_see(
    rules: MiniatureRules, things: FieldStore, miniature: PieceId, target: PieceId, at: Point | None = None
) -> bool:
    """Say whether a miniature has a line of sight to another, from where it stands or from `at`."""
    kit, ground, viewer, seen = rules.kit_in(things), rules.ground(things), things[miniature], things[target]
    at, in_the_way = at or viewer["at"], []
    if kit and kit.sight.miniatures_block and "stats" in seen:
        end, tallest = seen["at"], max(stats_of(viewer).size, stats_of(seen).size)
        length = dist(at, end)
        for other in all_standing(things):
            fields = things[other]
            is_between = dist(at, fields["at"]) + dist(fields["at"], end) < length + 2 * fields["radius"]
            if is_between and other != miniature and other != target and stats_of(fields).size >= tallest:
                in_the_way.append((fields["at"], fields["radius"]))
    for line in _lines_of_sight(kit, viewer, at, seen):
        if ground.is_line_of_sight(*line, at, seen["at"]) and not (
            in_the_way and circle_in_the_way(in_the_way, *line)
        ):
            return True
    return False


def shelter_of(
    kit: FightingKit,
    ground: BattlefieldGround,
    attacker: GameObjectFields,
    at: Point,
    target: GameObjectFields,
) -> list[str]:
    """List the ways in which terrain shelters a target from an attack: `cover`, `hard-cover` and `concealed`.

    A piece that the attacker stands in shelters nobody from it.
    """
    shelter: set[str] = set()
    near = radius_of(target) + kit.sight.cover_within
    for line in _lines_of_sight(kit, attacker, at, target) if ground.terrain else ():
        for piece in ground.pieces_crossed(*line, "cover"):
            if ground.distance_to_piece(target["at"], piece.key) <= near and piece not in ground.pieces_at(
                at, "cover"
            ):
                shelter |= {"cover", "hard-cover"} if "blocks_move" in piece.traits else {"cover"}
        for piece in ground.pieces_crossed(*line, "concealing"):
            if piece not in ground.pieces_at(at, "concealing"):
                shelter.add("concealed")
    return sorted(shelter)


def engagers(
    rules: MiniatureRules, things: FieldStore, miniature: PieceId, at: Point | None = None
) -> list[PieceId]:
    """Return the enemies that engage a miniature where it stands, or that would if it stood at `at`."""
    fields = things[miniature]
    if "engaged_by" not in fields:
        return []
    near = (
        fields["engaged_by"] if at is None or at == fields["at"] else _in_reach(rules, things, fields, at)[0]
    )
    return (
        near
        and [
            enemy for enemy in near if not rules.are_friendly(things, fields["owner"], things[enemy]["owner"])
        ]
    ) or []


def _in_reach(
    rules: MiniatureRules, things: FieldStore, fields: GameObjectFields, at: Point
) -> tuple[list[PieceId], list[PieceId]]:
    """Return the other sides' miniatures that would engage one at a point, and those that it would engage."""
    kit, engaging, engaged = rules.kit, [], []
    assert kit is not None
    seat, radius, own_reach = fields["owner"], fields["radius"], fields["engages"]
    for side in things[GAME]["players"]:
        for enemy in STANDING.of(things[side]) if side != seat else ():
            other = things[enemy]
            gap = dist(at, other["at"]) - radius - other["radius"]
            if gap <= other["engages"] or gap <= own_reach:
                if gap > kit.engagement.within:
                    ground, lines = rules.ground(things), _lines_of_sight(kit, fields, at, other)
                    if not any(ground.is_line_of_sight(*line, at, other["at"]) for line in lines):
                        continue
                engaging += [enemy] if gap <= other["engages"] else []
                engaged += [enemy] if gap <= own_reach else []
    return engaging, engaged


def put_at(rules: MiniatureRules, tx: GameTransaction, token: PieceId, at: Point) -> None:
    """Put a miniature or a marker at a point, and note who is then close enough to engage whom."""
    tx.set(token, "at", at)
    if "engaged_by" in (fields := tx.things[token]):
        set_engagement(tx, token, *_in_reach(rules, tx.things, fields, at))


def set_engagement(
    tx: GameTransaction, miniature: PieceId, engaging: list[PieceId], engaged: list[PieceId]
) -> None:
    """Record which miniatures are close enough to engage this one, and which it is close enough to engage."""
    things = tx.things
    for own, theirs, now in (("engaged_by", "engaging", engaging), ("engaging", "engaged_by", engaged)):
        if (before := things[miniature][own]) or now:
            for other in before:
                if other not in now:
                    tx.set(other, theirs, tuple([one for one in things[other][theirs] if one != miniature]))
            for other in now:
                if other not in before:
                    tx.set(other, theirs, (*things[other][theirs], miniature))
            tx.set(miniature, own, tuple(now))

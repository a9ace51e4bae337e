"""Phase 4: forces, and each box's own move."""

from . import crowds, portals
from .platforms import Platforms
from .values import (NONE, ONE, add, divide, length, limit, multiply, replace, rotate, sign,
                     subtract)


def move_all(world):
    game, entities = world.game, list(world.entities.values())
    movers = [each for each in entities if each.pace and not each.spent and not each.bone]
    for entity in entities:
        entity.velocity = add(entity.velocity, entity.pushes)
        if entity in movers:
            entity.velocity = next_velocity(game, entity)
        entity.acceleration = entity.pushes = game.zero
    platforms = Platforms(world)
    leading = [each for each in movers if each.is_solid and any(each.velocity)]
    moves = {each.id: Move(world, each, platforms if each in leading else None)
             for each in leading + [each for each in movers if each not in leading]}
    for move in moves.values():
        move.make()
    crowds.move_apart(world, [each for each in movers if each.alive and not each.is_solid])
    for entity in entities:
        if entity.id in platforms.crushed:
            world.signal(entity.id, "crushed", *platforms.crushed[entity.id])
        if entity.id in moves:
            moves[entity.id].report()
    place_parts(world, has_moved=True)


def place_parts(world, has_moved):
    for part in (each for each in world.entities.values() if each.bone):
        holder = world.entities[part.owner]
        part.position = bone_of(world.game, holder, part.bone)
        part.facing, part.zone = holder.facing, holder.zone
        if holder.jumped_at == world.tick:
            part.jumped_at, part.velocity = world.tick, holder.velocity
            world.starts[part.id] = part.position
        elif has_moved:
            way = subtract(part.position, world.starts[part.id])
            part.velocity = divide(multiply(way, world.game.tick_rate * ONE), part.pace)


def next_velocity(game, entity):
    kind, v = entity.kind, entity.velocity
    a = add(v, each_tick(game, entity, entity.acceleration))
    if kind.max_speed is not None:
        if length(v) <= kind.max_speed:
            a = limit(a, kind.max_speed)
        elif length(a) >= length(v):
            a = v
    gravity = game.zero if entity.flying else game.gravity
    return multiply(add(a, each_tick(game, entity, gravity)),
                    subtract(ONE, each_tick(game, entity, kind.drag)))


def each_tick(game, entity, rate):
    return divide(multiply(rate, entity.pace), game.tick_rate * ONE)


def bone_of(game, entity, name):
    chain = []
    while name:
        chain.insert(0, entity.kind.bones[name])
        name = chain[0].get("parent")
    offset, angle = game.zero, 0
    for bone in chain:
        offset = add(offset, rotate(game.value(bone["at"]), angle))
        turn = game.value(bone.get("angle"), 0)
        angle = add(angle, entity.vars[turn] if isinstance(turn, str) else turn)
    return add(entity.position, replace(offset, 0, multiply(offset[0], entity.facing)))


class Move:
    def __init__(self, world, entity, platforms):
        """`platforms` is for a solid entity that leads, and takes others along."""
        self.world, self.game, self.entity, self.platforms = world, world.game, entity, platforms
        self.stops = {}  # (axis, direction) to whoever stopped it.

    def make(self):
        game, entity = self.game, self.entity
        way = each_tick(game, entity, entity.velocity)
        if not entity.kind.has_box:
            entity.position = add(entity.position, way)
            return
        if game.is_format_2 and (any(entity.velocity) or not entity.kind.solid_type):
            entity.position = add(entity.position, self.solids().way_out(entity.box))
        start = entity.position
        for axis in (1, 0, 2)[:len(game.zero)]:
            if direction := sign(entity.velocity[axis]):
                walks = axis == 0 and any(game.gravity) and not entity.flying
                stopper = (self.walk if walks else self.shift)(axis, direction, abs(way[axis]))
                if stopper is not None:
                    self.stops[axis, direction] = stopper
        if entity.corner and not entity.is_solid:
            self.stop_at_corner(start)
        portals.forgive_open_sides(self.world, entity, self.stops)
        for axis, _ in self.stops:
            entity.velocity = replace(entity.velocity, axis, 0)
        entity.grounded = not entity.flying and any(
            direction == sign(game.gravity[axis]) for axis, direction in self.stops)

    def solids(self):
        return self.world.solids_around(self.entity)

    def shift(self, axis, direction, distance):
        """Returns whoever stopped it, or None."""
        entity = self.entity
        if self.platforms:
            return self.platforms.shift(entity, axis, direction, distance)
        gone, stopper = self.solids().room(entity.box, axis, direction, distance, entity.drops)
        entity.shift(axis, direction * gone)
        return stopper

    def walk(self, _, direction, left):
        entity, down, slopes = self.entity, self.game.down[1], self.solids().slopes
        while True:
            near = [(slope, *slope.measure(entity.box)[:2]) for slope in slopes]
            near = [(slope, a, e) for slope, a, e in near if 0 <= e <= slope.height]
            ends = [(end - a) * slope.uphill * direction
                    for slope, a, _ in near for end in (0, slope.width)]
            leg = min([left] + [end for end in ends if end > 0])
            under = [(slope, a, e) for slope, a, e in near
                     if 0 <= a <= slope.width and e >= slope.floor(a)
                     and a != (slope.width if direction == slope.uphill else 0)]
            before = entity.position[1]
            rise = max([0] + [slope.floor(a + leg * slope.uphill * direction) - e
                              for slope, a, e in under])
            if rise:
                self.shift(1, -down, rise)
            fall = abs(entity.position[1] - before)
            stopper = self.shift(0, direction, leg)
            if (1, down) in self.stops:
                fall += max([0] + [e for slope, a, e in under if e == slope.floor(a)])
            if fall:
                self.shift(1, down, fall)
            left -= leg
            if stopper is not None or not left:
                return stopper

    def stop_at_corner(self, start):
        """The rule for narrow gaps."""
        entity = self.entity
        axis, across, point, side = entity.corner
        is_on_line = start[across] == entity.position[across] == point[across]
        has_passed = (point[axis] - start[axis]) * (entity.position[axis] - point[axis]) > 0
        if is_on_line and has_passed and self.solids().room(entity.box, across, side, 1)[0] == 0:
            entity.position = replace(entity.position, axis, point[axis])
            entity.velocity = replace(entity.velocity, axis, 0)

    def report(self):
        game, entity = self.game, self.entity
        for (axis, direction), stopper in self.stops.items():
            if (axis, direction) not in entity.stops:
                normal = replace(game.zero, axis, -direction * ONE)
                self.world.signal(entity.id, "bump", stopper or NONE, 0, normal)
        entity.stops = set(self.stops)

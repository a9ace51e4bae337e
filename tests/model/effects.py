"""Phase 3: what one entity does to others."""

from . import luck, values


class Effects:
    """Has a method for each action, which takes the actor and then the action's arguments."""

    def __init__(self, world, seen):
        self.world, self.seen = world, seen
        self.spawns = []

    def send(self, actor, target, name, value=0, vector=None):
        self.world.queue(target, name, actor.id, value, vector)

    def broadcast(self, actor, group, *signal):
        for member in self.world.members(self.seen, group, actor):
            self.world.count_load()
            self.send(actor, member.id, *signal)

    def damage(self, actor, target, amount):
        self.world.damage(actor.id, target, amount)

    def heal(self, actor, target, amount):
        entity = self.world.entities.get(target)
        if entity and entity.health and amount > 0:
            entity.health = min(entity.health + amount, entity.kind.health)

    def strike(self, actor, group, centre, radius, amount):
        for member in self.world.members(self.seen, group, actor):
            gaps = [max(abs(at - middle) - reach, 0)
                    for at, middle, reach in zip(centre, member.position, member.kind.reach)]
            if radius >= 0 and sum(gap * gap for gap in gaps) <= radius * radius:
                self.world.count_load()
                self.damage(actor, member.id, amount)

    def push(self, actor, target, push):
        if entity := self.world.entities.get(target):
            entity.pushes = values.add(entity.pushes, push)

    def hit(self, actor, target, push):
        if victim := self.seen.get(target):
            self.push(actor, target, push)
            speed = values.length(values.subtract(push, victim.velocity))
            self.damage(actor, target, values.multiply(speed, victim.kind.impact))

    def spawn(self, actor, kind, position, velocity=None):
        elders = sum(spawn[:2] == (actor, kind) for spawn in self.spawns)
        key = luck.child_key(actor.key, self.world.tick, kind, elders)
        self.spawns.append((actor, kind, key, position, velocity or self.world.game.zero))

"""Phase 3: what one entity does to others."""

import math

from . import luck, values
from .scripts import Script
from .values import NONE, ONE


def deal_blow(world, attacker, target, amount, label=NONE, source=None):
    """Returns whether it did anything. `source` gives the origin, if the attacker does not."""
    victim = world.entities.get(target)
    if not victim or not victim.health or victim.immortal or amount <= 0:
        return False
    blow = {"amount": amount, "label": label, "attacker": attacker}
    for run in victim.runs:
        script = Script(world, world.seen, victim, run)
        script.with_names(blow, script.execute, run.machine.on_damage)
    amount = blow["amount"]
    if amount <= 0:
        return False
    victim.health = max(victim.health - amount, 0)
    world.signal(target, "hurt", attacker, amount, label=label, source=source)
    world.signal(attacker, "landed", target, amount, label=label)
    if not victim.alive:
        world.signal(target, "died", attacker, label=label, source=source)
    return True


class Effects:
    """Has a method for each action, which takes the actor and then the action's arguments."""

    def __init__(self, world):
        self.world, self.seen = world, world.seen
        self.spawns, self.becomings, self.travels, self.resets = [], {}, [], []

    def send(self, actor, target, name, value=0, vector=None, label=NONE):
        self.world.queue(target, name, actor.id, value, vector, label)

    def broadcast(self, actor, members, *signal, label=NONE):
        for member in members:
            self.world.count_load()
            self.send(actor, member.id, *signal, label=label)

    def damage(self, actor, target, amount, label=NONE, by=None):
        deal_blow(self.world, actor.id if by is None else by, target, amount, label)

    def heal(self, actor, target, amount):
        entity = self.world.entities.get(target)
        if entity and entity.health and amount > 0:
            entity.health = min(entity.health + amount, entity.max_health)

    def strike(self, actor, members, centre, radius, amount, label=NONE):
        for member in members:
            self.world.count_load()
            self.damage(actor, member.id, amount, label)

    def push(self, actor, target, push):
        if entity := self.world.entities.get(target):
            entity.pushes = values.add(entity.pushes, push)

    def hit(self, actor, target, push):
        if victim := self.seen.get(target):
            self.push(actor, target, push)
            speed = values.length(values.subtract(push, victim.velocity))
            self.damage(actor, target, values.multiply(speed, victim.kind.impact))

    def spawn(self, actor, kind, position, velocity=None, **variables):
        if kind in self.world.game.kinds:
            elders = sum(spawn[0].id == actor.id and spawn[2] == kind for spawn in self.spawns)
            key = luck.child_key(actor.key, self.world.tick, kind, elders)
            self.spawns.append(
                (actor.snapshot(), variables, kind, key, position, velocity or self.world.game.zero)
            )

    def become(self, actor, kind):
        if kind in self.world.game.kinds and not actor.bone:
            self.becomings[actor.id] = kind

    def share(self, actor, name, change, value):
        shared = self.world.shared
        shared[name] = change(shared[name], value) if change else value

    def spend(self, actor, name, price, *signal, label=NONE):
        if self.world.shared[name] >= price:
            self.share(actor, name, values.subtract, price)
            self.send(actor, actor.id, *signal, label=label)

    def credit(self, actor, number, name, amount):
        if player := self.world.players.get(number / ONE):
            entity = self.world.entities.get(player.entity)
            home = entity.vars if entity and name in entity.vars else player.vars
            home[name] = values.add(home[name], amount)

    def slow(self, actor, target, pace, duration=None):
        subject = self.world.entities.get(target) or self.world.zones.get(target)
        if subject and (duration is None or duration > 0):
            end = math.inf if duration is None else self.world.tick - (-duration // ONE)
            subject.slows.add(values.clamp(pace, 0, ONE), end, self.world.game.is_format_2)

    def freeze(self, actor, target, duration=None):
        self.slow(actor, target, 0, duration)

    def travel(self, actor, target, zone, position):
        self.travels.append((target, zone, position))

    def reset(self, actor, zone):
        self.resets.append(zone)

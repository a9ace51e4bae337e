"""The world, and the phases of a tick in order."""

from . import luck, values
from .effects import Effects
from .entities import Entity, Signal
from .machines import Step
from .motion import move
from .scripts import Script
from .touches import find_touches
from .values import NONE, ONE, Id


class LimitPassed(Exception):
    """The tick does not complete. The argument is the name of the limit."""


class Zone:
    def __init__(self, waves):
        self.waves = waves
        self.cleared = 0
        self.cleared_at = 0
        self.members = None  # The ids of the current wave, once it is active.


class World:
    def __init__(self, game, seed):
        self.game, self.seed = game, seed
        self.tick = 0
        self.last_id = 0
        self.entities = {}  # In id order.
        self.players = {}  # Number to id.
        self.zones = {name: Zone(waves) for name, waves in sorted(game.zones.items())}
        self.place_all(game.entities, 0)
        self.turn_zones()

    def step(self, inputs):
        self.tick += 1
        self.load = 0
        self.noted = []
        for line in inputs:
            self.apply_input(line)
        seen = {id: entity.snapshot() for id, entity in self.entities.items()}
        for entity in self.entities.values():
            self.step_machines(entity, seen)
        effects = Effects(self, seen)
        for actor, action, arguments in self.noted:
            getattr(effects, action)(actor, *arguments)
        starts = {id: entity.position for id, entity in self.entities.items()}
        for entity in self.entities.values():
            if not entity.spent:
                move(self, entity)
        find_touches(self, starts)
        self.entities = {id: entity for id, entity in self.entities.items() if not entity.leaving}
        for owner, *child in effects.spawns:
            self.create(*child).owner = owner.id
        self.turn_zones()

    def broken_invariants(self):
        return [name for name, condition in sorted(self.game.invariants.items())
                if not Script(self, self.entities).evaluate(condition)]

    def apply_input(self, line):
        player = line["player"]
        entity = self.entities.get(self.players.get(player))
        if "join" in line:
            if player not in self.players:
                self.players[player] = self.place(self.game.player, luck.player_key(player))
        elif "leave" in line:
            self.entities.pop(self.players.pop(player, None), None)
        elif entity and "set" in line:
            for name, data in line["set"].items():
                entity.held[name] = self.capped(name, self.game.value(data))
        elif entity:
            name = line["signal"]
            value = self.capped(name, self.game.value(line.get("value"), 0))
            vector = self.capped(name, self.game.value(line.get("vector"), self.game.zero))
            self.signal(entity.id, name, NONE, value, vector)

    def capped(self, name, value):
        most = self.game.value(self.game.inputs[name].get("max"))
        if most is None:
            return value
        if values.is_vec(value):
            return values.limit(value, most)
        return values.clamp(value, -most, most)

    def step_machines(self, entity, seen):
        signals, entity.signals = entity.signals, []
        entity.luck = luck.Luck(self.seed, self.tick, entity.key)
        for run in entity.runs:
            if not run.stopped:
                Step(self, seen, entity, run).perform(signals)
        has_read_died = not entity.alive  # Nothing kills between phase 5 and here.
        if entity.spent or (has_read_died and all(run.stopped for run in entity.runs)):
            entity.leaving = True

    def turn_zones(self):
        for name, zone in self.zones.items():
            while zone.cleared < len(zone.waves):
                wave = zone.waves[zone.cleared]
                if zone.members is None:
                    if (self.tick - zone.cleared_at) * ONE < self.game.value(wave.get("delay"), 0):
                        break
                    zone.members = self.place_all(wave.get("entities", []),
                                                  luck.wave_key(name, zone.cleared + 1))
                if any(id in self.entities for id in zone.members):
                    break
                zone.cleared += 1
                zone.cleared_at = self.tick
                zone.members = None

    def place_all(self, placements, list_key):
        kinds = [placement["kind"] for placement in placements]
        return [self.place(placement, luck.placement_key(list_key, kind, kinds[:index].count(kind)))
                for index, (placement, kind) in enumerate(zip(placements, kinds))]

    def place(self, placement, key):
        game = self.game
        entity = self.create(placement["kind"], key, game.value(placement.get("at"), game.zero),
                             game.value(placement.get("velocity"), game.zero))
        entity.vars.update(game.values(placement.get("vars", {})))
        return entity.id

    def create(self, kind, key, position, velocity):
        if len(self.entities) == self.game.limits["entities"]:
            raise LimitPassed("entities")
        self.last_id += 1
        id = Id(self.last_id)
        self.entities[id] = Entity(id, self.game.kinds[kind], key, position, velocity)
        return self.entities[id]

    @staticmethod
    def members(entities, group, asker):
        return [entity for entity in entities.values() if group in entity.kind.groups
                and entity.alive and not (asker and entity.id == asker.id)]

    def count_load(self):
        self.load += 1
        if self.load > self.game.limits["effects"]:
            raise LimitPassed("effects")

    def note(self, actor, action, arguments):
        self.count_load()
        self.noted.append((actor, action, arguments))

    def signal(self, *signal):
        self.count_load()
        self.queue(*signal)

    def queue(self, target, name, sender, value=0, vector=None):
        """Whoever causes the signal has counted it."""
        if target in self.entities:
            signal = Signal(name, sender, value, vector or self.game.zero)
            self.entities[target].signals.append(signal)

    def damage(self, attacker, target, amount):
        """Returns whether it did anything."""
        victim = self.entities.get(target)
        if not victim or not victim.health or amount <= 0:
            return False
        victim.health = max(victim.health - amount, 0)
        self.signal(target, "hurt", attacker, amount)
        self.signal(attacker, "landed", target, amount)
        if not victim.alive:
            self.signal(target, "died", attacker)
        return True

"""The world, and the phases of a tick in order."""

import copy

from . import inputs, luck, portals, values
from .effects import Effects
from .entities import Entity, Signal
from .machines import animate, step_entity
from .motion import bone_of, move_all, place_parts
from .scripts import Script
from .solids import Solids
from .touches import find_touches
from .values import NONE, ONE, Id
from .zones import Zone


class LimitPassed(Exception):
    """The tick does not complete. The argument is the name of the limit."""


class World:
    def __init__(self, game, seed):
        self.game, self.seed = game, seed
        self.tick = self.last_id = self.load = 0
        self.entities = {}  # In id order.
        self.players = {}  # By number.
        self.shared = dict(game.shared)
        self.arrivals = []  # The players' entities that came into a zone in this tick.
        self.zones = {name: Zone(self, place) for name, place in sorted(game.zones.items())}
        self.place_all(game.entities, 0)
        for zone in self.zones.values():
            zone.turn(False)

    def step(self, lines):
        self.tick += 1
        self.load = 0
        self.noted, self.arrivals = [], []
        for line in lines:
            inputs.apply_input(self, line)
        self.set_paces()
        self.seen = {id: entity.snapshot() for id, entity in self.entities.items()}
        self.seen_players = copy.deepcopy(list(self.players.values()))
        for entity in self.entities.values():
            step_entity(self, entity)
        effects = Effects(self)
        for actor, action, arguments, named in self.noted:
            getattr(effects, action)(actor, *arguments, **named)
        starts = self.starts = {id: entity.position for id, entity in self.entities.items()}
        move_all(self)
        crossings = [(each.id, *crossing) for player in self.players.values()
                     if (each := self.entities.get(player.entity))
                     and (crossing := portals.crossing(self, each, starts[each.id]))]
        find_touches(self, starts)
        self.turn_life_cycle(effects, effects.travels + crossings)

    def broken_invariants(self):
        return [name for name, condition in sorted(self.game.invariants.items())
                if not Script(self, self.entities).evaluate(condition)]

    def set_paces(self):
        for zone in self.zones.values():
            zone.pace = zone.pace_on(self.tick)
        for entity in self.entities.values():
            around = self.entities[entity.owner] if entity.bone else (
                None if entity.player else self.zones.get(entity.zone))
            entity.pace = values.multiply(
                entity.slows.pace_on(self.tick), around.pace if around else ONE
            )
            entity.lag += ONE - entity.pace
            animate(self, entity)

    def clock_of(self, entity):
        return self.tick * ONE - entity.lag

    # The life cycle

    def turn_life_cycle(self, effects, travels):
        self.keep_vars()
        heirs = {id: self.become(self.entities[id], kind) for id, kind in effects.becomings.items()
                 if not self.entities[id].leaving}
        self.remove_leavers()
        for maker, variables, *child in effects.spawns:
            entity = self.create(*child)
            entity.descend_from(maker)
            entity.vars.update(
                {name: value for name, value in variables.items() if name in entity.vars}
            )
            self.add_parts(entity)
        for id, zone, position in travels:
            if entity := heirs.get(id) or self.entities.get(id):
                self.travel(entity, zone, position)
        if travels:
            place_parts(self, has_moved=False)
        delay = self.game.player and self.game.value(self.game.player.get("respawn"))
        for player in self.players.values():
            if (
                player.entity == NONE
                and delay is not None
                and (self.tick - player.lost_at) * ONE >= delay
            ):
                inputs.spawn_player(self, player)
        for name, zone in self.zones.items():
            zone.turn(name in effects.resets)
        for entity in (heirs.get(each.id, each) for each in self.arrivals):
            if entity.id in self.entities and entity.zone in self.zones:
                self.zones[entity.zone].greet(entity)
        self.keep_vars()

    def keep_vars(self):
        for player in self.players.values():
            if entity := self.entities.get(player.entity):
                player.vars.update(
                    values.copied(
                        {
                            name: entity.vars[name]
                            for name in self.game.player.get("keep", [])
                            if name in entity.vars
                        }
                    )
                )

    def become(self, old, kind):
        new = self.create(kind, old.key, old.position, old.velocity)
        for name in (
            "facing",
            "zone",
            "owner",
            "first_spawner",
            "spawners_player",
            "wave",
            "player",
            "held",
        ):
            setattr(new, name, getattr(old, name))
        new.signals = [signal for signal in old.signals if signal.name != "died"]
        kept = self.players[old.player].vars if old.player else {}
        new.vars.update(values.copied({name: value for name, value in {**kept, **old.vars}.items()
                                       if name in new.vars}))
        if old.player:
            self.players[old.player].entity, self.players[old.player].kind = new.id, kind
        old.leaving, old.player = True, 0
        self.add_parts(new)
        return new

    def remove_leavers(self):
        for entity in list(self.entities.values()):
            if entity.leaving or (entity.bone and entity.owner not in self.entities):
                del self.entities[entity.id]
                if player := self.players.get(entity.player):
                    player.entity, player.lost_at = NONE, self.tick

    def travel(self, entity, zone, position):
        if entity.player and zone != entity.zone:
            self.arrivals.append(entity)
        entity.zone, entity.position, entity.jumped_at = zone, position, self.tick

    def place_all(self, placements, list_key, zone=NONE):
        kinds = [placement["kind"] for placement in placements]
        return [
            self.place(
                placement, luck.placement_key(list_key, kind, kinds[:index].count(kind)), zone
            )
            for index, (placement, kind) in enumerate(zip(placements, kinds))
        ]

    def place(self, placement, key, zone=NONE, player=None):
        game = self.game
        entity = self.create(placement["kind"], key, game.value(placement.get("at"), game.zero),
                             game.value(placement.get("velocity"), game.zero))
        entity.vars.update(game.values(placement.get("vars", {})))
        entity.zone = placement.get("zone", zone)
        entity.facing = game.value(placement.get("facing"), ONE)
        if player:
            entity.player, player.entity = player.number, entity.id
            entity.vars.update(values.copied({name: value for name, value in player.vars.items()
                                              if name in entity.vars}))
        self.add_parts(entity)
        return entity

    def add_parts(self, owner):
        for number, each in enumerate(owner.kind.parts):
            part = self.create(each["kind"], luck.mix(owner.key, number),
                               bone_of(self.game, owner, each["bone"]), self.game.zero)
            part.descend_from(owner)
            part.bone = each["bone"]
            self.add_parts(part)

    def create(self, kind, key, position, velocity):
        if len(self.entities) == self.game.limits["entities"]:
            raise LimitPassed("entities")
        self.last_id += 1
        id = Id(self.last_id)
        self.entities[id] = Entity(self.game, id, self.game.kinds[kind], key, position, velocity)
        return self.entities[id]

    # What the phases share

    @staticmethod
    def members(entities, group, asker):
        return [
            entity
            for entity in entities.values()
            if group in entity.kind.groups
            and entity.alive
            and not (asker and (entity.id == asker.id or entity.space is not asker.space))
        ]

    def solids_around(self, entity):
        return Solids(self.game, entity.space, self.entities, [entity.id])

    def count_load(self):
        self.load += 1
        if self.load > self.game.limits["effects"]:
            raise LimitPassed("effects")

    def note(self, actor, action, arguments, named):
        self.count_load()
        self.noted.append((actor, action, arguments, named))

    def signal(self, *signal, **more):
        self.count_load()
        self.queue(*signal, **more)

    def queue(self, target, name, sender, value=0, vector=None, label=NONE, source=None):
        """Whoever causes the signal has counted it."""
        if target in self.entities:
            signal = Signal(name, sender, value, vector or self.game.zero, label)
            if self.game.is_format_2:
                source = source or self.entities.get(sender)
                signal = signal._replace(
                    origin=source.origin if source else sender,
                    player=source.spawners_player or source.player if source else 0,
                )
            self.entities[target].signals.append(signal)

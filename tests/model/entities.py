"""What the world keeps of an entity, and of a player."""

import copy
from typing import NamedTuple

from . import values
from .shapes import Box
from .values import NONE, ONE, Id


class Signal(NamedTuple):
    name: str
    sender: Id
    value: int
    vector: tuple
    label: object = NONE
    origin: Id = NONE
    player: int = 0
    until: int = 0  # For a press, the last tick on which it may be read.


class Visit:
    """One stay in one state."""

    def __init__(self, state, tick, clock):
        self.state = state
        self.tick, self.entered = tick, clock
        self.vars = dict(state.vars)
        self.timers = {}  # Transition to the value of its `after`.
        self.taken = set()


class Run:
    """One machine as one entity runs it."""

    def __init__(self, machine, kind):
        self.machine = machine
        self.params = {name: kind.params.get(name, value) for name, value in machine.params.items()}
        self.visits = [Visit(state, None, None) for state in machine.initial.path_to_leaf()]
        self.started = False
        self.stopped = False


class Slows:
    """The slows of an entity or a zone: each pace, to the last tick that it holds."""

    def __init__(self):
        self.ends = {}

    def add(self, pace, end, do_stack):
        if not do_stack or pace == ONE:
            self.ends = {}
        if pace == ONE:
            return
        if pace not in self.ends and len(self.ends) == 4:
            del self.ends[min(self.ends, key=lambda kept: (self.ends[kept], -kept))]
        self.ends[pace] = max(end, self.ends.get(pace, 0))

    def pace_on(self, tick):
        self.ends = {pace: end for pace, end in self.ends.items() if end >= tick}
        return min(self.ends, default=ONE)


class Player:
    def __init__(self, number, kept):
        self.number = number
        self.entity = NONE
        self.vars = kept
        self.kind = None  # What it last became.
        self.lost_at = 0


class Entity:
    def __init__(self, game, id, kind, key, position, velocity):
        self.game, self.id, self.kind, self.key = game, id, kind, key
        self.position, self.velocity = position, velocity
        self.health, self.max_health = kind.health, kind.health or 0
        self.size, self.solid, self.flying = kind.size, bool(kind.solid_type), kind.flying
        self.immortal = False
        self.facing = ONE
        self.owner = self.first_spawner = self.zone = NONE
        self.player = self.spawners_player = 0
        self.wave = self.bone = self.jumped_at = None
        self.runs = [Run(machine, kind) for machine in kind.machines]
        self.vars = values.copied({name: value for machine in kind.machines
                                   for name, value in machine.vars.items()})
        self.held = {}
        self.signals = []
        self.slows, self.pace, self.lag = Slows(), ONE, 0
        self.animation, self.played = None, 0
        self.acceleration = self.pushes = game.zero
        self.stops = set()  # The (axis, direction) pairs that stopped its last motion.
        self.grounded = False
        self.last_touch_damage = None  # A tick.
        self.pierced = []
        self.spent = False
        self.despawned = False
        self.leaving = False  # It is removed at the end of this tick.
        self.drops, self.corner = False, None  # What its scripts asked of this tick's motion.

    @property
    def alive(self):
        return self.health != 0

    @property
    def origin(self):
        return self.id if self.first_spawner == NONE else self.first_spawner

    @property
    def space(self):
        zone = self.game.zones.get(self.zone)
        return zone if zone and zone.bounds else self.game.world

    @property
    def reach(self):
        return values.divide(self.size, 2 * ONE)

    @property
    def box(self):
        return Box.around(self.position, self.reach)

    @property
    def is_solid(self):
        return self.solid and not self.bone

    @property
    def frame(self):
        animation = self.animation
        if not animation:
            return 0
        frame = self.played // animation.frame_time
        return (
            frame % animation.frames if animation.loops else min(frame, animation.frames - 1)
        ) * ONE

    @property
    def animation_done(self):
        animation = self.animation
        return bool(animation) and not animation.loops and self.played >= animation.length

    def shift(self, axis, by):
        self.position = values.replace(self.position, axis, values.add(self.position[axis], by))

    def descend_from(self, maker):
        self.owner, self.first_spawner = maker.id, maker.origin
        self.spawners_player = maker.spawners_player or maker.player
        self.zone, self.facing = maker.zone, maker.facing

    def is_in(self, name):
        return any(visit.state.name == name for run in self.runs for visit in run.visits)

    def snapshot(self):
        """A copy that keeps all that another entity can read."""
        other = copy.copy(self)
        other.vars = values.copied(self.vars)
        other.runs = [copy.copy(run) for run in self.runs]
        for run in other.runs:
            run.visits = list(run.visits)
        return other

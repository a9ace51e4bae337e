"""What the world keeps of an entity."""

import copy
from typing import NamedTuple

from .values import NONE, Id


class Signal(NamedTuple):
    name: str
    sender: Id
    value: int
    vector: tuple


class Visit:
    """One stay in one state."""

    def __init__(self, state, tick):
        self.state = state
        self.entered = tick
        self.vars = dict(state.vars)
        self.timers = {}  # Transition to the value of its `after`.
        self.taken = set()


class Run:
    """One machine as one entity runs it."""

    def __init__(self, machine, kind):
        self.machine = machine
        self.params = {name: kind.params.get(name, value) for name, value in machine.params.items()}
        self.visits = [Visit(state, None) for state in machine.initial.path_to_leaf()]
        self.started = False
        self.stopped = False


class Entity:
    def __init__(self, id, kind, key, position, velocity):
        self.id = id
        self.kind = kind
        self.key = key
        self.position = position
        self.velocity = velocity
        self.health = kind.health
        self.owner = NONE
        self.runs = [Run(machine, kind) for machine in kind.machines]
        self.vars = {name: value for machine in kind.machines
                     for name, value in machine.vars.items()}
        self.held = {}
        self.signals = []
        self.acceleration = self.pushes = (0,) * len(position)
        self.stops = set()  # The (axis, direction) pairs that stopped its last motion.
        self.grounded = False
        self.last_touch_damage = None  # A tick.
        self.spent = False
        self.despawned = False
        self.leaving = False  # It is removed at the end of this tick.

    @property
    def alive(self):
        return self.health != 0

    def is_in(self, name):
        return any(visit.state.name == name for run in self.runs for visit in run.visits)

    def snapshot(self):
        """A copy that keeps all that another entity can read."""
        other = copy.copy(self)
        other.vars = dict(self.vars)
        other.runs = [copy.copy(run) for run in self.runs]
        for run in other.runs:
            run.visits = list(run.visits)
        return other

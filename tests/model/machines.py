"""Phase 2: an entity's step, and within it each machine's."""

from . import luck
from .entities import Visit
from .scripts import Script


def step_entity(world, entity):
    entity.drops, entity.corner = False, None
    if not entity.pace:
        entity.signals = [signal for signal in entity.signals
                          if not (world.game.is_format_2 and 0 < signal.until <= world.tick)]
        return
    signals, entity.signals = entity.signals, []
    entity.luck = luck.Luck(world.seed, world.tick, entity.key)
    matched, last = set(), len(signals)
    for run in entity.runs:
        if not run.stopped:
            step = Step(world, world.seen, entity, run)
            step.perform(signals[:last], matched)
            if entity.despawned and world.game.is_format_2:
                last = min(last, step.read_count)
    entity.signals = [signal for place, signal in enumerate(signals)
                      if signal.until > world.tick and place not in matched]
    if entity.spent or (not entity.alive and all(run.stopped for run in entity.runs)):
        entity.leaving = True


def animate(world, entity):
    """Moves its animation on, and sends the events that it passes."""
    animation, before = entity.animation, entity.played
    if not animation or entity.animation_done or not entity.pace:
        return
    entity.played += entity.pace
    for lap in range(entity.played // animation.length + 1 if animation.loops else 1):
        for at, name in sorted(animation.events, key=lambda event: event[0]):
            if (before or -1) < lap * animation.length + at <= entity.played:
                world.signal(entity.id, name, entity.id)


class Step:
    def __init__(self, world, seen, entity, run):
        self.world, self.seen, self.entity, self.run = world, seen, entity, run

    def script(self, visits, signal=None):
        return Script(self.world, self.seen, self.entity, self.run, visits, signal)

    def active(self):
        """For each active state, outermost first, the visits down to its own."""
        return [self.run.visits[:depth + 1] for depth in range(len(self.run.visits))]

    def perform(self, signals, matched):
        """Adds to `matched` the place of each signal that a transition matches."""
        self.read_count, self.matched = 0, matched
        was_despawned = self.entity.despawned
        if not self.run.started:
            self.run.started = True
            self.run.visits = []
            self.enter(self.run.machine.initial)
        for signal in signals:
            if self.world.game.is_format_2 and self.entity.despawned and not was_despawned:
                break
            self.read_count += 1
            if not self.read(signal) and signal.name == "died":
                self.run.stopped = True
                return
        self.take_first_that_holds()
        for visits in self.active():
            self.script(visits).execute(visits[-1].state.tick)

    def read(self, signal):
        """Returns whether the signal led to a state."""
        for visits in self.active():
            for transition in visits[-1].state.transitions:
                if transition.signal == signal.name and self.holds(visits, transition, signal):
                    self.matched.add(self.read_count - 1)
                    if transition.targets:
                        self.take(visits, transition, signal)
                        return True
                    self.script(visits, signal).execute(transition.do)
        return False

    def take_first_that_holds(self):
        for visits in self.active():
            if visits[-1].tick == self.world.tick:
                continue
            for transition in visits[-1].state.transitions:
                if transition.signal or self.passed_over(visits[-1], transition):
                    continue
                if self.holds(visits, transition):
                    self.take(visits, transition)
                    return

    def passed_over(self, visit, transition):
        if transition.after and transition in visit.taken:
            return True
        if len(transition.targets) > 1:
            return False
        target = self.run.machine.states[transition.targets[0][0]]
        return visit.state.contains(target) and target in self.run.visits[-1].state.path

    def holds(self, visits, transition, signal=None):
        script = self.script(visits, signal)
        if transition.after and script.ticks() < visits[-1].timers[transition]:
            return False
        return not transition.when or script.evaluate(transition.when)

    def take(self, visits, transition, signal=None):
        targets = transition.targets
        name = self.entity.luck.choose(targets) if len(targets) > 1 else targets[0][0]
        source, target = visits[-1].state, self.run.machine.states[name]
        visits[-1].taken.add(transition)
        if source.contains(target):
            staying = source.path
        else:
            staying = [state for state in source.path
                       if state.contains(source) and state.contains(target)]
        while len(self.run.visits) > len(staying):
            self.script(self.run.visits).execute(self.run.visits[-1].state.exit)
            self.run.visits.pop()
        self.script(visits, signal).execute(transition.do)
        self.enter(target)

    def enter(self, target):
        for state in target.path_to_leaf()[len(self.run.visits):]:
            visit = Visit(state, self.world.tick, self.world.clock_of(self.entity))
            self.run.visits.append(visit)
            script = self.script(self.run.visits)
            script.execute(state.enter)
            visit.timers = {transition: script.evaluate(transition.after)
                            for transition in state.transitions if transition.after}

"""Phase 5: who met whom on the way."""

from fractions import Fraction

from .effects import deal_blow
from .scripts import Script
from .values import NONE, ONE


def find_touches(world, starts):
    """`starts` maps each id to where motion found it."""
    seen = {id: entity.snapshot() for id, entity in world.entities.items()}
    for toucher in seen.values():
        if toucher.alive and toucher.pace and not toucher.despawned and not toucher.spent:
            touch_all(world, Script(world, seen, toucher), starts)


def touch_all(world, script, starts):
    toucher, shot = script.me, {}
    for touch in toucher.kind.touches:
        for victim in script.members(touch.group, lambda each: not each.despawned):
            if (moment := first_overlap(toucher, victim, starts)) is None:
                continue
            blow = victim.id, script.judge(touch.damage, victim), touch.label
            if touch.pierce is None:
                land(world, toucher, toucher.id, *blow)
            elif victim.id not in (toucher.owner, *toucher.pierced):
                shot.setdefault(victim.id, (moment, *blow))
    real = world.entities[toucher.id]
    for _, *blow in sorted(shot.values(), key=lambda meeting: meeting[:2]):
        if not real.spent:
            land(world, toucher, toucher.id if toucher.owner == NONE else toucher.owner, *blow)
            real.pierced = real.pierced + [blow[0]]
            real.spent = len(real.pierced) > max(each.pierce or 0 for each in toucher.kind.touches)


def land(world, toucher, attacker, target, amount, label):
    victim = world.entities[target]
    world.signal(toucher.id, "touched", target, label=label)
    last = victim.last_touch_damage
    if last is not None and (world.tick - last) * ONE < victim.kind.grace:
        return
    if deal_blow(world, attacker, target, amount, label, toucher):
        victim.last_touch_damage = world.tick


def first_overlap(a, b, starts):
    """The part of the tick, from 0 to 1, after which two boxes meet; None if they never do."""
    flush = 1 if (a.is_solid or b.is_solid) and a.box.is_flush_with(b.box) else None
    begin, end = 0, 1
    for axis, reach in enumerate(map(sum, zip(a.reach, b.reach))):
        apart = starts[a.id][axis] - starts[b.id][axis]
        change = a.position[axis] - b.position[axis] - apart
        if change:
            near, far = sorted(Fraction(edge - apart, change) for edge in (-reach, reach))
            begin, end = max(begin, near), min(end, far)
        elif abs(apart) >= reach:
            return flush
    return begin if begin < end else flush

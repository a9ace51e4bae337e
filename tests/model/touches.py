"""Phase 5: who met whom on the way."""

from fractions import Fraction

from .values import NONE, ONE


def find_touches(world, starts):
    """`starts` maps each id to where motion found it."""
    present = [entity for entity in world.entities.values()
               if entity.alive and not entity.despawned]
    for toucher in present:
        kind = toucher.kind
        if toucher.spent:
            continue
        met = [(moment, victim.id) for victim in present
               if kind.touch_group in victim.kind.groups and victim is not toucher
               and (moment := first_overlap(toucher, victim, starts)) is not None]
        attacker = toucher.id
        if kind.touch_once:
            met = sorted(meeting for meeting in met if meeting[1] != toucher.owner)[:1]
            toucher.spent = bool(met)
            if toucher.owner != NONE:
                attacker = toucher.owner
        for _, victim in met:
            touch(world, toucher, attacker, world.entities[victim])


def touch(world, toucher, attacker, victim):
    world.signal(toucher.id, "touched", victim.id)
    last = victim.last_touch_damage
    if last is not None and (world.tick - last) * ONE < victim.kind.grace:
        return
    if world.damage(attacker, victim.id, toucher.kind.touch_damage):
        victim.last_touch_damage = world.tick


def first_overlap(a, b, starts):
    """The part of the tick, from 0 to 1, after which two boxes overlap; None if they never do."""
    begin, end = 0, 1
    for axis, reach in enumerate(map(sum, zip(a.kind.reach, b.kind.reach))):
        apart = starts[a.id][axis] - starts[b.id][axis]
        change = a.position[axis] - b.position[axis] - apart
        if change:
            near, far = sorted(Fraction(edge - apart, change) for edge in (-reach, reach))
            begin, end = max(begin, near), min(end, far)
        elif abs(apart) >= reach:
            return None
    return begin if begin < end else None

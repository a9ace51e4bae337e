"""Solid entities that carry, push and crush."""

from .solids import Solids
from .values import ONE, replace


class Platforms:
    """Made before anything moves."""

    def __init__(self, world):
        self.world, self.game = world, world.game
        self.boxes = [each for each in world.entities.values()
                      if each.kind.has_box and not each.bone and (each.is_solid or not each.spent)]
        self.rides = {box.id: [solid for solid in self.boxes if solid.is_solid and solid is not box
                               and solid.space is box.space and any(self.game.gravity)
                               and box.box.gap(solid.box, *self.game.down) == 0]
                      for box in self.boxes}
        self.carriers = {}
        self.crushed = {}  # Id to the sender, the value and the vector of its signal.

    def gather(self, leader, left_behind):
        """The stack and its passengers, each with the member that it rides."""
        taken, members = {leader.id: None}, [leader]
        while riders := [(box, mounts) for box in self.boxes
                         if box.id not in taken and box.id not in left_behind
                         and (mounts := [each for each in self.rides[box.id] if each in members
                                         and self.carriers.get(box.id, each) is each])]:
            solid_riders = [(box, mounts) for box, mounts in riders if box.is_solid]
            for box, mounts in solid_riders or riders:
                taken[box.id] = mounts[0]
            members += [box for box, _ in solid_riders]
        return sorted(members, key=lambda each: each.id), taken

    def shift(self, leader, axis, direction, left):
        """Returns whoever stopped the leader, or None."""
        entities, left_behind = self.world.entities, set()
        is_up = (axis, -direction) == self.game.down
        while True:
            stack, mounts = self.gather(leader, left_behind)
            solids = Solids(self.game, leader.space, entities, [each.id for each in stack])

            def room(box, most):
                return solids.room(box.box, axis, direction, most, box is leader and box.drops)

            clearances = {member.id: room(member, left) for member in stack}
            if not clearances[leader.id][0]:
                return clearances[leader.id][1]
            pushes = [(member, box, gap, gap + room(box, left)[0])
                      for member in stack if is_up or member.kind.solid_type == "solid"
                      for box in self.boxes if not box.is_solid and box.space is leader.space
                      and (gap := member.box.gap(box.box, axis, direction)) is not None
                      and gap < clearances[member.id][0]]
            reach = {member.id: min([clearances[member.id][0]] + [
                most for pusher, _, _, most in pushes if pusher is member]) for member in stack}
            distance = min(reach.values())
            pinned = [(member, box) for member, box, _, most in pushes
                      if most == distance < clearances[member.id][0]]

            moves = {id: distance if entities[id] in stack else room(entities[id], distance)[0]
                     for id in mounts}
            for _, box, gap, _ in pushes:
                moves[box.id] = max(moves.get(box.id, 0), distance - gap)
            for id, by in moves.items():
                entities[id].shift(axis, direction * by)
            if distance:
                self.carriers.update({id: mount for id, mount in mounts.items() if mount})

            left -= distance
            stopper = clearances[leader.id][1]
            if not left:
                return None
            for member, box in pinned:
                self.crush(box, member, axis, direction)
            stuck = [member for member in stack if reach[member.id] == distance]
            for member in stuck:
                mount = mounts[member.id]
                if is_up and mount and member.box.gap(mount.box, *self.game.down) == 0:
                    self.crush(member, mount, axis, direction)
            if leader in stuck:
                return min((box.id for member, box in pinned if member is leader), default=stopper)
            left_behind |= {member.id for member in stuck}

    def crush(self, box, solid, axis, direction):
        self.crushed.setdefault(
            box.id, (solid.id, 0, replace(self.game.zero, axis, direction * ONE))
        )

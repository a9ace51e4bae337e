"""A zone's waves, and what it does as players come and go."""

from . import luck
from .entities import Slows
from .values import ONE


class Zone:
    def __init__(self, world, place):
        self.world, self.place = world, place
        self.slows, self.pace = Slows(), ONE
        self.is_started = self.is_occupied = self.is_wave_active = False
        self.cleared = self.round = self.waited = 0

    @property
    def wave(self):
        return self.cleared - self.round * len(self.place.waves)

    def inhabitants(self):
        return [each for each in self.world.entities.values() if each.zone == self.place.name]

    def pace_on(self, tick):
        is_paused = self.place.on_exit == "pause" and not self.is_occupied
        return 0 if is_paused else self.slows.pace_on(tick)

    def clear(self):
        for entity in self.world.entities.values():
            if self.place.name in (entity.zone, entity.wave):
                entity.leaving = not entity.player and not entity.bone
        self.world.remove_leavers()
        self.is_started = self.is_wave_active = False
        self.waited = 0

    def turn(self, is_reset):
        place, world = self.place, self.world
        was_occupied, pace = self.is_occupied, self.pace_on(world.tick)
        self.is_occupied = any(each.player for each in self.inhabitants())
        is_reset |= self.is_occupied and not was_occupied and place.on_entry == "reset"
        if is_reset:
            self.clear()
            self.cleared, self.round, self.slows = 0, 0, Slows()
        elif was_occupied and not self.is_occupied and place.on_exit == "clear":
            self.clear()
        if self.is_started:
            self.waited += pace
        elif self.is_occupied or (place.start == "at_once" and (is_reset or not world.tick)):
            self.is_started = True
            world.place_all(place.entities, luck.wave_key(place.name, self.round, 0), place.name)
        if self.is_started:
            self.turn_waves()

    def greet(self, player):
        for entity in self.inhabitants() if self.place.on_entry not in ("keep", "reset") else []:
            self.world.signal(entity.id, self.place.on_entry, player.id)

    def turn_waves(self):
        place, world = self.place, self.world
        while self.wave < len(place.waves):
            wave = place.waves[self.wave]
            if not self.is_wave_active:
                if self.waited < world.game.value(wave.get("delay"), 0):
                    return
                key = luck.wave_key(place.name, self.round, self.wave + 1)
                for entity in world.place_all(wave.get("entities", []), key, place.name):
                    entity.wave = place.name
                self.is_wave_active = True
            if any(entity.wave == place.name for entity in world.entities.values()):
                return
            self.cleared, self.waited, self.is_wave_active = self.cleared + 1, 0, False
            self.round += place.repeats and self.wave == len(place.waves)

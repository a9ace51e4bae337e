"""Seeded choices, and values as a game writes them, on a small grid so that ties are common."""

import random

AWKWARD = ["0.00001", "0.00002", "0.00000762939453125", "0.00000762939453124", "0.99999", "0.1",
           "0.015625", "0.33333", "46341", "32768", "65536.5", "1000000", "1073741824",
           "2147483646.99998", "2147483647"]


class Dice(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.dimensions = self.choice([2, 2, 3])
        self.tick_rate = self.choice([1, 1, 2, 2, 4, 4, 3, 7, 10, 60, 60, 144, 1000])
        self.wildness = self.choice([0, 0, 0.02, 0.1, 0.4])  # The share of numbers off the grid.
        # Left to themselves entities scatter, so in a brawl they are slow, alike and armed.
        self.is_brawl = self.odds(0.4)
        # The engine treats full batches and large groups in ways of their own.
        self.crowd, self.ticks = self.choices([(3, 30), (8, 20), (70, 6), (400, 3)],
                                              weights=[100, 90, 9, 1])[0]

    def odds(self, share):
        return self.random() < share

    def some(self, items, least, most):
        return self.sample(list(items), min(self.randint(least, most), len(items)))

    def times(self, least, most):
        return range(self.randint(least, most))

    def sometimes(self, **makers):
        """A map in which each key, given as (odds, maker), may be absent."""
        return {key: make() for key, (share, make) in makers.items() if self.odds(share)}

    def amount(self, most=4, scale=1, least=0):
        """A number that is not negative."""
        if not self.odds(self.wildness):
            return str(self.randint(least, most) * scale)
        if self.odds(0.5):
            return self.choice(AWKWARD[4 if least else 0:])
        return f"{self.uniform(least, most) * scale:.{self.randint(1, 7)}f}"

    def number(self, most=4, scale=1):
        return self.choice(["", "-"]) + self.amount(most, scale)

    def vec(self, most=4, scale=1):
        return [self.number(most if axis < 2 else 1, scale) for axis in range(self.dimensions)]

    def velocity(self):
        """Mostly a whole number of units a tick, and at times too slow to move at all."""
        if self.odds(0.15):
            return [self.choice(["0.00002", "-0.00002"]) for _ in range(self.dimensions)]
        return self.vec(1 if self.is_brawl else self.choice([1, 1, 2, 9]), self.tick_rate)

    def duration(self):
        ticks = self.choice([0, 1, 1, 2, 2, 3, 4, 6, 0.5, 1.5, 2.3, 1.00001, 2.99999])
        seconds = ticks / self.tick_rate
        return self.choice([f"{ticks}t", f"{ticks}t", f"{seconds:.6f}s", f"{seconds * 1000:.1f}ms"])

    def value(self, type):
        return {"number": self.number, "vec": self.vec, "duration": self.duration,
                "bool": lambda: self.choice(["true", "false"]), "entity": lambda: "none"}[type]()

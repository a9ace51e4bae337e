"""Keys, and the random draws that come from them."""

import ctypes

MASK = 2**64 - 1
XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
XXH3.argtypes, XXH3.restype = (ctypes.c_char_p, ctypes.c_size_t), ctypes.c_uint64


def mix(state, value):
    b = (state + (value + 1) * 0x9e3779b97f4a7c15) & MASK
    b = (b ^ b >> 30) * 0xbf58476d1ce4e5b9 & MASK
    b = (b ^ b >> 27) * 0x94d049bb133111eb & MASK
    return b ^ b >> 31


def digest(name):
    return XXH3(name.encode(), len(name.encode()))


def wave_key(zone, round, number):
    return mix(mix(digest(zone), round), number)


def placement_key(list_key, kind, ordinal):
    return mix(mix(mix(list_key, digest(kind)), ordinal), 0)


def player_key(number):
    return mix(1, number)


def child_key(parent_key, tick, kind, ordinal):
    return mix(mix(mix(parent_key ^ MASK, tick), digest(kind)), ordinal)


class Luck:
    """One entity's draws in one tick."""

    def __init__(self, seed, tick, key):
        self.state = mix(mix(seed, tick), key)
        self.drawn = 0

    def below(self, bound):
        self.drawn += 1
        return mix(self.state, self.drawn - 1) * bound >> 64

    def between(self, start, end):
        step = self.below(abs(end - start))
        return start + step if end > start else start - step

    def choose(self, weighted):
        """Picks from a list of (choice, weight)."""
        mark = self.below(sum(weight for _, weight in weighted))
        for choice, weight in weighted:
            mark -= weight
            if mark < 0:
                return choice

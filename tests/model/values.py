"""Values and arithmetic. A number is an int that counts 65536ths, and a vec is a tuple of them.

A name is a str, and the empty name is NONE.
"""

import functools
import itertools
import math
from fractions import Fraction
from typing import NamedTuple

ONE = 65536
LARGEST = 2147483647 * ONE


class Id(NamedTuple):
    """An entity as a value."""
    number: int


NONE = Id(0)


class List(list):
    """A list var, or a table that is a list. `blank` is what it gives outside its items."""

    def __init__(self, items, blank, most=None):
        super().__init__(items)
        self.blank, self.most = blank, most


def copied(variables):
    return {name: List(value, value.blank, value.most) if isinstance(value, List) else value
            for name, value in variables.items()}


def blank_like(value):
    if isinstance(value, List):
        return List([], value.blank, value.most)
    if isinstance(value, dict):
        return {name: blank_like(item) for name, item in value.items()}
    return (0,) * len(value) if is_vec(value) else {int: 0, bool: False}.get(type(value), NONE)


def is_vec(value):
    return type(value) is tuple


def sign(n):
    return (n > 0) - (n < 0)


def saturate(n):
    return max(-LARGEST, min(n, LARGEST))


def quotient(a, b):
    """Truncates toward zero."""
    return sign(a) * sign(b) * (abs(a) // abs(b)) if b else 0


def from_text(text):
    exact = Fraction(text) * ONE
    return sign(exact) * math.floor(abs(exact) + Fraction(1, 2))


def from_duration(text, tick_rate):
    digits = text.rstrip("mst")
    ticks = {"t": 1, "s": tick_rate, "ms": Fraction(tick_rate, 1000)}[text[len(digits):]]
    return math.trunc(Fraction(digits) * ticks * ONE)


@functools.lru_cache(maxsize=4096)
def to_text(n):
    """The shortest decimal that reads back as `n`."""
    whole, part = divmod(abs(n), ONE)
    text = f"{'-' if n < 0 else ''}{whole}"
    if not part:
        return text
    for places in itertools.count(1):
        digits = (2 * part * 10**places + ONE) // (2 * ONE)
        if (2 * digits * ONE + 10**places) // (2 * 10**places) == part:
            return f"{text}.{digits:0{places}}"


def add(a, b):
    return tuple(map(add, a, b)) if is_vec(a) else saturate(a + b)


def negate(a):
    return tuple(map(negate, a)) if is_vec(a) else -a


def subtract(a, b):
    return add(a, negate(b))


def multiply(a, b):
    if is_vec(b):
        return multiply(b, a)
    return tuple(multiply(x, b) for x in a) if is_vec(a) else saturate(quotient(a * b, ONE))


def divide(a, b):
    return tuple(divide(x, b) for x in a) if is_vec(a) else saturate(quotient(a * ONE, b))


def remainder(a, b):
    return sign(a) * (abs(a) % abs(b)) if b else 0


def power(x, n):
    result, count = ONE, abs(n // ONE)
    while count:
        result = multiply(result, x) if count & 1 else result
        x, count = multiply(x, x), count >> 1
    return divide(ONE, result) if n < 0 else result


def square(v):
    """Exact."""
    return sum(x * x for x in v)


def clamp(x, low, high):
    return min(max(x, low), high)


def dot(a, b):
    return saturate(quotient(sum(x * y for x, y in zip(a, b)), ONE))


def length(v):
    return saturate(math.isqrt(sum(x * x for x in v)))


def unit(v):
    return divide(v, length(v))


def limit(v, n):
    return multiply(unit(v), n) if length(v) > n else v


def replace(v, axis, n):
    return v[:axis] + (n,) + v[axis + 1:]


# The rules ask for the number nearest to the truth. A float finds it unless the truth is within
# about a millionth of a step of half way.
def sin(angle):
    return round(math.sin(math.radians(angle % (360 * ONE) / ONE)) * ONE)


def cos(angle):
    return sin(angle + 90 * ONE)


def atan2(y, x):
    return round(math.degrees(math.atan2(y, x)) * ONE)


def rotate(v, angle):
    return (dot(v, (cos(angle), -sin(angle))), dot(v, (sin(angle), cos(angle)))) + v[2:]

"""How many cases to picture, so that every count comes out whole."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

_SMALLEST, _LARGEST = 100, 1_000_000
_LARGEST_OF_TWO_DIGITS = 10_000
_LARGEST_EASY = 100_000


def _digits(population: int) -> int:
    return len(str(population).rstrip("0"))


def whole_population(shares: Iterable[Fraction]) -> int | None:
    """Return a power of ten of which every share is whole, or else the least such number."""
    needed = lcm(*(share.denominator for share in shares))
    for power in range(2, 7):
        if 10**power % needed == 0:
            return int(10**power)
    while needed < _SMALLEST:
        needed *= 10
    return needed if needed <= _LARGEST else None


def is_round(population: int) -> bool:
    """Return whether it is a number that someone would say: 240 or 30,000, but not 36,001."""
    return _digits(population) <= 1 + (population <= _LARGEST_OF_TWO_DIGITS)


def round_population(shares: Iterable[Fraction], in_story: int = 0) -> int | None:
    """Return a round number of cases of which every share is whole: the story's, if it has one."""
    needed = lcm(*(share.denominator for share in shares))
    is_sayable = is_round(in_story) or is_easy_to_count(in_story)
    if in_story >= _SMALLEST and in_story % needed == 0 and is_sayable:
        return in_story
    population = whole_population([Fraction(1, needed)])
    return population if population and is_round(population) else None


def is_easy_to_count(population: int) -> bool:
    """Shares of 10,000 or 8,500 are easier than the probabilities. Shares of 780 are not.

    Nor are shares of 800,000: only long decimals, which stay as long, call for such a number.
    """
    is_power_of_ten = str(population).rstrip("0") == "1"
    return population % _SMALLEST == 0 and (population <= _LARGEST_EASY or is_power_of_ten)

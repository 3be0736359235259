"""How large a problem may be. Work is counted and not timed, so every machine refuses alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction

from problems.messages import define
from problems.model import TooLargeError
from problems.notation import formatting

MAX_GIVENS = 500
MAX_CHARACTERS = 20_000
MAX_VARIABLES = 250
MAX_CELLS = 4_096
MAX_TRIALS = 5_000
MAX_POISSON_MEAN = 500
MAX_DIGITS = 10_000
MAX_DEPTH = 120
MAX_WORK = 1_000_000
"""Steps of about a microsecond, for solving the givens and again for each question."""

too_many_givens = define(
    "model.too-many-givens",
    "A problem can have at most {givens} givens, with {characters} characters in all.",
)
too_many_variables = define(
    "model.too-many-variables", "A problem can have at most {limit} events and variables."
)
too_many_cells = define(
    "model.too-many-cells",
    "These givens tie together a table of more than {limit} cells. Write them as draws, such "
    "as “b | a ~ chance(0.3)”, which need no table.",
)
too_many_trials = define("model.too-many-trials", "A count can have at most {limit} trials.")
mean_too_large = define("model.mean-too-large", "A Poisson mean can be at most {limit}.")
too_deep = define("model.too-deep", "Brackets and definitions can go at most {limit} deep.")
_too_many_digits = define(
    "model.too-many-digits", "The exact working would run to more than {limit} digits."
)
_too_much_work = define(
    "model.too-much-work",
    "The problem is too large: working it out exactly takes more than {limit} steps.",
)


@dataclass(slots=True)
class Work:
    allowed: int
    done: int = 0


_work: ContextVar[Work | None] = ContextVar("work", default=None)


@contextmanager
def counting_work(allowed: int = MAX_WORK) -> Iterator[Work]:
    """Allow so many steps. Inside another such block, share that block's allowance."""
    work = _work.get() or Work(allowed)
    token = _work.set(work)
    try:
        yield work
    finally:
        _work.reset(token)


def spend(steps: int) -> None:
    """Call before doing the work."""
    if work := _work.get():
        work.done += steps
        if work.done > work.allowed:
            raise TooLargeError(_too_much_work(limit=formatting.whole(MAX_WORK)))


def bits(value: Fraction | int) -> int:
    numerator, denominator = value.as_integer_ratio()
    return (abs(numerator) | denominator).bit_length()


def check_bits(length: int) -> None:
    if length > MAX_DIGITS * 10 // 3:
        raise TooLargeError(_too_many_digits(limit=formatting.whole(MAX_DIGITS)))


def cost(value: Fraction | int) -> int:
    """Return the steps that a sum or product of fractions as long as this one takes."""
    length = bits(value)
    return 3 + length // 150 + (length // 700) ** 2

"""A student's arithmetic as a tree, and when one of its figures counts as a value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import e, isfinite

from problems.grading.verdicts import figure_fits, fits
from problems.notation.expressions import Name, Number, UnreadableError
from problems.notation.grammar import NOT_ARITHMETIC
from problems.notation.parse import AnswerFormat, Reading, read
from problems.notation.spelling import show
from problems.notation.terms import Arithmetic, Call, Term
from problems.working.plans import Quantity, apply, approximately, is_same

_WITHIN_REACH = 1 / 8


@dataclass(slots=True, eq=False)
class Calculation:
    """A figure, a symbol such as P(ill), or an operation on others."""

    value: float
    """A symbol counts here as its true value, and a head count as its share."""
    term: Term
    sign: str = ""
    parts: tuple["Calculation", ...] = ()
    reading: Reading | None = None
    symbol: Quantity | None = None
    is_count: bool = False
    is_symbolic: bool = False

    @property
    def is_figure(self) -> bool:
        """Whether it is one number, or one fraction of whole numbers."""
        if self.sign == "/":
            return all(part.reading and part.value.is_integer() for part in self.parts)
        return self.reading is not None

    @property
    def digits(self) -> int:
        return self.reading.digits if self.reading else 0

    @property
    def text(self) -> str:
        return show(self.term)

    def walk(self) -> Iterator["Calculation"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def counts_as(self, value: float, answer_format: AnswerFormat = AnswerFormat.AMOUNT) -> bool:
        """Return whether it is the value, by the rule for answers."""
        if is_same(self.value, value):
            return True
        if not abs(self.value - value) <= _WITHIN_REACH * abs(value) or not isfinite(value):
            return False
        reading = self.reading or Reading(Fraction(self.value))
        target = Fraction(f"{value:.12e}")
        return fits(reading, target, answer_format) or figure_fits(reading, target, answer_format)

    def rounds(self, value: float) -> bool:
        """Return whether it is the value, rounded or cut short to however few digits it has."""
        if self.reading is None or not self.value:
            return is_same(self.value, value)
        unit = 10.0 ** min(self.reading.power, 300)
        return -0.500001 * unit <= abs(value) - abs(self.value) < unit and value * self.value > 0


def operation(sign: str, parts: list[Calculation], term: Term) -> Calculation:
    value = apply(sign, [part.value for part in parts])
    is_symbolic = any(part.is_symbolic for part in parts)
    return Calculation(value, term, sign, tuple(parts), is_symbolic=is_symbolic)


def figure(reading: Reading, text: str) -> Calculation:
    return Calculation(approximately(reading.value), Number(reading.value, text), reading=reading)


def calculation(term: Term, symbols: Mapping[str, Calculation]) -> Calculation:
    """Raises UnreadableError if the term is anything but arithmetic on figures and symbols."""
    match term:
        case Number(value, text):
            is_plain = "!" not in text and "/" not in text
            reading = read(text, AnswerFormat.AMOUNT) if is_plain else Reading(value)
            return figure(reading, text)
        case Name(text) if text in symbols:
            return symbols[text]
        case Name("e"):
            return Calculation(e, term, reading=Reading(Fraction(e)))
        case Arithmetic("−", Number(text="0"), Number() as size):
            positive = calculation(size, symbols).reading or Reading(size.value)
            return figure(positive._replace(value=-size.value), f"−{size.text}")
        case Arithmetic(sign, left, right):
            first, second = calculation(left, symbols), calculation(right, symbols)
            if sign == "−" and first.sign == "−":  # 1 − a − b is 1 − (a + b)
                taken = _flat("+", [first.parts[1], second])
                return operation("−", [first.parts[0], operation("+", taken, term)], term)
            return operation(sign, _flat(sign, [first, second]), term)
        case Call("max" | "min" | "abs" as function, arguments):
            return operation(function, [calculation(each, symbols) for each in arguments], term)
    raise UnreadableError(NOT_ARITHMETIC())


def _flat(sign: str, parts: list[Calculation]) -> list[Calculation]:
    if sign not in ("+", "×"):
        return parts
    return [inner for part in parts for inner in (part.parts if part.sign == sign else [part])]

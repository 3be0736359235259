"""A scenario's parameters: how each is drawn, and how the story writes it."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from problems.messages import define
from problems.model import ImpossibleError
from problems.notation import digits, formatting
from problems.notation.expressions import Expression, Number, as_fraction, evaluate
from problems.scenario.field_types import ANY_CASE, Table, Words
from problems.scenario.formulas import Exact, Formula

LARGEST = 10**12
"""Of a parameter's numerator or denominator."""

_NOTATIONS = {"percent": "%", "one-in": r"\bin\b", "fraction": "/", "decimal": r"\.|,(?!\d{3})|0,"}
_EXACT: TypeAdapter[Fraction] = TypeAdapter(Exact)

_NO_VALUES = define("parameter.no-values", "Give one of: “from” and “to”, “values”, or “formula”.")
_BACKWARD_RANGE = define(
    "parameter.backward-range", "A range needs a “from” that is no greater than its “to”."
)
_STEP_NOT_POSITIVE = define("parameter.step-not-positive", "“step” must be above 0.")
_STEP_TOO_LARGE = define("parameter.step-too-large", "The step is larger than the whole range.")
_TOO_MANY_STEPS = define("parameter.too-many-steps", "The range has too many steps.")
_NEGATIVE = define("parameter.negative", "“{name}” is negative.")
_TOO_MANY_DIGITS = define("parameter.too-many-digits", "“{name}” has too many digits.")
_LONG_DECIMAL = define(
    "parameter.long-decimal", "“{name}” is not a short decimal. Show it as a fraction."
)
_NOT_WHOLE = define(
    "parameter.not-whole", "“{name}” is not a whole number. Show it in another way."
)


Show = Literal["count", "words", "decimal", "percent", "fraction", "one-in"]


def notation_of(figures: Sequence[object]) -> str:
    """Return the way of showing a parameter that matches how its figures were typed."""
    typed = " ".join(re.sub(r"[1-9]\d{0,2}(,\d{3})+", "1", str(figure)) for figure in figures)
    return next((show for show, mark in _NOTATIONS.items() if re.search(mark, typed)), "count")


def spelt_out(parameter: object) -> dict[str, Any]:
    """A bare figure, or a list of them, is short for `{ values = […] }`."""
    if isinstance(parameter, dict):
        return parameter
    return {"values": parameter if isinstance(parameter, list) else [parameter]}


def _finest_step(ends: Sequence[object]) -> str:
    """Return one unit of the last place that either end of a range is typed to."""
    try:
        denominators = [_EXACT.validate_python(end).denominator for end in ends]
    except ValidationError:  # reported where the end itself is read
        return "1"
    for end in map(str, ends):
        decimals = re.search(r"(?:\.|\b0,|,(?!\d{3}))(\d+)", end)
        denominators.append(10 ** (len(decimals[1] if decimals else "") + 2 * ("%" in end)))
    return f"1/{lcm(*denominators)}"


class Parameter(Table):
    start: Exact | None = Field(None, alias="from")
    to: Exact | None = None
    step: Exact = Fraction(1)
    values: list[Exact] = Field([], max_length=200)
    formula: Formula | None = None
    show: Annotated[Show, ANY_CASE] = "count"
    unit: tuple[Words, Words] | None = None
    """The singular and the plural to write after the number."""

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, data: Any) -> Any:
        """Unless it is told otherwise, a parameter is stepped and shown as its figures are."""
        data = spelt_out(data)
        ends = [data[key] for key in ("from", "to") if key in data]
        listed = data["values"] if isinstance(data.get("values"), list) else []
        figures = [*ends, *listed, data.get("step", "")]
        step = {"step": _finest_step(ends)} if ends and "step" not in data else {}
        return {"show": notation_of(figures)} | step | data

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        ranged = self.start is not None or self.to is not None
        if ranged + bool(self.values) + (self.formula is not None) != 1:
            raise ValueError(_NO_VALUES())
        if ranged and (self.start is None or self.to is None or self.start > self.to):
            raise ValueError(_BACKWARD_RANGE())
        if self.step <= 0:
            raise ValueError(_STEP_NOT_POSITIVE())
        if ranged and self.start != self.to and self.size == 1:
            raise ValueError(_STEP_TOO_LARGE())
        if self.size > LARGEST:
            raise ValueError(_TOO_MANY_STEPS())
        return self

    @cached_property
    def size(self) -> int:
        """How many values it can take, given those before it."""
        if self.start is None or self.to is None:
            return len(self.values) or 1
        return (self.to - self.start) // self.step + 1

    def value(self, index: int, earlier: Mapping[str, Fraction]) -> Fraction:
        if self.formula is not None:
            return evaluate(self.formula, earlier)
        return self.values[index] if self.start is None else self.start + self.step * index

    def draw(self, random: Random, earlier: Mapping[str, Fraction]) -> Fraction:
        return self.value(0 if self.formula else random.randrange(self.size), earlier)

    def in_notation(self, value: Fraction) -> str:
        """Return a value that `written` accepts as a given has it: one figure, with no words."""
        if self.show == "percent":
            return digits.percent(value).replace(",", "")
        if self.show == "decimal":
            return digits.decimal(value).replace(",", "")
        return formatting.exact(value)

    def written(self, name: str, value: Fraction) -> tuple[str, Expression]:
        """Return the value as the story and as the working show it. Neither is ever rounded."""
        if value.numerator < 0:
            raise ImpossibleError(_NEGATIVE(name=name))
        if max(value.as_integer_ratio()) > LARGEST:
            raise ImpossibleError(_TOO_MANY_DIGITS(name=name))
        shown: Expression
        if self.show in ("fraction", "one-in"):
            text = formatting.exact(value) if self.show == "fraction" else formatting.one_in(value)
            shown = as_fraction(value)
        elif self.show in ("decimal", "percent"):
            if not formatting.is_short(value):
                raise ImpossibleError(_LONG_DECIMAL(name=name))
            write = digits.percent if self.show == "percent" else digits.decimal
            shown = Number(value, write(value))
            text = formatting.local(shown.text)
        else:
            if value.denominator != 1:
                raise ImpossibleError(_NOT_WHOLE(name=name))
            shown = Number(value, f"{value.numerator:,}")
            spell = formatting.in_words if self.show == "words" else formatting.whole
            text = spell(value.numerator)
        return (f"{text} {self.unit[value != 1]}" if self.unit else text), shown

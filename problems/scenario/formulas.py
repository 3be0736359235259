"""A scenario's formulas and requirements: the grammar of typed answers, plus names."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import PlainValidator

from problems.messages import define
from problems.notation.expressions import Expression, Name, Operation, evaluate, substitute
from problems.notation.grammar import NOT_ARITHMETIC
from problems.notation.parse import check_length, read_formula

OPERATOR_WORDS = ("in", "of", "out", "to", "times", "over", "divided", "by")
_NAME = re.compile(rf"(?<![\w.])(?!(?:{'|'.join(OPERATOR_WORDS)})\b)[a-z][a-z0-9_]*")
_X_FOR_TIMES = re.compile(r"(?<=[\w)%] )x(?= [\w(.])")
_PER_CENT = re.compile(r"(?<![\w.])([\d.]+) ?per ?cent\b", re.IGNORECASE)
_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "≤": operator.le,
    "≥": operator.ge,
    "≠": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}

_NOT_A_FORMULA = define("scenario.not-a-formula", "Write a number or a formula.")
_ODDS = define(
    "scenario.odds", "That is written as odds. For odds of 1 to 3 in favour, write 1/(1 + 3)."
)
_NOT_A_COMPARISON = define(
    "scenario.not-a-comparison", "Write two formulas with one of < <= > >= = != between them."
)


def with_percent_signs(text: str) -> str:
    return _PER_CENT.sub(r"\1%", text)


def _plain(text: object) -> str:
    return _X_FOR_TIMES.sub("*", with_percent_signs(str(text)).lower().replace("$", ""))


def names_in(text: str) -> list[str]:
    """Return the names that a formula mentions, even if it cannot be read."""
    return _NAME.findall(_plain(text))


def _formula(text: object) -> Expression:
    if isinstance(text, bool | list | dict):
        raise ValueError(_NOT_A_FORMULA())
    check_length(str(text))
    # Names stand aside while the rest is tidied, which would drop one such as “chance”.
    aliases = {name: f"q{index}" for index, name in enumerate(names_in(str(text)))}
    tree = read_formula(_NAME.sub(lambda name: aliases[name[0]], _plain(text)))
    if isinstance(tree, Operation) and tree.sign == ":":  # or 1:3 would be taken for a third
        raise ValueError(_ODDS())
    try:
        return substitute(tree, {alias: Name(name) for name, alias in aliases.items()})
    except KeyError:
        raise ValueError(NOT_ARITHMETIC()) from None


@dataclass(frozen=True, slots=True)
class Requirement:
    text: str
    left: Expression
    sign: str
    right: Expression

    def holds(self, values: Mapping[str, Fraction]) -> bool:
        sides = evaluate(self.left, values), evaluate(self.right, values)
        return bool(_COMPARISONS[self.sign](*sides))


def _requirement(text: object) -> Requirement:
    parts = re.split(f"({'|'.join(_COMPARISONS)})", str(text))
    if len(parts) != 3:
        raise ValueError(_NOT_A_COMPARISON())
    return Requirement(str(text), _formula(parts[0]), parts[1], _formula(parts[2]))


Formula = Annotated[Expression, PlainValidator(_formula)]
Exact = Annotated[Fraction, PlainValidator(lambda text: evaluate(_formula(text), {}))]
Condition = Annotated[Requirement, PlainValidator(_requirement)]

"""Prose and equations, as data for the template."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from problems.notation import conventions
from problems.notation.conventions import Run, runs
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    Number,
    Operation,
    as_text,
    bracketed,
    shown,
    signed_terms,
)
from problems.notation.inline import plain

_SYMBOL_PARTS = re.compile(
    r"(?P<mark>[()|])|(?P<letter>\b[A-Z](?![^\W\d_A-Z₀-₉]))(?P<index>[₀-₉]*)|(?P<words>[^()|A-Z]+|.)"
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_LONGEST_AS_TEXT = 50  # an equation that is too wide can be shrunk
Data = dict[str, Any]


def prose(text: str) -> str | Data:
    """Return text as it reads, or as runs if some of it is lowered or has a bar."""
    found = runs(text := plain(text))
    return {"runs": found} if any(run.is_lowered or run.is_barred for run in found) else text


def table_cells(rows: Iterable[Iterable[str]]) -> list[list[str | Data]]:
    return [list(map(prose, row)) for row in rows]


def maths(content: str | Equation) -> str | Data | list[Any]:
    """Return text as it reads, and an equation as signed terms, between which a line may break."""
    if isinstance(content, str):
        return prose(content)
    terms = [
        _term(conventions.sign(sign), term)
        for n, side in enumerate(content.sides)
        for sign, term in signed_terms(side, "=" * (n > 0))
    ]
    return [*terms, _unbroken(f"≈ {content.roughly}")] if content.roughly else terms


def _term(sign: str, term: Expression) -> str | tuple[str, Any]:
    if _is_flat(term) and len(text := as_text(term)) <= _LONGEST_AS_TEXT:
        return _unbroken(f"{sign} {text}".lstrip())
    return sign, _tree(term)


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _is_flat(expression: Expression) -> bool:
    """Return whether it is only figures on one line, which need no equation to be set."""
    if isinstance(expression, Operation):
        return expression.sign not in "/^" and all(
            map(_is_flat, (expression.left, expression.right))
        )
    return isinstance(expression, Number)


def _tree(expression: Expression) -> Any:
    """Return a number as its text, and anything else as a list that starts with its kind."""
    if isinstance(expression, Number):
        return shown(expression)
    if isinstance(expression, Name):
        return _symbol(shown(expression))
    sides = [_tree(expression.left), _tree(expression.right)]
    if expression.sign == "/":
        return ["/", *sides]
    wrapped = zip(sides, bracketed(expression), strict=True)
    sign = conventions.sign(expression.sign)
    return [sign, *(["brackets", side] if wrap else side for side, wrap in wrapped)]


def _symbol(text: str) -> list[Any]:
    row: list[Any] = ["row"]
    for is_lowered, alike in groupby(runs(text), key=lambda run: run.is_lowered):
        parts = [part for run in alike for part in _run(run)]
        row += [["_", row.pop(), ["row", *parts]]] if is_lowered else parts
    return row


def _run(run: Run) -> list[Any]:
    parts = list(map(_symbol_part, _SYMBOL_PARTS.finditer(run.text)))
    return [["bar", ["row", *parts]]] if run.is_barred else parts


def _symbol_part(part: re.Match[str]) -> Any:
    if part["letter"]:
        return ["letter", part["letter"], part["index"].translate(_DIGITS)]
    return ["mark", part["mark"]] if part["mark"] else part["words"]

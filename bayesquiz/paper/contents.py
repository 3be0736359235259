"""A problem, its key and its solution as the plain data that `template.typ` sets."""

import re
from string import ascii_uppercase
from typing import Any

from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    Number,
    bracketed,
    signed_terms,
)
from problems.notation.parse import INSTRUCTIONS
from problems.questions.base import Question

_SYMBOL_PARTS = re.compile(
    r"(?P<mark>[()|])|(?P<letter>\b[A-Z](?![a-z]))(?P<index>[₀-₉]*)|(?P<words>[^()|A-Z]+|.)"
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
Data = dict[str, Any]


def statement(question: Question) -> Data:
    problem = question.problem
    return {
        "paragraphs": problem.story.split("\n\n"),
        "table": problem.table,
        "exhibit": [(words, _maths(working)) for words, working in question.exhibit],
        "question": problem.question,
        "choices": [_maths(choice.content) for choice in question.choices],
        "instruction": INSTRUCTIONS[question.answer_format],
    }


def key(question: Question) -> Data:
    lettered = zip(ascii_uppercase, question.choices, strict=False)
    letter = next((letter for letter, choice in lettered if choice.id == question.key), "")
    return {"letter": letter, "key": _maths(question.shown_key)}


def solution(question: Question) -> Data:
    sections = [
        {
            "title": section.title,
            "text": section.text,
            "lines": [(words, _maths(working)) for words, working in section.lines],
            "table": section.table.cells() if section.table else [],
        }
        for section in question.solution()
    ]
    return statement(question) | key(question) | {"sections": sections}


def _maths(content: str | Equation) -> str | list[tuple[str, Any]]:
    """Return text as it is, and an equation as signed terms, between which a line may break."""
    if isinstance(content, str):
        return content
    terms = [
        (sign, _tree(term))
        for n, side in enumerate(content.sides)
        for sign, term in signed_terms(side, "=" * (n > 0))
    ]
    return [*terms, ("≈", content.roughly)] if content.roughly else terms


def _tree(expression: Expression) -> Any:
    """Return a number as its text, and anything else as a list that starts with its kind."""
    if isinstance(expression, Number):
        return expression.text
    if isinstance(expression, Name):
        return ["row", *map(_symbol_part, _SYMBOL_PARTS.finditer(expression.text))]
    sides = [_tree(expression.left), _tree(expression.right)]
    if expression.sign == "/":
        return ["/", *sides]
    wrapped = zip(sides, bracketed(expression), strict=True)
    return [expression.sign, *(["brackets", side] if wrap else side for side, wrap in wrapped)]


def _symbol_part(part: re.Match[str]) -> Any:
    if part["letter"]:
        return ["letter", part["letter"], part["index"].translate(_DIGITS)]
    return ["mark", part["mark"]] if part["mark"] else part["words"]

"""The textbook notation as text: read it, write it, and list its names. See docs/notation.md."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, takewhile
from operator import eq
from typing import TypeVar

from problems.notation.expressions import Name, Number, UnreadableError
from problems.notation.normalise import INVISIBLE
from problems.notation.parse import TOO_LONG, AnswerFormat
from problems.notation.spelling import show, spell
from problems.notation.terms import (
    Among,
    And,
    Arithmetic,
    Call,
    Comparison,
    Definition,
    Draw,
    Exclusive,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Statement,
    Term,
    Weighted,
    children,
    walk,
)
from problems.notation.textbook import MAX_DEPTH, TOO_INTRICATE, Parser

__all__ = ["format_of", "names_in", "near_twins", "read_statement", "read_term", "show", "spell"]

MAX_LINE_LENGTH = 4000

_Node = TypeVar("_Node", bound=Term | Statement)
_NUMBERING = re.compile(r"\d+|(?<![^_])[^_](?![^_])")
_RAISED_POINT = re.compile(r"(?<![\d.,])(0(?=·\d)|\d+(?=·\d+ ?%\s*$))·")
"""Some books print the decimal point raised: 0·27, 27·3%."""
_UNSEEN = str.maketrans("", "", INVISIBLE)
_LOOK_ALIKES = str.maketrans("АВСЕНКМОРТХасеорхΑΒΕΗΚΜΝΟΡΤΧ", "ABCEHKMOPTXaceopxABEHKMNOPTX")
"""Cyrillic and Greek letters that pass for Latin ones."""
_SHORTEST_TWIN = 3


@lru_cache(maxsize=512)
def read_statement(text: str) -> Statement:
    """Return the given that the line states, or raise UnreadableError."""
    return _within_depth(_parser(text).statement(), text)


@lru_cache(maxsize=512)
def read_term(text: str) -> Term:
    """Return the event, amount, quantity or yes-or-no question, or raise UnreadableError."""
    return _within_depth(_parser(text).term(), text)


def _parser(text: str) -> Parser:
    if len(text) > MAX_LINE_LENGTH:
        raise UnreadableError(TOO_LONG(limit=MAX_LINE_LENGTH))
    text = unicodedata.normalize("NFC", text.translate(_UNSEEN)).replace("{,}", ",")
    text = _RAISED_POINT.sub(r"\1.", text).rstrip()
    # A line may end as a sentence does, and an ask with "= ?".
    return Parser(
        text[:-1].rstrip().removesuffix("=") if text.endswith("?") else text.rstrip(".,;")
    )


def _within_depth(node: _Node, text: str) -> _Node:
    """A long sum is a deep tree, and whatever uses a term goes down it by recursion."""
    if len(text) > MAX_DEPTH:
        level = children(node)
        for _ in range(MAX_DEPTH):
            level = tuple(child for term in level for child in children(term))
            if not level:
                return node
        raise UnreadableError(TOO_INTRICATE(limit=MAX_DEPTH))
    return node


def format_of(ask: Term) -> AnswerFormat:
    """Return the form that an answer takes."""
    match ask:
        case Odds():
            return AnswerFormat.ODDS
        case Independent() | Exclusive() | Comparison() | Among() | Not() | And() | Or():
            return AnswerFormat.YES_NO
    if _is_probability(ask):
        return AnswerFormat.PROBABILITY
    return AnswerFormat.COUNT if _is_count(ask) else AnswerFormat.AMOUNT


def _is_probability(term: Term) -> bool:
    """Return whether its form alone keeps it between 0 and 1."""
    match term:
        case Arithmetic("−", Number(value=1), rest):
            return _is_probability(rest)
        case Arithmetic("×") | Call("max" | "min"):
            return all(map(_is_probability, children(term)))
    return isinstance(term, Probability)


def _is_count(term: Term) -> bool:
    match term:
        case HeadCount() | Call("choose") | Arithmetic("−", HeadCount(None), HeadCount()):
            return True
        case Arithmetic("+") | Call("max" | "min"):
            return all(map(_is_count, children(term)))
    return False


def names_in(node: Term | Statement) -> tuple[str, ...]:
    """Return each name once, as it was written: events, variables and outcomes alike."""
    names: list[str] = []
    if isinstance(node, Definition):
        names.append(node.name)
    elif isinstance(node, Draw):
        names += node.variables
        if isinstance(node.distribution, Weighted):
            names += (name for name, _ in node.distribution.weights if isinstance(name, str))
    names += (term.text for term in walk(node) if isinstance(term, Name))
    return tuple(dict.fromkeys(names))


def near_twins(names: Iterable[str]) -> list[tuple[str, str]]:
    """Return the pairs of names of which one may be the other misspelt."""
    return [pair for pair in combinations(dict.fromkeys(names), 2) if _are_twins(*pair)]


def _are_twins(first: str, second: str) -> bool:
    if first.translate(_LOOK_ALIKES) == second.translate(_LOOK_ALIKES):
        return True
    first, second = first.casefold(), second.casefold()
    if max(len(first), len(second)) < _SHORTEST_TWIN:
        return False
    if first.replace("_", "") == second.replace("_", ""):
        return True
    # Names such as test_1 and test_2, or box_a and box_b, differ on purpose.
    if _NUMBERING.sub("", first) == _NUMBERING.sub("", second):
        return False
    shared = sum(takewhile(bool, map(eq, first, second)))
    one, other = first[shared:], second[shared:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]

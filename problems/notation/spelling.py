"""Terms and statements as text: the plain spelling, which reads back, and the one for students."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise

from problems.messages import gettext, gettext_noop
from problems.notation import conventions, digits, grammar, lists
from problems.notation.expressions import Name, Number
from problems.notation.terms import (
    Among,
    And,
    Arithmetic,
    Call,
    Comparison,
    Definition,
    Draw,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Standard,
    Statement,
    Term,
    Weighted,
)
from problems.numerals import local

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER, _TIGHT = range(9)
_BINDING = {"+": _SUM, "−": _SUM, "×": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_LITERAL = re.compile(rf"{grammar.NUMBER}[%‰]?")
_OUTCOME = re.compile(rf"-?{_LITERAL.pattern}(?:/{_LITERAL.pattern})?")
_SHORTEST_RANGE = 3
_WORDS = (
    gettext_noop("not"),
    gettext_noop("and"),
    gettext_noop("or"),
    gettext_noop("all"),
    gettext_noop("odds"),
    gettext_noop("independent"),
    gettext_noop("exclusive"),
)
"""The notation's own words, which students see in their language."""
_NONE = gettext_noop("no {outcome}")
_HOW_MANY = {
    "=": gettext_noop("exactly {count} {outcome}"),
    "!=": gettext_noop("not exactly {count} {outcome}"),
    "<": gettext_noop("fewer than {count} {outcome}"),
    "<=": gettext_noop("at most {count} {outcome}"),
    ">": gettext_noop("more than {count} {outcome}"),
    ">=": gettext_noop("at least {count} {outcome}"),
}


def spell(node: Term | Statement) -> str:
    """Return the plain spelling, which reads back as the same term or statement."""
    return _Plain().write(node)


def show(node: Term | Statement, labels: Mapping[str, str] | None = None) -> str:
    """Return the text for students, with each name as its label or with spaces for underscores.

    The label under "not ill" stands for that denial, and that under "first = red" for that result.
    """
    return _ForStudents(labels or {}).write(node)


def _figure(value: Fraction) -> str:
    return digits.ungrouped(value)


def _is_negation(term: Term) -> bool:
    match term:
        case Arithmetic("−", Number(text="0"), _):
            return True
    return False


class _Plain:
    signs: Mapping[str, str] = {"−": "-", "×": "*"}

    def name(self, text: str) -> str:
        return text

    def word(self, text: str) -> str:
        return text

    def listed(self, items: Iterable[str]) -> str:
        return ", ".join(items)

    def number(self, number: Number) -> str:
        return number.text if _LITERAL.fullmatch(number.text) else _figure(number.value)

    def write(self, node: Term | Statement) -> str:
        match node:
            case Name(text):
                return self.name(text)
            case Number():
                return self.number(node)
            case Not(event):
                # "not (a = b)" needs no brackets, but is misread without them.
                return f"{self.word('not')} {self.within(event, _SUM)}"
            case And(events):
                return f" {self.word('and')} ".join(self.within(e, _NOT) for e in events)
            case Or(events):
                return f" {self.word('or')} ".join(self.within(e, _NOT) for e in events)
            case Comparison(sign, left, right):
                sides = self.within(left, _SUM), self.within(right, _SUM)
                return f" {self.signs.get(sign, sign)} ".join(sides)
            case Among(subject, outcomes):
                listed = self.listed(map(self.outcome, outcomes))
                return f"{self.within(subject, _SUM)} {self.signs.get('in', 'in')} {{{listed}}}"
            case Arithmetic():
                return self.arithmetic(node)
            case Call(function, arguments):
                return self.call(function, arguments)
            case Probability(event, given):
                return self.call("P", [event], given)
            case Odds(event, given):
                return self.call(self.word("odds"), [event], given)
            case Expectation(amount, given):
                return self.call("E", [amount], given)
            case HeadCount(counted):
                return f"N({self.word('all') if counted is None else self.write(counted)})"
            case Independent(terms, given):
                return self.call(self.word("independent"), terms, given)
            case Exclusive(events):
                return self.call(self.word("exclusive"), events)
            case Definition(name, term):
                return f"{self.name(name)} := {self.write(term)}"
            case Draw(variables, condition, distribution):
                drawn = ", ".join(map(self.name, variables)) + self.condition(condition)
                return f"{drawn} ~ {self.distribution(distribution)}"

    def binding(self, term: Term) -> int:
        match term:
            case Number():
                text = self.number(term)
                return _PRODUCT if "/" in text else _SIGN if term.value < 0 else _TIGHT
            case Arithmetic(sign):
                return _SIGN if _is_negation(term) else _BINDING[sign]
            case Comparison() | Among():
                return _COMPARE
        return {Or: _OR, And: _AND, Not: _NOT}.get(type(term), _TIGHT)

    def within(self, term: Term, least: int) -> str:
        """Write the term, in brackets if it binds less tightly than `least`."""
        return self.write(term) if self.binding(term) >= least else f"({self.write(term)})"

    def arithmetic(self, term: Arithmetic) -> str:
        sign, own = self.signs.get(term.sign, term.sign), _BINDING[term.sign]
        if _is_negation(term):
            return sign + self.within(term.right, _POWER)
        if term.sign == "^":
            power = self.within(term.right, _TIGHT)
            # A^c would be a complement.
            return (
                f"{self.within(term.left, _TIGHT)}^{f'({power})' if power in ('c', 'C') else power}"
            )
        is_fraction = (
            sign == "/" and isinstance(term.left, Number) and isinstance(term.right, Number)
        )
        sides = self.within(term.left, own), self.within(term.right, own + 1)
        return (sign if is_fraction else f" {sign} ").join(sides)

    def call(self, function: str, arguments: Iterable[Term], given: Term | None = None) -> str:
        return f"{function}({self.listed(map(self.write, arguments))}{self.condition(given)})"

    def condition(self, given: Term | None) -> str:
        return "" if given is None else f" | {self.write(given)}"

    def outcome(self, outcome: Name | Number) -> str:
        is_as_written = isinstance(outcome, Number) and _OUTCOME.fullmatch(outcome.text)
        return outcome.text if is_as_written else self.write(outcome)

    def distribution(self, distribution: Weighted | Standard) -> str:
        if isinstance(distribution, Standard):
            return self.call(distribution.function, distribution.arguments)
        outcomes = [outcome for outcome, _ in distribution.weights]
        names = [self.name(o) if isinstance(o, str) else _figure(o) for o in outcomes]
        weights = ["rest" if w is None else self.write(w) for _, w in distribution.weights]
        if set(weights) != {"1"}:
            listed = ", ".join(map(": ".join, zip(names, weights, strict=True)))
        else:
            listed = f"{names[0]}..{names[-1]}" if _is_range(outcomes) else ", ".join(names)
        return f"{distribution.function}({listed})"


def _is_range(outcomes: list[str | Fraction]) -> bool:
    whole = [o for o in outcomes if isinstance(o, Fraction) and o.denominator == 1]
    return len(whole) == len(outcomes) >= _SHORTEST_RANGE and all(
        later == earlier + 1 for earlier, later in pairwise(whole)
    )


class _ForStudents(_Plain):
    signs: Mapping[str, str] = {"!=": "≠", "<=": "≤", ">=": "≥", "in": "∈"}

    def __init__(self, labels: Mapping[str, str]) -> None:
        self.labels = labels
        self.signs = {**self.signs, "×": conventions.sign("×")}

    def write(self, node: Term | Statement) -> str:
        match node:
            case Not(Name(text)) if label := self.labels.get(f"not {text}"):
                return label
            case Comparison("=" | "!=" as sign, Name(text), Name(outcome)) if (
                label := self.labels.get(f"{text} {sign} {outcome}")
            ):
                return label
            case Comparison(sign, Call("count", (Name(outcome),)), Number() as count):
                phrase = _NONE if sign == "=" and not count.value else _HOW_MANY[sign]
                return gettext(phrase).format(count=local(count.text), outcome=self.name(outcome))
            case Call("count", (Name(outcome),)):
                return gettext("number of {outcome}").format(outcome=self.name(outcome))
            case Call("count", (Number(text=figure),)):
                return gettext("number of {figure}s").format(figure=local(figure))
            case Call("choose", (n, k)):
                return conventions.binomial(self.write(n), self.write(k))
            case Not(Name() | And() | Or() as event) if conventions.has_bars():
                return conventions.complement(self.within(event, _SUM))
            case Probability(event, given) if given:
                return conventions.conditional(self.write(event), self.write(given))
        return super().write(node)

    def name(self, text: str) -> str:
        return self.labels.get(text) or text.replace("_", " ")

    def word(self, text: str) -> str:
        return gettext(text)

    def listed(self, items: Iterable[str]) -> str:
        return lists.of_figures(items)

    def number(self, number: Number) -> str:
        return local(number.text)

    def outcome(self, outcome: Name | Number) -> str:
        return self.write(outcome)

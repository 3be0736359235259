"""A choice that the teacher writes."""

from collections.abc import Iterable
from contextlib import suppress
from decimal import ROUND_DOWN
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any, Literal

from problems.exercise import Option
from problems.grading.verdicts import CORRECT, Grade, Verdict
from problems.hints.derivation import deciding_figures, route_through, route_to
from problems.hints.outcomes import figure
from problems.hints.route import Route
from problems.hints.rules import Rule
from problems.hints.solution import Line, Section, Solution
from problems.hints.steps import Choice, choice_named, grade_choice
from problems.messages import define, verbatim
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.notation import formatting
from problems.notation.expressions import Number
from problems.notation.inline import plain
from problems.notation.parse import AnswerFormat
from problems.notation.statements import read_term, show
from problems.notation.terms import And, Comparison, Exclusive, Independent, Not, Or, Term, children
from problems.questions.base import NO_ANSWERS, Earlier
from problems.questions.part import DecidedPart, Values
from problems.questions.quantities import SIGNS, value_if_any

_DIGITS_COMPARED = 5
_WRONG = define("choice.wrong", "That is not the answer.")()


def _id_of(options: Iterable[Option]) -> str:
    return "+".join(sorted(option.id for option in options))


def _claims(condition: Term) -> list[Term]:
    """Return the comparisons and tests that an option's condition is made of."""
    if isinstance(condition, Not | And | Or):
        return [claim for term in children(condition) for claim in _claims(term)]
    return [condition] if isinstance(condition, Comparison | Exclusive | Independent) else []


def _told_apart(left: Fraction, right: Fraction) -> tuple[Number, Number]:
    """Write two figures in decimals, to enough digits to show which is the larger."""
    digits = _DIGITS_COMPARED
    while (
        left != right
        and len({formatting.significant(v, digits, ROUND_DOWN) for v in (left, right)}) == 1
    ):
        digits += 1

    def written(value: Fraction) -> Number:
        rounded = formatting.significant(value, digits, ROUND_DOWN)
        return figure(value) if rounded == value else Number(value, f"{rounded:f}…")

    return written(left), written(right)


class ChoicePart(DecidedPart):
    """Where several options are right, they are numbered and the student picks a set of them."""

    kind = "choice"

    @property
    def answer_format(self) -> AnswerFormat:
        return AnswerFormat.CHOICE

    @property
    def _right(self) -> list[Option]:
        return [option for option in self.text.options if option.right]

    @property
    def exhibit(self) -> list[Line]:
        return [(option.text, "") for option in self.text.options if len(self._right) > 1]

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        return tuple(map(self._choice, combinations(self.text.options, len(self._right))))

    def _choice(self, options: tuple[Option, ...]) -> Choice:
        numbers = [self.text.options.index(option) + 1 for option in options]
        content = options[0].text
        if len(options) > 1:
            first = ", ".join(map(str, numbers[:-1]))
            # Translators: the numbers of some options: “1, 2 and 4”.
            content = _("{first} and {second}").format(first=first, second=numbers[-1])
        id = _id_of(options)
        if not (wrong := [option for option in options if not option.right]):
            return Choice(id, content, CORRECT)
        return Choice(
            id, content, verbatim(text=wrong[0].feedback) if wrong[0].feedback else _WRONG
        )

    @property
    def key(self) -> str:
        return self.right_choices()[0]

    @property
    def shown_key(self) -> str:
        return next(str(choice) for choice in self.choices if choice.is_right)

    def record(self) -> dict[str, Any]:
        choices = [{"id": c.id, "text": plain(str(c)), "right": c.is_right} for c in self.choices]
        return super().record() | {"choices": choices}

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        chosen = choice_named(self.choices, text)
        if chosen and not chosen.is_right:
            for own in self.own_values(earlier):
                if chosen.id == _id_of(o for o in self.text.options if self._is_right_by(own, o)):
                    return self.following(earlier, Grade(Verdict.CORRECT, None, CORRECT))
        return grade_choice(self.choices, text)

    def _is_right_by(self, own: Values, option: Option) -> bool:
        """Make the option's comparison with the student's own earlier answers."""
        ask = read_term(option.when) if option.when else None
        if not isinstance(ask, Comparison):
            return option.right
        sides = []
        for term in (ask.left, ask.right):
            if (truth := value_if_any(self.model, term)) is None:
                return option.right
            sides.append(truth if isinstance(term, Number) else self.carried_to(term, own) or truth)
        return bool(SIGNS[ask.sign](*sides))

    @cached_property
    def figures(self) -> Values:
        terms: list[Term] = []
        for ask in self.text.deciding:
            with suppress(ImpossibleError):  # Bounds can decide what no figures do.
                terms += deciding_figures(self.model, read_term(ask))
        values = {term: value_if_any(self.model, term) for term in terms}
        return {term: value for term, value in values.items() if value is not None}

    def find_route(self) -> Route | None:
        if not self.figures:
            return None
        return route_through(self.model, list(self.figures), list(self.known), self.wording)

    def worked(self) -> Solution:
        working = self.route.solution() if self.route else []
        claims = (term for o in self._right if o.when for term in _claims(read_term(o.when)))
        if reasons := [("", text) for text in map(self._reason, dict.fromkeys(claims)) if text]:
            working.append(Section(Rule.COMPARE.heading, "", [*reasons]))
        return [*working, *self.bare_solution()]

    def _reason(self, claim: Term) -> str:
        """Say how the figures decide the claim, if the givens fix them."""
        if not isinstance(claim, Comparison):
            route = route_to(self.model, claim, list(self.known), self.wording)
            return str(route.working(route.facts[-1])) if route else ""
        left, right = (value_if_any(self.model, term) for term in (claim.left, claim.right))
        if left is None or right is None:
            return ""
        sign: Literal["<", "=", ">"] = "<" if left < right else ">" if left > right else "="
        return _("{figures}, so {claim}.").format(
            figures=show(Comparison(sign, *_told_apart(left, right))),
            claim=show(Comparison(sign, claim.left, claim.right), self.labels),
        )

    def bare_solution(self) -> Solution:
        return [Section(_("The answer"), option.text, []) for option in self._right]

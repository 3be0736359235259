"""A part that asks for one quantity."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from problems.grading.fairness import passing
from problems.grading.misconceptions import Method, would_pass, wrong_values
from problems.grading.verdicts import Grade, Verdict, judge
from problems.hints.derivation import route_to, routes_building_on
from problems.hints.route import Route
from problems.messages import Message
from problems.messages import gettext as _
from problems.notation import keys
from problems.notation.expressions import Equation, Number
from problems.notation.parse import AnswerFormat
from problems.notation.statements import format_of, read_term
from problems.notation.terms import Arithmetic, HeadCount, Odds, Probability, Term
from problems.questions.base import NO_ANSWERS, Earlier
from problems.questions.part import Part, Values
from problems.questions.quantities import is_degenerate


def _is_never_negative(term: Term) -> bool:
    """Judge by its form alone, so that the instructions say nothing of the key's sign."""
    match term:
        case Arithmetic(sign, left, right):
            return sign != "−" and _is_never_negative(left) and _is_never_negative(right)
        case Number(value):
            return value >= 0
    return isinstance(term, Probability | Odds | HeadCount)


class NumberPart(Part):
    kind = "number"

    @property
    def term(self) -> Term:
        return read_term(self.text.ask)

    @property
    def answer_format(self) -> AnswerFormat:
        return format_of(self.term)

    @property
    def instructions(self) -> str:
        if _is_never_negative(self.term) or self.answer_format is not AnswerFormat.AMOUNT:
            return super().instructions
        return _(
            "Give a fraction, or a decimal to at least two significant digits. "
            "Put a minus sign before a negative amount."
        )

    @cached_property
    def value(self) -> Fraction:
        return Fraction(self.model.value(self.term))

    @property
    def key(self) -> str:
        return keys.written(self.value, self.model.is_exact(self.term))

    @property
    def shown_key(self) -> Equation:
        return keys.ending_in(
            self.value, self.answer_format, is_exact=self.model.is_exact(self.term)
        )

    @property
    def quantities(self) -> Values:
        return {self.term: self.value}

    def values_in(self, answer: str) -> Values:
        value = self.judged(answer).value
        return {} if value is None else {self.term: value}

    def record(self) -> dict[str, Any]:
        return self._solvable_record(self.key)

    def find_route(self) -> Route | None:
        return route_to(self.model, self.term, list(self.known), self.wording)

    def methods(self) -> list[Method]:
        return self._methods

    @cached_property
    def _methods(self) -> list[Method]:
        return wrong_values(self.model, self.term, self.labels)

    def _passing(self, methods: Iterable[Method]) -> list[Method]:
        return passing(methods, self.value, self.answer_format, self.results_carrying)

    def accepts(self, value: Fraction) -> bool:
        return bool(self._passing([Method("", value, 0)]))

    def flaws(self) -> Mapping[str, Message]:
        return {
            method.slug: would_pass(method.slug)
            for method in self._passing(m for m in self.methods() if not m.is_exempt)
            if not (method.slug in self.problem.coincides and method.value == self.value)
        }

    def is_guessable(self) -> bool:
        return bool(self._passing(self.methods()))

    def exposes(self, mistake: str) -> bool:
        found = [method for method in self.methods() if method.slug == mistake]
        if self.answer_format is AnswerFormat.PROBABILITY:
            found = [method for method in found if method.value <= 1]
        return bool(found) and not self._passing(found)

    def judged(self, answer: str) -> Grade:
        return judge(answer, self.value, self.answer_format, carried=self.results_carrying)

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        grade = judge(
            text,
            self.value,
            self.answer_format,
            methods=self.methods,
            carried=self.results_carrying,
        )
        if grade.verdict in (Verdict.CORRECT, Verdict.UNREADABLE):
            return grade
        for own in self.own_values(earlier):
            for carried in self._carried(own):
                by_own = judge(text, carried, self.answer_format, methods=list)
                if by_own.verdict is Verdict.CORRECT and not self._only_repeats(text, own):
                    return self.following(earlier, by_own)
        named = (method for method in self.methods() if method.slug in grade.methods)
        if any(self.is_unsolved_key(method.value, earlier) for method in named):
            return self.judged(text)
        return grade

    def _carried(self, own: Values) -> Iterator[Fraction]:
        """Yield what the student's own values come to: by the hints' route, then by others."""
        if (value := self.carried_to(self.term, own)) is not None:
            yield value
        yield from self.read_off_earlier(self.term, own)
        for route in self._other_routes:
            value = route.carried(own)
            if value is not None and not is_degenerate(value, self.value, self.answer_format):
                yield value

    @cached_property
    def _other_routes(self) -> list[Route]:
        return routes_building_on(self.model, self.term, list(self.known))

    def _only_repeats(self, text: str, own: Values) -> bool:
        """A made-up figure that comes through the working unchanged shows no method."""
        repeated = [
            term
            for term, value in own.items()
            if judge(text, value, self.answer_format, methods=list).verdict is Verdict.CORRECT
        ]
        return bool(repeated) and not any(self.accepts(self.known[term]) for term in repeated)

"""A part that asks for a yes or a no. As in an exam, full marks need the figures that decide it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import combinations, permutations, product
from typing import Any, Literal

from problems.grading.verdicts import CORRECT, Grade, Verdict, comes_from, fits
from problems.hints.derivation import route_to
from problems.hints.route import Route
from problems.hints.solution import Section, Solution
from problems.hints.steps import ANSWER, Choice, HintSteps
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.notation import formatting, lists
from problems.notation.expressions import Number, UnreadableError, number
from problems.notation.parse import AnswerFormat, Reading, read_answer, read_yes_no
from problems.notation.statements import format_of, read_term, show
from problems.notation.terms import (
    And,
    Arithmetic,
    Comparison,
    Exclusive,
    HeadCount,
    Independent,
    Not,
    Or,
    Probability,
    Term,
)
from problems.questions.base import NO_ANSWERS, Earlier
from problems.questions.blanks import CHOICE, Blanks, Cell
from problems.questions.part import DecidedPart, Values
from problems.questions.quantities import SIGNS, cases_of, value_if_any

SHARE_WITHOUT_FIGURES = Fraction(1, 2)
"""So tossing a coin earns a quarter of the points on average."""

Pair = tuple[Term, Term]
Figures = tuple[Fraction, Fraction]

_ZERO, _ONE = number(0), number(1)

_WRONG = define("yes-no.wrong", "That is not the answer.")()
_NO_FIGURES = define(
    "yes-no.no-figures", "That is the right answer, but full marks need the figures that decide it."
)()
_WRONG_FIGURES = define(
    "yes-no.wrong-figures", "That is the right answer, but those figures do not decide it."
)()
_UNDECIDED = define(
    "yes-no.undecided",
    "The givens fix no figures that decide this. Make it a choice, with this as an option’s "
    "“right”.",
)()
_TOO_CLOSE = define("yes-no.too-close", "The figures that decide it differ only by a rounding.")()


class YesNoPart(DecidedPart):
    kind = "yes-no"

    @property
    def answer_format(self) -> AnswerFormat:
        return AnswerFormat.YES_NO

    @property
    def term(self) -> Term:
        return read_term(self.text.ask)

    @cached_property
    def answer(self) -> bool:
        return bool(self.model.value(self.term))

    @property
    def choices(self) -> tuple[Choice, ...]:
        return (
            Choice("yes", _("Yes"), CORRECT if self.answer else _WRONG),
            Choice("no", _("No"), _WRONG if self.answer else CORRECT),
        )

    @property
    def instructions(self) -> str:
        return _("Answer yes or no. For full marks, also give the figures that decide it.")

    # The figures that decide it.

    def _candidates(self) -> Iterator[Pair]:
        """Yield each pair of quantities that someone might compare, the usual one first."""
        match self.term:
            case Comparison(_, left, right):
                yield left, right
            case Exclusive(events):
                for first, second in combinations(events, 2):
                    both, added = And((first, second)), _joined("+", [first, second])
                    yield Probability(both), _ZERO
                    yield Probability(Or((first, second))), added
                    yield from ((Probability(*e), _ZERO) for e in permutations((first, second)))
                    yield HeadCount(both), _ZERO
                    if (value_if_any(self.model, added) or 0) > 1:
                        yield added, _ONE
            case Independent(terms, given):
                for size in range(len(terms), 1, -1):
                    for some in combinations(terms, size):
                        for events in product(*(cases_of(self.model, term) for term in some)):
                            yield from self._tests_of_independence(events, given)

    def _tests_of_independence(self, events: Sequence[Term], given: Term | None) -> Iterator[Pair]:
        def within(event: Term, condition: Term) -> Probability:
            return Probability(event, condition if given is None else And((condition, given)))

        yield Probability(And(tuple(events)), given), _joined("×", events, given)
        for event, condition in permutations(events) if len(events) == 2 else ():
            yield within(event, condition), Probability(event, given)
            yield within(event, condition), within(event, Not(condition))
        if isinstance(self.term, Independent) and len(self.term.terms) == 2:
            for event, condition, term in zip(
                events, events[::-1], self.term.terms[::-1], strict=True
            ):
                for rival in cases_of(self.model, term):
                    if rival != condition:
                        yield within(event, condition), within(event, rival)

    def _deciding(self) -> Iterator[tuple[Pair, Figures]]:
        for pair in self._candidates():
            first, second = (value_if_any(self.model, term) for term in pair)
            if (
                first is not None
                and second is not None
                and self._says(first, second) == self.answer
            ):
                yield pair, (first, second)

    def _says(self, first: Fraction, second: Fraction) -> bool:
        sign = self.term.sign if isinstance(self.term, Comparison) else "="
        return bool(SIGNS[sign](first, second))

    @cached_property
    def _usual(self) -> tuple[Pair, Figures]:
        for found in self._deciding():
            return found
        raise ImpossibleError(_UNDECIDED)

    @property
    def _figure_format(self) -> AnswerFormat:
        match self.term:
            case Independent():
                return AnswerFormat.PROBABILITY
            case Comparison(_, left, right) if format_of(left) is format_of(right):
                return format_of(left)
        return AnswerFormat.AMOUNT

    @property
    def blanks(self) -> Blanks:
        labels = _("The first figure that you compared"), _("The figure that you compared it with")
        if self._usual[0][1] == _ZERO or isinstance(self.term, Exclusive):
            labels = _("The figure that decides it"), _("A second figure, if you compared two")
        cells = (
            Cell(id, label, self._figure_format, value, term=term)
            for id, label, term, value in zip(
                ("first", "second"), labels, *self._usual, strict=True
            )
        )
        return Blanks("figures", tuple(cells))

    @property
    def key(self) -> str:
        blanks = self.blanks
        return blanks.pack({CHOICE: self.right_choices()[0]} | {c.id: c.key for c in blanks.cells})

    @property
    def shown_key(self) -> str:
        figures = lists.with_semicolons(
            f"{show(term, self.labels)} = {formatting.plain(value)}"
            for term, value in self.figures.items()
        )
        return (_("Yes: {figures}") if self.answer else _("No: {figures}")).format(figures=figures)

    @property
    def figures(self) -> Values:
        pairs = zip(*self._usual, strict=True)
        return {term: value for term, value in pairs if not isinstance(term, Number)}

    def flaws(self) -> Mapping[str, Message]:
        first, second = self._usual[1]
        is_close = first != second and fits(Reading(first), second, self._figure_format)
        return {"too-close": _TOO_CLOSE} if is_close else {}

    def record(self) -> dict[str, Any]:
        return self._solvable_record(self.right_choices()[0])

    def find_route(self) -> Route | None:
        return route_to(self.model, self.term, list(self.known), self.wording)

    def hint_steps(self) -> HintSteps:
        """The steps stop at the figures: the one try is made with them, in the part's own form."""
        steps = super().hint_steps()
        return replace(steps, steps={id: s for id, s in steps.steps.items() if id != ANSWER})

    def bare_solution(self) -> Solution:
        return [Section(_("The answer"), self.shown_key, [])]

    # Marking.

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        typed = self.blanks.unpack(text)
        readings: dict[str, Reading] = {}
        id = CHOICE
        try:
            said = read_yes_no(typed.pop(CHOICE, ""))
            for id, figure in typed.items():
                readings[id] = read_answer(figure, self._figure_format)
        except UnreadableError as error:
            return Grade(Verdict.UNREADABLE, None, error.message, cells={id: Verdict.UNREADABLE})
        figures = list(readings.values())
        right = Grade(Verdict.CORRECT, None, CORRECT, cells=dict.fromkeys(typed, Verdict.CORRECT))
        if (
            said == self.answer
            and figures
            and any(self._shows(figures, it, pair) for pair, it in self._deciding())
        ):
            return right
        if any(
            self._says(*it) == said and self._shows(figures, it) for it in self._carried(earlier)
        ):
            return self.following(earlier, right)
        if said != self.answer:
            return Grade(Verdict.INCORRECT, None, _WRONG)
        feedback = _WRONG_FIGURES if figures else _NO_FIGURES
        return Grade(Verdict.PARTIAL, None, feedback, share=SHARE_WITHOUT_FIGURES)

    def _carried(self, earlier: Earlier) -> Iterator[Figures]:
        """Yield the figures as the student's own earlier answers have them."""
        for own, pair in product(self.own_values(earlier), self._candidates()):
            truths = [value_if_any(self.model, term) for term in pair]
            first, second = (
                truth if truth is None else self.carried_to(term, own) or truth
                for term, truth in zip(pair, truths, strict=True)
            )
            if first is not None and second is not None and [first, second] != truths:
                yield first, second
            read = product(*(self.read_off_earlier(term, own) for term in pair))
            yield from ((one, other) for one, other in read if [one, other] != truths)

    def _shows(self, typed: Sequence[Reading], figures: Figures, pair: Pair | None = None) -> bool:
        """With the pair that they are the true values of, the figures may come of rounding."""

        def is_right(reading: Reading, side: int) -> bool:
            value, form = figures[side], self._figure_format
            return fits(reading, value, form) or (
                pair is not None
                and comes_from(
                    reading, value, form, partial(self.results_carrying, term=pair[side])
                )
            )

        if len(typed) == 1:  # A figure that is compared with 0 needs no partner.
            typed = [*typed, Reading(Fraction(0))]
        if not typed or (typed[0].value == typed[1].value and figures[0] != figures[1]):
            return False
        return any(is_right(one, 0) and is_right(other, 1) for one, other in permutations(typed))


def _joined(sign: Literal["+", "×"], events: Sequence[Term], given: Term | None = None) -> Term:
    chances: list[Term] = [Probability(event, given) for event in events]
    return reduce(lambda left, right: Arithmetic(sign, left, right), chances)

"""What the questions that are answered with a number share."""

from abc import abstractmethod
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from problems.diagrams.counts import count_table
from problems.grading.fairness import passing, passing_methods
from problems.grading.misconceptions import Method, is_exempt, would_pass, wrong_methods
from problems.grading.verdicts import Grade, early_roundings, judge
from problems.hints import symbols
from problems.hints.choices import asked_step, formula_step
from problems.hints.counting import StepBuilder
from problems.hints.solution import (
    Section,
    Solution,
    Substitution,
    asked_section,
    counting_sections,
)
from problems.hints.steps import HintSteps
from problems.messages import Message
from problems.messages import gettext as _
from problems.notation import formatting
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    substitute,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.questions.base import Question


class Numeric(Question):
    answer_format = AnswerFormat.PROBABILITY

    @property
    @abstractmethod
    def value(self) -> Fraction: ...

    @property
    def key(self) -> str:
        return formatting.exact(self.value)

    @property
    def shown_key(self) -> Equation:
        return ending_in(self.value, self.answer_format)

    def is_guessable(self) -> bool:
        return self._guessable

    @cached_property
    def _guessable(self) -> bool:
        return bool(passing(self.methods(), self.value, self.answer_format))

    def exposes(self, mistake: str) -> bool:
        found = [
            method
            for method in self.methods()
            if method.slug == mistake
            and (method.value <= 1 or self.answer_format is AnswerFormat.ODDS)
        ]
        return bool(found) and not passing(found, self.value, self.answer_format)


class ProbabilityQuestion(Numeric):
    """Asks for P(event | given). Its key, grading, steps and solution all follow from `query`."""

    asks_model_value = True
    misconceptions: ClassVar[tuple[str, ...]]
    """The commonest first."""

    @abstractmethod
    def readings(self) -> list[tuple[str, Message, str]]:
        """Return the first step's options: an id in `choices.readings`, feedback, and a method."""

    @abstractmethod
    def ratio_prompt(self, population: int) -> str:
        """Return the words of the step that arrives at the key."""

    @abstractmethod
    def formula(self) -> tuple[Name, Expression]:
        """Return what is asked for in symbols, and what it equals."""

    @abstractmethod
    def wrong_formulas(self) -> list[tuple[Expression, Message, str]]: ...

    def prepare(self, numbers: Substitution) -> None:
        """Work out what the formula needs and the story does not state."""
        numbers.find_likelihood()

    @property
    def value(self) -> Fraction:
        return self.query.value

    def methods(self) -> list[Method]:
        return self._methods

    @cached_property
    def _methods(self) -> list[Method]:
        return wrong_methods(self.query, self.misconceptions)

    def grade(self, text: str) -> Grade:
        return judge(
            text,
            self.value,
            self.answer_format,
            methods=self.methods,
            wording=self.words,
            rounded_early=early_roundings(self.query),
            is_excused=lambda slug: is_exempt(slug, self.query),
        )

    def unfairness(self) -> Message | None:
        slugs = passing_methods(self.query, self.methods(), self.problem.coincides)
        return would_pass(slugs[0]) if slugs else None

    @property
    def population(self) -> int | None:
        return StepBuilder(self.problem, self.query).population

    def hint_steps(self) -> HintSteps:
        return self._hint_steps

    @cached_property
    def _hint_steps(self) -> HintSteps:
        problem, legend = self.problem, symbols.legend(self.query, self.words)
        builder = StepBuilder(problem, self.query)
        steps = builder.count(
            asked_step(problem, self.readings()),
            self.ratio_prompt(builder.scale),
            formula_step(problem, legend, Equation(self.formula()), self.wrong_formulas()),
        )
        return replace(steps, grade_answer=self.grade)

    def formula_lines(self) -> list[Equation]:
        numbers = Substitution(self.hint_steps())
        self.prepare(numbers)
        subject, rule = self.formula()
        filled = substitute(rule, numbers.numbers)
        return [*numbers.lines, ending_in(self.value, self.answer_format, subject, rule, filled)]

    def solution(self, heading: str = "") -> Solution:
        steps, legend = self.hint_steps(), symbols.legend(self.query, self.words)
        return [
            asked_section(steps, heading),
            *counting_sections(steps, count_table(steps, steps.steps)),
            Section(
                _("The same, with the formula"),
                legend,
                [("", line) for line in self.formula_lines()],
            ),
        ]

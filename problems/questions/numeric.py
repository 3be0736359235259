"""Posterior, evidence, joint, odds and predictive questions: the model's own key."""

from fractions import Fraction
from functools import cached_property

from problems.grading.fairness import passing, passing_methods
from problems.grading.methods import Method, wrong_methods
from problems.grading.misconceptions import would_pass
from problems.grading.verdicts import Grade, grade
from problems.hints.counting import counting_steps
from problems.hints.solution import Solution, worked_solution
from problems.hints.steps import HintSteps
from problems.notation import formatting
from problems.notation.expressions import Equation
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.problem import Problem
from problems.questions.base import Question


class Numeric(Question):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.answer_format = self.model.question.answer_format

    @property
    def value(self) -> Fraction:
        return self.model.key

    def methods(self) -> list[Method]:
        return self._methods

    @cached_property
    def _methods(self) -> list[Method]:
        return wrong_methods(self.model)

    @property
    def key(self) -> str:
        return formatting.exact(self.value)

    @property
    def shown_key(self) -> Equation:
        return ending_in(self.value, self.answer_format)

    def grade(self, text: str) -> Grade:
        return grade(self.model, text, self.words)

    def hint_steps(self) -> HintSteps:
        return self._ladder

    @cached_property
    def _ladder(self) -> HintSteps:
        return counting_steps(self.problem)

    def solution(self) -> Solution:
        return worked_solution(self.hint_steps())

    def _unfair_methods(self) -> list[str]:
        return passing_methods(self.model, self.problem.coincides, self._methods)

    def unfairness(self) -> str:
        slugs = self._unfair_methods()
        return would_pass(slugs[0]) if slugs else ""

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

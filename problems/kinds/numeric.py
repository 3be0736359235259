"""Posterior, evidence, joint, odds and predictive questions: the model's own key."""

from fractions import Fraction
from functools import cached_property

from problems import display
from problems.expressions import Equation
from problems.fairness import passing, passing_methods
from problems.grading import Grade, grade
from problems.keys import ending_in
from problems.kinds.rules import Rules
from problems.ladder import build_ladder
from problems.methods import Method, wrong_methods
from problems.mistakes import would_pass
from problems.problem import Problem
from problems.reading import Form
from problems.solution import Solution, worked_solution
from problems.steps import Ladder


class Numeric(Rules):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.form = self.model.question.form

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
        return display.exact(self.value)

    @property
    def shown_key(self) -> Equation:
        return ending_in(self.value, self.form)

    def grade(self, text: str) -> Grade:
        return grade(self.model, text, self.words)

    def ladder(self) -> Ladder:
        return self._ladder

    @cached_property
    def _ladder(self) -> Ladder:
        return build_ladder(self.problem)

    def solution(self) -> Solution:
        return worked_solution(self.ladder())

    def _unfair_methods(self) -> list[str]:
        return passing_methods(self.model, self.problem.coincides, self._methods)

    def unfairness(self) -> str:
        slugs = self._unfair_methods()
        return would_pass(slugs[0]) if slugs else ""

    def is_guessable(self) -> bool:
        return self._guessable

    @cached_property
    def _guessable(self) -> bool:
        return bool(passing(self.methods(), self.value, self.form))

    def exposes(self, mistake: str) -> bool:
        found = [
            method
            for method in self.methods()
            if method.slug == mistake and (method.value <= 1 or self.form is Form.ODDS)
        ]
        return bool(found) and not passing(found, self.value, self.form)

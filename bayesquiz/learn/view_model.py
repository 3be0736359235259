"""A problem's figures as a page words them. Every number in a lesson's example comes from here."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain

from bayesquiz.learn.lessons import Example, Lesson, Slider
from problems import bank
from problems.diagrams.counts import CountTable, count_table
from problems.diagrams.gallery import Gallery, pictures_of
from problems.exercise import PartProblem, PartText
from problems.hints.solution import Solution
from problems.model.table import combined
from problems.notation import formatting
from problems.notation.expressions import (
    Equation,
    as_fraction,
    evaluate,
    number,
    over,
    product,
    total,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat
from problems.notation.statements import read_term
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.base import BayesQuestion
from problems.questions.statement import Statement
from problems.scenario.generation import illustrate

_MOST_DIGITS_WORKED = 16


class ProblemView:
    def __init__(self, question: BayesQuestion, in_turn: Problem | None = None) -> None:
        self.question, self.problem, self.model = question, question.problem, question.model
        self.pictures = Gallery(self.problem, question.population, in_turn)
        self.of, self._key = question.ask.of, question.query.value

    @property
    def paragraphs(self) -> list[str]:
        return Statement.of(self.question).paragraphs

    @property
    def subject(self) -> str:
        return self.problem.wording.hypotheses[self.of].clause

    @cached_property
    def percent(self) -> dict[str, str]:
        model, of = self.model, self.of
        prior, joint = model.priors[of], model.joints[of]
        figures = {
            "prior": prior,
            "likelihood": model.likelihoods[of],
            "joint": joint,
            "evidence": model.evidence,
            "posterior": model.posteriors[of],
            "complement": 1 - model.posteriors[of],
            "key": self._key,
        }
        if prior < 1:
            false_alarm = (model.evidence - joint) / (1 - prior)
            figures |= {"false_alarm": false_alarm, "specificity": 1 - false_alarm}
        return {name: formatting.rough_percent(value) for name, value in figures.items()}

    @property
    def exact(self) -> str:
        return formatting.exact(self._key)

    @property
    def table(self) -> CountTable:
        hint_steps = self.question.hint_steps()
        return count_table(hint_steps, hint_steps.steps)

    @property
    def formula(self) -> list[Equation]:
        return self.question.formula_lines()

    @property
    def solution(self) -> Solution:
        """Empty where the exact working would be too long to read."""
        model = self.model
        figures = chain([self._key, model.evidence], model.joints, model.priors, model.likelihoods)
        longest = max(value.denominator for value in chain(figures, *model.observations))
        return self.question.solution() if longest < 10**_MOST_DIGITS_WORKED else []

    @property
    def odds(self) -> Equation:
        """The prior odds times each likelihood ratio, for two hypotheses."""
        of, rows = self.of, (self.model.priors, *self.model.observations)
        ratios = (as_fraction(row[of] / row[1 - of]) for row in rows)
        weights = combined(rows)
        return ending_in(weights[of] / weights[1 - of], AnswerFormat.ODDS, product(*ratios))

    @property
    def succession(self) -> Equation:
        """Laplace's rule, for observations that are each like the predicted one or its opposite."""
        seen = self.model.observations
        lefts = number(seen.count(self.model.next))
        rule = over(total([lefts, number(1)]), total([number(len(seen)), number(2)]))
        return ending_in(evaluate(rule, {}), AnswerFormat.PROBABILITY, rule)


class ExerciseView:
    """The figures that a lesson names, from the givens of a scenario with parts."""

    def __init__(
        self, problem: PartProblem, example: Example, set_to: Mapping[str, Fraction]
    ) -> None:
        part = question_for(problem)
        self.paragraphs = Statement.of(part).paragraphs
        self.pictures = pictures_of(question_for(_asking(problem, example.pictured)))
        sliders = {name: f"({value})" for name, value in set_to.items()}
        self.values = {
            name: part.model.value(read_term(ask.format_map(sliders)))
            for name, ask in example.figures.items()
        }
        numbers = {n: value for n, value in self.values.items() if isinstance(value, Fraction)}
        self.percent = {name: formatting.rough_percent(value) for name, value in numbers.items()}
        self.number = {name: formatting.rough(value) for name, value in numbers.items()}
        self.odds = {
            name: " : ".join(map(formatting.whole, v.as_integer_ratio()))
            for name, v in numbers.items()
        }


def _asking(problem: PartProblem, ask: str) -> PartProblem:
    """Return the same story, with this as its one part."""
    part = PartText("number", given=problem.exercise.parts[0].given, ask=ask)
    return PartProblem(replace(problem.exercise, parts=(part,)))


def view_of(lesson: Lesson, sliders: list[Slider]) -> ProblemView | ExerciseView:
    problem = lesson.problem_with(sliders)
    if isinstance(problem, Problem):
        # A lesson counts the story's own cases, such as 9,000 islanders and one culprit.
        return ProblemView(question_for(problem).with_long_ladder())
    assert lesson.example
    return ExerciseView(problem, lesson.example, lesson.values_with(sliders))


def aside_of(lesson: Lesson) -> ExerciseView | None:
    if not (aside := lesson.aside):
        return None
    problem = illustrate(bank.scenarios()[aside.scenario], aside.fixed)
    assert isinstance(problem, PartProblem)
    return ExerciseView(problem, aside.example, aside.fixed)

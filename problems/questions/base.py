"""What every kind of question provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from problems.grading.verdicts import Grade
from problems.hints.counting import counting_steps
from problems.hints.solution import Line, Solution
from problems.hints.steps import ANSWER, Choice, HintSteps, Stage, Step, grade_choice
from problems.model.task import Task
from problems.notation.expressions import Equation
from problems.notation.parse import AnswerFormat
from problems.problem import Problem


class Question(ABC):
    answer_format: AnswerFormat

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model, self.words = problem, problem.model, problem.wording

    @property
    def task(self) -> Task:
        assert self.problem.task
        return self.problem.task

    @property
    @abstractmethod
    def key(self) -> str:
        """For programs: an exact number, or the id of the right choice."""

    @property
    @abstractmethod
    def shown_key(self) -> str | Equation: ...

    @property
    def choices(self) -> tuple[Choice, ...]:
        return ()

    @property
    def exhibit(self) -> list[Line]:
        """Numbered lines that the question is about."""
        return []

    @abstractmethod
    def grade(self, text: str) -> Grade: ...

    @abstractmethod
    def hint_steps(self) -> HintSteps: ...

    @abstractmethod
    def solution(self) -> Solution: ...

    @property
    def population(self) -> int | None:
        """How many cases the solution counts, or None if it works in probabilities."""
        return self.hint_steps().population

    def defect(self) -> str:
        """Return why a sound answer could be marked wrong here, if it could."""
        return ""

    def unfairness(self) -> str:
        """Return why an unsound answer could be marked correct here, if it could."""
        return ""

    @abstractmethod
    def is_guessable(self) -> bool:
        """Return whether luck or an exempt wrong method could well earn a correct verdict."""

    @abstractmethod
    def exposes(self, mistake: str) -> bool:
        """Return whether making this mistake here would be noticed and named."""


class ChoiceQuestion(Question):
    """The choices are the same, and in the same order, whichever of them is right."""

    answer_format = AnswerFormat.CHOICE

    @property
    def _right(self) -> Choice:
        return next(choice for choice in self.choices if not choice.objection)

    @property
    def key(self) -> str:
        return self._right.id

    @property
    def shown_key(self) -> str | Equation:
        return self._right.content

    def grade(self, text: str) -> Grade:
        return grade_choice(self.choices, text)

    def is_guessable(self) -> bool:
        return True

    def exposes(self, mistake: str) -> bool:
        return any(choice.method == mistake for choice in self.choices)

    @cached_property
    def posterior_steps(self) -> HintSteps:
        """The steps of the posterior problem that lies under the question."""
        return counting_steps(replace(self.problem, task=None))

    @property
    def population(self) -> int | None:
        return self.posterior_steps.population

    def _decided_after(self, steps: Iterable[Step], prompt: str) -> dict[str, Step]:
        last = Step(
            ANSWER, Stage.DECIDE, AnswerFormat.CHOICE, prompt, "The answer", choices=self.choices
        )
        return {step.id: step for step in (*steps, last)}

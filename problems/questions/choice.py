"""What the questions that are answered by choosing share."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from problems.grading.verdicts import Grade
from problems.hints.steps import ANSWER, Approach, Choice, HintSteps, Stage, Step, grade_choice
from problems.messages import gettext as _
from problems.notation.expressions import (
    Equation,
)
from problems.notation.parse import AnswerFormat
from problems.problem import Ask
from problems.questions.base import NO_ANSWERS, BayesQuestion, Earlier
from problems.questions.posterior import Posterior


class ChoiceQuestion(BayesQuestion):
    """The choices are the same, and in the same order, whichever of them is right."""

    answer_format = AnswerFormat.CHOICE
    query_on = staticmethod(Posterior.query_on)

    @property
    def _right(self) -> Choice:
        return next(choice for choice in self.choices if choice.is_right)

    @property
    def key(self) -> str:
        return self._right.id

    @property
    def shown_key(self) -> str | Equation:
        return self._right.content

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        return grade_choice(self.choices, text)

    def is_guessable(self) -> bool:
        return True

    def exposes(self, mistake: str) -> bool:
        return any(choice.method == mistake for choice in self.choices)

    @cached_property
    def posterior(self) -> Posterior:
        """The posterior question that lies under this one."""
        posterior = Posterior(replace(self.problem, ask=Ask(Posterior.type, self.ask.of)))
        if self._has_one_ladder:
            return posterior.with_long_ladder()
        is_drawn = self._wanted in (Approach.COUNTS, Approach.TREE)  # These need a table or a tree.
        return posterior.taking(self._wanted) if is_drawn else posterior

    @property
    def posterior_steps(self) -> HintSteps:
        return self.posterior.full_steps

    @property
    def population(self) -> int | None:
        return self.posterior.population

    def _decided_after(self, steps: Iterable[Step], prompt: str) -> dict[str, Step]:
        last = Step(
            ANSWER, Stage.DECIDE, AnswerFormat.CHOICE, prompt, _("The answer"), choices=self.choices
        )
        return {step.id: step for step in (*steps, last)}

"""One step of a hint ladder, and the grading of an answer to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from problems.grading.methods import Method
from problems.grading.tolerance import fits
from problems.grading.verdicts import NO_MATCH, RIGHT, Grade, Verdict, grade, judge
from problems.notation import formatting
from problems.notation.expressions import (
    Equation,
    Expression,
    UnreadableError,
    as_decimal,
    as_fraction,
    equation,
    evaluate,
    names,
    substitute,
)
from problems.notation.keys import ending_in
from problems.notation.parse import AnswerFormat, read, read_formula
from problems.problem import Problem

FIRST_STEP = "asked"
ANSWER = "answer"
"""The id of the step whose value is the key. Answering it is answering the problem."""


FOLLOWS = "Your method is right: that follows from your earlier working."


class Slip(NamedTuple):
    value: Fraction
    accepted: bool = False
    """Whether it was marked correct, being only rounded."""


class Stage(StrEnum):
    ASKED = "What is asked"
    GIVEN = "What is given"
    COUNTS = "Count the cases"
    PATHS = "Follow each path"
    RATIO = "Take the ratio"
    FORMULA = "The formula"
    ODDS = "Work back through the odds"
    READ = "Read the sentence"
    CHECK = "Check each line"
    DECIDE = "Decide"


@dataclass(frozen=True, slots=True)
class Choice:
    content: str | Equation
    objection: str = ""
    """Why it is wrong; empty for the right choice."""
    method: str = ""
    id: str = ""
    """What a program may send in place of the words."""

    def __str__(self) -> str:
        return str(self.content)


@dataclass(frozen=True, slots=True)
class Step:
    """A small question. Its prompt never holds the value of another step."""

    id: str
    stage: Stage
    answer_format: AnswerFormat
    prompt: str
    label: str
    """Heads the step's line in the worked solution."""
    expression: Expression | None = None
    """In terms of the story's figures and of earlier steps."""
    slips: tuple[Method, ...] = ()
    choices: tuple[Choice, ...] = ()

    @property
    def right_choice(self) -> Choice:
        return next(choice for choice in self.choices if not choice.objection)


@dataclass(frozen=True)
class HintSteps:
    problem: Problem
    steps: dict[str, Step]
    values: dict[str, Fraction]
    population: int | None
    """None where the steps use probabilities."""
    groups: list[Expression]
    joints: list[Expression | None]
    total: Expression | None
    """With `groups` and `joints`, the diagrams' cells. None marks one that is not needed, and
    steps that count nothing have no groups."""

    @cached_property
    def in_fractions(self) -> bool:
        given = self.problem.given
        figures = (
            *given.priors,
            *given.next,
            *(text for row in given.observations for text in row),
        )
        texts = list(filter(None, figures))
        if given.total is not None or not any("%" in text or "." in text for text in texts):
            return True
        return not all(formatting.terminates(evaluate(read_formula(text), {})) for text in texts)

    def written(self, value: Fraction) -> Expression:
        """Return the exact value in the notation of the story: a fraction or a decimal."""
        return as_fraction(value) if self.in_fractions else as_decimal(value)

    def working(self, step: Step) -> str | Equation:
        """Return the step's answer, and how it comes about."""
        if step.expression is None:
            return step.right_choice.content
        earlier = {name: self.written(self.values[name]) for name in names(step.expression)}
        filled = substitute(step.expression, earlier)
        if step.id == ANSWER:
            return ending_in(self.values[ANSWER], step.answer_format, filled)
        return equation(filled, self.written(self.values[step.id]))

    def grade(self, step: Step, text: str, slipped: Mapping[str, Slip]) -> Grade:
        """Grade an answer. `slipped` holds the student's inexact values at earlier steps."""
        if step.choices:
            return grade_choice(step.choices, text)
        problem = self.problem
        if step.id == ANSWER and problem.task is None:
            result = grade(problem.model, text, problem.wording)
        else:
            value = self.values[step.id]
            result = judge(
                text,
                value,
                step.answer_format,
                methods=lambda: step.slips,
                wording=lambda: problem.wording,
            )
        if result.verdict in (Verdict.CLOSE, Verdict.INCORRECT):
            result = self._blame(step, text, slipped, result)
        if result.message == NO_MATCH and step.id != ANSWER:
            return result._replace(message=self._nudge(step))
        return result

    def _position(self, step_id: str) -> int:
        return list(self.steps).index(step_id) + 1

    def _nudge(self, step: Step) -> str:
        """Say where the step's ingredients are, for an answer that matches no slip."""
        *others, last = sorted({self._position(name) for name in self._inputs(step.id)}) or [0]
        if not last:
            return "Everything this step needs is in the story. Read it once more."
        if not others:
            return f"Start from the answer to step {last}."
        return f"This step combines the answers to steps {', '.join(map(str, others))} and {last}."

    def _blame(self, step: Step, text: str, slipped: Mapping[str, Slip], result: Grade) -> Grade:
        """Point at an earlier step if this answer is right given the student's value there."""
        culprits = self.sources(step.id) & slipped.keys()
        try:
            follows = culprits and fits(
                read(text, step.answer_format), self._carried(step.id, slipped), step.answer_format
            )
        except UnreadableError:  # the student's own values divide by zero
            return result
        if not follows:
            return result
        culprit = min(culprits, key=lambda name: (slipped[name].accepted, self._position(name)))
        position = self._position(culprit)
        fault = f"The slip is in step {position}. Mend that one, then come back."
        if slipped[culprit].accepted:
            fault = (
                f"It is off because step {position} was rounded. Use the exact value shown there."
            )
        return result._replace(message=f"{FOLLOWS} {fault}", methods=())

    def _inputs(self, step_id: str) -> list[str]:
        expression = self.steps[step_id].expression
        return [] if expression is None else list(names(expression))

    def sources(self, step_id: str) -> set[str]:
        """Return the steps that this one builds on, directly or not."""
        inputs = self._inputs(step_id)
        return set(inputs).union(*map(self.sources, inputs))

    def _carried(self, step_id: str, slipped: Mapping[str, Slip]) -> Fraction:
        expression = self.steps[step_id].expression
        assert expression is not None
        values = {
            name: slipped[name].value if name in slipped else self._carried(name, slipped)
            for name in names(expression)
        }
        return evaluate(expression, values)


def grade_choice(choices: tuple[Choice, ...], text: str) -> Grade:
    typed = text.strip().casefold()
    for choice in sorted(choices, key=lambda choice: choice.id != text):
        if typed and typed in (str(choice).casefold(), choice.id.casefold()):
            if not choice.objection:
                return Grade(Verdict.CORRECT, None, RIGHT)
            methods = (choice.method,) if choice.method else ()
            return Grade(Verdict.INCORRECT, None, choice.objection, methods)
    return Grade(Verdict.UNREADABLE, None, "Choose one of the options.")

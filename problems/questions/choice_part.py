"""A choice that the teacher writes."""

from functools import cached_property
from itertools import combinations
from typing import Any

from problems.exercise import Option
from problems.grading.verdicts import CORRECT, Grade
from problems.hints.solution import Line, Section, Solution
from problems.hints.steps import Choice, grade_choice
from problems.messages import define, verbatim
from problems.messages import gettext as _
from problems.notation.inline import plain
from problems.notation.parse import AnswerFormat
from problems.questions.base import NO_ANSWERS, Earlier
from problems.questions.part import Part

_WRONG = define("choice.wrong", "That is not the answer.")()


class ChoicePart(Part):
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
            content = _("{first} and {second}").format(first=first, second=numbers[-1])
        id = "+".join(sorted(option.id for option in options))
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
        return grade_choice(self.choices, text)

    def bare_solution(self) -> Solution:
        return [Section(_("The answer"), option.text, []) for option in self._right]

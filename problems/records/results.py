"""What grading gives a program: the answer's grade, with the marking of any working."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, Self

from problems.grading.verdicts import Verdict
from problems.working.marking import LineVerdict, Marking


class Mark(NamedTuple):
    """One mark of the scheme for the route that the student took."""

    purpose: str
    share: Fraction
    earned: bool


class Grade(NamedTuple):
    """The result of grading one answer. docs/library.md describes each field."""

    verdict: Verdict
    value: Fraction | None
    message: str
    methods: tuple[str, ...]
    share: Fraction | None
    cells: Mapping[str, Verdict]
    follows: bool
    credit: Fraction
    lines: tuple[LineVerdict, ...]
    line_feedback: tuple[str, ...]
    marks: tuple[Mark, ...]

    @classmethod
    def of(cls, marking: Marking) -> Self:
        grade = marking.grade
        return cls(
            grade.verdict,
            grade.value,
            grade.message,
            grade.methods,
            grade.share,
            grade.cells,
            grade.follows,
            marking.credit,
            tuple(line.verdict for line in marking.lines),
            feedback_on_lines(marking),
            marks_of(marking),
        )


def feedback_on_lines(marking: Marking) -> tuple[str, ...]:
    return tuple("" if line.feedback is None else str(line.feedback) for line in marking.lines)


def marks_of(marking: Marking) -> tuple[Mark, ...]:
    return tuple(Mark(str(mark.purpose), mark.share, mark.is_earned) for mark in marking.marks)
